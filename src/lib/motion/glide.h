// Draws the frames in which whole tiles glide to their places. Unlike pixels of a shade, no two
// tiles can stand in for each other, so each makes its own trip. They leave one after another, and
// the start shows wherever none has landed yet, so that a frame has no holes.
#pragma once

#include "lib/cells/tiles.h"

typedef struct {
    const Image *start;
    Tiling tiling;
    const uint32_t *origins; // of the end's tiles in `start`, or NULL if none moves
    // Optional, a byte a tile, which is zero where the tile stays and hides those that pass.
    const uint8_t *movable;
    uint32_t scale; // of the frames, as scale_check_size allows
} GlidePlan;

typedef struct Glide Glide;

// Keeps no pointer to the plan or to what it names.
Glide *glide_create(const GlidePlan *plan, Error *error);
void glide_free(Glide *glide); // accepts NULL

// The frame lasts until the next call. Moment 0 is exactly the start, and MOMENT_END the end.
const Image *glide_draw(Glide *glide, uint32_t moment);
