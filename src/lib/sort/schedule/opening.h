// The aims of a full sort's first level: a gradient along the image's two main colour axes.
//
// The widest blur of shuffled pixels is almost flat, so left to itself, chance picks the layout,
// and may fold it. The gradient only tips the balance; the levels that follow reshape it freely.
#pragma once

#include "lib/sort/keys/survey.h"

// Writes an aim for each pixel of `plane`. The seed turns and flips the gradient.
void opening_aims(const Frame *frame, const Spread *spread, uint64_t seed, uint32_t *plane);
