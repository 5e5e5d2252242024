// What the eye makes of an array of 8-bit RGB.
#pragma once

#include "sorting.h"
#include "spaces.h"

// The cells' CIELAB colours after a Gaussian blur of their samples, for the caller to free.
TrueColour *colours_from_afar(const pixsort_array *array, double sigma);

// The mean ΔE between two arrays of one size, after that blur.
double difference_from_afar(const pixsort_array *a, const pixsort_array *b, double sigma);
