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
    double seconds; // that each run is fitted to, or 0
    bool is_trimmed;
} Job;

// A copy of the recipe, in which several inputs make a sheet.
Recipe *recipe_for_inputs(const Recipe *given, size_t count, Error *error);

// `inputs` has at least one array, which is zeroed if `count` is 0.
Job *job_make(const Recipe *recipe, const pixsort_array *inputs, size_t count, Error *error);

// `context` may be NULL for the first.
bool job_foresee_size(const Recipe *recipe, const pixsort_context *context,
                      const pixsort_array *like, size_t count, Error *error);
bool job_warm(const Recipe *recipe, pixsort_context *context, const pixsort_array *like,
              size_t count, Error *error);

bool job_follow(Job *job, const pixsort_array *previous, Error *error);
bool job_fit_time(const Job *job, pixsort_context *context, double seconds, Error *error);

// The first comes before a run, or before the two of a film.
bool job_get_ready(const Job *job, pixsort_context *context, Error *error);
bool job_run(const Job *job, pixsort_context *context, SortResult *result, Error *error);

pixsort_change job_explain(const Job *job, const uint32_t *origins, pixsort_outcome outcome,
                           const char *noun, char *why);

static inline bool recipe_needs_device(const Recipe *recipe) {
    return recipe_sorts(recipe) && !recipe_has(recipe, OPTION_STREAK);
}

// The options as a sort takes them. It points to `streaks` and into `sortable`.
SortOptions job_sort_options(const Recipe *recipe, const Sortable *sortable, Streaks *streaks);
