// Streams an animated PNG that loops for ever. Each frame replaces the whole of the last.
#pragma once

#include "formats/movie/animation.h"
#include "formats/output.h"

// Starts zeroed.
typedef struct {
    uint32_t frames, sequence;
    size_t control_offset; // of the acTL chunk
    Image corner;          // the format of the last frame's top left pixel, without `samples`
    uint8_t corner_samples[8];
} Apng;

bool apng_add(Apng *apng, Output *output, const Image *frame, const AnimationOptions *options,
              Error *error);

// Needs at least one frame.
bool apng_finish(Apng *apng, Output *output, const AnimationOptions *options, Error *error);
