// The image dealt out so that every aligned block, of any size, holds colours that are alike. A
// whole block can then move as one cell, with its mean as its key.
#pragma once

#include "lib/sort/ladder/blocks.h"

typedef struct {
    uint32_t *homes[MAX_DEPTH + 1]; // planes: the dealt keys, and those halved again and again
    uint32_t *sources;              // for each dealt pixel, in row order, its index in the image
} Pyramid;

// Each block gets the pixels that are near its colour in `colours`, a plane of the blocks' frame.
// If that is NULL, they come in no useful order. If it `is_gradient`, with one channel along each
// axis, the pixels within a block follow it too. Whether or not this succeeds, pyramid_free ends
// it.
bool pyramid_deal(Pyramid *pyramid, const Keys *keys, const Blocks *blocks, const uint32_t *colours,
                  bool is_gradient, Error *error);

// The same with no dealing: each block holds the pixels that it came with.
bool pyramid_as_it_lies(Pyramid *pyramid, const Keys *keys, uint32_t depth, Error *error);

void pyramid_free(Pyramid *pyramid);
