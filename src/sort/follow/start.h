// Where a frame of a clip starts: with its own pixels, in the arrangement of the frame before.
#pragma once

#include "sort/keys/keys.h"

enum { CHANGE_ONE = 1024 };

typedef struct {
    Keys keys;         // the frame's, so arranged
    uint32_t *sources; // for each of them, in row order, its index in the frame
    bool is_same;      // every place has the key that it had
    // The sine of the angle between the two pictures, each less its mean, in CHANGE_ONE. A change
    // of exposure is 0, grain about 10, a pan 30 to 150, and a cut to another scene 700 or more.
    uint32_t change;
} Start;

// The change is judged in blocks of side 2^depth. If `previous` has nothing to follow, the change
// is CHANGE_ONE and there are no keys. Whether or not this succeeds, start_free ends it.
bool start_make(Start *start, const Keys *keys, const pixsort_array *previous,
                const pixsort_options *options, uint32_t depth, Error *error);
void start_free(Start *start);
