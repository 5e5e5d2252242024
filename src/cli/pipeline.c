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
    Entry frames[TASKS_IN_FLIGHT]; // theirs, if they come from a stream
    Handoff loaded, sorted, stored;
    bool takes_turns; // a task is stored before the next is loaded, so that --threads is a limit
    atomic_bool abandoned; // begin no more files
    atomic_size_t counts[TASK_STATES];
    Status status; // the store stage's to set
} Pipeline;

// Whether no task after this one may be stored. A clip has no gaps, so any failure ends one.
static bool task_ends_run(const Task *task) {
    return task->state == TASK_FATAL || (task->state == TASK_FAILED && task->command->sequence);
}

// Names the task's files. A stream is opened for its first frame.
static bool find_files(Pipeline *pipeline, Clip *clip, Task *task) {
    if (!pipeline->batch->streams) {
        task->entry = &pipeline->batch->entries[task->index];
        return true;
    }
    Entry *entry = &pipeline->frames[task->index % TASKS_IN_FLIGHT];
    task->entry = entry;
    return entry_name_frame(task->command, task->index, entry, &task->error) &&
           (clip->stream || (clip->stream = input_open_frames(entry->input, &task->error)) ||
            blame(&task->error, entry->input));
}

static void *load_all(void *argument) {
    Pipeline *pipeline = argument;
    const Command *command = pipeline->command;
    const Batch *batch = pipeline->batch;
    Loader *loader = &pipeline->loader;
    for (size_t i = 0; !pipeline->abandoned; i++) {
        Task *task = &pipeline->tasks[i % TASKS_IN_FLIGHT];
        *task = (Task){.command = command,
                       .index = i,
                       .started = clock_seconds(),
                       .console = pipeline->console,
                       .reports_distances = command->json || pipeline->console->live};
        if (find_files(pipeline, &loader->clip, task))
            load_task(task, loader);
        else
            task->state = TASK_FAILED;
        bool last = (!batch->streams && i + 1 == batch->count) || task_ends_run(task);
        // Before the sorter takes its memory.
        if (last && command->step_count == 1) loader_drop_pictures(loader, command);
        handoff_give(&pipeline->loaded, task);
        if (pipeline->takes_turns) handoff_take(&pipeline->stored);
        if (last || (batch->streams && !input_has_frame(loader->clip.stream))) break;
    }
    input_close(loader->clip.stream);
    free(loader->clip.skipped);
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
static bool store_and_report(Task *task) {
    store_task(task);
    bool reported = report_task(task);
    task_clear(task);
    if (reported) store_confirm(task);
    return reported;
}

static void *store_all(void *argument) {
    Pipeline *pipeline = argument;
    bool ended = false;
    for (Task *task; (task = handoff_take(&pipeline->sorted));) {
        if (ended || !store_and_report(task)) {
            task->state = TASK_FATAL;
            store_undo(task);
            task_clear(task);
        }
        if ((ended = task_ends_run(task))) pipeline->abandoned = true;
        if (task->state == TASK_FAILED || task->state == TASK_FATAL || task->album.left_out)
            pipeline->status = STATUS_FAILURE;
        if (task->state == TASK_MISUSED) pipeline->status = STATUS_USAGE;
        pipeline->counts[task->state]++;
        if (task->holds_exit) signals_release();
        if (pipeline->takes_turns) handoff_give(&pipeline->stored, task);
    }
    return NULL;
}

static size_t count_done(Pipeline *pipeline) {
    return pipeline->counts[TASK_GOOD] + pipeline->counts[TASK_SKIPPED];
}

static void say_farewell(void *context) {
    Pipeline *pipeline = context;
    size_t done = count_done(pipeline), count = pipeline->batch->count;
    if (pipeline->command->sequence && (done < count || pipeline->batch->streams))
        console_say(pipeline->console, "interrupted at frame %zu%s", done + 1,
                    pipeline->command->out_dir ? "; --skip-existing resumes the clip" : "");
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
    loader_drop_pictures(&pipeline->loader, pipeline->command);
    handoff_close(&pipeline->sorted);
    devices_close(&pipeline->devices); // slow on a GPU, so it overlaps the last encoding
    pthread_join(storer, NULL);
    for (size_t i = 0; i < TASKS_IN_FLIGHT; i++) entry_free(&pipeline->frames[i]);
    return started;
}

// Each frame opens the output anew, and a named pipe's reader would take the first close for the
// end.
static bool hold_output(const Command *command, const Batch *batch, Output **held, Error *error) {
    return !command->sequence || command->out_dir ||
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
    if (console->live && batch->count > 1 && !pipeline.abandoned)
        console_say(console, "%zu sorted, %zu skipped and %zu failed in %.2f s",
                    (size_t)pipeline.counts[TASK_GOOD], (size_t)pipeline.counts[TASK_SKIPPED],
                    batch->count - count_done(&pipeline), clock_seconds() - started);
    return pipeline.status;
}
