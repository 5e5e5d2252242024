// A job: an input's cells, and the sort or the streaks that will move them. pixsort.h describes
// these functions, and src/lib/api has checked their arguments.
#pragma once

#include "lib/cells/cells.h"
#include "lib/sort/sort.h"
#include "lib/streak/streak.h"

typedef struct pixsort_job {
    Recipe *recipe; // its own, with no arrays
    Cells cells;
    pixsort_facts facts;
    // It has one of these, unless it makes no passes or is trimmed.
    SortJob *sort;
    StreakJob *streak;
    uint8_t *breaks; // --break-at's, a byte a cell, for finding the streaks again after a trim
    double seconds;  // that each run is fitted to, or 0
    bool is_trimmed;
} Job;

// Refuses a recipe that has no meaning for this count of inputs like the first.
bool job_check_inputs(const Recipe *recipe, const pixsort_array *first, size_t count, Error *error);

// `inputs` has at least one array, which is zeroed if `count` is 0.
Job *job_make(const Recipe *recipe, const pixsort_array *inputs, size_t count, Error *error);

// Refuses a size past the limits, or that `holder` cannot hold, and has `compiler` build the
// kernels. Each is NULL, or else they are one context. This and the next fit the recipe's lengths.
bool job_foresee(Recipe *recipe, const pixsort_array *like, size_t count,
                 const pixsort_context *holder, pixsort_context *compiler, Error *error);

bool job_gpu_saving(Recipe *recipe, const pixsort_array *like, size_t count, double *seconds,
                    Error *error);

// Each works on a byte a cell. The second clears those that the recipe's streaks, if any, never
// move.
bool job_find_movable(const Cells *cells, const Recipe *recipe, uint8_t *movable, Error *error);
bool job_narrow_to_streaks(const Cells *cells, const Recipe *recipe, uint8_t *marks, Error *error);

bool job_histogram(const Job *job, uint32_t *counts, Error *error);

// As streak_job_trace, from the input. It has no segments unless streaks alone moved the cells.
bool job_trace_streaks(const Job *job, const uint32_t *origins, Segments *segments, Error *error);

bool job_follow(Job *job, const pixsort_array *previous, Error *error);
bool job_fit_time(const Job *job, pixsort_context *context, double seconds, Error *error);

// The first comes before a run, or before the two of a film.
bool job_get_ready(const Job *job, pixsort_context *context, Error *error);
bool job_run(const Job *job, pixsort_context *context, SortResult *result, Error *error);

pixsort_change job_explain(const Job *job, const uint32_t *origins, pixsort_outcome outcome,
                           const char *noun, char *why);

static inline uint32_t cell_side(const Recipe *recipe) {
    return MAX(recipe_count(recipe, OPTION_BLOCK), 1);
}

static inline bool recipe_needs_device(const Recipe *recipe) {
    return recipe_sorts(recipe) && !recipe_has(recipe, OPTION_STREAK);
}

// The options as a sort takes them. It points to `streaks` and into `sortable`.
SortOptions job_sort_options(const Recipe *recipe, const Sortable *sortable, Streaks *streaks);
