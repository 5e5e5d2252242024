// Takes the files of a batch through load, run and store, with a thread for each stage.
#include "cli/task.h"

#include <stdatomic.h>
#include <stdlib.h>

// A stage takes its next task only after the stage behind it has let go of the one before.
enum { TASKS_IN_FLIGHT = 3 };

typedef struct {
    const Command *command;
    const Batch *batch;
    Console *console;
    Devices devices;
    Loader loader;
    Task tasks[TASKS_IN_FLIGHT];
    Entry frames[TASKS_IN_FLIGHT]; // theirs, if they are frames that have numbers
    Handoff loaded, sorted, stored;
    bool takes_turns; // a task is stored before the next is loaded, so that --threads is a limit
    atomic_bool abandoned; // begin no more files
    // 1 + the index of the last entry that failed, so that it gets no more frames.
    atomic_size_t failed;
    atomic_size_t counts[TASK_STATES]; // of the entries
    atomic_uint frames_done;           // that are stored, of the clip in hand
    size_t begun;                      // tasks; the load stage's
    Status status;                     // the store stage's to set
} Pipeline;

// Whether no task after this one may be stored. A clip has no gaps, so any failure ends one.
static bool task_ends_run(const Task *task) {
    bool ends = task->state >= TASK_FAILED ||
                (task->state == TASK_SKIPPED && task->entry->sink == SINK_FILM);
    return task->state == TASK_FATAL || (ends && task->command->sequence);
}

static bool task_ends_entry(const Task *task) {
    return !entry_has_footage(task->entry) || task->ends_clip || !task_is_well(task);
}

static Task *begin_task(Pipeline *pipeline, size_t index, uint32_t frame) {
    const Command *command = pipeline->command;
    const Entry *entry = &pipeline->batch->entries[index];
    size_t slot = pipeline->begun++ % TASKS_IN_FLIGHT;
    Task *task = &pipeline->tasks[slot];
    *task = (Task){.command = command,
                   .entry = entry,
                   .index = index,
                   .frame = entry->frames == FRAMES_FILES ? (uint32_t)index : frame,
                   .started = clock_seconds(),
                   .console = pipeline->console,
                   .reports_distances =
                       command->json || (pipeline->console->live &&
                                         (!entry->frames || entry->frames == FRAMES_STREAM))};
    if (entry->needs_folder && !output_make_parent(entry->output, &task->error)) {
        blame(&task->error, entry->output);
        task->state = TASK_FAILED;
    }
    if (!entry_numbers_frames(entry)) return task;
    if (entry_name_frame(command, entry, task->frame, &pipeline->frames[slot], &task->error))
        task->entry = &pipeline->frames[slot];
    else
        task->state = TASK_FAILED;
    return task;
}

// Hands on the entry's task, or one for each of its frames. False if no entry may follow.
static bool load_entry(Pipeline *pipeline, size_t index) {
    Loader *loader = &pipeline->loader;
    for (uint32_t frame = 0; !pipeline->abandoned; frame++) {
        Task *task = begin_task(pipeline, index, frame);
        if (task->state == TASK_GOOD) load_task(task, loader);
        bool ends_run = task_ends_run(task), ends_entry = task_ends_entry(task);
        // Before the sorter takes its memory.
        if (ends_entry && index + 1 == pipeline->batch->count)
            feeds_close(loader, pipeline->command);
        handoff_give(&pipeline->loaded, task);
        if (pipeline->takes_turns) handoff_take(&pipeline->stored);
        if (ends_run) break;
        if (ends_entry || pipeline->failed == index + 1 || !footage_has_frame(loader->clip.footage))
            return true;
    }
    return false;
}

static void *load_all(void *argument) {
    Pipeline *pipeline = argument;
    for (size_t i = 0; i < pipeline->batch->count && load_entry(pipeline, i); i++) continue;
    clip_close(&pipeline->loader.clip);
    feeds_close(&pipeline->loader, pipeline->command);
    handoff_close(&pipeline->loaded);
    return NULL;
}

static void run_all(Pipeline *pipeline) {
    pixsort_array *last[PIXSORT_MAX_STEPS] = {0};
    for (Task *task; (task = handoff_take(&pipeline->loaded));) {
        if (pipeline->abandoned) {
            task_clear(task);
            continue;
        }
        run_task(task, pipeline->batch, last, &pipeline->devices);
        if (task_ends_run(task) || signals_caught()) pipeline->abandoned = true;
        handoff_give(&pipeline->sorted, task);
    }
    for (size_t i = 0; i < PIXSORT_MAX_STEPS; i++) pixsort_array_free(last[i]);
}

