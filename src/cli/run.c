// The middle stage: sorts one task, and records it.
#include "cli/task.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Task *task;
    const Batch *batch;
    Progress bar;
    pixsort_stage stage; // that the bar is for
    double saved_at;     // by clock_seconds
    bool save_failed;

    Animation *animation; // NULL without --animate
    uint32_t frames;      // written so far
    bool recording_failed;
} Run;

// Until this, a signal ends the process and nothing is written: an unsorted image must not replace
// an earlier partial. The library compiles within its run, so this waits for the first observation.
static void begin(Run *run) {
    if (!run->saved_at) run->saved_at = clock_seconds();
    // Such a frame has nothing to save, and the one before it may wait for a pipe's reader.
    if (run->task->holds_exit || (run->task->entry->frames && !run->task->entry->partial)) return;
    signals_hold();
    run->task->holds_exit = true;
}

// A signal cuts the repeats short.
static int record(void *context, const pixsort_array *array, uint32_t count) {
    Run *run = context;
    Task *task = run->task;
    // A pipe's first frame waits for a reader who may never come.
    if (!run->frames && !output_is_stream(task->command->animate)) begin(run);
    Picture frame = {image_of_array(array), task->picture.metadata, task->picture.warning};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count && !(i && signals_caught()); i++, run->frames++)
        ok = animation_add(run->animation, &frame, (Timing){run->frames, run->frames + 1LL},
                           &task->error);
    task->picture.warning = frame.warning;
    run->recording_failed = !ok;
    return ok || blame(&task->error, task->command->animate);
}

// A partial is a convenience: failing to write one is no reason to throw the sort away.
static void save_if_due(Run *run, const pixsort_progress *progress) {
    double interval = run->task->command->save_every;
    if (!interval || !run->task->entry->partial || !progress->passes ||
        progress->stage > PIXSORT_STAGE_REHEARSING || clock_seconds() - run->saved_at < interval)
        return;
    Error error;
    // The check keeps a partial that a viewer holds from getting a new copy beside it each time.
    const char *partial = run->task->entry->partial;
    bool saved = (output_check(partial, &error) || blame(&error, partial)) &&
                 succeeded(pixsort_snapshot(progress, &error), &error) &&
                 store_partial(run->task, progress->passes, &error);
    if (!saved && !run->save_failed && !run->task->console->quiet)
        console_say(run->task->console, "%s (the sort goes on)", error.message);
    run->save_failed = !saved;
    run->saved_at = clock_seconds();
}

// A run that has begun makes some passes whatever comes, so that it has something to save.
static bool must_stop(const pixsort_progress *progress) {
    return (progress->passes || progress->stage > PIXSORT_STAGE_REHEARSING) && signals_caught();
}

static void start_bar(Run *run, pixsort_stage stage) {
    static const char *const activities[] = {"sorting", "rehearsing", "recording", "drawing"};
    run->stage = stage;
    const Task *task = run->task;
    run->bar = progress_begin(task->console, activities[stage], MAX(task->index, task->frame),
                              run->batch->count);
}

static int observe(void *context, pixsort_progress *progress) {
    Run *run = context;
    if (must_stop(progress)) return false;
    begin(run);
    save_if_due(run, progress);
    if (progress->stage != run->stage) start_bar(run, progress->stage);
    if (progress->total_passes && !run->task->source.count) // else the whole clip has one bar
        progress_show(&run->bar, (double)progress->passes / progress->total_passes);
    return !must_stop(progress);
}

static bool sort(Run *run, pixsort_context *context) {
    Task *task = run->task;
    Error error;
    task->result.size = sizeof task->result;
    if (!task->origins && !(task->origins = allocate((size_t)task->facts.columns * task->facts.rows,
                                                     sizeof *task->origins, &task->error)))
        return blame(&task->error, task->entry->input);
    start_bar(run, PIXSORT_STAGE_SORTING);
    pixsort_status status = run->animation
                                ? pixsort_job_film(task->job, context, observe, record, run,
                                                   task->origins, &task->result, &error)
                                : pixsort_job_run(task->job, context, observe, run, task->origins,
                                                  &task->result, &error);
    if (!task->source.count) progress_end(&run->bar);
    task->stopped = status == PIXSORT_CANCELLED;
    if (task->stopped || succeeded(status, &error)) return !run->recording_failed;
    task->error = error;
    return blame(&task->error, task->entry->input);
}

