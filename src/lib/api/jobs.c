// The entry points for recipes, jobs and animation. Each checks its arguments, calls the engine,
// and hands back its failure. Those that cannot fail are beside what they work on.
#include "lib/api/arguments.h"
#include "lib/motion/film.h"
#include "lib/motion/motion.h"

#include <math.h>
#include <stdlib.h>

// With no recipe, no number is a mark.
static bool score(const pixsort_array *array, const Recipe *recipe, Likeness likeness,
                  double *distance, double *dpq, Error *error) {
    pixsort_array taken = *array;
    Image image = {0};
    void *copy = NULL;
    bool ok = !array->content ? image_take(array, &image, error)
                              : !recipe || (rows_take(array, &taken, &copy, error) &&
                                            marks_erase(recipe, &taken, &copy, &(Marks){0}, error));
    if (ok && !array->content) taken = image_as_array(&image);
    ok = ok && (!dpq || score_dpq(&taken, likeness, dpq, error)) &&
         (!distance || score_mean_distance(&taken, likeness, distance, error));
    image_free(&image);
    free(copy);
    return ok;
}

pixsort_status pixsort_distance(const pixsort_array *array, pixsort_space space, double *distance,
                                pixsort_error *error) {
    Error own;
    pixsort_array checked;
    bool ok = argument_array(array, &checked, &own) &&
              argument_within(space, 0, checked.content ? 0 : PIXSORT_SPACE_RGB, "space", &own) &&
              argument_given(distance, "distance", &own) &&
              score(&checked, NULL, (Likeness){.space = space}, distance, NULL, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_score(const pixsort_recipe *recipe, const pixsort_array *array,
                             double *distance, double *dpq, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Recipe *copy = recipe_create(recipe, &own);
    bool ok = copy && argument_array(array, &checked, &own) &&
              score(&checked, copy, recipe_likeness(copy), distance, dpq, &own);
    pixsort_recipe_free(copy);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_create(const pixsort_recipe *model, pixsort_recipe **recipe,
                                     pixsort_error *error) {
    Error own;
    return conclude(argument_given(recipe, "recipe", &own) &&
                        (*recipe = recipe_create(model, &own)),
                    &own, error);
}

pixsort_status pixsort_recipe_set(pixsort_recipe *recipe, const char *name, const char *value,
                                  pixsort_error *error) {
    Error own;
    OptionId id;
    bool ok = argument_given(recipe, "recipe", &own) && option_named(name, &id, &own) &&
              recipe_set(recipe, id, value, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_set_array(pixsort_recipe *recipe, const char *name,
                                        const pixsort_array *array, pixsort_error *error) {
    Error own;
    OptionId id;
    pixsort_array checked;
    bool ok =
        argument_given(recipe, "recipe", &own) && option_named(name, &id, &own) &&
        (argument_input(array, &checked, &own) || FAIL(&own, "--%s: %s", name, own.message)) &&
        recipe_set_array(recipe, id, &checked, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_at(const pixsort_recipe *recipe, uint32_t frame, uint32_t frames,
                                 pixsort_recipe **moment, pixsort_error *error) {
    Error own;
    if (moment) *moment = NULL;
    bool ok = argument_given(moment, "moment", &own) &&
              argument_within(frames, 1, UINT32_MAX, "frames", &own) &&
              (*moment = recipe_for_frame(recipe, frame, frames, &own));
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_begin_clip(pixsort_recipe *recipe, pixsort_error *error) {
    Error own;
    FlowMemory *fresh = argument_given(recipe, "recipe", &own) ? flow_memory_create(&own) : NULL;
    if (fresh) {
        flow_memory_release(recipe->flow);
        recipe->flow = fresh;
    }
    return conclude(fresh, &own, error);
}

pixsort_status pixsort_recipe_mark_changed(pixsort_recipe *recipe, const char *name,
                                           pixsort_error *error) {
    Error own;
    OptionId id;
    bool ok = argument_given(recipe, "recipe", &own) && option_named(name, &id, &own);
    if (ok) recipe->has_changed[id] = true;
    return conclude(ok, &own, error);
}

pixsort_status pixsort_array_name(const pixsort_array *picture, char name[PIXSORT_NAME_BYTES],
                                  pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Image image = {0};
    bool ok = argument_given(name, "name", &own) && argument_array(picture, &checked, &own) &&
              (!checked.content || FAIL(&own, "numbers have no such name; pass a picture")) &&
              image_take(&checked, &image, &own);
    checked = image_as_array(&image);
    if (ok) picture_name(&checked, name);
    image_free(&image);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_history_read(const char *text, pixsort_history **history,
                                    pixsort_error *error) {
    Error own;
    if (history) *history = NULL;
    bool ok = argument_given(text, "text", &own) && argument_given(history, "history", &own) &&
              (*history = history_read(text, &own));
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_check(const pixsort_recipe *recipe, const pixsort_array *input,
                                    pixsort_error *error) {
    Error own;
    pixsort_array checked;
    bool ok = ARGUMENT_COPY(pixsort_array, channels, input, &checked, &own) &&
              (!recipe || recipe_check(recipe, input ? &checked : NULL, &own));
    return conclude(ok, &own, error);
}

// A sheet's size owes nothing to its pictures'.
static bool check_like(const Recipe *recipe, const pixsort_array *like, size_t count,
                       pixsort_array *checked, Error *error) {
    *checked = (pixsort_array){0};
    return !count || recipe_has(recipe, OPTION_SHEET) || argument_shape(like, checked, error);
}

static pixsort_status foresee(const pixsort_recipe *given, const pixsort_array *like, size_t count,
                              const pixsort_context *holder, pixsort_context *compiler,
                              pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Recipe *recipe = recipe_create(given, &own);
    bool ok = recipe && check_like(recipe, like, count, &checked, &own) &&
              job_foresee(recipe, &checked, count, holder, compiler, &own);
    pixsort_recipe_free(recipe);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_recipe_check_size(const pixsort_recipe *recipe,
                                         const pixsort_context *context, const pixsort_array *like,
                                         size_t count, pixsort_error *error) {
    return foresee(recipe, like, count, context, NULL, error);
}

pixsort_status pixsort_recipe_prepare(const pixsort_recipe *recipe, pixsort_context *context,
                                      const pixsort_array *like, size_t count,
                                      pixsort_error *error) {
    Error own;
    if (!argument_given(context || (recipe && !recipe_needs_device(recipe)), "context", &own))
        return conclude(false, &own, error);
    return foresee(recipe, like, count, context, context, error);
}

pixsort_status pixsort_recipe_gpu_saving(const pixsort_recipe *recipe, const pixsort_array *like,
                                         size_t count, double *seconds, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Recipe *copy = recipe_create(recipe, &own);
    bool ok = copy && argument_given(seconds, "seconds", &own) &&
              check_like(copy, like, count, &checked, &own) &&
              job_gpu_saving(copy, &checked, count, seconds, &own);
    pixsort_recipe_free(copy);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_make(const pixsort_recipe *recipe, const pixsort_array *const *inputs,
                                size_t count, pixsort_job **job, pixsort_error *error) {
    Error own;
    if (job) *job = NULL;
    pixsort_array *checked = allocate(count, sizeof *checked, &own);
    bool ok = checked && argument_given(job, "job", &own) &&
              argument_given(inputs || !count, "inputs", &own);
    for (size_t i = 0; ok && i < count; i++)
        ok = argument_input(inputs[i], &checked[i], &own) ||
             (count > 1 && FAIL(&own, "picture %zu: %s", i, own.message));
    ok = ok && (*job = job_make(recipe, checked, count, &own));
    free(checked);
    return conclude(ok, &own, error);
}

// Gives the caller the image, or frees it.
static bool hand_over(Image *image, Form form, pixsort_array **array, Error *error) {
    Drawn *drawn = allocate(1, sizeof *drawn, error);
    if (!drawn) {
        image_free(image);
        return false;
    }
    drawn->image = *image;
    *array = &drawn->array;
    if (drawn_show(drawn, form, error)) return true;
    pixsort_array_free(*array);
    *array = NULL;
    return false;
}

pixsort_status pixsort_recipe_fit_sheet(pixsort_recipe *recipe, size_t count, uint32_t cell[2],
                                        uint32_t sheet[2], pixsort_error *error) {
    Error own;
    Tiling tiling;
    Image image;
    bool ok = argument_given(recipe, "recipe", &own) && argument_given(cell, "cell", &own) &&
              argument_given(sheet, "sheet", &own) &&
              (count || FAIL(&own, "count is 0; a sheet needs pictures")) &&
              sheet_plan(recipe, count, &tiling, &image, &own);
    if (ok) {
        cell[0] = tiling.width, cell[1] = tiling.height;
        sheet[0] = image.width, sheet[1] = image.height;
    }
    return conclude(ok, &own, error);
}

pixsort_status pixsort_shrink(const pixsort_recipe *recipe, const pixsort_array *picture,
                              pixsort_array **small, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Image image = {0};
    if (small) *small = NULL;
    Recipe *copy = recipe_create(recipe, &own);
    bool ok = copy && argument_given(small, "small", &own) &&
              argument_array(picture, &checked, &own) &&
              sheet_shrink(&checked, sheet_cell(copy), &image, &own) &&
              hand_over(&image, form_of(&checked), small, &own);
    pixsort_recipe_free(copy);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_follow(pixsort_job *job, const pixsort_array *previous,
                                  pixsort_error *error) {
    Error own;
    pixsort_array checked;
    bool ok = argument_given(job, "job", &own) && argument_array(previous, &checked, &own) &&
              job_follow(job, &checked, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_fit_time(pixsort_job *job, pixsort_context *context, double seconds,
                                    pixsort_error *error) {
    Error own;
    bool ok = argument_given(job, "job", &own) &&
              ((seconds > 0 && isfinite(seconds)) ||
               FAIL(&own, "seconds is %g; it must be finite and above 0", seconds)) &&
              job_fit_time(job, context, seconds, &own);
    if (ok) job->seconds = 0;
    return conclude(ok, &own, error);
}

pixsort_status pixsort_snapshot(const pixsort_progress *progress, pixsort_error *error) {
    Error own;
    bool ok = argument_given(progress, "progress", &own) &&
              (progress->run || FAIL(&own, "this progress has no run of the caller's; take "
                                           "snapshots while sorting or rehearsing")) &&
              progress->run->snapshot(progress->run, &own);
    return conclude(ok, &own, error);
}

// With no `sink`, it makes no film.
static bool run(const Job *job, pixsort_context *context, pixsort_frame_sink *sink,
                SortResult sorted, pixsort_result *result, Error *error) {
    if (!argument_given(job, "job", error) || !argument_given(sorted.origins, "origins", error) ||
        !argument_result(result, error) || !job_get_ready(job, context, error) ||
        !(sink ? film_run(job, context, sink, &sorted, error)
               : job_run(job, context, &sorted, error)))
        return false;
    argument_give_result(
        (pixsort_result){0, sorted.passes, sorted.swaps, sorted.seconds, sorted.outcome, 0},
        result);
    return !sorted.stopped ||
           FAIL_AS(error, PIXSORT_CANCELLED, "a callback cancelled the sort after %u passes",
                   sorted.passes);
}

pixsort_status pixsort_job_run(const pixsort_job *job, pixsort_context *context,
                               pixsort_observer *observer, void *user, uint32_t *origins,
                               pixsort_result *result, pixsort_error *error) {
    Error own;
    return conclude(
        run(job, context, NULL, (SortResult){observer, user, .origins = origins}, result, &own),
        &own, error);
}

static bool check_arrangement(const Job *job, const uint32_t *origins, Error *error) {
    if (!argument_given(job, "job", error)) return false;
    if (!job->cells.laid.samples)
        return FAIL(error, "a job from pixsort_job_create keeps no input; use pixsort_job_make");
    return !origins || cells_check_origins(&job->cells, origins, error);
}

pixsort_status pixsort_job_find_movable(const pixsort_job *job, uint8_t *movable,
                                        pixsort_error *error) {
    Error own;
    bool ok = check_arrangement(job, NULL, &own) && argument_given(movable, "movable", &own) &&
              job_find_movable(&job->cells, job->recipe, movable, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_histogram(const pixsort_job *job,
                                     uint32_t counts[PIXSORT_HISTOGRAM_STEPS],
                                     pixsort_error *error) {
    Error own;
    bool ok = check_arrangement(job, NULL, &own) && argument_given(counts, "counts", &own) &&
              job_histogram(job, counts, &own);
    return conclude(ok, &own, error);
}

static bool arrange(const Job *job, uint32_t *origins, uint32_t flags, Image *image, Error *error) {
    bool overwrites = flags & PIXSORT_DRAW_IN_PLACE;
    if (flags & PIXSORT_DRAW_ORDER)
        return cells_arrange_order(&job->cells, job->recipe, origins, overwrites, image, error);
    return overwrites ? cells_arrange_over(&job->cells, origins, image, error)
                      : cells_arrange(&job->cells, origins, image, error);
}

pixsort_status pixsort_job_draw_as(const pixsort_job *job, uint32_t *origins, uint32_t flags,
                                   pixsort_array **picture, pixsort_error *error) {
    Error own;
    Image image = {0};
    enum { ALL_FLAGS = PIXSORT_DRAW_UNSCALED | PIXSORT_DRAW_IN_PLACE | PIXSORT_DRAW_ORDER };
    bool borrows = flags & PIXSORT_DRAW_IN_PLACE, is_order = flags & PIXSORT_DRAW_ORDER;
    if (picture) *picture = NULL;
    bool ok = argument_given(picture, "picture", &own) && check_arrangement(job, origins, &own) &&
              argument_within(flags, 0, ALL_FLAGS, "flags", &own) &&
              arrange(job, origins, flags, &image, &own) &&
              cells_dress(&job->cells, flags & PIXSORT_DRAW_UNSCALED ? 1 : job->cells.scale, &image,
                          &own);
    if (ok && image.is_borrowed && !borrows) {
        Image borrowed = image;
        ok = image_copy(&borrowed, &image, &own);
    }
    ok = ok && hand_over(&image, is_order ? (Form){0} : job->cells.form, picture, &own);
    if (ok && (is_order || job->cells.kinds & PIXSORT_FOR_ROWS)) {
        (*picture)->content = PIXSORT_NUMBERS;
        (*picture)->sample_type = PIXSORT_U32;
        (*picture)->channels = 1;
    }
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_draw(const pixsort_job *job, const uint32_t *origins,
                                pixsort_array **picture, pixsort_error *error) {
    return pixsort_job_draw_as(job, (uint32_t *)origins, 0, picture,
                               error); // which only reads them
}

pixsort_status pixsort_find_id_columns(const pixsort_array *table, const uint32_t *widths,
                                       const char *const *headings, size_t count, uint8_t *is_id,
                                       pixsort_error *error) {
    Error own;
    pixsort_array checked;
    bool ok = argument_input(table, &checked, &own) &&
              (checked.item_count || FAIL(&own, "the array is no table; give it an item_count")) &&
              argument_given(headings, "headings", &own) && argument_given(is_id, "is_id", &own) &&
              columns_find_ids(&checked, (Columns){widths, count}, headings, is_id, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_find_wide_columns(const pixsort_job *job, const uint32_t *widths,
                                             size_t count, uint8_t *is_wide, pixsort_error *error) {
    Error own;
    bool ok = check_arrangement(job, NULL, &own) && argument_given(is_wide, "is_wide", &own) &&
              (job->cells.table.samples ||
               FAIL(&own, "the job has no table; make it of numbers, or with --features")) &&
              columns_find_wide(&job->cells.table, (Columns){widths, count}, is_wide, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_measure(const pixsort_job *job, const pixsort_array *result,
                                   double *before, double *after, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    bool ok =
        check_arrangement(job, NULL, &own) && argument_array(result, &checked, &own) &&
        argument_given(before, "before", &own) && argument_given(after, "after", &own) &&
        cells_measure(&job->cells, &checked, recipe_likeness(job->recipe), before, after, &own);
    return conclude(ok, &own, error);
}

pixsort_change pixsort_job_explain(const pixsort_job *job, const uint32_t *origins,
                                   const pixsort_result *result, const char *noun,
                                   char why[PIXSORT_REASON_BYTES]) {
    Error unheard;
    bool has_outcome = result && result->size >= SIZE_THROUGH(pixsort_result, outcome);
    if (why) *why = '\0';
    if (!why || !check_arrangement(job, NULL, &unheard)) return PIXSORT_CHANGED;
    return job_explain(job, origins, has_outcome ? result->outcome : PIXSORT_OUTCOME_SORTED, noun,
                       why);
}

pixsort_status pixsort_apply(pixsort_context *context, const pixsort_recipe *recipe,
                             const pixsort_array *input, pixsort_array **result,
                             pixsort_error *error) {
    Error own;
    pixsort_job *job = NULL;
    uint32_t *origins = NULL;
    if (result) *result = NULL;
    bool ok = argument_given(result, "result", &own) &&
              !pixsort_job_make(recipe, &input, input != NULL, &job, &own) &&
              (origins = allocate(pixsort_job_facts(job)->rows,
                                  pixsort_job_facts(job)->columns * sizeof *origins, &own)) &&
              !pixsort_job_run(job, context, NULL, NULL, origins, NULL, &own);
    pixsort_job_trim(job);
    ok = ok && !pixsort_job_draw(job, origins, result, &own);
    free(origins);
    pixsort_job_free(job);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_travel_create(const pixsort_job *job, const uint32_t *origins,
                                     pixsort_travel **travel, pixsort_error *error) {
    Error own;
    if (travel) *travel = NULL;
    bool ok = argument_given(travel, "travel", &own) && check_arrangement(job, origins, &own) &&
              (*travel = journey_create(job, origins, &own));
    return conclude(ok, &own, error);
}

pixsort_status pixsort_travel_draw(pixsort_travel *travel, double time, const pixsort_array **frame,
                                   pixsort_error *error) {
    Error own;
    bool ok =
        argument_given(travel, "travel", &own) && argument_given(frame, "frame", &own) &&
        ((time >= 0 && time <= 1) || FAIL(&own, "time is %g; it must be from 0 to 1", time)) &&
        (*frame = journey_draw(travel, (uint32_t)lround(time * MOMENT_END), &own));
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_film(const pixsort_job *job, pixsort_context *context,
                                pixsort_observer *observer, pixsort_frame_sink *sink, void *user,
                                uint32_t *origins, pixsort_result *result, pixsort_error *error) {
    Error own;
    bool ok =
        argument_given(sink, "sink", &own) && check_arrangement(job, NULL, &own) &&
        run(job, context, sink, (SortResult){observer, user, .origins = origins}, result, &own);
    return conclude(ok, &own, error);
}