// Exit status 1 says that the old files stand, so a result that cannot be reported is taken back.
static void store_and_report(Pipeline *pipeline, Task *task, Film *film) {
    store_task(task, film);
    if (task_is_well(task)) film_show(film, task, pipeline->batch->count);
    bool reported = report_task(task, film);
    task_clear(task);
    if (reported) {
        store_confirm(task);
    } else {
        task->state = TASK_FATAL;
        store_undo(task);
    }
    bool ends_clip = task->ends_clip || !task_is_well(task);
    if (ends_clip) film_close(film);
    if (task_is_well(task))
        pipeline->frames_done = ends_clip ? 0 : task->frame + 1;
    else
        pipeline->failed = task->index + 1;
    if (task_ends_entry(task)) pipeline->counts[task->state]++;
    if (task->state == TASK_FAILED || task->state == TASK_FATAL || task->album.left_out)
        pipeline->status = STATUS_FAILURE;
    if (task->state == TASK_MISUSED) pipeline->status = STATUS_USAGE;
}

static void *store_all(void *argument) {
    Pipeline *pipeline = argument;
    Film film = {0};
    bool ended = false;
    for (Task *task; (task = handoff_take(&pipeline->sorted));) {
        if (ended || pipeline->failed == task->index + 1) {
            store_undo(task);
            task_clear(task);
        } else {
            store_and_report(pipeline, task, &film);
            if ((ended = task_ends_run(task))) pipeline->abandoned = true;
        }
        if (task->holds_exit) signals_release();
        if (pipeline->takes_turns) handoff_give(&pipeline->stored, task);
    }
    film_close(&film);
    return NULL;
}

static size_t count_done(Pipeline *pipeline) {
    return pipeline->counts[TASK_GOOD] + pipeline->counts[TASK_SKIPPED] +
           pipeline->counts[TASK_PASSED_OVER];
}

static void say_farewell(void *context) {
    Pipeline *pipeline = context;
    size_t done = count_done(pipeline), count = pipeline->batch->count;
    const Entry *entry = pipeline->batch->entries;
    if (entry->frames && (count == 1 || pipeline->command->sequence) && done < count)
        console_say(pipeline->console, "interrupted at frame %u%s", pipeline->frames_done + 1,
                    output_is_stream(entry->output) ? ""
                    : entry->sink == SINK_FILM      ? "; nothing was saved"
                                                    : "; --skip-existing resumes the clip");
    else if (count > 1 && done < count)
        console_say(pipeline->console,
                    "interrupted with %zu of %zu files done; --skip-existing resumes the batch",
                    done, count);
    else if (done < count && !pipeline->counts[TASK_STOPPED])
        console_say(pipeline->console, "interrupted; no result or partial was saved");
}

static void say_log(void *context, pixsort_log_level level, const char *line) {
    Pipeline *pipeline = context;
    if (pipeline->command->verbose || (level == PIXSORT_LOG_NOTICE && !pipeline->console->quiet))
        console_say(pipeline->console, "%s", line);
}

static bool run_stages(Pipeline *pipeline, Error *error) {
    pthread_t loader, storer;
    if (!thread_start(&storer, store_all, pipeline, error)) return false;
    bool started = thread_start(&loader, load_all, pipeline, error);
    if (started) {
        run_all(pipeline);
        pthread_join(loader, NULL);
    }

    handoff_close(&pipeline->sorted);
    devices_close(&pipeline->devices); // slow on a GPU, so it overlaps the last encoding
    pthread_join(storer, NULL);
    for (size_t i = 0; i < TASKS_IN_FLIGHT; i++) entry_free_outputs(&pipeline->frames[i]);
    return started;
}

// Each frame opens the output anew, and a named pipe's reader would take the first close for the
// end.
static bool hold_output(const Command *command, const Batch *batch, Output **held, Error *error) {
    return !batch->entries->frames || batch->entries->sink || command->out_dir ||
           !output_is_stream(batch->entries->output) ||
           (*held = output_open(batch->entries->output, error)) ||
           blame(error, batch->entries->output);
}

Status pipeline_run(const Command *command, const Batch *batch, Console *console) {
    double started = clock_seconds();
    Pipeline pipeline = {.command = command,
                         .batch = batch,
                         .console = console,
                         .loader = {&pipeline.devices, .batch = batch},
                         .loaded = HANDOFF_INIT,
                         .sorted = HANDOFF_INIT,
                         .stored = HANDOFF_INIT,
                         .takes_turns = command->threads && command->threads < usable_cores()};
    pixsort_settings options = {.size = sizeof options, .log = say_log, .user = &pipeline};
    pixsort_recipe_settings(command->typed, &options);
    devices_init(&pipeline.devices, &options);

    Error error;
    Output *held = NULL;
    bool ran = signals_start(say_farewell, &pipeline, &error) &&
               hold_output(command, batch, &held, &error) && run_stages(&pipeline, &error);
    output_discard(held);
    signals_hold(); // for good: the farewell would outlive `pipeline`
    if (!ran) {
        console_say(console, "%s", error.message);
        return STATUS_FAILURE;
    }
    if (console->live && batch->count > 1 && !command->sequence && !pipeline.abandoned)
        console_say(console, "%zu sorted, %zu skipped and %zu failed in %.2f s",
                    (size_t)pipeline.counts[TASK_GOOD],
                    (size_t)pipeline.counts[TASK_SKIPPED] + pipeline.counts[TASK_PASSED_OVER],
                    batch->count - count_done(&pipeline), clock_seconds() - started);
    return pipeline.status;
}
