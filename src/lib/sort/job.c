// A job's life up to its run: the plan, and the stages before the passes.
#include "lib/sort/job.h"

#include <stdlib.h>

typedef struct {
    const pixsort_array *array, *target, *guide;
    const uint8_t *fade;
} Inputs;

static bool survey(SortJob *job, Error *error) {
    if (!blocks_choose(&job->blocks, &job->keys, job->plan.most_depth, error)) return false;
    job->found.depth = job->blocks.depth;
    job->found.has_full_blocks = job->blocks.full == job->blocks.count;
    job->found.image = survey_of(&job->keys);
    const KeySpec *spec = &job->plan.keys;
    covariance_restress(&job->found.image.moments, spec->space, spec->stress, AXES_STRESS);
    job->found.top = job->found.image;
    job->found.has_few_axes = vectors_have_few_axes(&job->vectors);
    job->found.plane_percent = vectors_plane_percent(&job->vectors);
    job->found.pins = plan_pins(&job->plan, &job->found.image);
    return true;
}

static bool make_guide(SortJob *job, const Inputs *given, Error *error) {
    GuideInputs inputs = {given->array, given->guide, &job->keys, &job->found.image,
                          job->found.depth};
    if (!guide_make(&job->guide, &job->plan.guide, &inputs, error)) return false;
    for (uint32_t i = 0; i <= job->found.depth; i++)
        job->found.guide_detail[i] = job->guide.planes[i] ? job->guide.detail : 0;
    return true;
}

static bool follow_map(SortJob *job, const Inputs *given, Error *error) {
    const Plan *plan = &job->plan;
    double start = clock_seconds();
    Map map = {.spec = plan->map};
    bool ok = job->keys.movable < 2 || map_make(&map, given->array, given->guide, &job->vectors,
                                                &job->keys, &plan->keys, error);
    job->found.is_mapped = map.points;
    job->found.is_even = map.points && map.is_even;
    job->ordered.mirror = map.upright;
    ok = ok && (!map.points || map_assign(&map, plan->kernels.axes, &job->vectors, &job->keys,
                                          &job->sources, error));
    free(map.points);
    if (ok && job->found.is_even) {
        job->ordered.assigned = job->sources;
        ok = ordered_copy(&job->ordered, given->array, &job->keys, error);
    }
    job->vectors.seconds += clock_seconds() - start;
    return ok;
}

// For when other pixels have come to be the movable ones. New moments might turn an axis round.
static bool survey_again(SortJob *job, Error *error) {
    Moments moments = job->found.image.moments;
    free(job->blocks.capacities);
    job->blocks.capacities = NULL;
    bool ok = survey(job, error);
    job->found.image.moments = job->found.top.moments = moments;
    return ok;
}

// The guide or the opening tells what each corner will be like.
static bool gather_by_goals(SortJob *job, Error *error) {
    Outlook outlook = {job->guide.planes[job->found.depth], .level = job->found.depth};
    uint32_t *opening = NULL;
    if (!outlook.plane) {
        if (!(outlook.plane = opening = plane_allocate(&job->blocks.grid, error))) return false;
        opening_goals(&job->blocks.grid, &job->found.image.moments, job->plan.seed, opening);
    }
    bool ok = rare_gather(&job->gathering, &job->keys, outlook, job->plan.keys.space, error);
    free(opening);
    return ok;
}

static bool gather_rare_colours(SortJob *job, const Inputs *given, Error *error) {
    const pixsort_array *guide = job->guide.detail ? given->guide : NULL;
    if (!rare_find(&job->gathering.rare, &job->keys, given->array, guide, error)) return false;
    if (!job->gathering.rare.count) return true;
    if (!gather_by_goals(job, error) || !survey_again(job, error)) return false;
    // With fewer pixels, the pyramid may have another depth.
    guide_free(&job->guide);
    job->guide = (Guide){0};
    return !job->plan.stages[STAGE_GUIDE] || make_guide(job, given, error);
}

// The run gives the blocks their colours, which lie as the image's do.
static bool make_top_by_colour(SortJob *job, Error *error) {
    Findings *found = &job->found;
    bool all_move = plan_assignment(&job->plan, found) == ASSIGN_SAMPLE_FIRST;
    if (!top_from_afar(&job->top, &job->keys, &job->blocks, all_move, error)) return false;
    found->top = survey_of(&job->top);
    found->top.moments = found->image.moments;
    return true;
}

// Assignment would take pixels past their reach, so blocks hold the neighbours that they had.
static bool make_top_in_place(SortJob *job, Error *error) {
    for (uint32_t i = 0; i < job->blocks.depth; i++) {
        Grid grid = grid_halved(&job->keys.grid, i);
        if (!(job->reaches[i + 1] = reaches_halve(&grid, job->reaches[i], error))) return false;
    }
    if (!top_from_afar(&job->top, &job->keys, &job->blocks, false, error)) return false;
    job->found.top = survey_of(&job->top);
    return true;
}

