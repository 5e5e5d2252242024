#include "lib/sort/keys.h"

#include "base/base.h"

enum {
    BUSY_SHARE = 4 * SCALE_BINS, // a bin is busy if it has at least one in so many of the colours
    STRAY_SHARE = 50,            // at most one colour in so many may lie outside the busy bins
    BUSY_KEYS = 768,             // that the busy bins of a channel may share
    LEAST_EACH = 16,             // colours in a busy bin, on average; fewer are just a small image
    LEAST_ZOOM = 2,
};

void scale_fit(Scale *scale, Range range) {
    int64_t extent = 1;
    for (int c = 0; c < 3; c++) extent = MAX(extent, (int64_t)range.high.c[c] - range.low.c[c]);
    scale->range = range;
    scale->factor = ((uint64_t)KEY_MAX << 32) / (uint64_t)extent;
    scale->zoomed = false;
}

void scale_zoom(Scale *scale, const Coordinates *sample, size_t count) {
    uint32_t counts[3][SCALE_BINS] = {{0}}, busy[3] = {0}, least = (uint32_t)count / BUSY_SHARE + 1;
    uint64_t zoom = (1ULL << 32) / scale->factor; // past this, a key is finer than a coordinate
    for (int c = 0; c < 3; c++) {
        size_t strays = 0;
        for (size_t i = 0; i < count; i++) counts[c][scale_position(scale, sample[i], c) >> 32]++;
        for (size_t bin = 0; bin < SCALE_BINS; bin++) {
            busy[c] += counts[c][bin] >= least;
            strays += counts[c][bin] < least ? counts[c][bin] : 0;
        }
        if (!busy[c] || count < (size_t)LEAST_EACH * busy[c] || strays * STRAY_SHARE > count)
            return;
        zoom = MIN(zoom, BUSY_KEYS / busy[c]);
    }
    if (zoom < LEAST_ZOOM) return;
    scale->zoomed = true;
    for (int c = 0; c < 3; c++) {
        uint32_t bins = (uint32_t)(scale_position(scale, scale->range.high, c) >> 32) + 1;
        uint32_t wide = (uint32_t)zoom << 16, left = (KEY_MAX << 16) - busy[c] * wide;
        uint32_t narrow = MIN(left / MAX(bins - busy[c], 1), wide), *starts = scale->starts[c];
        starts[0] = 0;
        for (size_t bin = 0; bin < bins; bin++)
            starts[bin + 1] = starts[bin] + (counts[c][bin] >= least ? wide : narrow);
    }
}
