// How well the picture in a file is sorted, whichever program wrote it.
#pragma once

#include "base/base.h"

#include <stddef.h>

typedef struct {
    double lab, rgb; // mean distances between neighbours
    double dpq;      // NAN if it was not worked out
} Score;

// DPQ takes seconds at 256 pixels a side, so it is left out above `dpq_pixels`.
bool score_file(const char *path, size_t dpq_pixels, Score *score, Error *error);

// The summed squared RGB distance of a result from its target, over the least that any arrangement
// has. Both files must be 8-bit RGB of one size. The time is cubic in the pixels.
bool score_against_best(const char *path, const char *target_path, double *ratio, Error *error);
