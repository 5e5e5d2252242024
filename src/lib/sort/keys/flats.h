// Where a target wants more of a colour than there is, that area is filled from a wide range of
// pixels, in the order of its own differences however faint. In a flat sky those are a JPEG's
// blocks and the steps of rounding, which would show as blotches and bands.
#pragma once

#include "lib/sort/keys/scale.h"
#include "lib/sort/keys/supply.h"

// Replaces such differences in the targets by a grain that has no pattern. The scale is not zoomed.
bool flats_calm(Keys *keys, const Supply *supply, const Scale *scale, pixsort_space space,
                uint64_t seed, Error *error);
