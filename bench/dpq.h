// Distance Preservation Quality (Barthel, Hezel, Jung and Schall, 2023), with p = 16, in 8-bit RGB.
//
// Let D(k) be the mean distance in colour from a pixel to its k nearest on the grid, taking the
// more alike first among those equally near, and D the mean between all pairs. The gain at k is
// max(1 - D(k) / D, 0). DPQ is the p-norm of the gains for every k, over that of an ideal in which
// the k nearest are the k most alike. It is at most 1, and higher is better ordered.
#pragma once

#include "base/image.h"

enum { DPQ_EXACT_PIXELS = 1024, DPQ_SAMPLES = 400 };

// Leaves out transparent pixels. With more than DPQ_EXACT_PIXELS others, it is estimated from the
// surroundings of DPQ_SAMPLES. It is NAN where no arrangement could gain, as with one colour.
bool dpq16(const Image *image, double *quality, Error *error);
