// The paths that streaks follow. Each pixel lies on exactly one.
#pragma once

#include "lib/engine.h"
#include "lib/streak/paths/tracks.h"

typedef struct {
    pixsort_paths kind;
    int32_t width, height;
    uint32_t side; // of a square of the same area
    uint64_t seed;
    uint32_t groups;            // a path or several each; near numbers lie near one another
    uint32_t longest;           // no path has more places
    Direction direction;        // of lines
    int32_t centre_x, centre_y; // of circles and rays; it may lie outside
    int64_t *bounds;            // of lines and circles: see lanes_make
    Tracks tracks;              // of flow
} Paths;

bool paths_make(Paths *paths, const pixsort_array *array, const SortOptions *options, Error *error);
void paths_free(Paths *paths); // accepts a zeroed one

// A place is an index in row order, or this, where a path leaves the picture to come back later.
static inline uint32_t path_gap(const Paths *paths) {
    return (uint32_t)paths->width * (uint32_t)paths->height;
}

typedef struct Walker {
    uint32_t *places; // room for the longest path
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
