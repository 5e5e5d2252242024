// Fits an image's colours into the ten bits of a key's channels.
#pragma once

#include "base/base.h"
#include "base/colour.h"
#include "kernels/types.h"

typedef struct {
    Coordinates low, high;
} Range;

static inline void range_include(Range *range, Coordinates point) {
    for (int c = 0; c < 3; c++) {
        range->low.c[c] = MIN(range->low.c[c], point.c[c]);
        range->high.c[c] = MAX(range->high.c[c], point.c[c]);
    }
}

// A channel's range is cut into bins, each one key wide until the scale is zoomed.
enum { SCALE_BINS = KEY_MAX + 1 };

typedef struct {
    Range range;
    uint64_t factor; // bins for each unit of a coordinate, times 2^32
    bool zoomed;
    uint32_t starts[3][SCALE_BINS + 1]; // if so, the key at which each bin begins, times 2^16
} Scale;

// The range's longest side spans all the keys, and the other two are on the same scale.
void scale_fit(Scale *scale, Range range);

// Where nearly all of these colours lie in a few bins, as a depth map's do, it widens those bins at
// the cost of the others. The order within each channel stays.
void scale_zoom(Scale *scale, const Coordinates *sample, size_t count);

// In bins, times 2^32.
static inline uint64_t scale_position(const Scale *scale, Coordinates point, int channel) {
    return (uint64_t)(point.c[channel] - scale->range.low.c[channel]) * scale->factor;
}

static inline uint32_t scale_channel(const Scale *scale, Coordinates point, int channel) {
    uint64_t at = scale_position(scale, point, channel);
    if (scale->zoomed) {
        const uint32_t *bin = scale->starts[channel] + (at >> 32);
        at = ((uint64_t)bin[0] << 16) + ((bin[1] - bin[0]) * (at & UINT32_MAX) >> 16);
    }
    return (uint32_t)((at + (1U << 31)) >> 32);
}

static inline uint32_t scale_key(const Scale *scale, Coordinates point) {
    return scale_channel(scale, point, 0) << KEY_SHIFT_0 |
           scale_channel(scale, point, 1) << KEY_SHIFT_1 |
           scale_channel(scale, point, 2) << KEY_SHIFT_2;
}