// After a signal the recording is shorter.
static bool sort_and_record(Run *run, pixsort_context *context) {
    Task *task = run->task;
    const Command *command = task->command;
    FootageFacts source = footage_untimed(command->frames);
    source.tick = (Ratio){1, (uint32_t)command_number(command, "fps")};
    AnimationOptions options = {command->animate, task->entry->stem, &task->trial, &source,
                                task->recipe};
    if (!(run->animation = animation_open(&options, &task->error)))
        return blame(&task->error, command->animate);
    if (!sort(run, context)) {
        animation_discard(run->animation);
        return false;
    }
    task->stopped |= run->frames < command->frames;
    return animation_finish(run->animation, &task->recording_file, &task->error) ||
           blame(&task->error, command->animate);
}

// The recipe then has the passes in place of the time, so that it repeats the result.
static bool fit_time(Task *task, pixsort_context *context) {
    Error *error = &task->error;
    const char *seconds = pixsort_recipe_get(task->command->steps[task->step], "time");
    if (!seconds) return true;
    if (!succeeded(pixsort_job_fit_time(task->job, context, strtod(seconds, NULL), error), error))
        return false;
    char passes[16];
    (void)snprintf(passes, sizeof passes, "%u", pixsort_job_passes(task->job));
    return !pixsort_recipe_set(task->recorded, "time", NULL, error) &&
           !pixsort_recipe_set(task->recorded, "iters", passes, error);
}

static bool follow(Task *task, pixsort_array **last) {
    pixsort_array stored = image_as_array(&task->previous);
    const pixsort_array *previous = stored.samples ? &stored : task->frame ? *last : NULL;
    bool ok = !previous || !step_follows_frames(task_step(task, task->step)) ||
              !pixsort_job_follow(task->job, previous, &task->error);
    pixsort_array_free(*last);
    *last = NULL;
    return ok;
}

// `context` is NULL if the job needs none. A copy needs no run, unless its origins are wanted.
static bool run_on(Run *run, pixsort_context *context) {
    Task *task = run->task;
    const Command *command = task->command;
    (void)snprintf(task->device, sizeof task->device, "%s", pixsort_device_name(context));
    if (!fit_time(task, context)) return blame(&task->error, task->entry->input);
    step_record(task);
    if (task->entry->recording && step_is_last(task)) return sort_and_record(run, context);
    return (!step_sorts(task_step(task, task->step)) && !command->sheet) || sort(run, context);
}

static TaskState run_step(Run *run, pixsort_array **last, Devices *devices) {
    Task *task = run->task;
    const Command *command = task->command;
    pixsort_context *context = NULL;
    const pixsort_recipe *step = task_step(task, task->step);
    DeviceChoice *choice = &task->choices[task->step];
    if (step_needs_device(step) &&
        !(context = devices_await(devices, *choice, STAGE_READY, &task->error)))
        return TASK_FATAL;
    if (!follow(task, last)) {
        blame(&task->error, task->entry->input);
        return TASK_FAILED;
    }
    // Frames that are recorded cannot be taken back.
    while (!run_on(run, context)) {
        if (run->frames || !devices_fall_back(devices, choice, &task->error)) return TASK_FAILED;
        context = devices->builtin;
    }
    begin(run); // a run in which nothing can move is never observed
    pixsort_job_trim(task->job);
    if (!task->step && command->sheet && !task->stopped &&
        !(sheet_describe(task) && (!command->sheet_list || sheet_write_list(task))))
        return TASK_FAILED;
    if (step_sorts(step) && step_follows_frames(step) &&
        pixsort_job_draw_as(task->job, task->origins, PIXSORT_DRAW_UNSCALED, last, &task->error))
        return TASK_FAILED;
    return task->stopped ? TASK_STOPPED : TASK_GOOD;
}

void run_task(Task *task, const Batch *batch, pixsort_array *last[PIXSORT_MAX_STEPS],
              Devices *devices) {
    while (task->state == TASK_GOOD) {
        task->state = run_step(&(Run){.task = task, .batch = batch}, &last[task->step], devices);
        if (task->state != TASK_GOOD || step_is_last(task)) break;
        if (!step_advance(task)) task->state = TASK_FAILED;
    }
}
