// Where a frame of a clip starts: with its own colours, in the arrangement of the frame before.
#pragma once

#include "lib/engine.h"
#include "lib/sort/keys.h"

enum { CHANGE_ONE = 1024 };

typedef struct {
    bool repeats;      // the two frames have the same keys, so `sources` is the result
    uint32_t *sources; // if so, or if there is no pyramid: for each place, the index of its pixel
    uint32_t *top;     // unless it repeats, a plane: the top level's keys, so arranged
    // The sine of the angle between the two pictures, each less its mean, in CHANGE_ONE. A change
    // of exposure is 0, grain about 10, a pan 30 to 150, and a cut to another scene 700 or more.
    uint32_t change;
} Start;

typedef struct {
    const pixsort_array *previous;
    const SortOptions *options;
    const Keys *keys, *top; // the grid's, and its top level's
    uint32_t depth;         // the number of that level
} StartOrder;

// If `previous` has nothing to follow, the change is CHANGE_ONE and there are no planes. Whether or
// not this succeeds, start_free ends it.
bool start_make(Start *start, const StartOrder *order, Error *error);
void start_free(Start *start);
