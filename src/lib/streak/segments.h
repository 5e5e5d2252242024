// Cuts every path into segments, and sorts them.
#pragma once

#include "lib/streak/cells.h"

typedef struct {
    Paths paths;
    Cells cells;
    uint32_t edge_step;  // see cells_edge_step
    uint32_t max_length; // UINT32_MAX for none
    uint32_t unsorted;   // of every 100 segments
} Segments;

// Writes every cell's origin, as it is after `passes` of STREAK_PASSES.
bool segments_sort(const Segments *segments, uint32_t passes, uint32_t *origins, Error *error);
