// Stable counting sorts of pixels, by ten bits of a word. No result depends on the count of
// threads.
#pragma once

#include "base/base.h"

#include <stddef.h>

typedef struct {
    uint32_t key, place;
} Item;

enum { DIGIT_BITS = 10 };

// Items that are sorted together, by the digit of their keys from bit `shift` up.
typedef struct {
    uint32_t first, count, shift;
} Stretch;

// Both write each stretch of `from` to the same stretch of `to`. The second uses every core.
void order_stretch(const Item *from, Item *to, Stretch stretch);
bool order_stretches(const Item *from, Item *to, const Stretch *stretches, size_t count,
                     Error *error);
