// The cells in which the items of a table start.
#pragma once

#include "base/image.h"

typedef struct {
    uint32_t *items; // in row order: the number of an item, or PIXSORT_EMPTY. The caller frees it
    uint32_t width, height;
} Seats;

// In rows of `columns` (0: near square), with the empty cells at the end of the last.
bool seats_in_rows(size_t count, uint32_t columns, Seats *seats, Error *error);

// In a shape's area, as shape_pour finds it. One of another size is scaled to hold them exactly.
bool seats_in_shape(size_t count, const Image *shape, Seats *seats, Error *error);

// Makes `moved`, whose cell i is cell origins[i] of `seats`.
bool seats_permute(const Seats *seats, const uint32_t *origins, Seats *moved, Error *error);
