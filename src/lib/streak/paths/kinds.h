// What each kind of path provides. paths.h describes `walk` and `phase`.
#pragma once

#include "lib/streak/paths/paths.h"

typedef struct {
    bool (*make)(Paths *paths, const pixsort_array *array, Error *error); // sets `groups` too
    void (*walk)(const Paths *paths, uint32_t group, Walker *walker);
    uint32_t (*phase)(const Paths *paths, int32_t x, int32_t y, uint32_t length);
} PathKind;

extern const PathKind line_paths, circle_paths, ray_paths, flow_paths;

static inline bool paths_hold(const Paths *paths, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)paths->width && (uint32_t)y < (uint32_t)paths->height;
}

static inline uint32_t paths_place(const Paths *paths, int32_t x, int32_t y) {
    return (uint32_t)y * (uint32_t)paths->width + (uint32_t)x;
}

enum { LANE_BITS = UNIT_BITS };

// Cuts the span from `first` to past `last`, in pixels, into a lane for each group. Lane i is from
// bounds[i] to bounds[i + 1], in 2^-LANE_BITS. Lanes of one width would step from row to row in
// unison, which shows as moiré, so unless they are `even` they are from 1 to 1.5 wide at random.
bool lanes_make(Paths *paths, int32_t first, int32_t last, bool even, Error *error);
