#include "cli/job/recording.h"

#include "base/base.h"
#include "cli/batch/signals.h"
#include "cli/files/files.h"
#include "cli/job/journey.h"
#include "cli/job/store.h"
#include "cli/options/recipe.h"
#include "cli/report/advice.h"
#include "formats/picture.h"
#include "formats/spool.h"
#include "formats/write.h"
#include "lib/cells/layout.h"
#include "lib/motion/pacing.h"
#include "lib/motion/timeline.h"

#include <stdlib.h>

struct Recording {
    Task *task;
    Recipe recipe;
    Timeline timeline;
    Animation *animation;
    AnimationKind kind;
    uint32_t frames; // written so far
    Progress *bar;   // NULL while the sort shows its own

    Pacing *pacing; // NULL if no frame is taken from the sort under way
    Image means;    // of tiles, by which it paces them
    bool rehearsing;
    uint32_t due;   // the pass count of the next frame
    uint32_t taken; // frames, from the sort under way
    // Their origins, for a bounce. A sort cannot run backwards, and to repeat it for each frame of
    // the way back would take too long.
    Spool spool;

    Journey journey;
};

// Y4M has no profile. `converted` is left without samples if the frame will do as it is.
static bool convert_for_video(Task *task, const Image *frame, Image *converted, Error *error) {
    Picture view = {*frame, task->picture.metadata, task->picture.warning};
    bool ok = recolour_like(&view, &(Picture){0}, converted, error);
    task->picture.warning = view.warning;
    return ok;
}

// Adds one picture, `count` times. A signal cuts the repeats short.
static bool add_picture(Recording *recording, const Image *frame, uint32_t count, Error *error) {
    const Command *command = recording->task->command;
    Image converted = {0};
    bool ok = frame && (recording->kind != ANIMATION_Y4M ||
                        convert_for_video(recording->task, frame, &converted, error));
    for (uint32_t i = 0; ok && i < count && !(i && signals_caught()); i++) {
        ok = animation_add(recording->animation, converted.samples ? &converted : frame, error);
        recording->frames++;
        if (recording->bar)
            progress_show(recording->bar, (double)recording->frames / command->frames);
    }
    image_free(&converted);
    return ok || blame(error, command->animate);
}

static bool add_arrangement(Recording *recording, const uint32_t *origins, uint32_t count,
                            Error *error) {
    Image scratch = {0};
    const Image *frame = store_render(recording->task, origins, &scratch, error);
    bool ok = add_picture(recording, frame, count, error);
    image_free(&scratch);
    return ok;
}

static bool prepare_take(Recording *recording, Error *error) {
    const Task *task = recording->task;
    uint32_t passes = task->job ? pixsort_job_passes(task->job) : 0;
    if (command_travels(task->command) || !passes || recording->timeline.steps_out == 1)
        return true;
    recording->rehearsing = true;
    const Image *cells = task_cells(task, &task->picture.image, &recording->means, error);
    return cells && (recording->pacing = pacing_create(cells, passes, error)) &&
           (!recording->timeline.steps_back ||
            spool_open(&recording->spool, image_pixels(cells) * sizeof *task->origins, error));
}

Recording *recording_open(Task *task, Error *error) {
    Recording *recording = allocate(1, sizeof *recording, error);
    if (!recording) return NULL;
    const Command *command = task->command;
    *recording = (Recording){
        .task = task,
        .recipe = recipe_of(command, &task->options),
        .timeline = timeline_of(command->frames, command->hold, command->given[OPTION_BOUNCE]),
        .due = PACING_DONE};
    AnimationOptions options = {.path = command->animate,
                                .stem = task->entry->stem,
                                .frames = command->frames,
                                .fps = command->fps,
                                .metadata = &task->picture.metadata,
                                .comment = recording->recipe.text,
                                .trial = &task->trial};
    if (animation_kind(command->animate, &recording->kind, error) &&
        (recording->animation = animation_open(&options, error)) && prepare_take(recording, error))
        return recording;
    blame(error, command->animate);
    recording_free(recording);
    return NULL;
}

void recording_free(Recording *recording) {
    if (!recording) return;
    animation_discard(recording->animation);
    pacing_free(recording->pacing);
    image_free(&recording->means);
    spool_close(&recording->spool);
    journey_close(&recording->journey);
    free(recording);
}

