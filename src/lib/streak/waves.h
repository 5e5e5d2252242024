// Bands that lie across the paths, with swaying borders.
#pragma once

#include "lib/streak/cells.h"

// Sets CELL_BAND in every other band, which are about `length` wide. `cells` are those of `count`
// pixels of one row, from the place `first`.
void waves_mark(const Paths *paths, uint32_t length, uint32_t first, uint32_t count, Cell *cells);
