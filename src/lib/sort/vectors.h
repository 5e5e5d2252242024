#pragma once

#include "lib/engine.h"
#include "lib/sort/keys.h"

// Turns an array of numbers into the vectors that the device compares.

typedef struct {
    uint32_t axes;    // a multiple of CHUNK_AXES; 0 for an array of colours
    int16_t *items;   // a vector for each cell in row order, and zero in an empty one
    int16_t *targets; // likewise, or NULL
    double seconds;   // that making them took
} Vectors;

static inline uint32_t vectors_most_axes(uint32_t channels) {
    return MIN((uint32_t)divide_up(channels, CHUNK_AXES) * CHUNK_AXES, MAX_AXES);
}

// Also makes keys, whose three channels are the main axes. The survey, the opening and the curves
// go by those. Whether or not this succeeds, the caller frees both.
bool vectors_make(Vectors *vectors, Keys *keys, const pixsort_array *array,
                  const SortOptions *options, Error *error);
void vectors_free(Vectors *vectors);

// Fills zeroed vectors of this many axes from a plane of such keys.
void vectors_from_keys(const Grid *grid, const uint32_t *keys, uint32_t axes, int16_t *vectors);
