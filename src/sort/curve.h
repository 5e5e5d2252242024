// Lists of the movable pixels in which close ranks make good partners.
#pragma once

#include "sort/keys.h"

typedef enum {
    CURVE_NONE,
    CURVE_OF_PLACES,  // for sparse images: close ranks are close in the image
    CURVE_OF_TARGETS, // toward a picture: close ranks want similar colours
} CurveKind;

// A Z-order curve has seams. Each of these is offset differently, so their seams seldom coincide.
enum { CURVES = 3 };

// Reorders `places`, which holds the opacity LUT in any order, along curve number `index`.
bool curve_sort(const Keys *keys, CurveKind kind, uint64_t seed, uint32_t index, uint32_t *places,
                Error *error);
