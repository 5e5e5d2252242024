// A job's animation: the way from its input to an arrangement, and a whole film of it.
#pragma once

#include "lib/job/job.h"

// The travel of pixels, or the glide of tiles, with its frames in the caller's form.
typedef struct pixsort_travel Journey;

Journey *journey_create(const Job *job, const uint32_t *origins, Error *error);

// Moment 0 is exactly the start, and MOMENT_END the end. The frame lasts until the next call.
const pixsort_array *journey_draw(Journey *journey, uint32_t moment, Error *error);

// job_run, with the frames that pixsort_job_film describes. `sink` has the observer's `user`.
bool film_run(const Job *job, pixsort_context *context, pixsort_frame_sink *sink,
              SortResult *result, Error *error);

// Refuses a job that makes no frames.
bool journey_check(const Job *job, Error *error);

// The picture that the cells leave: the input, before any shape or shuffle.
bool journey_find_start(const Job *job, Image *start, Error *error);
