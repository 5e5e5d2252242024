// Sorting on the host, by colour alone: orders, matches, and the pyramid of a full sort.
#pragma once

#include "lib/sort/keys.h"

// order.c. No result depends on the count of threads.

typedef struct {
    Item *at, *spare; // each has room for `count`, and both are overwritten
    uint32_t count;
} ItemList;

enum { DIGIT_BITS = 10, NO_SHIFT = 32 };

// A stable counting sort, by the digit of the keys from bit `shift` up.
void order_items(const Item *from, Item *to, uint32_t count, uint32_t shift);

// The shift of the channel that varies most, judged by a sample.
uint32_t widest_shift(const Item *items, uint32_t count);

// Shares pixels among bins by a balanced k-d split. Each half of the colours goes to the half of
// the bins whose own colours lie on that side, so a bin gets pixels near its colour. If the bins
// have no colours, each still gets pixels that are alike.
typedef struct {
    ItemList pixels; // as many as the capacities add up to
    ItemList bins;   // each has a colour, and as its `place` an index into the capacities
    const uint32_t *capacities;
    void (*take)(void *context, uint32_t bin, ItemList share); // once for each bin, from any thread
    void *context;
} Split;

void split_among_bins(const Split *split);

// Pairs pixels with places that want their colours, rank for rank, by a balanced k-d split of both.
// Only the order within each channel counts, so the two need not be on one scale.
//
// `items` holds `count` pixels, then as many places with the keys that they want, and has room for
// both again. Afterwards each pixel lies `count` before its place. If the places want exactly the
// pixels' keys, each gets what it wants.
void match_colours(Item *items, uint32_t count);

// pyramid.c

enum {
    MAX_DEPTH = 4,     // a larger block that is not full would stay too far from its place
    BLOCK_SAMPLES = 32 // pixels that are enough to tell a block's colour
};

// An image cut into square blocks, each of which is one cell of the top level.
typedef struct {
    uint32_t depth;       // a block's side is 2^depth; 0 if the image is not worth cutting
    Grid grid;            // of the top level
    uint32_t *capacities; // a plane of it: the movable pixels in each block
    uint32_t count;       // of the blocks that have any
    uint32_t full;        // and of those that have nothing else
} Blocks;

// Chooses the largest blocks, up to `most_depth`, that are many and mostly full.
bool blocks_choose(Blocks *blocks, const Keys *keys, uint32_t most_depth, Error *error);

// The depth that it chooses if so many pixels move, and none is still.
uint32_t blocks_deepest(uint32_t movable, uint32_t most_depth);

// A plane of the next coarser grid, for the caller to free. A cell is the mean of those of its four
// that are present, and may move only if all four may.
uint32_t *plane_halve(const Grid *grid, const uint32_t *plane, Error *error);

// Makes so many planes after the first, each from the one before.
bool planes_halve(const Grid *grid, uint32_t **planes, uint32_t count, Error *error);

// Level 0 is the image's pixels, and each level above has a cell for four of the one below. A whole
// block can then move as one cell, with its mean as its key.
typedef struct {
    uint32_t *planes[MAX_DEPTH + 1];
    uint32_t *sources; // for each pixel of level 0, in row order, its index in the image
} Pyramid;

// Whether or not the next three succeed, pyramid_free ends the pyramid, and keys_free the top.

// Assigns the pixels to blocks, so that every aligned block of any size holds like colours. Each
// gets the pixels that are near its colour in `colours`, a plane of the top level. If that is NULL,
// they come in no useful order. If it `is_gradient`, with one channel along each axis, the pixels
// within a block follow it too.
bool pyramid_assign(Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                    const uint32_t *colours, bool is_gradient, Error *error);

// Makes the top level's keys. Blocks that are all full can trade places, so the pixels are assigned
// now, as they are if the optional `gradient` gives the blocks' colours. Otherwise the top comes
// from a sample and the pyramid stays empty until the top is sorted: only then is it known how many
// pixels each of its colours needs.
bool top_by_colour(Keys *top, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                   const uint32_t *gradient, Error *error);

// The same with no assignment: each block holds the pixels that it came with.
bool top_in_place(Keys *top, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                  Error *error);

void pyramid_free(Pyramid *pyramid);
