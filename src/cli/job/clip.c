#include "cli/job/clip.h"

#include "cli/plan/names.h"
#include "compose/scale.h"
#include "compose/view.h"

#include <stdlib.h>

void clip_free(Clip *clip) {
    input_close(clip->stream);
    free(clip->skipped);
}

// Only reading a stream's frame tells where the next begins.
static bool drop_frame(Input *stream, Error *error) {
    InputHeader header;
    Picture picture = {0};
    bool ok = input_next_frame(stream, &header, error) && input_decode(stream, &picture, error);
    picture_free(&picture);
    return ok;
}

bool clip_skip(Clip *clip, Task *task) {
    if (clip->stream && !drop_frame(clip->stream, &task->error))
        return blame(&task->error, task->entry->input);
    free(clip->skipped);
    return (clip->skipped = name_copy(task->entry->output, &task->error));
}

bool clip_resume(Clip *clip, Task *task) {
    if (!clip->skipped) return true;
    Error *error = &task->error;
    Picture stored;
    bool ok = input_read(clip->skipped, &stored, error) &&
              scale_undo(&stored.image, task->command->scale, &task->previous, error) &&
              clip_check_size(clip, task->previous.width, task->previous.height, error);
    picture_free(&stored);
    if (!ok) {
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

static bool has_use_for_last(const Task *task) {
    return task->job && task->command->given[OPTION_SEQUENCE] &&
           task->options.mode == PIXSORT_MODE_FULL;
}

bool clip_follow(Image *last, Task *task) {
    const Image *previous = task->previous.samples ? &task->previous : last;
    View view = {0};
    Image means = {0};
    bool ok = !has_use_for_last(task) || !previous->samples ||
              ((previous = task_cells(task, previous, &means, &task->error)) &&
               view_open(previous, &view, &task->error) &&
               pixsort_job_follow(task->job, &view.array, &task->error) == PIXSORT_OK);
    view_close(&view);
    image_free(&means);
    image_free(last);
    return ok;
}

bool clip_remember(Image *last, Task *task) {
    return !has_use_for_last(task) || task_permute(task, task->origins, last, &task->error);
}
