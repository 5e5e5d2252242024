// Divides a picture's colours into shades. Pixels of one shade may take each other's places.
#pragma once

#include "base/image.h"

// Shades are cubes along lightness and two axes of hue, each with a few bands of alpha. The side is
// a tenth of the picture's widest range, so that a dull picture has as many as a vivid one.
enum {
    SHADE_AXES = 3,
    SHADE_STEPS = 10,
    SHADE_SIDE = SHADE_STEPS + 1, // as a range need not begin where a cube does
    SHADE_ALPHAS = 4,
    SHADE_COUNT = SHADE_SIDE * SHADE_SIDE * SHADE_SIDE * SHADE_ALPHAS,
    NO_SHADE = SHADE_COUNT,
};

typedef struct {
    uint32_t step;
    uint32_t first[SHADE_AXES]; // the lowest cube on each axis
} Shades;

// In both, `movable` is as in TravelPlan.
Shades shades_of(const Image *image, const uint8_t *movable);

// Each pixel's shade, or NO_SHADE if it does not travel. The caller frees them. NULL on failure.
uint16_t *shades_label(const Shades *shades, const Image *image, const uint8_t *movable,
                       Error *error);

// Where a shade lies along an axis, in steps.
uint32_t shade_coordinate(uint32_t shade, uint32_t axis);
