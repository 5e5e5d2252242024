// What tiles look like, in a form that can be sorted. Transparent pixels influence nothing. All is
// in integers, as a sort follows its every bit.
#pragma once

#include "lib/cells/tiles/tiling.h"

// Makes `means`, 16-bit RGBA with a pixel for each tile: its mean colour. That is opaque, unless
// the whole tile is transparent.
bool looks_means(Tiling tiling, const Image *image, Image *means, Error *error);

uint32_t looks_channels(uint32_t side);

// That many numbers for each tile, whose Euclidean distances say how unlike two tiles look. The
// caller frees them. NULL on failure.
int16_t *looks_measure(Tiling tiling, const Image *image, pixsort_space space, Error *error);
