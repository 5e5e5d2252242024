// The picture in a TIFF's current directory.
#pragma once

#include "formats/picture/internal.h"

#include <tiffio.h>

// A tag's value or its default, or else zero.
static inline uint32_t tiff_short(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static inline uint32_t tiff_long(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static inline bool tiff_damaged(Error *error) {
    return refuse_damaged("TIFF", "its header or picture data is invalid", error);
}

bool tiff_read_page(TIFF *tiff, Reading *reading, Error *error);
