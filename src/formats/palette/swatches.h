// A palette's colours as they are read, and the image that they make.
#pragma once

#include "formats/palette/formats.h"

static inline size_t swatch_count(const Bytes *swatches) { return swatches->size / sizeof(Swatch); }

static inline Swatch *swatch_at(const Bytes *swatches, size_t index) {
    return (Swatch *)(void *)swatches->data + index;
}

bool swatches_add(Metadata *metadata, Swatch swatch, Error *error);

// Stores a name or a record in the metadata's text, and sets its offset. An empty one is no name.
bool swatches_keep(Metadata *metadata, const void *bytes, size_t size, size_t *offset,
                   Error *error);

// What `count` colours are laid out by when nobody asks: the file's columns, or 0 for near square.
uint32_t swatches_own_columns(const Metadata *metadata, size_t count);

// Makes the picture's image from its swatches, in rows of `columns` (0: its own).
bool swatches_lay_out(Picture *picture, uint32_t columns, Error *error);
