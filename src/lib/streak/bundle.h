// Neighbouring paths, copied out side by side. A path across the rows meets another page and line
// of the cache at almost every step, so a bundle's paths go through the picture abreast.
#pragma once

#include "lib/streak/cells.h"

enum { BUNDLE_PATHS = 16 };

// Where a path lies in its bundle's arrays.
typedef struct {
    uint32_t first, count;
    uint32_t turned; // how far past its start a ring was opened
} Strand;

typedef struct {
    Strand strands[BUNDLE_PATHS];
    uint32_t strand_count, used;
    uint32_t *places;
    Cell *cells;       // with room for SEGMENT_SLACK more
    uint32_t *origins; // of each place, which is itself until it is sorted
} Bundle;

// False if out of memory. Free it either way.
bool bundle_open(Bundle *bundle, uint32_t longest);
void bundle_free(Bundle *bundle);

// Returns whether there is room for another.
bool bundle_add(Bundle *bundle, const uint32_t *places, uint32_t count, uint32_t turned);

// Fills in `cells` from the picture's, and `origins`.
void bundle_read(const Bundle *bundle, Cells cells);

// Gives the picture the origins of all places but `gap`, and empties the bundle.
void bundle_write(Bundle *bundle, uint32_t gap, uint32_t *origins);
