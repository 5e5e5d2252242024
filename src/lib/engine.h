// What every kind of sort shares with pixsort_job_run, which describes it.
#pragma once

#include "base/base.h"

// The options as the planner and the streaks take them: checked, and counted in cells.
typedef pixsort_options SortOptions;
typedef pixsort_streaks Streaks;

// What a run is given, and what it gives back.
typedef struct {
    pixsort_observer *observer; // may be NULL
    void *user;
    uint32_t *origins; // a checked permutation
    uint32_t passes;
    uint64_t swaps;
    double seconds;
    pixsort_outcome outcome;
    bool stopped; // by the observer
} SortResult;

// The first field of a run's own state, which is all that an observer holds of it.
struct pixsort_run {
    // Sets the result's `origins` to the arrangement so far.
    bool (*snapshot)(struct pixsort_run *run, Error *error);
};
