// What each frame of an animation shows: holds, the way out, and the way back of a bounce.
#pragma once

#include "lib/options/options.h"

// A moment is a share of the way from the start to the result.
enum { MOMENT_BITS = 30, MOMENT_END = 1 << MOMENT_BITS };

// The moment after `step` of `steps`, which are from 1 to 10^6. It rises with every step.
uint32_t ease_moment(Ease ease, uint32_t step, uint32_t steps);

// In order: the start, 1 + `hold` times; `steps_out` - 1 frames between; the result, 1 + `hold`
// times; and in a bounce, `steps_back` - 1 frames between. The loop takes the last step back.
typedef struct {
    uint32_t hold, steps_out;
    uint32_t steps_back; // 0 without a bounce; else `steps_out`, or one fewer to fit an odd count
} Timeline;

// `frames` is at least what the two ends take.
Timeline timeline_of(uint32_t frames, uint32_t hold, bool bounce);
