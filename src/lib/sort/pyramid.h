#pragma once

#include "base/base.h"
#include "lib/sort/keys.h"

#include <stddef.h>

// Stable counting sorts of pixels, by ten bits of a word. No result depends on the count of
// threads.

typedef struct {
    uint32_t key, place;
} Item;

enum { DIGIT_BITS = 10 };

// Items that are sorted together, by the digit of their keys from bit `shift` up.
typedef struct {
    uint32_t first, count, shift;
} Stretch;

// Both write each stretch of `from` to the same stretch of `to`. The second uses every core.
void order_stretch(const Item *from, Item *to, Stretch stretch);
bool order_stretches(const Item *from, Item *to, const Stretch *stretches, size_t count,
                     Error *error);

// Shares pixels out by colour, with a balanced k-d split: always across the channel that varies
// most.

// The shift of that channel, judged by a sample.
uint32_t split_widest_shift(const Item *items, uint32_t count);

// Writes the items to `ordered`, in order by that channel.
void split_order(const Item *items, Item *ordered, uint32_t count);

// Shares the pixels among bins. Each half of the colours goes to the half of the bins whose own
// colours lie on that side, so a bin gets pixels near its colour. If the bins have no colours, each
// still gets pixels that are alike.
typedef struct {
    Item *pixels, *spare; // as many as the capacities add up to; both are overwritten
    uint32_t count;
    Item *bins; // each has a colour, and as its `place` an index into the capacities; reordered
    uint32_t bin_count;
    const uint32_t *capacities;
    // Called once for each bin, from any thread. It may overwrite its share and as much of `spare`.
    void (*take)(void *context, uint32_t bin, Item *share, Item *spare);
    void *context;
} Split;

bool split_among_bins(const Split *split, Error *error);

// An image cut into square blocks, each of which is one cell of a coarse grid.

enum { MAX_DEPTH = 4 }; // a larger block that is not full would stay too far from its place

typedef struct {
    uint32_t depth;       // a block's side is 2^depth; 0 if the image is not worth cutting
    Grid grid;            // of the coarse grid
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

// A plane of the grid's next coarser grid, for the caller to free. A cell is the mean of those of
// its four that are present, and may move only if all four may.
uint32_t *plane_halve(const Grid *grid, const uint32_t *plane, Error *error);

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

// The image assigned out so that every aligned block, of any size, holds colours that are alike. A
// whole block can then move as one cell, with its mean as its key.

typedef struct {
    uint32_t *planes[MAX_DEPTH + 1]; // planes: the assigned keys, and those halved again and again
    uint32_t *sources; // for each assigned pixel, in row order, its index in the image
} Pyramid;

// Each block gets the pixels that are near its colour in `colours`, a plane of the blocks' grid.
// If that is NULL, they come in no useful order. If it `is_gradient`, with one channel along each
// axis, the pixels within a block follow it too. Whether or not this succeeds, pyramid_free ends
// it.
bool pyramid_assign(Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                    const uint32_t *colours, bool is_gradient, Error *error);

// The same with no dealing: each block holds the pixels that it came with.
bool pyramid_as_it_lies(Pyramid *pyramid, const Keys *keys, uint32_t depth, Error *error);

void pyramid_free(Pyramid *pyramid);

// The coarsest grid of a full sort: a colour for each block, which between them stand for the
// image's.

// Blocks that are all full can trade places, so `pyramid` is assigned now and the sketch is its
// top. So it is too if their colours are known, as the optional plane `gradient`. Otherwise the
// sketch comes from a sample, and dealing must wait until the sketch is sorted: only then is it
// known how many pixels each of its colours needs.
bool sketch_make(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                 const uint32_t *gradient, Error *error);

// The image itself from afar, as the top of a pyramid in which no pixel has moved.
bool sketch_as_it_lies(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                       Error *error);

// Pairs pixels with places that want their colours, rank for rank, by a balanced k-d split of both.
// Only the order within each channel counts, so the two need not be on one scale.

// `items` holds `count` pixels, then as many places with the keys that they want, and has room for
// both again. Afterwards each pixel lies `count` before its place. If the places want exactly the
// pixels' keys, each gets what it wants.
bool match_colours(Item *items, uint32_t count, Error *error);
