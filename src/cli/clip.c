// --sequence: what ties a frame to those before it, so that a clip can be resumed.
#include "cli/task.h"
#include "cli/verify.h"
#include "formats/read.h"
#include "formats/write.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

// Of the colours and not the samples, so that a frame is the same in any format.
static uint32_t add_to_checksum(uint32_t sum, const Image *image) {
    Rgba colours[1024];
    sum = libdeflate_crc32(sum, &image->width, sizeof image->width);
    for (size_t first = 0, pixels = image_pixels(image); first < pixels;
         first += COUNT_OF(colours)) {
        size_t count = MIN(pixels - first, COUNT_OF(colours));
        image_read(image, first, count, colours);
        sum = libdeflate_crc32(sum, colours, count * sizeof *colours);
    }
    return sum;
}

// Call it once for each frame, in order.
static uint32_t trace(const Task *task, Loader *loader, const Image *input) {
    Clip *clip = &loader->clip;
    for (size_t i = 0; !task->index && i < task->command->picture_count; i++)
        clip->options = add_to_checksum(clip->options, &loader->pictures[i].picture.image);
    bool follows = task->index && command_follows_frames(task->command);
    return clip->sources = add_to_checksum(follows ? clip->sources : clip->options, input);
}

bool clip_mark(Task *task, Loader *loader) {
    return mark_add_sources(&task->picture.metadata, trace(task, loader, &task->picture.image),
                            &task->error);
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

// The part of a recipe that follows the version.
static const char *options_in(const char *recipe) {
    const char *first = strstr(recipe, "--");
    return first ? first : "";
}

static bool check_recipe(Task *task, const char *stored) {
    if (!stored)
        return FAIL(&task->error, "it is no frame that pixsort wrote; choose another --out-dir");
    return strcmp(options_in(stored), options_in(task->recipe)) == 0 ||
           FAIL(&task->error,
                "it was made with other options, %.300s; give those, or drop "
                "--skip-existing to sort the clip anew",
                options_in(stored));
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
              ((check_recipe(task, mark.recipe) &&
                check_sources(task, &mark, trace(task, loader, &input.image), &input.image)) ||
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
