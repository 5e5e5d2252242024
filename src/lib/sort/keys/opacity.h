// Which pixels move.
#pragma once

#include "lib/sort/keys/layout.h"
#include "lib/sort/sort.h"

// The opacity LUT: the places of the movable keys, in row order.
void opacity_lut_fill(const Frame *frame, const uint32_t *keys, uint32_t *lut);

// Whether so few pixels move, or they lie so thinly, that partners on the grid would be wasted.
bool opacity_is_sparse(const Frame *frame, const uint32_t *keys, uint32_t movable);

// Takes up to `most` places, evenly spread through the LUT. Returns how many.
uint32_t opacity_sample(const Frame *frame, const uint32_t *keys, uint32_t movable,
                        uint32_t *places, uint32_t most);

// The radius of the box in which a typical movable pixel finds six others that are present.
uint32_t opacity_spacing(const Frame *frame, const uint32_t *keys, uint32_t movable);
