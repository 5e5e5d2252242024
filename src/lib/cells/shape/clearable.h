// A format in which an image's pixels can stand beside transparent ones.
#pragma once

#include "base/image.h"

typedef struct {
    Image image;      // the same colours as the original
    uint8_t clear[8]; // the samples of one transparent pixel
} Clearable;

// Keeps the format if it can say "transparent". If not, adds a palette entry where there is room,
// or else an alpha channel. The caller frees `clearable->image`.
bool clearable_create(const Image *image, Clearable *clearable, Error *error);
