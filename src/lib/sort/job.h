#pragma once

#include "lib/engine.h"
#include "lib/sort/guide.h"
#include "lib/sort/plan.h"
#include "lib/sort/pyramid.h"
#include "lib/sort/vectors.h"

// The inside of a SortJob.

struct SortJob {
    SortOptions options; // with no target or guide, and a fade only if it limits anything
    Keys keys;           // without planes if the job was made for no passes
    uint8_t *fade;       // the options' own copy
    uint32_t *reaches[MAX_DEPTH + 1]; // with a fade, a plane for each level
    Vectors vectors;                  // for an array of numbers, which has one level
    Blocks blocks;
    Keys sketch;     // the top level's keys, if there are several levels or it follows a frame
    Pyramid pyramid; // empty if it must be assigned in the run; see sketch.h
    Survey survey, top_survey;
    Guide guide;
    bool repeats; // the frame that it follows, so that the pyramid is the result
    Plan plan;
    uint32_t *lists; // the top level's opacity LUT and curves, as its schedule lays them out
    size_t list_entries;
};

// Fills a job that has only its options and its grid. `options` are the caller's, with the
// pictures.
bool job_prepare(SortJob *job, const pixsort_array *array, const SortOptions *options,
                 Error *error);

// Plans the pyramid, from the options and the surveys.
void job_plan(SortJob *job);

// Plans the job anew, for this count of passes.
void job_set_iters(SortJob *job, uint32_t iters);

static inline const Keys *job_top_keys(const SortJob *job) {
    return job->sketch.keys ? &job->sketch : &job->keys;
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

// What a sort promises, beyond what its passes are sure to give.

// After a full sort, the image comes back as it was if the passes made it rougher, and a single
// line runs from dark to light. After one toward a target, strays are sent home.
bool finish_sort(const SortJob *job, SortResult *result, Error *error);

// A pass offers each pixel a few partners at random. So the last pixels of a colour to be far from
// where the target wants it may never meet the last places that lack it, and they show as specks.

// Matches the worst-served places with each other's pixels, and makes each swap that lessens the
// cost. The job must have no fade.
bool strays_send_home(const SortJob *job, uint32_t *origins, Error *error);
