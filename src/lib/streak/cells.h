// All that cutting and sorting need to know of a pixel, in one word.
#pragma once

#include "lib/engine.h"
#include "lib/streak/paths/paths.h"

typedef uint32_t Cell;

enum {
    CELL_LOOSE = 1,           // it may move, and is within the threshold
    CELL_BREAK = 2,           // by chance, a segment cannot go on into it
    CELL_BAND = 4,            // which of two alternating waves it is in
    CELL_KEY_SHIFT = 3,       // the least key goes first, reversed or not
    CELL_KEY = (1 << 21) - 1, // once shifted down
    CELL_LEVEL_SHIFT = 24,    // above that, the byte in which edges are looked for
};

static inline uint32_t cell_key(Cell cell) { return cell >> CELL_KEY_SHIFT & CELL_KEY; }

// One for each pixel, then one for path_gap(), which is not loose. Fresh memory costs more than the
// sort, so where the upper halves would tell nothing, only the lower are kept.
typedef struct {
    Cell *whole; // it has one or the other
    uint16_t *halves;
} Cells;

static inline Cell cells_at(Cells cells, uint32_t place) {
    return cells.whole ? cells.whole[place] : cells.halves[place];
}

bool cells_make(Cells *cells, const pixsort_array *array, const SortOptions *options,
                const Paths *paths, Error *error);
void cells_free(Cells *cells); // accepts zeroed ones

enum { NO_EDGES = UINT8_MAX + 1 }; // a step that no two levels make

// The least step between two cells' levels that ends a segment.
uint32_t cells_edge_step(const Streaks *streaks);
