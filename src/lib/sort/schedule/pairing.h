// Draws the random geometry of a pass: who is offered whom.
#pragma once

#include "base/maths.h"
#include "kernels/types.h"

#include <stdbool.h>

// Cliques within blocks of side 2^bits, or as much of that as the image has.
Near pairing_on_grid(Random *random, const Frame *frame, uint32_t bits, bool wrap);

// Cliques within blocks of side 2^bits, counted in the cells of a lattice that it draws too.
Near pairing_on_lattice(Random *random, const Frame *frame, uint32_t bits);

// Cliques within stretches of 2^bits ranks of the `count` entries at `at` in the lists.
Near pairing_on_curve(Random *random, uint32_t at, uint32_t count, uint32_t bits);

Shuffle pairing_shuffle(Random *random, uint32_t count);

// The permutation of kernels/shared/shuffle.cl.
static inline uint32_t pairing_shuffled(const Shuffle *shuffle, uint32_t index) {
    do {
        for (int step = 0; step < 2; step++) {
            index = index * shuffle->multiplier[step] + shuffle->increment[step];
            index &= (1U << shuffle->bits) - 1;
            index ^= index >> (shuffle->bits / 2 + 1);
        }
    } while (index >= shuffle->count);
    return index;
}

Far pairing_far(Random *random, uint32_t lut_count);
Mirror pairing_mirror(Random *random, const Frame *frame);
Polish pairing_polish(Random *random, const Frame *frame, bool wrap);
