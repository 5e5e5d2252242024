// Takes a job through its passes, in batches short enough to keep the observer informed.
#include "base/base.h"
#include "lib/sort/descent.h"
#include "lib/sort/job.h"
#include "lib/sort/keys.h"

#include <stdlib.h>

static const double BATCH_SECONDS = 0.08;

typedef struct {
    struct pixsort_run observed;
    const SortJob *job;
    SortResult *result;
    Descent descent;
} SortRun;

// Where a batch must end: with the level's passes, or before the polish, which has another cost.
static uint32_t stretch_end(const Plan *plan, uint32_t done) {
    const Level *level = &plan->levels[plan->depth];
    while (level->end <= done) level--;
    uint32_t polish = level->first + level->schedule.seeking_passes;
    return level == plan->levels && done < polish ? polish : level->end;
}

static bool run_passes(SortRun *run, Error *error) {
    SortResult *result = run->result;
    const Plan *plan = &run->job->plan;
    const Level *finest = plan->levels;
    uint32_t total = plan_passes(plan), rounds = finest->schedule.clique_rounds;
    // The first batch is about 2^21 visits to a pixel, or one step, which is short on any device.
    uint32_t batch = (uint32_t)divide_up(1 << 21, grid_cells(&finest->schedule.grid)) * rounds;
    while (result->passes < total) {
        uint32_t done = result->passes, end = stretch_end(plan, done);
        uint32_t stop = MIN(done + batch, end);
        // Cutting a clique short would cost a second trip through memory.
        if (stop < end && done >= finest->first && batch > rounds)
            stop -= (stop - finest->first) % rounds;
        pixsort_progress progress = {&run->observed, result->seconds, done, total, stop};
        result->stopped = result->observer && !result->observer(result->user, &progress);
        if (result->stopped) break;
        if (progress.next_stop > done) stop = MIN(stop, progress.next_stop);

        double start = clock_seconds();
        if (!descent_advance(&run->descent, stop, error)) return false;
        double seconds = clock_seconds() - start;
        result->seconds += seconds;
        result->passes = stop;
        result->swaps = descent_swaps(&run->descent);
        // The pace of one stretch says little of the next's, so that begins with a shorter batch.
        double fitting = BATCH_SECONDS * (stop - done) / (seconds + 1e-9) / (stop == end ? 4 : 1);
        batch = (uint32_t)MAX(MIN(MIN(fitting, 32.0 * batch), 1 << 20), rounds);
    }
    return true;
}

static bool snapshot(struct pixsort_run *observed, Error *error) {
    SortRun *run = (SortRun *)observed;
    if (run->descent.passes) return descent_read(&run->descent, run->result->origins, error);
    if (run->job->repeats)
        return origins_find(&run->job->keys, (Arrangement){.sources = run->job->pyramid.sources},
                            run->result->origins, error);
    origins_reset(&run->job->keys.grid, run->result->origins);
    return true;
}

bool sort_job_run(const SortJob *job, Sorter *sorter, SortResult *result, Error *error) {
    *result = (SortResult){result->observer, result->user, .origins = result->origins};
    SortRun *run = allocate(1, sizeof *run, error);
    if (!run) return false;
    run->observed.snapshot = snapshot;
    run->job = job;
    run->result = result;
    result->seconds = job->vectors.seconds;
    bool moves = job_moves_pixels(job);
    if (!moves) result->passes = sort_job_passes(job);
    if (!moves || job->plan.holds) result->outcome = PIXSORT_OUTCOME_HELD;
    bool ok =
        (!moves || (descent_begin(&run->descent, job, sorter, error) && run_passes(run, error))) &&
        snapshot(&run->observed, error);
    descent_end(&run->descent);
    free(run);
    return ok && (!moves || result->stopped || finish_sort(job, result, error));
}
