// The paths that streaks follow. Each pixel lies on exactly one.
#pragma once

#include "core/error.h"
#include "core/maths.h"

typedef struct {
    pixsort_paths kind;
    int32_t width, height;
    uint32_t side; // of a square of the same area
    uint64_t seed;
    uint32_t groups;            // a path or several each; near numbers lie near one another
    Direction direction;        // of lines
    int32_t centre_x, centre_y; // of circles and rays; it may lie outside
    int64_t *bounds;            // of lines and circles: see lanes_make
    uint16_t *links;            // of flow: see links.h
    uint32_t *firsts;           // of flow: where each group's path begins
} Paths;

bool paths_make(Paths *paths, const pixsort_array *array, const pixsort_options *options,
                Error *error);
void paths_free(Paths *paths); // accepts a zeroed one

// A place is an index in row order, or this, where a path leaves the picture to come back later.
static inline uint32_t path_gap(const Paths *paths) {
    return (uint32_t)paths->width * (uint32_t)paths->height;
}

// A ring has at most 6 pixels to a row where it is steep, and to a column elsewhere. It has 4 gaps.
static inline uint32_t paths_longest(const Paths *paths) {
    return 6 * (uint32_t)(paths->width + paths->height) + 5;
}

typedef struct Walker {
    uint32_t *places; // room for paths_longest() at least
    // Takes a path, which lies somewhere in that room. A closed one lies at its start.
    void (*visit)(struct Walker *walker, uint32_t *places, uint32_t count, bool closed);
    // Whether a segment can go from one place, which may be the gap, on into another.
    bool (*joins)(const struct Walker *walker, uint32_t before, uint32_t place);
    bool may_skip; // a path may pass over many pixels, as no length is promised
} Walker;

void paths_walk(const Paths *paths, uint32_t group, Walker *walker);

enum { PHASE_ONE = 1 << 12 };

// It changes by PHASE_ONE in about `length` pixels along a path, and little across one. It may jump
// by any even number of PHASE_ONE.
uint32_t paths_phase(const Paths *paths, int32_t x, int32_t y, uint32_t length);