bool recording_begin(Recording *recording, Error *error) {
    const Task *task = recording->task;
    const Image *frame = journey_start(task);
    Image scaled = {0};
    if (task->command->scale > 1)
        frame = scale_image(frame, task->command->scale, &scaled, error) ? &scaled : NULL;
    bool ok = add_picture(recording, frame, 1 + recording->timeline.hold, error);
    image_free(&scaled);
    return ok;
}

bool recording_rehearses(const Recording *recording) { return recording->rehearsing; }

void recording_rehearsed(Recording *recording, const uint32_t *origins) {
    Pacing *pacing = recording->pacing;
    // Once, unless nothing can move: such a run is never observed.
    while (pacing_wanted(pacing) != PACING_DONE) pacing_observe(pacing, origins);
    pacing_plan(pacing, recording->timeline.steps_out + 1, recording->task->command->ease);
    pacing_next_frame(pacing); // the first, which is written already
    recording->due = pacing_next_frame(pacing);
    recording->rehearsing = false;
}

static uint32_t next_stop(const Recording *recording) {
    return recording->rehearsing ? pacing_wanted(recording->pacing) : recording->due;
}

static bool take_frames(Recording *recording, uint32_t passes, const uint32_t *origins,
                        Error *error) {
    // The last frame is due at the run's end, where there is no observer: so this ends.
    uint32_t count = 1;
    while ((recording->due = pacing_next_frame(recording->pacing)) == passes) count++;
    recording->taken += count;
    for (uint32_t i = 0; recording->timeline.steps_back && i < count && !signals_caught(); i++)
        if (!spool_add(&recording->spool, origins, error))
            return blame(error, recording->task->command->animate);
    return add_arrangement(recording, origins, count, error);
}

bool recording_observe(Recording *recording, pixsort_progress *progress, const uint32_t *origins,
                       Error *error) {
    if (next_stop(recording) == progress->passes) {
        if (!succeeded(pixsort_snapshot(progress, error), error))
            return blame(error, recording->task->entry->input);
        if (recording->rehearsing)
            pacing_observe(recording->pacing, origins);
        else if (!take_frames(recording, progress->passes, origins, error))
            return false;
    }
    if (next_stop(recording) < progress->next_stop) progress->next_stop = next_stop(recording);
    return true;
}

// The frame that lies `step` of `steps` from the start, and at neither end.
static bool add_between(Recording *recording, uint32_t step, uint32_t steps, Error *error) {
    const Task *task = recording->task;
    if (command_travels(task->command)) {
        uint32_t moment = ease_moment(task->command->ease, step, steps);
        return add_picture(recording, journey_draw(&recording->journey, moment), 1, error);
    }
    // A way back that is a step shorter leaves out the middle frame.
    uint32_t out = step + (steps < recording->timeline.steps_out && 2 * step >= steps);
    if (out > recording->taken) return add_arrangement(recording, task->origins, 1, error);
    uint32_t *origins = allocate(1, recording->spool.record_bytes, error);
    bool ok = origins && spool_read(&recording->spool, out - 1, origins, error)
                  ? add_arrangement(recording, origins, 1, error)
                  : blame(error, task->command->animate);
    free(origins);
    return ok;
}

static bool add_rest(Recording *recording, Error *error) {
    const Task *task = recording->task;
    Timeline timeline = recording->timeline;
    if (command_travels(task->command) && timeline.steps_out > 1 &&
        !journey_open(task, &recording->journey, error))
        return blame(error, task->command->animate);
    bool ok = true;
    for (uint32_t step = recording->taken + 1; ok && step < timeline.steps_out && !signals_caught();
         step++)
        ok = add_between(recording, step, timeline.steps_out, error);
    ok = ok && add_arrangement(recording, task->origins, 1 + timeline.hold, error);
    for (uint32_t step = timeline.steps_back; ok && step > 1 && !signals_caught(); step--)
        ok = add_between(recording, step - 1, timeline.steps_back, error);
    return ok;
}

bool recording_finish(Recording *recording, Progress *bar, Error *error) {
    Task *task = recording->task;
    recording->bar = bar;
    if (!(task->stopped ? add_arrangement(recording, task->origins, 1, error)
                        : add_rest(recording, error)))
        return false;
    task->stopped |= recording->frames < task->command->frames;
    Animation *animation = recording->animation;
    recording->animation = NULL;
    return animation_finish(animation, &task->recording_file, error) ||
           blame(error, task->command->animate);
}
