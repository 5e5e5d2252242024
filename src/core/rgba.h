#pragma once

#include <stdint.h>

// Each channel runs from 0 to 65535, whatever the depth that it was stored at.
typedef struct {
    uint16_t r, g, b, a;
} Rgba;

// By Rec. 709's weights, and 256 times as large as the channels, which have up to 16 bits.
static inline uint32_t luma_times_256(uint32_t r, uint32_t g, uint32_t b) {
    return 54 * r + 183 * g + 19 * b;
}

static inline uint16_t rgba_luma(Rgba colour) {
    return (uint16_t)(luma_times_256(colour.r, colour.g, colour.b) >> 8);
}

// A channel under this alpha, laid on black, from 0 to `white`: 255 or 65535.
static inline uint32_t rgba_on_black(uint16_t channel, uint16_t alpha, uint32_t white) {
    const uint64_t one = 65535ULL * 65535;
    return (uint32_t)(((uint64_t)channel * alpha * white + one / 2) / one);
}
