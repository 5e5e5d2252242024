// Spaces the frames of an animation so that each shows about as much change as the next.
//
// A sort is deterministic, so it is run twice. In the first run, stop whenever the passes made
// equal pacing_wanted() and call pacing_observe(); the last count wanted is the whole run's, which
// takes the result. Then call pacing_plan(), and pacing_next_frame() for each frame of the second.
#pragma once

#include "base/image.h"
#include "lib/motion/timeline.h"

#define PACING_DONE UINT32_MAX

typedef struct Pacing Pacing;

// `image` is borrowed until the last pacing_observe(). The run starts from its arrangement `start`,
// or from the image itself if that is NULL. `passes` is the
// length of the whole run, from 0 to 10^9. Memory is a few megabytes at most.
Pacing *pacing_create(const Image *image, const uint32_t *start, uint32_t passes, Error *error);
void pacing_free(Pacing *pacing); // accepts NULL

// The pass count of the next snapshot: never 0, always rising, and PACING_DONE once the whole run
// has been seen (at once, for a run of no passes). At most 256 are wanted.
uint32_t pacing_wanted(const Pacing *pacing);

// Takes the arrangement after pacing_wanted() passes, as origins for image_permute.
void pacing_observe(Pacing *pacing, const uint32_t *origins);

// Prepares for `frames` frames, at least 2, whose shares of the change follow `ease`. Call it once
// pacing_wanted() gives PACING_DONE.
void pacing_plan(Pacing *pacing, uint32_t frames, Ease ease);

// The pass count of the next frame: 0 for the first, `passes` for the last. Counts never fall, and
// repeat only if the run has fewer arrangements than there are frames.
uint32_t pacing_next_frame(Pacing *pacing);
