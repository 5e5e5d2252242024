// --sequence: what ties a frame to those before it, so that a clip can be resumed.
#include "cli/task.h"
#include "cli/verify.h"
#include "formats/read.h"
#include "formats/write.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

// Call it once for each frame, in order.
static bool trace(Task *task, Loader *loader, const Image *input) {
    const Command *command = task->command;
    Clip *clip = &loader->clip;
    char name[PIXSORT_NAME_BYTES];
    pixsort_array array = image_as_array(input);
    if (pixsort_array_name(&array, name, &task->error)) return false;
    if (!task->index || !step_follows_frames(command->steps[0])) clip->sources = 0;
    for (size_t i = 0; i < command->picture_count; i++)
        clip->sources = libdeflate_crc32(clip->sources, loader->pictures[i].name, sizeof name);
    clip->sources = libdeflate_crc32(clip->sources, name, sizeof name);
    return true;
}

bool clip_mark(Task *task, Loader *loader) {
    return trace(task, loader, &task->picture.image) &&
           mark_add_sources(&task->picture.metadata, loader->clip.sources, &task->error);
}

static bool read_frame(const Clip *clip, const char *path, Picture *picture, Error *error) {
    InputHeader header;
    return (clip->stream ? input_next_frame(clip->stream, &header, error) &&
                               input_decode(clip->stream, picture, error)
                         : input_read(path, picture, error)) ||
           blame(error, path);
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

bool clip_skip(Task *task, Loader *loader) {
    Clip *clip = &loader->clip;
    const Entry *entry = task->entry;
    Picture input = {0};
    Mark mark = mark_read(entry->output);
    bool ok = read_frame(clip, entry->input, &input, &task->error) &&
              ((check_recipe(task, mark.recipe) && trace(task, loader, &input.image) &&
                check_sources(task, &mark, clip->sources, &input.image)) ||
               blame(&task->error, entry->output));
    picture_free(&input);
    free(mark.recipe);
    if (!ok) return false;
    free(clip->skipped);
    return (clip->skipped = name_copy(entry->output, &task->error));
}

bool clip_resume(Task *task, Clip *clip) {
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

bool clip_check_size(Clip *clip, uint32_t width, uint32_t height, Error *error) {
    if (clip->width && (width != clip->width || height != clip->height))
        return FAIL(error,
                    "it is %ux%u, and the frames before it are %ux%u; scale it, or sort it as "
                    "another clip",
                    width, height, clip->width, clip->height);
    clip->width = width;
    clip->height = height;
    return true;
}
