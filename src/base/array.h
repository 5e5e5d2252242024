// Reads a caller's array, and tells which of its cells may move.
#pragma once

#include "base/image.h"
#include "pixsort.h"

#include <string.h>

static inline size_t array_cells(const pixsort_array *array) {
    return (size_t)array->width * array->height;
}

static inline size_t sample_type_bytes(pixsort_sample_type type) {
    static const uint8_t bytes[] = {
        [PIXSORT_U8] = 1,  [PIXSORT_U16] = 2, [PIXSORT_U32] = 4, [PIXSORT_U64] = 8,
        [PIXSORT_I8] = 1,  [PIXSORT_I16] = 2, [PIXSORT_I32] = 4, [PIXSORT_I64] = 8,
        [PIXSORT_F16] = 2, [PIXSORT_F32] = 4, [PIXSORT_F64] = 8};
    return bytes[type];
}

static inline size_t array_cell_bytes(const pixsort_array *array) {
    return array->channels * sample_type_bytes(array->sample_type);
}

// A table's row is one item.
static inline size_t array_row_bytes(const pixsort_array *array) {
    return array_cell_bytes(array) * (array->item_count ? 1 : array->width);
}

static inline const uint8_t *array_row(const pixsort_array *array, size_t y) {
    ptrdiff_t packed = (ptrdiff_t)array_row_bytes(array);
    return (const uint8_t *)array->samples +
           (ptrdiff_t)y * (array->row_stride ? array->row_stride : packed);
}

static inline bool array_rows_match(const pixsort_array *array, size_t one, size_t other) {
    return !memcmp(array_row(array, one), array_row(array, other), array_row_bytes(array));
}

// Whether its samples are bytes that mean just what they say.
static inline bool array_is_plain(const pixsort_array *array) {
    return array->sample_type == PIXSORT_U8 && !array->palette && !array->bits &&
           !array->clear_colour;
}

// The colours of `count` cells in row order, from index `first`. As in an image, the rows have no
// gaps, red comes first, and a palette has all 256 entries.
void array_read(const pixsort_array *array, size_t first, size_t count, Rgba *colours);

// Whether partly transparent pixels move. By default they would scatter from a soft edge as
// pinholes, so they stay unless they outnumber the opaque ones.
bool translucent_pixels_move(const pixsort_array *array, pixsort_translucent translucent);

static inline bool pixel_moves(uint16_t alpha, bool translucent_moves, const uint8_t *movable,
                               size_t index) {
    return (alpha == UINT16_MAX || (alpha && translucent_moves)) && (!movable || movable[index]);
}
