// Chances that depend on the seed and a place alone, so that they hold still through a video.
#pragma once

#include "base/maths.h"

typedef enum { FOR_BREAKS, FOR_FADE, FOR_UNSORTED, FOR_WAVES, FOR_RINGS, FOR_STROKES } Purpose;

static inline uint32_t chance_at(Random source, uint32_t place) {
    source.state += place * 0xD1B54A32D192ED03U;
    return (uint32_t)(random_next(&source) >> 32);
}

// From 0 to bound - 1.
static inline uint32_t chance_below(Random source, uint32_t place, uint32_t bound) {
    return (uint32_t)((uint64_t)chance_at(source, place) * bound >> 32);
}
