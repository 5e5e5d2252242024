// Turns a fade's greys into planes of reaches, which kernels/types.h describes.
#pragma once

#include "lib/sort/keys/layout.h"
#include "lib/sort/sort.h"

// A place takes part in sorting at a radius only if its reach is so many times that. Wider aims
// would draw pixels to the end of their reach, and strand them there as specks.
enum { FADE_RADII = 6 };

// From this reach on, a place is as good as free: it strands nothing, and takes part at any radius.
static inline uint32_t free_reach(const Frame *frame) { return frame_longer_side(frame) * 3 / 4; }

// Whether any of the frame's cells is darker than white.
bool fade_limits(const uint8_t *fade, const Frame *frame);

// For the caller to free. White stands for the frame's reach, which becomes the plane's greatest.
uint32_t *fade_reaches(const uint8_t *fade, Frame *frame, Error *error);

// A plane of the frame's next coarser grid, for the caller to free. Four cells that move as one
// stay within the reach of each.
uint32_t *reaches_halve(const Frame *frame, const uint32_t *reaches, Error *error);
