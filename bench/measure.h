// Timings of whole sorts, single kernels and plain copies. Each is the best of several tries.
#pragma once

#include "base/image.h"
#include "lib/sort/run.h"

typedef struct {
    double seconds, distance; // as sort_seconds and distance_after
    uint32_t passes;
} SortTiming;

bool measure_sort(Sorter *sorter, const Image *image, const pixsort_options *options,
                  SortTiming *timing, Error *error);

// A kind of step, or the kernels that work out goals.
typedef uint32_t Timed;
enum { TIMED_GOALS = STEP_MIRROR + 1, TIMED_KINDS };

// Seconds a launch, half-way through the image's own passes, or 0 for a kernel that the sort does
// not use.
bool measure_kernels(Sorter *sorter, const Image *image, const pixsort_options *options,
                     double seconds[TIMED_KINDS], Error *error);

// Bytes read plus bytes written in a second, for a buffer of this size.
bool measure_bandwidth(Sorter *sorter, size_t bytes, double *rate, Error *error);
