// The inside of a SortJob.
#pragma once

#include "lib/engine.h"
#include "lib/sort/guide/guide.h"
#include "lib/sort/ladder/ladder.h"
#include "lib/sort/ladder/pyramid.h"
#include "lib/sort/vectors/vectors.h"

struct SortJob {
    SortOptions options; // with no target or guide, and a fade only if it limits anything
    Keys keys;           // without planes if the job was made for no passes
    uint8_t *fade;       // the options' own copy
    uint32_t *reaches[MAX_DEPTH + 1]; // with a fade, a plane for each rung
    Vectors vectors;                  // for an array of numbers, which has one rung
    Blocks blocks;
    Keys sketch;     // the top rung's keys, if there are several rungs or it follows a frame
    Pyramid pyramid; // empty if it must be dealt in the run; see sketch.h
    Survey survey, top_survey;
    Guide guide;
    bool repeats; // the frame that it follows, so that the pyramid is the result
    Ladder ladder;
    uint32_t *lists; // the top rung's opacity LUT and curves, as its schedule lays them out
    size_t list_entries;
};

// Fills a job that has only its options and its frame. `options` are the caller's, with the
// pictures.
bool job_prepare(SortJob *job, const pixsort_array *array, const SortOptions *options,
                 Error *error);

// Plans the ladder, from the options and the surveys.
void job_plan(SortJob *job);

// Plans the job anew, for this count of passes.
void job_set_iters(SortJob *job, uint32_t iters);

static inline const Keys *job_top_keys(const SortJob *job) {
    return job->sketch.keys ? &job->sketch : &job->keys;
}

static inline const Schedule *job_top_schedule(const SortJob *job) {
    return &job->ladder.rungs[job->ladder.depth].schedule;
}

// The top rung's first aims, or NULL if no picture gives them.
static inline const uint32_t *job_given_aims(const SortJob *job) {
    return job->keys.targets ? job->keys.targets : job->guide.planes[job->ladder.depth];
}

// Whether a run has anything to do.
static inline bool job_moves_pixels(const SortJob *job) {
    return ladder_passes(&job->ladder) && job->keys.movable > 1;
}
