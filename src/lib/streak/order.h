// A stable sort of one segment.
#pragma once

#include "lib/streak/cells.h"

enum { SEGMENT_SLACK = 32 }; // cells past a segment's end that may be read, to no effect

// Sets origins[i] to the place of the cell that is i-th by key. All three arrays are the segment's
// own, and `spare` has room for twice `count`.
void order_segment(const Cell *cells, const uint32_t *places, uint32_t count, uint64_t *spare,
                   uint32_t *origins);
