// How well an array's cells are arranged, as reports give it.
#pragma once

#include "base/base.h"

// Colours heed the first, and numbers the others.
typedef struct {
    pixsort_space space;
    pixsort_metric metric;
    pixsort_scale scale;
} Likeness;

// The mean distance between 4-neighbours that are visible, or that have a channel in common.
bool score_mean_distance(const pixsort_array *array, Likeness likeness, double *distance,
                         Error *error);

// For an array of numbers: each cell's distance from the item in cell `from`, or NaN if it has
// none.
bool score_distances_from(const pixsort_array *array, Likeness likeness, size_t from,
                          double *distances, Error *error);

// The distance preservation quality of Barthel, Hezel, Jung and Schall (2023), with p = 16.
bool score_dpq(const pixsort_array *array, Likeness likeness, double *dpq, Error *error);
