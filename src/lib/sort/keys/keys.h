// Turns pixels into the sort keys that the device moves.
#pragma once

#include "lib/engine.h"
#include "lib/sort/keys/layout.h"
#include "lib/sort/sort.h"

enum { SUPPLY_ONE = 128 };

typedef struct {
    Frame frame;
    uint32_t *keys;           // a plane
    uint32_t *targets;        // a plane of the target picture's keys, or NULL
    uint32_t movable, pinned; // counts of the visible pixels that may move, and that may not
    uint32_t supply;          // the share of the targets that the pixels have colours for
} Keys;

bool keys_make(Keys *keys, const pixsort_array *array, const SortOptions *options, Error *error);
void keys_free(Keys *keys);

static inline uint32_t key_shift(int channel) {
    return channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2;
}

static inline uint32_t key_channel(uint32_t key, int channel) {
    return key >> key_shift(channel) & KEY_MAX;
}

static inline uint32_t keys_squared_distance(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (int c = 0; c < 3; c++) {
        uint32_t difference = key_channel(a, c) - key_channel(b, c);
        sum += difference * difference;
    }
    return sum;
}
