// Tiles: their geometry, and what they look like.
#pragma once

#include "base/colour.h"
#include "lib/cells/framing.h"

// Tiles in rows, from a picture's top left corner. What lies between or past them stays put.

typedef struct {
    uint32_t width, height, gap; // in pixels
    uint32_t columns, rows;
} Tiling;

// As many whole squares as fit, with no gaps. A size that holds none gets a single smaller one,
// which has nowhere to go.
Tiling tiling_cut(uint32_t width, uint32_t height, uint32_t side);

static inline size_t tiling_count(Tiling tiling) { return (size_t)tiling.columns * tiling.rows; }

typedef struct {
    uint32_t x, y;
} Corner;

// The top left pixel of a tile. Tiles are counted in row order.
static inline Corner tiling_corner(Tiling tiling, size_t tile) {
    return (Corner){(uint32_t)(tile % tiling.columns) * (tiling.width + tiling.gap),
                    (uint32_t)(tile / tiling.columns) * (tiling.height + tiling.gap)};
}

// The same tiles in an enlarged picture.
static inline Tiling tiling_scale(Tiling tiling, uint32_t scale) {
    return (Tiling){tiling.width * scale, tiling.height * scale, tiling.gap * scale, tiling.columns,
                    tiling.rows};
}

// Copies a tile from one image to another of the same format.
void tiling_copy(Tiling tiling, const Image *from, Corner source, const Image *to,
                 Corner destination);

// Makes `moved`, of the same size and format, whose tile i is tile origins[i] of `image`.
bool tiling_permute(Tiling tiling, const Image *image, const uint32_t *origins, Image *moved,
                    Error *error);

// Of a byte a pixel, in rows of `width`, the least in each tile. The caller frees them. NULL on
// failure.
uint8_t *tiling_least(Tiling tiling, const uint8_t *bytes, uint32_t width, Error *error);

// What tiles look like, in a form that can be sorted. Transparent pixels influence nothing. All is
// in integers, as a sort follows its every bit.

// Makes `means`, 16-bit RGBA with a pixel for each tile: its mean colour. That is opaque, unless
// the whole tile is transparent.
bool looks_means(Tiling tiling, const Image *image, Image *means, Error *error);

// A tile is seen as a square grid of patches, of which this gives the side.
uint32_t looks_grid(Tiling tiling);

// Three for each patch, in row order, and one for how busy the tile is.
uint32_t looks_channels(Tiling tiling);

// That many numbers for each tile, whose Euclidean distances say how unlike two tiles look. The
// caller frees them. NULL on failure.
int16_t *looks_measure(Tiling tiling, const Image *image, const ColourTables *tables, Error *error);
