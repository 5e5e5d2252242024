// The picture that a sort is to imitate, at the size of the sort.
#pragma once

#include "core/image.h"

// Makes `target`, 8-bit RGB of width x height, from the largest centred part of `picture` that has
// those proportions. Transparency in `picture` counts as black.
bool target_cover(const Image *picture, uint32_t width, uint32_t height, Image *target,
                  Error *error);
