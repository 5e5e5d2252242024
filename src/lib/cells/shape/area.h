// The part of a canvas that a shape covers.
#pragma once

#include "lib/cells/plane.h"

// The plane's rows have no padding.
typedef struct {
    Plane plane;
    size_t count;  // of pixels inside
    uint8_t least; // the level of any of them
} Area;

// The visible pixels of `shape` or, if none is transparent, its white ones. If it has an alpha
// channel but neither transparency nor white, that is all of it.
bool area_find(const Image *shape, Area *area, Error *error);

// Refuses an empty one.
bool area_check(const Area *area, Error *error);

// Scales an area that is not empty to just `count` pixels.
bool area_scale_to(Area *area, size_t count, Error *error);

// For each pixel, its distance from the outside or from beyond the canvas, in thirds of a pixel:
// 0 outside. The caller frees it. NULL on failure.
uint16_t *area_depths(const Area *area, Error *error);

void area_free(Area *area);
