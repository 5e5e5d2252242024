// Takes a job down its pyramid on a device: in a whole run, or in slices that are timed to find how
// many passes fit in a given time.
#include "lib/sort/run.h"

#include <stdlib.h>

bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error) {
    *descent = (Descent){.job = job, .level = job->plan.depth};
    bool ok = true;
    for (uint32_t i = 0; ok && i <= descent->level; i++) {
        ok = launcher_begin(&descent->levels[i], sorter, job, i, error);
        if (ok) launch_idle(&descent->levels[i]);
    }
    ok = ok && launcher_upload(&descent->levels[descent->level], job, error);
    return device_finish(sorter, error) && ok; // in any case, so that no failure is left over
}

void descent_end(Descent *descent) {
    for (size_t i = 0; i < COUNT_OF(descent->levels); i++) launcher_free(&descent->levels[i]);
    pyramid_free(&descent->assigned);
}

// Empty while the level in hand is a top level that no pixels have been assigned to.
static const Pyramid *pyramid_of(const Descent *descent) {
    return descent->job->pyramid.sources ? &descent->job->pyramid : &descent->assigned;
}

static bool assign_to_top(const Descent *descent, Pyramid *pyramid, Error *error) {
    const SortJob *job = descent->job;
    const Launcher *top = &descent->levels[descent->level];
    uint32_t *colours = launcher_read(top, top->planes.keys, error);
    bool ok = colours && pyramid_assign(pyramid, &job->keys, &job->blocks, colours, false, error);
    free(colours);
    return ok;
}

bool descent_step_down(Descent *descent, Error *error) {
    Launcher *coarser = &descent->levels[descent->level];
    if (!launcher_finish(coarser, error)) return false;
    if (!pyramid_of(descent)->sources && !(assign_to_top(descent, &descent->assigned, error) &&
                                           launcher_reset_origins(coarser, error)))
        return false;
    descent->level--;
    launcher_expand(&descent->levels[descent->level], coarser,
                    pyramid_of(descent)->planes[descent->level],
                    descent->job->reaches[descent->level]);
    return true;
}

bool descent_advance(Descent *descent, uint32_t stop, Error *error) {
    uint32_t first = descent->passes;
    descent->passes = stop;
    for (bool fresh = !first;; fresh = true) {
        Launcher *launcher = &descent->levels[descent->level];
        const Level *level = &descent->job->plan.levels[descent->level];
        launch_passes(launcher, fresh ? 0 : level_passes_by(level, first),
                      level_passes_by(level, stop));
        if (stop <= level->end) return launcher_finish(launcher, error);
        if (!descent_step_down(descent, error)) return false;
        launcher_free(launcher);
    }
}

uint64_t descent_swaps(const Descent *descent) {
    uint64_t swaps = 0;
    for (size_t i = 0; i < COUNT_OF(descent->levels); i++) swaps += descent->levels[i].swaps;
    return swaps;
}

bool descent_read(const Descent *descent, uint32_t *origins, Error *error) {
    const Launcher *launcher = &descent->levels[descent->level];
    Arrangement arrangement = {descent->level, NULL, pyramid_of(descent)->sources};
    Pyramid meanwhile = {0};
    uint32_t *places = NULL;
    bool ok = true;
    if (descent->level && !arrangement.sources) {
        ok = assign_to_top(descent, &meanwhile, error);
        arrangement.sources = meanwhile.sources;
    } else {
        ok = (arrangement.places = places =
                  launcher_read(launcher, launcher->planes.origins, error)) != NULL;
    }
    ok = ok && origins_find(&descent->job->keys, arrangement, origins, error);
    pyramid_free(&meanwhile);
    free(places);
    return ok;
}

// A run goes in batches that are short enough to keep the observer informed.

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
        pixsort_progress progress = {&run->observed, result->seconds,      done, total,
                                     stop,           PIXSORT_STAGE_SORTING};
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
    if (run->job->found.repeats)
        return origins_find(&run->job->keys, (Arrangement){.sources = run->job->pyramid.sources},
                            run->result->origins, error);
    origins_reset(&run->job->keys.grid, run->result->origins);
    return true;
}

bool sort_job_check_size(const SortJob *job, const Sorter *sorter, Error *error) {
    return !job_moves_pixels(job) ||
           sorter_holds(sorter, &job->plan.levels[0].schedule.kernels, error);
}

