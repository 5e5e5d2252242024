// Lists of the movable pixels in which close ranks make good partners.
#pragma once

#include "lib/sort/keys/keys.h"

typedef enum {
    CURVE_NONE,
    CURVE_OF_PLACES,  // for sparse images: close ranks are close in the image
    CURVE_OF_TARGETS, // toward a picture: close ranks want similar colours
} CurveKind;

// A Z-order curve has seams. Each of these is offset differently, so their seams seldom coincide.
enum { CURVES = 3 };

// Writes the curves one after another. `lut` is the opacity LUT, and may lie where the last one
// goes.
bool curves_make(const Keys *keys, CurveKind kind, uint64_t seed, const uint32_t *lut,
                 uint32_t *curves, Error *error);
