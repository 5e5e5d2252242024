// What the host does by colour alone: orders, matches, and the blocks of a full sort.
#pragma once

#include "lib/sort/keys.h"

// order.c. No result depends on the count of threads.

typedef struct {
    Item *at, *spare; // each has room for `count`, and both are overwritten
    uint32_t count;
} ItemList;

// A stable counting sort, by the digit of the keys from bit `shift` up.
void order_items(const Item *from, Item *to, uint32_t count, uint32_t shift);

// The same, for a list, which it gives back with its two rooms exchanged.
ItemList items_ordered(ItemList items, uint32_t shift);

// By all three channels.
ItemList items_ordered_by_key(ItemList items);

static inline ItemList items_part(ItemList items, uint32_t first, uint32_t count) {
    return (ItemList){items.at + first, items.spare + first, count};
}

static inline uint32_t item_digit(Item item, uint32_t shift) {
    return (item.key >> shift) % DIGITS;
}

// Pairs pixels with places that want their colours, rank for rank, by a balanced k-d split of both.
// Only the order within each channel counts, so the two need not be on one scale.
//
// `items` holds `count` pixels, then as many places with the keys that they want, and has room for
// both again. Afterwards each pixel lies `count` before its place. If the places want exactly the
// pixels' keys, each gets what it wants.
void match_colours(Item *items, uint32_t count);

// Its two halves, of which the first needs no places yet. `shifts` has a byte for each item, and
// tells the second how the first was split. Each list ends in the room where it began.
void match_split_pixels(ItemList pixels, uint8_t *shifts);
void match_split_places(ItemList places, uint8_t *shifts);

// pyramid.c

enum { BLOCK_SAMPLES = 32 }; // pixels that are enough to tell a block's colour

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

// Makes the top level's keys: the image seen from afar, with a cell for each block. Whether or not
// this succeeds, keys_free ends them. A block that is not full may move only if `all_move`.
bool top_from_afar(Keys *top, const Keys *keys, const Blocks *blocks, bool all_move, Error *error);

// Lists the blocks that have any movable pixels, each with its place. Its key is its colour in
// `plane`, unless that is NULL, and if `leaning`, a little of those around.
void blocks_list(const Blocks *blocks, const uint32_t *plane, bool leaning, Item *bins);

// Where to halve two or more bins that are in order by `shift`.
uint32_t bins_cut(ItemList bins, uint32_t shift);

// Those of a plane of the top level that has one channel along each axis.
Slopes slopes_of(const Grid *grid, const uint32_t *gradient);
