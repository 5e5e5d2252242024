#include "lib/sort/job.h"

#include <stdlib.h>

void job_plan(SortJob *job) {
    ladder_plan(&job->ladder, &job->options, job->blocks.depth, &job->survey, &job->top_survey,
                &job->guide);
}

SortJob *sort_job_create(const pixsort_array *array, const SortOptions *options, Error *error) {
    SortJob *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    job->options = *options;
    job->options.target = job->options.guide = NULL;
    job->options.fade = NULL;
    job->keys.frame = frame_of_size(array->width, array->height);
    if (job_prepare(job, array, options, error)) return job;
    sort_job_free(job);
    return NULL;
}

void sort_job_free(SortJob *job) {
    if (!job) return;
    keys_free(&job->keys);
    vectors_free(&job->vectors);
    keys_free(&job->sketch);
    pyramid_free(&job->pyramid);
    guide_free(&job->guide);
    free(job->blocks.capacities);
    free(job->lists);
    free(job->fade);
    for (size_t i = 0; i < COUNT_OF(job->reaches); i++) free(job->reaches[i]);
    free(job);
}

void job_set_iters(SortJob *job, uint32_t iters) {
    job->options.effort = 0;
    job->options.has_iters = true;
    job->options.iters = iters;
    job_plan(job);
}

bool sort_job_check_size(const SortJob *job, const Sorter *sorter, Error *error) {
    const Frame *frame = &job->keys.frame;
    return !job_moves_pixels(job) ||
           sorter_check_size(sorter, &job->options, (uint32_t)frame->width, (uint32_t)frame->height,
                             error);
}

uint32_t sort_job_passes(const SortJob *job) { return ladder_passes(&job->ladder); }
