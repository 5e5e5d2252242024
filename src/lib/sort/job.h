// The inside of a SortJob.
#pragma once

#include "lib/sort/plan.h"
#include "lib/sort/rare.h"

// A sample of the pixels, split by colour, which waits for the frame before. All lie in `items`.
typedef struct {
    Item *items, *places, *spare;
    uint8_t *shifts;
    uint32_t count;
} Unmatched;

struct SortJob {
    Plan plan;
    Findings found;
    Keys keys;
    Vectors vectors;                  // for an array of numbers, which has one level
    Ordered ordered;                  // likewise
    uint32_t *reaches[MAX_DEPTH + 1]; // with a fade, a plane for each level
    Guide guide;
    Blocks blocks;
    Keys top; // the top level's keys, if there are several levels or the job follows a frame
    // If the keys were moved on the host: for each pixel, in row order, its index in the image.
    uint32_t *sources;
    Gathering gathering; // which moves them before that, and of which the device knows nothing
    uint32_t *lut;       // the top level's opacity LUT, if its schedule has any lists
    Unmatched unmatched;
};

static inline const Keys *job_top_keys(const SortJob *job) {
    return job->top.keys ? &job->top : &job->keys;
}

static inline const Schedule *job_top_schedule(const SortJob *job) {
    return &job->plan.levels[job->plan.depth].schedule;
}

// The top level's first goals, or NULL if no picture gives them.
static inline const uint32_t *job_given_goals(const SortJob *job) {
    return job->keys.targets ? job->keys.targets : job->guide.planes[job->plan.depth];
}

// Whether a run has anything to do.
static inline bool job_moves_pixels(const SortJob *job) {
    return plan_passes(&job->plan) && job->keys.movable > 1;
}

// job.c

// Gives any gathered pixels back to the sort, and plans it anew. A failure leaves it half made.
bool job_undo_gathering(SortJob *job, Error *error);

// follow.c

// The part of following that needs no other frame, unless it is done. A clip's jobs are made while
// earlier ones run, so they do it then.
bool follow_prepare(SortJob *job, Error *error);

// finish.c

// Fails unless it is a permutation of the image that leaves still pixels where they were.
bool origins_check(const Keys *keys, const uint32_t *origins, Error *error);

// That check, for origins among the job's keys, which it then turns into origins in its image.
bool origins_accept(const SortJob *job, uint32_t *origins, Error *error);

// Runs the plan's stages that come after the passes.
bool finish_sort(const SortJob *job, SortResult *result, Error *error);
