// Films a photograph, sorts the frames as a clip and each alone, and compares the two.
#pragma once

#include "base/image.h"

typedef enum {
    SHOT_PAN,   // over half the photograph, by a fortieth of the frame each time, to and fro
    SHOT_ZOOM,  // from all of it to half, by a hundredth each time, to and fro
    SHOT_STILL, // with new grain of up to 2 levels in each frame
    SHOT_COUNT
} Shot;

typedef struct {
    const Image *scenes[2]; // 8-bit RGB, for each half of the clip; two make a cut
    Shot shot;
    uint32_t width, height, frames; // at least 2 frames
    pixsort_options options;
} Clip;

// Over the frames after the first. A jump is the mean CIELAB ΔE from the frame before, with both
// blurred by σ 4.
typedef struct {
    double jump, most_jump; // the mean and the largest
    double distance;        // between neighbours, summed
    double seconds;         // from the array to its permutation, summed
} ClipScore;

typedef struct {
    ClipScore together, alone;
    double most_ratio; // of one frame's two distances
    double drift;      // the jump from the first frame of the clip to its last
} ClipScores;

bool clip_score(pixsort_context *context, const Clip *clip, ClipScores *scores, Error *error);
