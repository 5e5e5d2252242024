// Pictures that say which pixels may move, and how far.
#pragma once

#include "base/base.h"
#include "lib/cells/framing.h"
#include "lib/cells/outline.h"

// A colour is white, and its level INSIDE, if it is lighter than middle grey and more than half
// opaque. The levels beside an outline say where it runs within a pixel.
static inline uint8_t mask_level(Rgba colour) { return MIN(rgba_luma(colour), colour.a) >> 8; }

// Each gives a byte for each pixel of the canvas, which the caller frees, or NULL on failure. Bars
// go on as the picture's edge does, so lettering keeps its ground and a ramp stays a ramp.

// Its grey, which passes 128 on the outline of its white.
uint8_t *mask_levels(const Image *mask, Canvas canvas, Error *error);

// 1 where `mask` is white, else 0; or the opposite, if `inverted`.
uint8_t *mask_movable(const Image *mask, Canvas canvas, bool inverted, Error *error);

// The grey of `fade` laid on black, or 255 less that, if `inverted`. However it is scaled, a pixel
// that covers only zeros is zero.
uint8_t *mask_fade(const Image *fade, Canvas canvas, bool inverted, Error *error);
