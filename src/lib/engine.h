// What every kind of sort shares with pixsort_job_run, which describes it.
#pragma once

#include "base/base.h"

// The field of a clip's flow, which each frame takes from those before it.
typedef struct FlowMemory FlowMemory;

// What bears on streaks alone. The fields are pixsort_streaks', with their defaults filled in.
typedef struct {
    const uint8_t *break_map;
    double darkest, lightest, centre_x, centre_y, break_edges;
    uint32_t paths, key, break_random, break_waves, max_length, unsorted;
    // Only a recipe sets these. A picture of the grid's size gives the keys, unless it is NULL.
    const pixsort_array *key_picture;
    FlowMemory *memory; // NULL outside a clip
    uint32_t threshold_key;
    bool by_rank; // `darkest` and `lightest` are shares of the visible cells
} Streaks;

// The options as the planner and the streaks take them: checked, counted in cells, and with their
// pictures at the grid's size. pixsort_options describes the fields.
typedef struct {
    const pixsort_array *target, *guide;
    const uint8_t *fade;
    const Streaks *streaks;
    uint64_t seed;
    double angle;
    bool has_iters, has_reach, has_strength, reverse, dither;
    bool is_frame; // of a clip
    struct {
        bool any, seed, iters, reach, fade;
    } changed;           // since the frame before
    uint32_t most_iters; // in the ramp that `iters` is from, or else 0
    uint32_t mode, radius, last_radius, effort, iters, reach, space, edges, window, translucent;
    uint32_t layout, strength, finish, proximity, metric, scale;
    uint32_t number_channels; // 0 for colours
} SortOptions;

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
