// Keeps the travellers spread over the picture. On straight paths they crowd into the middle, and
// at half time over half of the places are empty. So each frame is warped smoothly, first down and
// then across, until its density is that of the two ends.
#pragma once

#include "lib/motion/trip.h"

#include <stddef.h>

enum { SPREAD_CELLS = 16, SPREAD_KNOTS = SPREAD_CELLS + 1, SPREAD_SAMPLES = 1 << 14 };

typedef struct {
    int64_t at[SPREAD_KNOTS][SPREAD_KNOTS];
} Density;

// It follows a sample of the trips, and stands for all.
typedef struct {
    uint32_t width, height;
    Trip samples[SPREAD_SAMPLES];
    uint32_t sample_count;
    int32_t strength; // in percent
    Density start, end;
} Spread;

// Where each knot of the canvas goes in the frame, as a share of the side. The knots stay in order.
typedef struct {
    int32_t y[SPREAD_KNOTS], x[SPREAD_KNOTS][SPREAD_KNOTS];
} Warp;

void spread_prepare(Spread *spread, uint32_t width, uint32_t height, const Place *from,
                    const Place *to, size_t count);

Warp spread_warp(const Spread *spread, uint32_t time);

// Gives the row of the canvas that row `y` of a frame shows, and sets the column that each of its
// `width` pixels shows. With no strength, they are the frame's own.
uint32_t warp_row(const Warp *warp, uint32_t y, uint32_t width, uint32_t height, uint16_t *columns);
