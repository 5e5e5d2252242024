// What the tests of streaks share: a job's paths as lists, and its result.
#pragma once

#include "check.h"
#include "lib/engine.h"
#include "lib/streak/internal.h"

typedef struct {
    uint32_t first, count; // in `places`
    bool closed;
} Route;

typedef struct {
    Walker walker;
    Paths paths;
    uint32_t *places, place_count;
    Route *routes;
    uint32_t route_count;
    const uint8_t *loose; // where segments may go, for rays and flow; NULL for everywhere
} Trail;

// Rays share their stems only if `may_skip`.
void trail_walk(Trail *trail, const pixsort_array *array, const SortOptions *options,
                const uint8_t *loose, bool may_skip);
void trail_free(Trail *trail);

// The origins, which the caller frees.
uint32_t *streaked(const pixsort_array *array, const SortOptions *options);
