// The colour spaces by their published definitions, in double precision.
#pragma once

#include "base/image.h"
#include "pixsort.h"

typedef struct {
    double c[3];
} TrueColour;

// RGB runs to 255, and the lightness of Lab and Oklab to 100.
TrueColour true_colour(Rgba colour, pixsort_space space);

double true_distance(TrueColour a, TrueColour b);
