#include "lib/sort/job.h"

#include "lib/sort/run.h"

#include <stdlib.h>

void job_plan(SortJob *job) {
    plan_schedules(&job->plan, &job->options, job->blocks.depth, &job->survey, &job->top_survey,
                   &job->guide);
}

SortJob *sort_job_create(const pixsort_array *array, const SortOptions *options, Error *error) {
    SortJob *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    job->options = *options;
    job->options.target = job->options.guide = NULL;
    job->options.fade = NULL;
    job->keys.grid = grid_of_size(array->width, array->height);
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
    return !job_moves_pixels(job) ||
           sorter_holds(sorter, &job->plan.levels[0].schedule.kernels, error);
}

bool sorter_check_size(const Sorter *sorter, const SortOptions *options, uint32_t width,
                       uint32_t height, Error *error) {
    KernelSpec spec = plan_kernels(options, width, height);
    return options_copy_only(options) || sorter_holds(sorter, &spec, error);
}

bool sorter_warm(Sorter *sorter, const SortOptions *options, uint32_t width, uint32_t height,
                 Error *error) {
    KernelSpec spec = plan_kernels(options, width, height);
    return options_copy_only(options) || sorter_build(sorter, &spec, error);
}

uint32_t sort_job_passes(const SortJob *job) { return plan_passes(&job->plan); }
