// Steps from a file's samples to those of an Image.
#pragma once

#include "base/image.h"
#include "formats/bytes.h"

// Sample `index` of a packed row, high bits first. `depth` is 1, 2, 4, 8 or 16.
static inline uint32_t sample_load(const uint8_t *row, size_t index, uint32_t depth) {
    if (depth >= 8) return depth == 8 ? row[index] : load16(row + 2 * index);
    return row[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
}

static inline void sample_store(Image *image, size_t index, uint32_t value) {
    if (image->depth == 16)
        store16(image->samples + 2 * index, value);
    else
        image->samples[index] = (uint8_t)value;
}

// Makes RGBA into RGB, laid over black. That also converts CMYK whose samples are inverted.
void samples_flatten(Image *image);

// For an image whose colours were multiplied by alpha. That is the last channel of `alphas`, which
// may be the image itself.
void samples_unmultiply(Image *image, const Image *alphas);

// Gives an index past the palette opaque black, as browsers do.
void samples_pad_palette(Image *image);