bool sort_job_run(const SortJob *job, Sorter *sorter, SortResult *result, Error *error) {
    *result = (SortResult){result->observer, result->user, .origins = result->origins};
    SortRun run = {{snapshot}, job, .result = result};
    result->seconds = job->vectors.seconds;
    bool moves = job_moves_pixels(job);
    char line[PLAN_LINE];
    for (uint32_t i = 0; moves && plan_describe(&job->plan, i, line); i++)
        sorter_log(sorter, PIXSORT_LOG_DETAIL, "%s", line);
    if (!moves) result->passes = sort_job_passes(job);
    if (!moves || job->plan.holds) result->outcome = PIXSORT_OUTCOME_HELD;
    bool ok =
        (!moves || (descent_begin(&run.descent, job, sorter, error) && run_passes(&run, error))) &&
        snapshot(&run.observed, error);
    descent_end(&run.descent);
    return ok && (!moves || result->stopped || finish_sort(job, result, error));
}

// Fitting a time. A pass costs less in a longer run, which blurs less often, so each guess is
// judged by timing slices of its own schedule.

enum { FIRST_GUESS = 16, MOST_GUESSES = 12, MOST_GROWTH = 32, SLICES = 24 };

static const double LONGEST_SLICE_SECONDS = 0.25;

// Adds the time that the passes from `first` to `end` would take, by timing some in their middle.
static bool add_stretch(Launcher *launcher, uint32_t first, uint32_t end, uint32_t most,
                        double *seconds, Error *error) {
    if (first == end) return true;
    uint32_t rounds = launcher->schedule->clique_rounds, passes = end - first;
    uint32_t count =
        MIN((uint32_t)divide_up(MIN(passes / SLICES, most) + 1, rounds) * rounds, passes);
    first += (passes - count) / 2 / rounds * rounds;
    double start = clock_seconds();
    launch_passes(launcher, first, first + count);
    bool ok = device_finish(launcher->sorter, error);
    *seconds += (clock_seconds() - start) * passes / count;
    return ok;
}

// A slice has at most `most` passes of the image's own grid, and a few more to end with a whole
// clique. The levels' planes stay from guess to guess: only the schedules change.
static bool estimate(Descent *descent, uint32_t most, double *seconds, Error *error) {
    for (uint32_t i = 0; i <= descent->job->plan.depth; i++) {
        Launcher *launcher = &descent->levels[i];
        const Schedule *schedule = launcher->schedule;
        uint32_t own = (uint32_t)MIN((uint64_t)most << 2 * i, PIXSORT_MAX_ITERS);
        launch_idle(launcher);
        if (!device_finish(launcher->sorter, error) ||
            !add_stretch(launcher, 0, schedule->seeking_passes, own, seconds, error) ||
            !add_stretch(launcher, schedule->seeking_passes, schedule->passes, own, seconds, error))
            return false;
    }
    return true;
}

static bool fit(SortJob *job, Descent *descent, double seconds, Error *error) {
    // Stepping down costs the same however many passes there are.
    double start = clock_seconds();
    while (descent->level)
        if (!descent_step_down(descent, error)) return false;
    if (!launcher_finish(descent->levels, error)) return false;
    seconds -= MIN(clock_seconds() - start + job->vectors.seconds, seconds);
    for (uint32_t guess = 0, most = FIRST_GUESS; guess < MOST_GUESSES; guess++) {
        uint32_t iters = sort_job_passes(job);
        double expected = 0;
        if (!estimate(descent, most, &expected, error)) return false;
        most = (uint32_t)MIN(LONGEST_SLICE_SECONDS * iters / expected, PIXSORT_MAX_ITERS);
        double growth = MIN(seconds / expected, MOST_GROWTH);
        plan_for_iters(&job->plan, &job->found,
                       (uint32_t)MAX(MIN(iters * growth, PIXSORT_MAX_ITERS), 1));
        if (iters == sort_job_passes(job) || (growth > 0.85 && growth < 1.15)) break;
    }
    return true;
}

bool sort_job_fit_time(SortJob *job, Sorter *sorter, double seconds, Error *error) {
    if (!job_moves_pixels(job)) return true;
    plan_for_iters(&job->plan, &job->found, FIRST_GUESS);
    Descent descent;
    bool ok = descent_begin(&descent, job, sorter, error) && fit(job, &descent, seconds, error);
    descent_end(&descent);
    return ok;
}
