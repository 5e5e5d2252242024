// The inside of a SortJob.
#pragma once

#include "lib/sort/plan.h"

struct SortJob {
    Plan plan;
    Findings found;
    Keys keys;
    Vectors vectors;                  // for an array of numbers, which has one level
    uint32_t *reaches[MAX_DEPTH + 1]; // with a fade, a plane for each level
    Guide guide;
    Blocks blocks;
    Keys top;        // the top level's keys, if there are several levels or the job follows a frame
    Pyramid pyramid; // empty if the pixels must be assigned in the run; see top_by_colour
    uint32_t *lists; // the top level's opacity LUT and curves, as its schedule lays them out
    size_t list_entries;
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

// finish.c

// What a device has done.
typedef struct {
    uint32_t level;          // a cell of its grid stands for a block of side 2^level
    const uint32_t *places;  // a plane of that grid: where each cell began; NULL if none has moved
    const uint32_t *sources; // those of the pyramid that the cells began in, if any
} Arrangement;

// Turns that into a permutation of the image. Fails unless it is one, and leaves the pixels that
// may not move where they were.
bool origins_find(const Keys *keys, Arrangement arrangement, uint32_t *origins, Error *error);

// Runs the plan's stages that come after the passes.
bool finish_sort(const SortJob *job, SortResult *result, Error *error);
