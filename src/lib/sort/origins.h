// Turns what the device has done into a permutation of the image, and checks it.
#pragma once

#include "lib/sort/keys/keys.h"

typedef struct {
    uint32_t rung;           // a cell of its grid stands for a block of side 2^rung
    const uint32_t *places;  // a plane of that grid: where each cell began; NULL if none has moved
    const uint32_t *sources; // those of the pyramid that the cells began in, if any
} Arrangement;

// Fails unless the result is a permutation that leaves the pixels that may not move where they
// were.
bool origins_find(const Keys *keys, Arrangement arrangement, uint32_t *origins, Error *error);

// The arrangement that the image came in.
void origins_reset(const Frame *frame, uint32_t *origins);
