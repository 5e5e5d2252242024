// The main axes of the quantised items, found in integers.
#pragma once

#include "lib/sort/vectors/quantise.h"

typedef struct {
    uint32_t axes; // a multiple of CHUNK_AXES, from the one of most variance; the last may be zero
    uint32_t stride; // the channels, and zeros up to a multiple of eight
    int16_t *rows;   // one for each axis
} Basis;

// Whether or not it succeeds, the caller frees `rows`.
bool basis_find(Basis *basis, const Quantiser *quantiser, Error *error);

// `point` has `stride` numbers, and `vector` gets one for each axis.
void basis_project(const Basis *basis, const int16_t *point, int16_t *vector);
