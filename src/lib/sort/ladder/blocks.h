// An image cut into square blocks, each of which is one cell of a coarse grid.
#pragma once

#include "lib/sort/keys/keys.h"
#include "lib/sort/keys/order.h"

enum { MAX_DEPTH = 4 }; // a larger block that is not full would stay too far from its place

typedef struct {
    uint32_t depth;       // a block's side is 2^depth; 0 if the image is not worth cutting
    Frame frame;          // of the coarse grid
    uint32_t *capacities; // a plane of it: the movable pixels in each block
    uint32_t count;       // of the blocks that have any
    uint32_t full;        // and of those that have nothing else
} Blocks;

// Chooses the largest blocks, up to `most_depth`, that are many and mostly full.
bool blocks_choose(Blocks *blocks, const Keys *keys, uint32_t most_depth, Error *error);

// A bin for each block that has movable pixels, with its cell as its `place`. It has that cell's
// colour in `plane`, unless that is NULL, and if `leaning`, a little of those around. The caller
// frees them.
Item *blocks_bins(const Blocks *blocks, const uint32_t *plane, bool leaning, Error *error);

// A plane of the frame's next coarser grid, for the caller to free. A cell is the mean of those of
// its four that are present, and may move only if all four may.
uint32_t *plane_halve(const Frame *frame, const uint32_t *plane, Error *error);

// Adds up keys, for their mean.
typedef struct {
    uint32_t sums[3], count;
} Mean;

static inline void mean_add(Mean *mean, uint32_t key) {
    for (int c = 0; c < 3; c++) mean->sums[c] += key_channel(key, c);
    mean->count++;
}

// Present, if any key was added.
static inline uint32_t mean_key(const Mean *mean) {
    uint32_t key = KEY_PRESENT, count = mean->count;
    if (!count) return 0;
    for (int c = 0; c < 3; c++) key |= (mean->sums[c] + count / 2) / count << key_shift(c);
    return key;
}
