// Reads a caller's array, and tells which of its cells may move.
#pragma once

#include "core/rgba.h"
#include "pixsort.h"

#include <stdbool.h>

static inline size_t array_cells(const pixsort_array *array) {
    return (size_t)array->width * array->height;
}

static inline size_t array_cell_bytes(const pixsort_array *array) {
    return (size_t)array->channels * (array->sample_type == PIXSORT_U16 ? 2 : 1);
}

static inline const uint8_t *array_row(const pixsort_array *array, size_t y) {
    ptrdiff_t packed = (ptrdiff_t)(array_cell_bytes(array) * array->width);
    return (const uint8_t *)array->samples +
           (ptrdiff_t)y * (array->row_stride ? array->row_stride : packed);
}

// The colours of `count` cells in row order, from index `first`.
void array_read(const pixsort_array *array, size_t first, size_t count, Rgba *colours);

// Whether partly transparent pixels move. By default they would scatter from a soft edge as
// pinholes, so they stay unless they outnumber the opaque ones.
bool translucent_pixels_move(const pixsort_array *array, pixsort_translucent translucent);

static inline bool pixel_moves(uint16_t alpha, bool translucent_moves, const uint8_t *movable,
                               size_t index) {
    return (alpha == UINT16_MAX || (alpha && translucent_moves)) && (!movable || movable[index]);
}
