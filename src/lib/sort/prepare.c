// All that the host makes of an array before the first pass: keys, a sketch, a guide and lists.
#include "lib/sort/job.h"
#include "lib/sort/keys.h"
#include "lib/sort/pyramid.h"

#include <stdlib.h>
#include <string.h>

static bool make_lists(SortJob *job, Error *error) {
    const Schedule *schedule = job_top_schedule(job);
    const Keys *keys = job_top_keys(job);
    job->list_entries =
        (schedule->uses_lut + (schedule->curves ? CURVES : 0U)) * (size_t)keys->movable;
    job->lists = allocate(job->list_entries, sizeof *job->lists, error);
    if (!job->lists || !job->list_entries) return job->lists != NULL;
    uint32_t *lut = job->lists + (schedule->uses_lut ? 0 : job->list_entries - keys->movable);
    opacity_lut_fill(&keys->grid, keys->keys, lut);
    return !schedule->curves ||
           curves_make(keys, schedule->curves, job->options.seed, lut,
                       job->lists + (schedule->uses_lut ? keys->movable : 0), error);
}

// A gradient is assigned straight to the opening's goals, as swaps alone leave faults in its rows.
static bool make_sketch(SortJob *job, Error *error) {
    uint32_t *colours = NULL;
    bool is_gradient = job->survey.moments.is_gradient && !job->guide.detail &&
                       schedule_opens(&job->options, &job->survey);
    if (is_gradient) {
        if (!(colours = allocate(grid_cells(&job->blocks.grid), sizeof *colours, error)))
            return false;
        opening_goals(&job->blocks.grid, &job->survey.moments, job->options.seed, colours);
    }
    bool ok = sketch_make(&job->sketch, &job->pyramid, &job->keys, &job->blocks, colours, error);
    free(colours);
    if (!ok) return false;
    job->top_survey = survey_of(&job->sketch);
    if (is_gradient) job->top_survey.moments = job->survey.moments; // so that the opening agrees
    return true;
}

// To the schedules, a fade is a reach that is shorter in places. An all-white one is none.
static bool take_fade(SortJob *job, const uint8_t *fade, Error *error) {
    Grid *grid = &job->keys.grid;
    if (!fade_limits(fade, grid)) return true;
    if (!(job->fade = allocate(grid_pixels(grid), 1, error))) return false;
    job->options.fade = memcpy(job->fade, fade, grid_pixels(grid));
    if (!is_confined(&job->options, grid)) grid->reach = grid_longer_side(grid);
    grid->has_fade = job->options.has_reach = true;
    job->reaches[0] = fade_reaches(fade, grid, error);
    job->options.reach = grid->reach;
    return job->reaches[0] != NULL;
}

// Dealing would take pixels past their reach, so with a fade, blocks hold the neighbours they had.
static bool make_faded_sketch(SortJob *job, Error *error) {
    for (uint32_t i = 0; i < job->blocks.depth; i++) {
        Grid grid = grid_halved(&job->keys.grid, i);
        if (!(job->reaches[i + 1] = reaches_halve(&grid, job->reaches[i], error))) return false;
    }
    if (!sketch_as_it_lies(&job->sketch, &job->pyramid, &job->keys, &job->blocks, error))
        return false;
    job->top_survey = survey_of(&job->sketch);
    return true;
}

// Eddies would take pixels past a reach.
static bool keeps_seams(const SortJob *job) {
    return job->options.edges == PIXSORT_EDGES_WRAP && job->options.mode != PIXSORT_MODE_FULL &&
           !is_confined(&job->options, &job->keys.grid);
}

static bool prepare_colours(SortJob *job, const pixsort_array *array, const SortOptions *options,
                            Error *error) {
    if (!keys_make(&job->keys, array, options, error) || !take_fade(job, options->fade, error))
        return false;
    if (keeps_seams(job) && !seams_stir(&job->keys, options->seed, &job->pyramid.sources, error))
        return false;
    // Dealing sends a pixel anywhere, and only a full sort forgets where its pixels were.
    bool deals = job->options.mode == PIXSORT_MODE_FULL &&
                 (job->fade || !is_confined(&job->options, &job->keys.grid));
    if (!blocks_choose(&job->blocks, &job->keys, deals ? MAX_DEPTH : 0, error)) return false;
    job->survey = job->top_survey = survey_of(&job->keys);
    GuideOrder order = {array, options, &job->survey, .top = job->blocks.depth};
    if (guide_strength(options) && !guide_make(&job->guide, &order, error)) return false;
    if (job->blocks.depth && !(job->fade ? make_faded_sketch : make_sketch)(job, error))
        return false;
    job->top_survey.guide_detail = job->guide.detail;
    job_plan(job);
    return make_lists(job, error);
}

static bool prepare_vectors(SortJob *job, const pixsort_array *array, const SortOptions *options,
                            Error *error) {
    if (!vectors_make(&job->vectors, &job->keys, array, options, error)) return false;
    job->survey = job->top_survey = survey_of(&job->keys);
    job_plan(job);
    return make_lists(job, error);
}

bool job_prepare(SortJob *job, const pixsort_array *array, const SortOptions *options,
                 Error *error) {
    if (options->number_channels) return prepare_vectors(job, array, options, error);
    return options_copy_only(options) || prepare_colours(job, array, options, error);
}
