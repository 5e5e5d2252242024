// Bands that lie across the paths, with swaying borders.
#pragma once

#include "streak/cells.h"

// Sets CELL_BAND in every other band, for the cells from `first` to `end`. Bands are about `length`
// wide.
void waves_mark(const Paths *paths, uint32_t length, uint32_t first, uint32_t end, Cell *cells);
