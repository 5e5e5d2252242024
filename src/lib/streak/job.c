// A job, its run, and the check of its result.
#include "lib/streak/streak.h"

#include "base/array.h"
#include "base/base.h"
#include "base/parallel.h"
#include "lib/streak/segments.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct StreakJob {
    Segments segments;
    uint32_t cell_count;
};

StreakJob *streak_job_create(const pixsort_array *array, const SortOptions *options, Error *error) {
    const Streaks *streaks = options->streaks;
    StreakJob *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    Segments *segments = &job->segments;
    job->cell_count = (uint32_t)array_cells(array);
    segments->edge_step = cells_edge_step(streaks);
    segments->max_length = streaks->max_length ? streaks->max_length : UINT32_MAX;
    segments->unsorted = streaks->unsorted;
    if (paths_make(&segments->paths, array, options, error) &&
        cells_make(&segments->cells, array, options, &segments->paths, error))
        return job;
    streak_job_free(job);
    return NULL;
}

void streak_job_free(StreakJob *job) {
    if (!job) return;
    paths_free(&job->segments.paths);
    cells_free(&job->segments.cells);
    free(job);
}

enum { PART = 1 << 18, BLOCK = 256 };

typedef struct {
    struct pixsort_run observed;
    const StreakJob *job;
    SortResult *result;
    atomic_uchar *taken; // for each cell, while the result is checked
    atomic_uint moved;
} Run;

static void take_part(void *context, size_t part) {
    Run *run = context;
    const uint32_t *origins = run->result->origins, count = run->job->cell_count;
    const size_t last = MIN((part + 1) * PART, count);
    atomic_uchar *taken = run->taken;
    uint32_t moved = 0, outside = 0;
    // Comparing goes in vectors, and brings a block into the cache for the stores, which cannot.
    for (size_t first = part * PART; first < last; first += BLOCK) {
        const size_t end = MIN(first + BLOCK, last);
        for (size_t i = first; i < end; i++) {
            moved += origins[i] != (uint32_t)i;
            outside += origins[i] >= count;
        }
        if (outside) return; // which leaves some cell untaken
#pragma GCC unroll 8
        for (size_t i = first; i < end; i++)
            atomic_store_explicit(taken + origins[i], 1, memory_order_relaxed);
    }
    run->moved += moved;
}

// There are as many origins as cells, so if each is taken, none is taken twice.
static bool check(Run *run, Error *error) {
    uint32_t count = run->job->cell_count;
    if (!(run->taken = allocate(count, sizeof *run->taken, error))) return false;
    parallel_for(divide_up(count, PART), take_part, run);
    bool whole = !memchr((const void *)run->taken, 0, count);
    free(run->taken);
    run->result->swaps = run->moved;
    return whole || FAIL(error, "the streaks would lose pixels, so they were thrown away; "
                                "report this as a fault in pixsort");
}

static bool snapshot(struct pixsort_run *observed, Error *error) {
    Run *run = (Run *)observed;
    SortResult *result = run->result;
    return segments_sort(&run->job->segments, result->passes, result->origins, error);
}

static bool is_held(const StreakJob *job) {
    const Segments *segments = &job->segments;
    uint32_t loose = 0;
    for (uint32_t i = 0; i < job->cell_count && loose < 2; i++)
        loose += cells_at(segments->cells, i) & CELL_LOOSE;
    return loose < 2 || segments->max_length == 1 || segments->unsorted == 100;
}

bool streak_job_run(const StreakJob *job, SortResult *result, Error *error) {
    *result = (SortResult){result->observer, result->user, .origins = result->origins};
    Run run = {.observed = {snapshot}, .job = job, .result = result};
    while (result->passes < STREAK_PASSES && !result->stopped) {
        pixsort_progress progress = {&run.observed, 0, result->passes, STREAK_PASSES,
                                     STREAK_PASSES};
        result->stopped = result->observer && !result->observer(result->user, &progress);
        bool early = progress.next_stop > result->passes && progress.next_stop < STREAK_PASSES;
        if (!result->stopped) result->passes = early ? progress.next_stop : STREAK_PASSES;
    }
    double start = clock_seconds();
    bool ok = snapshot(&run.observed, error) && check(&run, error);
    result->seconds = clock_seconds() - start;
    if (!result->swaps && is_held(job)) result->outcome = PIXSORT_OUTCOME_HELD;
    return ok;
}
