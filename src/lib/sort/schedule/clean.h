// The clean finish. A plane has room for two axes of colour, and small radii fold the third into
// spots. A clean sort stops at a wide radius, which leaves that axis as noise, and then evens the
// noise out into fine grain.
#pragma once

#include "base/maths.h"
#include "lib/engine.h"
#include "lib/sort/schedule/schedule.h"

static inline bool is_clean(const SortOptions *options) {
    return options->finish == PIXSORT_FINISH_CLEAN;
}

// The logarithm of the radius to stop at, in RADIUS_UNITs.
int64_t clean_log_radius(const Frame *frame);

// How many of the passes on the image's own grid make grain.
uint32_t graining_passes(uint32_t passes);

// Makes a refining schedule a clean one, whose levels are still to be planned.
void clean_refine(Schedule *schedule, bool finest);

// The width of a refining clique, as near_within takes it.
uint32_t clean_bits(Random *random);

// A dithering pass toward the last level's aims.
Step graining_step(const Schedule *schedule, Random *random);
