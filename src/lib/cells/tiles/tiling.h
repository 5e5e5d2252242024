// Square tiles in rows, from a picture's top left corner. What lies between or past them stays put.
#pragma once

#include "base/image.h"

typedef struct {
    uint32_t side;  // in pixels; 0 where there are no tiles
    uint32_t pitch; // from one tile to the next, which is the side and a gap
    uint32_t columns, rows;
} Tiling;

// As many whole tiles as fit, with no gaps. A size that holds none gets a single smaller one,
// which has nowhere to go.
Tiling tiling_cut(uint32_t width, uint32_t height, uint32_t side);

static inline size_t tiling_count(Tiling tiling) { return (size_t)tiling.columns * tiling.rows; }

typedef struct {
    uint32_t x, y;
} Corner;

// The top left pixel of a tile. Tiles are counted in row order.
static inline Corner tiling_corner(Tiling tiling, size_t tile) {
    return (Corner){(uint32_t)(tile % tiling.columns) * tiling.pitch,
                    (uint32_t)(tile / tiling.columns) * tiling.pitch};
}

// Copies a square from one image to another of the same format.
void tiling_copy(const Image *from, Corner source, const Image *to, Corner destination,
                 uint32_t side);

// Makes `moved`, of the same size and format, whose tile i is tile origins[i] of `image`.
bool tiling_permute(Tiling tiling, const Image *image, const uint32_t *origins, Image *moved,
                    Error *error);

// Of a byte a pixel, in rows of `width`, the least in each tile. The caller frees them. NULL on
// failure.
uint8_t *tiling_least(Tiling tiling, const uint8_t *bytes, uint32_t width, Error *error);
