// An image's colours as a palette lays them out.
#pragma once

#include "base/image.h"

// Makes `grid` from the visible pixels in row order, `columns` wide (0: near square). Spare cells
// of the last row are transparent, for which the format may gain an alpha channel or a palette
// entry.
bool grid_gather(const Image *image, uint32_t columns, Image *grid, Error *error);

// Turns the image into such a grid of only the first pixel of each colour.
bool grid_keep_distinct(Image *image, uint32_t columns, Error *error);
