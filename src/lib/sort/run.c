// Takes a job down its pyramid on a device: in a whole run, or in slices that are timed to find how
// many passes fit in a given time.
#include "lib/sort/run.h"

#include <stdlib.h>
#include <string.h>

static Pyramid pyramid_begin(Sorter *sorter, const Keys *keys) {
    return (Pyramid){.planes = {device_buffer(sorter, plane_bytes(&keys->grid), keys->keys)}};
}

bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error) {
    *descent = (Descent){.job = job, .level = job->plan.depth};
    bool ok = true, warms = !job->found.follows; // the frame before has done that
    for (uint32_t i = 0; ok && i <= descent->level; i++) {
        ok = launcher_begin(&descent->levels[i], sorter, job, i, error);
        if (ok && warms) launch_idle(&descent->levels[i]);
    }
    if (ok && descent->level) {
        if (warms) launch_idle_split(descent->levels);
        descent->pyramid = pyramid_begin(sorter, &job->keys);
    }
    if (job->sources && ok)
        descent->pyramid.sources =
            device_buffer(sorter, grid_pixels(&job->keys.grid) * sizeof(uint32_t), job->sources);
    ok = ok && launcher_upload(&descent->levels[descent->level], job, error);
    return device_finish(sorter, error) && ok; // in any case, so that no failure is left over
}

void descent_end(Descent *descent) {
    for (size_t i = 0; i < COUNT_OF(descent->levels); i++) launcher_free(&descent->levels[i]);
    pyramid_free(&descent->pyramid, descent->levels->sorter);
}

bool descent_fill_top(Descent *descent, Error *error) {
    const SortJob *job = descent->job;
    Launcher *top = &descent->levels[descent->level];
    Pyramid *pyramid = &descent->pyramid;
    Assignment assignment = job->plan.assignment;
    if (assignment == ASSIGN_SAMPLE_FIRST)
        return pyramid_sample(pyramid, descent->levels, job, top->planes.keys, error);
    if (assignment != ASSIGN_FIRST && assignment != ASSIGN_BY_GRADIENT) return true;
    uint32_t *gradient = NULL;
    if (assignment == ASSIGN_BY_GRADIENT) {
        if (!(gradient = plane_allocate(&top->grid, error))) return false;
        opening_goals(&top->grid, &job->found.image.moments, job->plan.seed, gradient);
    }
    bool ok = pyramid_build(pyramid, descent->levels, job, gradient, error);
    if (ok)
        device_copy(top->sorter, top->planes.keys, pyramid->planes[descent->level],
                    plane_bytes(&top->grid));
    free(gradient);
    return ok;
}

// For the top level as it stands.
static bool build_under_top(Descent *descent, Pyramid *pyramid, Error *error) {
    const Launcher *top = &descent->levels[descent->level];
    uint32_t *colours = plane_allocate(&top->grid, error);
    if (!colours) return false;
    device_read(top->sorter, colours, top->planes.keys, plane_bytes(&top->grid));
    bool ok = device_finish(top->sorter, error) &&
              pyramid_build(pyramid, descent->levels, descent->job, colours, error);
    free(colours);
    return ok;
}

bool descent_step_down(Descent *descent, Error *error) {
    Launcher *coarser = &descent->levels[descent->level];
    Pyramid *pyramid = &descent->pyramid;
    if (!launcher_finish(coarser, error)) return false;
    if (!pyramid->is_built) {
        if (!build_under_top(descent, pyramid, error)) return false;
        if (pyramid->sources) launch_numbering(coarser, coarser->planes.origins);
    }
    uint32_t level = --descent->level;
    launcher_expand(&descent->levels[level], coarser, pyramid->planes[level],
                    descent->job->reaches[level]);
    pyramid->planes[level] = NULL;
    return true;
}

bool descent_advance(Descent *descent, uint32_t stop, Error *error) {
    uint32_t first = descent->passes;
    descent->passes = stop;
    if (!first && !descent_fill_top(descent, error)) return false;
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

bool descent_read(Descent *descent, uint32_t *origins, Error *error) {
    const SortJob *job = descent->job;
    Sorter *sorter = descent->levels->sorter;
    size_t bytes = grid_pixels(&job->keys.grid) * sizeof *origins;
    Pyramid meanwhile = {0};
    DeviceBuffer *indices = NULL;
    bool ok = true;
    if (job->plan.assignment && !descent->pyramid.is_built) {
        meanwhile = pyramid_begin(sorter, &job->keys);
        ok = build_under_top(descent, &meanwhile, error);
        if (ok) device_read(sorter, origins, meanwhile.sources, bytes);
    } else {
        indices = device_buffer(sorter, bytes, NULL);
        const Launcher *from = &descent->levels[descent->level];
        launch_tasks(descent->levels, "trace_origins", grid_pixels(&job->keys.grid),
                     DEVICE_ARGS(DEVICE_ARG(job->keys.grid), DEVICE_ARG(from->grid),
                                 DEVICE_ARG(descent->level), DEVICE_ARG(from->planes.origins),
                                 DEVICE_ARG(descent->pyramid.sources),
                                 DEVICE_ARG(from->planes.homes), DEVICE_ARG(indices)));
        device_read(sorter, origins, indices, bytes);
    }
    ok = device_finish(sorter, error) && ok;
    pyramid_free(&meanwhile, sorter);
    device_free(sorter, indices);
    return ok && origins_accept(job, origins, error);
}

// A run goes in batches that are short enough to keep the observer informed.

// Cutting a step short costs a second trip through memory, so a batch may be longer to hold one.
static const double BATCH_SECONDS = 0.08, STEP_SECONDS = 0.5;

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
    // A clique is always kept whole, but a launch of resident tiles may last for many seconds.
    uint32_t least = MIN(rounds, CLIQUE_ROUNDS);
    // The first batch is short on any device: about 2^21 cells in a step, or 2^27 in a pass.
    uint64_t cells = grid_cells(&finest->schedule.grid);
    uint32_t batch =
        (uint32_t)MAX(MIN(divide_up(1 << 21, cells) * rounds, (1 << 27) / cells), least);
    while (result->passes < total) {
        uint32_t done = result->passes, end = stretch_end(plan, done);
        uint32_t stop = MIN(done + batch, end);
        if (stop < end && done >= finest->first && (stop - finest->first) % rounds < stop - done)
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
        double pace = (stop - done) / (seconds + 1e-9) / (stop == end ? 4 : 1);
        double fitting = MAX(BATCH_SECONDS * pace, MIN(STEP_SECONDS * pace, rounds));
        batch = (uint32_t)MAX(MIN(MIN(fitting, 32.0 * batch), 1 << 20), least);
    }
    return true;
}

static bool snapshot(struct pixsort_run *observed, Error *error) {
    SortRun *run = (SortRun *)observed;
    if (run->descent.passes) return descent_read(&run->descent, run->result->origins, error);
    if (run->job->found.repeats) {
        memcpy(run->result->origins, run->job->sources,
               grid_pixels(&run->job->keys.grid) * sizeof(uint32_t));
        return origins_accept(run->job, run->result->origins, error);
    }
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
    // The split and the steps down cost the same however many passes there are.
    double start = clock_seconds();
    if (!descent_fill_top(descent, error)) return false;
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
