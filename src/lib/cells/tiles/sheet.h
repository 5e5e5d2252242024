// A contact sheet: many pictures, each shrunk to a tile.
#pragma once

#include "lib/cells/framing.h"
#include "lib/cells/tiles/tiling.h"

#define SHEET_DEFAULT_CELL 128

typedef struct {
    uint32_t cell, gap; // in pixels; there is no gap around the outside
    uint32_t columns;   // 0 for a sheet that is near square
} SheetStyle;

// Sets the tiling and the size for `count` pictures, or refuses a sheet past the limits.
bool sheet_lay_out(SheetStyle style, size_t count, Tiling *tiling, Image *sheet, Error *error);

// Scales the picture to the size that it has in a cell, without any bars.
bool sheet_shrink(Image *picture, Canvas canvas, Error *error);

// Makes `thumbnail`, 8-bit RGBA, from a shrunken picture. Its bars are transparent.
bool sheet_thumbnail(const Image *small, uint32_t cell, Image *thumbnail, Error *error);

// Makes `sheet` of `count` thumbnails in row order. The rest of it is transparent. It has 8 bits,
// and no alpha if it needs none.
bool sheet_assemble(SheetStyle style, const Image *thumbnails, size_t count, Tiling *tiling,
                    Image *sheet, Error *error);
