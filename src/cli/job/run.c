#include "cli/job/run.h"

#include "base/base.h"
#include "cli/batch/signals.h"
#include "cli/files/files.h"
#include "cli/job/clip.h"
#include "cli/job/recording.h"
#include "cli/job/store.h"
#include "cli/report/advice.h"
#include "cli/report/progress.h"
#include "formats/write.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Task *task;
    const Batch *batch;
    Console *console;
    pixsort_context *sorter;
    Recording *recording;
    Progress bar;
    uint32_t *origins; // of the sort under way; the task's, except in a recording's take
    double saved_at;   // by clock_seconds
    bool save_failed, recording_failed;
} Run;

// Until this, a signal ends the process and nothing is written: an unsorted image must not replace
// an earlier partial. The library compiles within its run, so this waits for the first observation.
static bool begin(Run *run) {
    Task *task = run->task;
    if (task->holds_exit) return true;
    // A pipe's first frame waits for a reader who may never come.
    bool piped = run->recording && output_is_stream(task->command->animate);
    if (piped && !recording_begin(run->recording, &task->error)) return false;
    signals_hold();
    task->holds_exit = true;
    run->saved_at = clock_seconds();
    return piped || !run->recording || recording_begin(run->recording, &task->error);
}

// A partial is a convenience: failing to write one is no reason to throw the sort away.
static void save_if_due(Run *run, const pixsort_progress *progress) {
    double interval = run->task->command->save_every;
    if (!interval || !run->task->entry->partial || !progress->passes ||
        run->origins != run->task->origins || clock_seconds() - run->saved_at < interval)
        return;
    Error error;
    // The check keeps a partial that a viewer holds from getting a new copy beside it each time.
    const char *partial = run->task->entry->partial;
    bool saved = (output_check(partial, &error) || blame(&error, partial)) &&
                 succeeded(pixsort_snapshot(progress, &error), &error) &&
                 store_partial(run->task, progress->passes, &error);
    if (!saved && !run->save_failed && !run->console->quiet)
        console_say(run->console, "%s (the sort goes on)", error.message);
    run->save_failed = !saved;
    run->saved_at = clock_seconds();
}

// A run that has begun makes some passes whatever comes, so that it has something to save.
static bool must_stop(const pixsort_progress *progress) {
    return progress->passes && signals_caught();
}

static int observe(void *context, pixsort_progress *progress) {
    Run *run = context;
    if (must_stop(progress)) return false;
    run->recording_failed =
        !begin(run) || (run->recording && !recording_observe(run->recording, progress, run->origins,
                                                             &run->task->error));
    if (run->recording_failed) return false;
    save_if_due(run, progress);
    if (progress->total_passes)
        progress_show(&run->bar, (double)progress->passes / progress->total_passes);
    return !must_stop(progress);
}

static bool sort_once(Run *run, const char *activity, uint32_t *origins, pixsort_result *result) {
    Task *task = run->task;
    result->size = sizeof *result;
    run->origins = origins;
    run->bar = progress_begin(run->console, activity, task->index, run->batch->count);
    Error error;
    pixsort_status status =
        pixsort_job_run(task->job, run->sorter, observe, run, origins, result, &error);
    progress_end(&run->bar);
    task->stopped = status == PIXSORT_CANCELLED;
    if (task->stopped || succeeded(status, &error)) return !run->recording_failed;
    task->error = error;
    return blame(&task->error, task->entry->input);
}

// The take only repeats the rehearsal, whose result stays the task's: a signal then saves that, and
// not the take's earlier state.
static bool record_take(Run *run) {
    Task *task = run->task;
    if ((task->stopped |= signals_caught())) return true;
    recording_rehearsed(run->recording, task->origins);
    uint32_t *origins = allocate(task_cell_count(task), sizeof *origins, &task->error);
    pixsort_result repeated = {0};
    bool ok = origins ? sort_once(run, "recording", origins, &repeated)
                      : blame(&task->error, task->entry->input);
    free(origins);
    return ok;
}

static bool finish_recording(Run *run) {
    Task *task = run->task;
    run->bar = progress_begin(run->console, "drawing", task->index, run->batch->count);
    bool ok = recording_finish(run->recording, &run->bar, &task->error);
    progress_end(&run->bar);
    return ok;
}

static bool sort_and_record(Run *run) {
    Task *task = run->task;
    bool rehearses = run->recording && recording_rehearses(run->recording);
    const char *activity = rehearses ? "rehearsing" : "sorting";
    // A run in which nothing can move is never observed, and so has not begun when it returns.
    return (!task->job || sort_once(run, activity, task->origins, &task->result)) && begin(run) &&
           (!rehearses || record_take(run)) && (!run->recording || finish_recording(run));
}

static bool fit_job(Task *task, pixsort_context *sorter) {
    GridSize grid = task_grid(task, task->picture.image.width, task->picture.image.height);
    Error *error = &task->error;
    double seconds = task->command->time;
    if (!succeeded(pixsort_check_size(sorter, &task->options, grid.width, grid.height, error),
                   error) ||
        !(task->origins = allocate(task_cell_count(task), sizeof *task->origins, error)))
        return false;
    if (!seconds) return true;
    if (!succeeded(pixsort_job_fit_time(task->job, sorter, seconds, error), error)) return false;
    task->options.has_iters = true;
    task->options.iters = pixsort_job_passes(task->job);
    return true;
}

static Outcome run_stages(Run *run, Image *last, Device *device) {
    Task *task = run->task;
    if (command_needs_device(task->command)) {
        if (!(run->sorter = device_ready(device, &task->error))) return OUTCOME_FATAL;
        (void)snprintf(task->device, sizeof task->device, "%s", pixsort_device_name(run->sorter));
    }
    if (task->job && !(clip_follow(last, task) && fit_job(task, run->sorter))) {
        blame(&task->error, task->entry->input);
        return OUTCOME_FAILED;
    }
    if (task->command->animate && !(run->recording = recording_open(task, &task->error)))
        return OUTCOME_FAILED;
    if (!sort_and_record(run) || !clip_remember(last, task)) return OUTCOME_FAILED;
    return task->stopped ? OUTCOME_STOPPED : OUTCOME_GOOD;
}

void run_task(Task *task, const Batch *batch, Image *last, Device *device, Console *console) {
    if (task->outcome != OUTCOME_GOOD) return;
    Run run = {.task = task, .batch = batch, .console = console};
    task->outcome = run_stages(&run, last, device);
    recording_free(run.recording);
    pixsort_job_free(task->job);
    task->job = NULL;
}
