// What ties a frame to those before it, so that a clip of PNGs can be resumed.
#include "cli/task.h"
#include "cli/verify.h"
#include "formats/read.h"
#include "formats/write.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

// Its strokes depend on the frames before it, and come about as its job is made.
static bool is_flow(const pixsort_recipe *step) {
    const char *paths = pixsort_recipe_get(step, "streak");
    return paths && !strcmp(paths, "flow");
}

// Call it once for each frame, in order.
static bool trace(Task *task, Clip *clip) {
    const Command *command = task->command;
    char name[PIXSORT_NAME_BYTES], moment[PIXSORT_RECIPE_BYTES];
    pixsort_array array = image_as_array(&task->picture.image);
    if (pixsort_array_name(&array, name, &task->error)) return false;
    if (!step_follows_frames(task_step(task, 0)) && !is_flow(task_step(task, 0))) clip->sources = 0;
    for (size_t i = 0; i < command->picture_count; i++)
        clip->sources =
            libdeflate_crc32(clip->sources, task->pictures[i].loaded->name, sizeof name);
    clip->sources = libdeflate_crc32(clip->sources, name, sizeof name);
    if (!command_find_ramp(command)) return true;
    // Where a ramp has got to depends on the clip's length.
    pixsort_recipe_save(task_step(task, 0), moment);
    const char *options = strstr(moment, "--");
    clip->sources = libdeflate_crc32(clip->sources, options, strlen(options));
    return true;
}

bool resume_mark(Task *task, Clip *clip) {
    return trace(task, clip) &&
           mark_add_sources(&task->picture.metadata, clip->sources, &task->error);
}

static bool read_result(const Task *task, const char *path, Image *image, Error *error) {
    Picture stored;
    bool ok = input_read(path, &stored, error) &&
              image_unscale(&stored.image, task->command->scale, image, error);
    picture_free(&stored);
    return ok;
}

// Gives the part of `text` that follows the version. The pictures' hashes are left to the checksum.
static const char *save_options(pixsort_recipe *recipe, char text[PIXSORT_RECIPE_BYTES]) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (pixsort_recipe_names_array(recipe, option->name))
            pixsort_recipe_set(recipe, option->name, "FILE", NULL);
    pixsort_recipe_save(recipe, text);
    return strstr(text, "--");
}

static bool check_recipe(Task *task, const char *stored) {
    pixsort_history *history;
    if (!stored || pixsort_history_read(stored, &history, NULL))
        return FAIL(&task->error, "it is no frame that pixsort wrote; choose another --out-dir");
    char its[PIXSORT_RECIPE_BYTES], own[PIXSORT_RECIPE_BYTES];
    const pixsort_step *last = &history->steps[history->count - 1];
    const char *options = save_options(last->recipe, its);
    pixsort_recipe_save(task->command->steps[0], own);
    bool is_same = !last->is_partial && strcmp(options, strstr(own, "--")) == 0;
    pixsort_history_free(history);
    return is_same || FAIL(&task->error,
                           "it was made with other options, %.300s; give those, or drop "
                           "--skip-existing to sort the clip anew",
                           options);
}

// A frame with no checksum, as 1.1.0 wrote them, must at least hold its input's pixels.
static bool check_sources(Task *task, const Mark *mark, uint32_t sources, const Image *input) {
    Error *error = &task->error;

    Image result = {0};
    Verdict verdict = {.same = mark->sources == sources};
    bool ok = mark->has_sources || (read_result(task, task->entry->output, &result, error) &&
                                    verify_images(&result, input, VERIFY_PIXELS, &verdict, error));
    image_free(&result);
    return ok && (verdict.same ||
                  FAIL(error, "it was made from other pictures; choose another --out-dir, "
                              "or drop --skip-existing to sort the clip anew"));
}

bool resume_skip(Task *task, Clip *clip) {
    const Entry *entry = task->entry;
    Mark mark = mark_read(entry->output);
    bool ok = (clip->footage || input_read(entry->input, &task->picture, &task->error) ||
               blame(&task->error, entry->input)) &&
              ((check_recipe(task, mark.recipe) && trace(task, clip) &&
                check_sources(task, &mark, clip->sources, &task->picture.image)) ||
               blame(&task->error, entry->output));
    task->picture.warning = NULL;
    free(mark.recipe);
    pixsort_array input = image_as_array(&task->picture.image);
    if (!ok || (is_flow(task_step(task, 0)) && !step_make_later(task, &input))) return false;
    free(clip->skipped);
    return (clip->skipped = name_copy(entry->output, &task->error));
}

bool resume_go_on(Task *task, Clip *clip) {
    if (!clip->skipped) return true;
    Error *error = &task->error;
    if (!read_result(task, clip->skipped, &task->previous, error) ||
        !clip_check_size(clip, task->previous.width, task->previous.height, error)) {
        blame(error, clip->skipped);
        return FAIL(error, "cannot go on from the frame before, %s", error->message);
    }
    free(clip->skipped);
    clip->skipped = NULL;
    return true;
}
