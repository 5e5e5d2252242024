// Finds how many passes fit in a given time. A pass costs less in a longer run, which blurs less
// often, so each guess is judged by timing slices of its own schedule.
#include "base/base.h"
#include "lib/sort/descent.h"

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
    bool ok = ocl_finish(launcher->queue, error);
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
        if (!ocl_finish(launcher->queue, error) ||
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
        job_set_iters(job, (uint32_t)MAX(MIN(iters * growth, PIXSORT_MAX_ITERS), 1));
        if (iters == sort_job_passes(job) || (growth > 0.85 && growth < 1.15)) break;
    }
    return true;
}

bool sort_job_fit_time(SortJob *job, Sorter *sorter, double seconds, Error *error) {
    if (!job_moves_pixels(job)) return true;
    job_set_iters(job, FIRST_GUESS);
    Descent descent;
    bool ok = descent_begin(&descent, job, sorter, error) && fit(job, &descent, seconds, error);
    descent_end(&descent);
    return ok;
}
