// Enlargement by whole pixels.
#pragma once

#include "base/image.h"

// Refuses a factor whose result would be past the size limit, so that it is known before a sort.
bool scale_check_size(uint32_t width, uint32_t height, uint32_t factor, Error *error);

// Makes `scaled`, of the same format, in which each pixel is a square of `factor` a side.
bool scale_image(const Image *image, uint32_t factor, Image *scaled, Error *error);

// Makes `image` of the first pixel of each such square.
bool scale_undo(const Image *scaled, uint32_t factor, Image *image, Error *error);
