// Reads a caller's array of numbers, whatever their type.
#pragma once

#include "core/array.h"
#include "core/error.h"

// The row of the table that a cell holds, or PIXSORT_EMPTY. With no table it is the cell's index.
static inline uint32_t numbers_item(const pixsort_array *array, size_t cell) {
    if (array->items) return array->items[cell];
    return !array->item_count || cell < array->item_count ? (uint32_t)cell : PIXSORT_EMPTY;
}

// Writes a double for each channel of a cell that is not empty. Returns whether all are finite.
bool numbers_read(const pixsort_array *array, size_t cell, double *values);

// Fails, saying where the first number of that cell is that is not finite. It overwrites `values`.
bool numbers_refuse(const pixsort_array *array, size_t cell, double *values, Error *error);

// The Euclidean length, which no square overflows or underflows on the way to.
double numbers_length(const double *values, size_t count);

// The mean distance between 4-neighbours that are not empty.
bool numbers_mean_distance(const pixsort_array *array, double *distance, Error *error);
