// Finds how many passes fit in a given time, from short whole runs.
#include "sort/job.h"

#include <stdlib.h>

static void set_iters(SortJob *job, uint32_t iters) {
    SortOptions options = job->schedule.options;
    options.has_iters = true;
    options.iters = iters;
    job->schedule = schedule_make(&options, &job->keys);
}

static bool time_run(SortJob *job, Sorter *sorter, uint32_t iters, double *seconds, Error *error) {
    SortResult result;
    set_iters(job, iters);
    if (!sort_job_run(job, sorter, NULL, &result, error)) return false;
    free(result.origins);
    *seconds = result.seconds;
    return true;
}

bool sort_job_fit_time(SortJob *job, Sorter *sorter, double seconds, uint32_t *iters,
                       Error *error) {
    *iters = job->schedule.passes;
    if (!job_moves_pixels(job)) return true;
    // Doubles the trial until it is long enough to trust.
    double enough = MIN(seconds / 10, 0.5), took = 0, took_half = 0;
    uint32_t trial = 1;
    for (;; trial *= 2) {
        took_half = took;
        if (!time_run(job, sorter, trial, &took, error)) return false;

        if (took >= enough || trial > SORT_MAX_ITERS / 2) break;
    }
    // Part of a run's cost does not grow with its passes, so extend the line through the last two.
    double each = MIN(MAX((took - took_half) * 2 / trial, took / trial / 2), took / trial);
    *iters = (uint32_t)MAX(MIN(trial + (seconds - took) / each, SORT_MAX_ITERS), 1);
    set_iters(job, *iters);
    return true;
}
