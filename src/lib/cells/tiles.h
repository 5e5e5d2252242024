// Tiles: their geometry, what they look like, and contact sheets.
#pragma once

#include "base/image.h"
#include "lib/cells/framing.h"

// Square tiles in rows, from a picture's top left corner. What lies between or past them stays put.

typedef struct {
    uint32_t side;  // in pixels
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

// What tiles look like, in a form that can be sorted. Transparent pixels influence nothing. All is
// in integers, as a sort follows its every bit.

// Makes `means`, 16-bit RGBA with a pixel for each tile: its mean colour. That is opaque, unless
// the whole tile is transparent.
bool looks_means(Tiling tiling, const Image *image, Image *means, Error *error);

uint32_t looks_channels(uint32_t side);

// That many numbers for each tile, whose Euclidean distances say how unlike two tiles look. The
// caller frees them. NULL on failure.
int16_t *looks_measure(Tiling tiling, const Image *image, pixsort_space space, Error *error);

// A contact sheet: many pictures, each shrunk to a tile.

typedef struct {
    uint32_t cell, gap; // in pixels; there is no gap around the outside
    uint32_t columns;   // 0 for a sheet that is near square
    Framing framing;
} SheetStyle;

static inline SheetStyle sheet_style(const Recipe *recipe) {
    return (SheetStyle){recipe_count(recipe, OPTION_CELL), recipe_count(recipe, OPTION_GAP),
                        recipe_count(recipe, OPTION_COLUMNS), recipe->of[OPTION_FRAMING].word};
}

// Sets the tiling and the size for `count` pictures, or refuses a sheet past the limits.
bool sheet_lay_out(SheetStyle style, size_t count, Tiling *tiling, Image *sheet, Error *error);

// Scales a picture to the size that it has in a cell, without any bars.
bool sheet_shrink(const pixsort_array *array, SheetStyle style, Image *small, Error *error);

// Makes `sheet` of `count` pictures in row order. The rest of it is transparent. It has 8 bits, and
// no alpha if it needs none.
bool sheet_assemble(SheetStyle style, const pixsort_array *pictures, size_t count, Tiling *tiling,
                    Image *sheet, Error *error);
