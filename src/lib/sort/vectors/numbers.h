// Reads a caller's array of numbers, whatever their type.
#pragma once

#include "base/array.h"
#include "base/base.h"

// Whether a cell holds an item that has a value. One that is all NaN counts as an empty cell.
bool numbers_are_in(const pixsort_array *array, size_t cell);

// Writes a double for each channel of such a cell. Returns whether all are finite.
bool numbers_read(const pixsort_array *array, size_t cell, double *values);

// Fails, saying where, if one of the `values` that were read from the cell is infinite.
bool numbers_check(const pixsort_array *array, size_t cell, const double *values, Error *error);

// The Euclidean length, which no square overflows or underflows on the way to.
double numbers_length(const double *values, size_t count);

// The mean distance between 4-neighbours that have a channel in common.
bool numbers_mean_distance(const pixsort_array *array, double *distance, Error *error);
