// How well the movable pixels supply the colours that the target wants of them.
#pragma once

#include "lib/sort/keys/keys.h"

enum { SUPPLY_BITS = 5, SUPPLY_BINS = 1 << 3 * SUPPLY_BITS };

// Both are shares of SUPPLY_ONE, and are all of it if the target is the same pixels in any order.
typedef struct {
    uint32_t overall;
    uint8_t of_bin[SUPPLY_BINS];
} Supply;

static inline uint32_t supply_bin(uint32_t key) {
    uint32_t bin = 0;
    for (int c = 0; c < 3; c++)
        bin = bin << SUPPLY_BITS | key_channel(key, c) / ((KEY_MAX + 1) >> SUPPLY_BITS);
    return bin;
}

// Some pixel must be movable.
bool supply_find(Supply *supply, const Keys *keys, Error *error);
