// Gives an indexed image's palette a new order, and its pixels the indices to look the same.
#pragma once

#include "base/image.h"

// Makes `grid` from every entry of the palette, used or not, `columns` wide. Spare cells of the
// last row are transparent.
bool reindex_lay_out(const Image *image, uint32_t columns, Image *grid, Error *error);

// Makes `reindexed`, whose palette is in the order of `grid`: that of reindex_lay_out, rearranged
// but for its transparent cells.
bool reindex_apply(const Image *image, const Image *grid, Image *reindexed, Error *error);