static bool run_stage(SortJob *job, Stage stage, const Inputs *given, Error *error) {
    const Plan *plan = &job->plan;
    Keys *keys = &job->keys;
    switch (stage) {
    case STAGE_KEYS:
        return keys_make(keys, given->array, given->target, &plan->keys, error);
    case STAGE_VECTORS:
        return vectors_make(&job->vectors, keys, given->array, given->target, &plan->keys, error);
    case STAGE_COVERAGE:
        return coverage_measure(keys, error);
    case STAGE_TINT:
        tint_move_to_shadows(keys, plan->keys.space);
        return true;
    case STAGE_FLATS:
        return flats_calm(keys, plan->keys.space, plan->seed, error);
    case STAGE_FADE:
        return (job->reaches[0] = fade_reaches(given->fade, &keys->grid, error)) != NULL;
    case STAGE_SEAMS:
        return seams_stir(keys, plan->seed, &job->sources, error);
    case STAGE_SURVEY:
        return survey(job, error);
    case STAGE_ORDER:
        job->ordered.reach = plan->kernels.reach ? keys->grid.reach : ANY_REACH;
        job->ordered.wrapped = plan->kernels.wrap ? &job->vectors : NULL;
        return !ordered_seems(&job->vectors, keys) ||
               ordered_copy(&job->ordered, given->array, keys, error);
    case STAGE_MAP:
        return job->found.pins || follow_map(job, given, error);
    case STAGE_GUIDE:
        return make_guide(job, given, error);
    case STAGE_RARE_COLOURS:
        return gather_rare_colours(job, given, error);
    case STAGE_TOP_BY_COLOUR:
        return !job->blocks.depth || make_top_by_colour(job, error);
    case STAGE_TOP_IN_PLACE:
        return !job->blocks.depth || make_top_in_place(job, error);
    default:
        return true;
    }
}

static bool make_lut(SortJob *job, Error *error) {
    const Keys *keys = job_top_keys(job);
    if (!schedule_curve_at(job_top_schedule(job), CURVES)) return true;
    if (!(job->lut = allocate(keys->movable, sizeof *job->lut, error))) return false;
    opacity_lut_fill(keys, job->lut);
    return true;
}

static bool prepare(SortJob *job, const Inputs *given, Error *error) {
    for (Stage stage = 0; stage < FIRST_STAGE_AFTER; stage++)
        if (job->plan.stages[stage] && !run_stage(job, stage, given, error)) return false;
    plan_complete(&job->plan, &job->found);
    bool follows = job->plan.will_follow && job_moves_pixels(job);
    return make_lut(job, error) && (!follows || follow_prepare(job, error));
}

bool job_undo_gathering(SortJob *job, Error *error) {
    if (!job->gathering.rare.count) return true;
    rare_release(&job->gathering, &job->keys);
    keys_free(&job->top);
    free(job->lut);
    job->top = (Keys){0};
    job->lut = NULL;
    job->plan.most_depth = job->found.depth; // the guide has no coarser plane
    if (!survey_again(job, error) || !run_stage(job, STAGE_TOP_BY_COLOUR, &(Inputs){0}, error))
        return false;
    plan_complete(&job->plan, &job->found);
    return make_lut(job, error);
}

SortJob *sort_job_create(const pixsort_array *array, const SortOptions *options, Error *error) {
    SortJob *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    SortOptions asked = *options;
    // One that is changing counts even if it is white, as plan_begin says of a reach.
    if (asked.fade && !asked.changed.fade &&
        fade_is_white(asked.fade, (size_t)array->width * array->height))
        asked.fade = NULL;
    plan_begin(&job->plan, &asked, array->width, array->height);
    if (prepare(job, &(Inputs){array, asked.target, asked.guide, asked.fade}, error)) return job;
    sort_job_free(job);
    return NULL;
}

void sort_job_free(SortJob *job) {
    if (!job) return;
    keys_free(&job->keys);
    vectors_free(&job->vectors);
    ordered_free(&job->ordered);
    for (size_t i = 0; i < COUNT_OF(job->reaches); i++) free(job->reaches[i]);
    guide_free(&job->guide);
    free(job->blocks.capacities);
    keys_free(&job->top);
    free(job->sources);
    gathering_free(&job->gathering);
    free(job->lut);
    free(job->unmatched.items);
    free(job);
}

uint32_t sort_job_passes(const SortJob *job) { return plan_passes(&job->plan); }
