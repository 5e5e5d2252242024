// A clip's two ends: where each task gets its frame and its options, and the one file and the one
// progress bar that all of them go to.
#include "cli/task.h"

#include <math.h>
#include <stdlib.h>

// The first of the options' pictures that is a clip, or NULL.
static const FootageFacts *find_moving_picture(const Task *task, const Loader *loader) {
    for (size_t i = 0; loader->feeds && i < task->command->picture_count; i++)
        if (loader->feeds[i].footage) return footage_facts(loader->feeds[i].footage);
    return NULL;
}

static Footage *repeat_still(Task *task, const FootageFacts *model) {
    const Command *command = task->command;
    Picture still = {0};
    Input *input = input_open(task->entry->input, (Wanted){.kind = WANT_PICTURE}, &(InputHeader){0},
                              &task->error);
    bool ok = input && input_decode(input, &still, &task->error);
    input_close(input);
    return ok ? footage_repeat(&still,
                               model && !command_has(command, "frames") ? model->count
                                                                        : command->frames,
                               &task->error)
              : NULL;
}

bool clip_begin(Task *task, Clip *clip) {
    const Command *command = task->command;
    Error *error = &task->error;
    clip_close(clip);
    for (size_t i = 0; i < command->step_count; i++) {
        if (pixsort_recipe_create(command->steps[i], &clip->steps[i], error) ||
            pixsort_recipe_set(clip->steps[i], "animate", NULL, error) ||
            (!command->sequence && pixsort_recipe_set(clip->steps[i], "sequence", "yes", error)) ||
            pixsort_recipe_begin_clip(clip->steps[i], error))
            return false;
        if (pixsort_recipe_check(clip->steps[i], NULL, error))
            return FAIL(error, "a clip is sorted as with --sequence, and %s", error->message);
    }
    return rules_check_clip(command, task->entry, error);
}

// A still takes its length and its rate from a mask or the like that moves.
bool clip_open(Task *task, Loader *loader) {
    const Command *command = task->command;
    const Entry *entry = task->entry;
    Clip *clip = &loader->clip;
    const FootageFacts *model =
        entry->frames == FRAMES_STILL ? find_moving_picture(task, loader) : NULL;
    clip->facts = footage_untimed((uint32_t)loader->batch->count);
    if (entry->frames != FRAMES_FILES) {
        clip->footage = entry->frames == FRAMES_STILL ? repeat_still(task, model)
                        : entry->frames == FRAMES_STREAM
                            ? footage_open_stream(entry->input, &task->error)
                            : footage_open(entry->input, &task->error);
        if (!clip->footage) return blame(&task->error, entry->input);
        clip->facts = *footage_facts(clip->footage);
    }
    if ((clip->has_own_times = clip->facts.tick.under)) {
        if (!command_has(command, "fps")) return true;
        task->state = TASK_MISUSED;
        return FAIL(&task->error, "%.300s keeps its own timing; drop --fps", entry->input);
    }
    clip->facts.tick = model && model->tick.under && !command_has(command, "fps")
                           ? footage_frame_time(model)
                           : (Ratio){1, (uint32_t)command_number(command, "fps")};
    return true;
}

void clip_close(Clip *clip) {
    footage_close(clip->footage);
    for (size_t i = 0; i < PIXSORT_MAX_STEPS; i++) pixsort_recipe_free(clip->steps[i]);
    free(clip->skipped);
    *clip = (Clip){0};
}

// A ramp goes by the clock, so that a variable rate does not make it lurch.
static bool make_moments(Task *task, const Clip *clip) {
    const Command *command = task->command;
    const FootageFacts *source = &task->source;
    double place = source->last.start ? (double)task->timing.start / (double)source->last.start *
                                            (source->count - 1.0)
                                      : task->frame;
    uint32_t frame = task->has_own_times ? (uint32_t)MIN(round(place), UINT32_MAX) : task->frame;
    for (size_t i = 0; i < command->step_count; i++) {
        const char *stated = pixsort_recipe_get(command->steps[i], "frames");
        uint32_t frames = stated ? (uint32_t)strtoul(stated, NULL, 10) : MAX(source->count, 1);
        if (pixsort_recipe_at(clip->steps[i], frame, frames, &task->moments[i], &task->error))
            return false;
    }
    return true;
}

bool clip_read(Task *task, Clip *clip) {
    task->source = clip->facts;
    task->has_own_times = clip->has_own_times;
    task->timing = (Timing){task->frame, task->frame + 1LL};
    if (clip->footage && !footage_read(clip->footage, &task->picture, &task->timing, &task->error))
        return blame(&task->error, task->entry->input);
    // A pipe's next frame may wait for this one's result, unless that goes to a film.
    task->ends_clip = !clip->footage ? task->frame + 1 == clip->facts.count
                                     : (clip->facts.count || task->entry->sink == SINK_FILM) &&
                                           !footage_has_frame(clip->footage);
    if (make_moments(task, clip)) return true;
    task->state = TASK_MISUSED;
    return false;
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

bool film_add(Film *film, Task *task, const pixsort_array *drawn) {
    AnimationOptions options = {task->entry->output, .source = &task->source,
                                .comment = task->recipe};
    Picture frame = {image_of_array(drawn), task->picture.metadata, task->picture.warning};
    bool ok = (film->animation || (film->animation = animation_open(&options, &task->error))) &&
              animation_add(film->animation, &frame, task->timing, &task->error);
    task->picture.warning = frame.warning;
    if (!ok || !task->ends_clip) return ok;
    Animation *whole = film->animation;
    film->animation = NULL;
    return animation_finish(whole, &task->result_file, &task->error);
}

void film_show(Film *film, const Task *task, size_t files) {
    if (!task->source.count) return;
    if (!task->frame) {
        film->bar =
            progress_begin(task->console, "sorting", task->command->sequence ? 0 : task->index,
                           task->command->sequence ? 1 : files);
        film->bar.started = task->started;
    }
    progress_show(&film->bar, MIN((task->frame + 1.0) / task->source.count, 1));
}

void film_close(Film *film) {
    animation_discard(film->animation);
    if (film->bar.console) progress_end(&film->bar);
    *film = (Film){0};
}
