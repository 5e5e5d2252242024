// A task's steps: the job of each, its place in the recorded recipe, and the way to the next.
#include "cli/task.h"

#include <stdlib.h>
#include <string.h>

bool step_begin(Task *task, pixsort_recipe **recipe) {
    pixsort_recipe_free(task->recorded);
    task->recorded = *recipe = NULL;
    return !pixsort_recipe_create(task->command->steps[task->step], &task->recorded,
                                  &task->error) &&
           !pixsort_recipe_create(task_step(task, task->step), recipe, &task->error);
}

// The input keeps its samples, so a guide or a target, whose colours it is to match, is put in its
// space. That lies in `converted`, and a map's reordered rows in `rows`, for the caller to free.
static bool give_pictures(Task *task, pixsort_recipe *recipe, Image *converted, void **rows) {
    const Command *command = task->command;
    for (size_t i = 0; i < command->picture_count; i++) {
        if (!(command->pictures[i].steps >> task->step & 1)) continue;
        const char *option = command->pictures[i].option;
        const LoadedPicture *loaded = task->pictures[i].loaded;
        const Image *image = &loaded->picture.image;
        if (image->samples && (step_sorts(recipe) || command->sheet) &&
            (!strcmp(option, "guide") || !strcmp(option, "target"))) {
            Picture borrowed = {*image, loaded->picture.metadata, NULL};
            if (!recolour_like(&borrowed, &task->picture, converted, &task->error)) return false;
            console_warn(task_notices(task), task->entry->options[i].path, borrowed.warning);
            if (converted->samples) image = converted;
        }
        pixsort_array array =
            image->samples ? image_as_array(image) : table_as_array(&loaded->table);
        array.left_out = NULL; // a blank row has no values
        if (!map_order_by_names(&task->table, &loaded->table, &array, rows, &task->error) ||
            pixsort_recipe_set_array(recipe, option, &array, &task->error) ||
            pixsort_recipe_set(task->recorded, option, loaded->name, &task->error) ||
            (task->pictures[i].has_changed &&
             pixsort_recipe_mark_changed(recipe, option, &task->error)))
            return false;
    }
    return true;
}

// Only its content tells whether a guide suits the input.
static bool check_guide(Task *task, const pixsort_recipe *recipe, const pixsort_array *input) {
    if (!pixsort_recipe_get(recipe, "guide") || !pixsort_recipe_check(recipe, input, &task->error))
        return true;
    task->state = TASK_MISUSED;
    return false;
}

bool step_make(Task *task, pixsort_recipe *recipe, const pixsort_array *const *inputs,
               size_t count) {
    Image converted = {0};
    void *rows = NULL;
    bool ok = give_pictures(task, recipe, &converted, &rows) &&
              check_guide(task, recipe, count ? *inputs : NULL) &&
              !pixsort_job_make(recipe, inputs, count, &task->job, &task->error);
    image_free(&converted);
    free(rows);
    if (step_is_last(task)) pictures_drop(task);
    if (!ok) return blame(&task->error, task->entry->input);
    task->facts = *pixsort_job_facts(task->job);
    console_warn(task_notices(task), pixsort_recipe_get(recipe, "guide"), task->facts.warning);
    return true;
}

// A palette's reader lays it out and drops its repeats, as it has their names to keep. In a mixed
// batch, --columns is not for the pictures that stay pictures.
bool step_fit(Task *task, pixsort_recipe *recipe, Format input) {
    bool unique = pixsort_recipe_get(recipe, "unique");
    bool lists = unique || pixsort_recipe_get(recipe, "reindex") ||
                 pixsort_recipe_get(recipe, "allrgb") || format_is_palette(task->format);
    if (format_is_palette(input) || !lists) pixsort_recipe_set(recipe, "columns", NULL, NULL);
    if (!format_is_palette(input) && !lists)
        pixsort_recipe_set(task->recorded, "columns", NULL, NULL);
    if (!format_is_palette(input) || !unique) return true;
    pixsort_recipe_set(recipe, "unique", NULL, NULL);
    return pixsort_recipe_get(recipe, "translucent") ||
           !pixsort_recipe_set(recipe, "translucent", "move", &task->error);
}

bool step_make_later(Task *task, const pixsort_array *input) {
    pixsort_recipe *recipe = NULL;
    bool ok = step_begin(task, &recipe) && step_fit(task, recipe, FORMAT_PNG) &&
              step_make(task, recipe, &input, 1);
    pixsort_recipe_free(recipe);
    return ok;
}

void step_record(Task *task) {
    pixsort_history_add(*task->earlier ? task->earlier : task->picture.metadata.recipe,
                        task->recorded, task->recipe);
}

bool step_draw_order(Task *task) {
    pixsort_array *earlier = task->order;
    if (pixsort_job_draw_as(task->job, task->origins, PIXSORT_DRAW_ORDER, &task->order,
                            &task->error)) {
        task->order = earlier;
        return false;
    }
    uint32_t *order = (uint32_t *)task->order->samples;
    for (size_t i = 0; earlier && i < (size_t)task->order->width * task->order->height; i++)
        if (order[i] != PIXSORT_EMPTY) order[i] = ((const uint32_t *)earlier->samples)[order[i]];
    pixsort_array_free(earlier);
    return true;
}

void step_drop_input(Task *task) {
    pixsort_job_free(task->job);
    image_free(&task->picture.image);
    pixsort_array_free(task->between);
    task->job = NULL;
    task->between = NULL;
}

bool step_advance(Task *task) {
    pixsort_array *drawn = NULL;
    if ((task->writes_order && !step_draw_order(task)) ||
        pixsort_job_draw_as(task->job, task->origins, step_draw_flags(task), &drawn, &task->error))
        return blame(&task->error, task->entry->input);
    step_drop_input(task);
    free(task->origins);
    task->origins = NULL;
    task->between = drawn;
    task->result = (pixsort_result){0};
    memcpy(task->earlier, task->recipe, sizeof task->recipe);
    task->step++;
    return step_make_later(task, drawn);
}
