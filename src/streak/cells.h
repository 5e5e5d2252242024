// All that cutting and sorting need to know of a pixel, in one word.
#pragma once

#include "streak/paths/paths.h"

typedef uint32_t Cell;

enum {
    CELL_KEY = (1 << 21) - 1, // the least goes first, reversed or not
    CELL_LOOSE = 1 << 21,     // it may move, and is within the threshold
    CELL_BREAK = 1 << 22,     // by chance, a segment cannot go on into it
    CELL_BAND = 1 << 23,      // which of two alternating waves it is in
    CELL_LEVEL_SHIFT = 24,    // above that, the byte in which edges are looked for
};

// One for each pixel, then one for path_gap(), which is not loose. The caller frees them.
Cell *cells_make(const pixsort_array *array, const pixsort_options *options, const Paths *paths,
                 Error *error);

// The least step between two cells' levels that ends a segment.
uint32_t cells_edge_step(const pixsort_streaks *streaks);
