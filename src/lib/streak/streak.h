// Streaks: paths cover the array, breaks cut them into segments, and each segment is sorted. All of
// it runs on the host. src/lib/api checks the arguments, so these trust them.
#pragma once

#include "lib/engine.h"

// After n passes, the first n of every so many cells of each segment are in order. Only the last
// pass and those that an observer stops at are ever worked out.
enum { STREAK_PASSES = 1000 };

// It lasts until it has been released once, and once more for each sharing. The last two accept
// NULL.
FlowMemory *flow_memory_create(Error *error);
FlowMemory *flow_memory_share(FlowMemory *memory);
void flow_memory_release(FlowMemory *memory);

typedef struct StreakJob StreakJob;

// `options->streaks` is given, and its threshold and centre are filled in.
StreakJob *streak_job_create(const pixsort_array *array, const SortOptions *options, Error *error);
void streak_job_free(StreakJob *job); // accepts NULL

// Clears the marks, a byte a cell, of the cells that such streaks can never move.
bool streak_narrow_movable(const pixsort_array *array, const Streaks *streaks, uint8_t *movable,
                           Error *error);

// As pixsort_job_histogram.
bool streak_histogram(const pixsort_array *array, pixsort_key key, uint32_t *steps, Error *error);

// The result's `swaps` counts the cells that moved.
bool streak_job_run(const StreakJob *job, SortResult *result, Error *error);

// An arrangement as trips along segments. These lie end to end in a list, with a slot for each
// cell.
typedef struct {
    uint32_t *places;  // of each slot
    uint32_t *sources; // the slot whose cell ends in each
    uint32_t *starts;  // each segment's first slot, and then the count of slots
    uint32_t count;
} Segments;

// Leaves `segments` zeroed if `origins`, a permutation, takes some cell off its segment, as no run
// of this job does. Whether or not it succeeds, segments_free ends it.
bool streak_job_trace(const StreakJob *job, const uint32_t *origins, Segments *segments,
                      Error *error);
void segments_free(Segments *segments); // and zeroes it
