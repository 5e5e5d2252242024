// The last stage: writes a task's result, or its partial.
#include "base/parallel.h"
#include "cli/task.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Writes what the job drew, for the caller to commit or discard.
static Output *save(const Task *task, const pixsort_array *drawn, const SaveOptions *options,
                    Error *error) {
    if (drawn->content == PIXSORT_NUMBERS) {
        _Static_assert((uint32_t)GRID_EMPTY == PIXSORT_EMPTY, "a grid is written as it stands");
        ItemGrid grid = {drawn->samples, drawn->width, drawn->height, task->table.count,
                         task->table.label ? task->table.label->cells : NULL};
        return table_save_uncommitted(&grid, options->path,
                                      task->writes_order ? TABLE_NPY : task->table_format, error);
    }
    Image image = image_of_array(drawn);
    return save_uncommitted(&image, options, error);
}

bool store_partial(const Task *task, uint32_t passes, Error *error) {
    char comment[sizeof task->recipe + 64];
    (void)snprintf(comment, sizeof comment, "%s (partial: stopped after %u passes)", task->recipe,
                   passes);
    SaveOptions options = {task->entry->partial, FORMAT_PNG, &task->picture.metadata, comment,
                           NULL};
    pixsort_array *drawn = NULL;
    Output *output = pixsort_job_draw(task->job, task->origins, &drawn, error)
                         ? NULL
                         : save(task, drawn, &options, error);
    pixsort_array_free(drawn);
    return (output && output_commit(output, NULL, error)) || blame(error, options.path);
}

enum { PART_WRITE, PART_INPUT, PART_COUNT };

typedef struct {
    Task *task;
    pixsort_array *drawn;
} Finish;

static bool has_features(const Task *task) {
    return task->facts.kinds & PIXSORT_FOR_SHEETS && task->facts.kinds & PIXSORT_FOR_NUMBERS;
}

static void finish_part(void *context, size_t part) {
    const Finish *finish = context;
    Task *task = finish->task;
    SaveOptions options = {task->entry->output, task->format, &task->picture.metadata, task->recipe,
                           &task->output_warning};
    if (part == PART_WRITE) {
        if (task->entry->only_records) return;
        task->result_file =
            task->command->sheet
                ? sheet_write(finish->drawn, &task->album.grid, &options, &task->error)
                : save(task, task->order ? task->order : finish->drawn, &options, &task->error);
        return;
    }
    // A figure that cannot be had is no reason to throw the result away.
    task->reports_distances =
        task->reports_distances &&
        (has_features(task) ||
         !pixsort_job_measure(task->job, finish->drawn, &task->distance_before,
                              &task->distance_after, NULL)) &&
        isfinite(task->distance_before) && isfinite(task->distance_after);
    if (task->origins) step_drop_input(task); // else the result may be the input itself
}

// Measuring and freeing run beside the encoder, and not beside the sort, which on a CPU they would
// slow.
static bool finish(Task *task, Film *film) {
    const Command *command = task->command;
    if (step_sorts(task->recorded) && !command->quiet && !task->entry->changes)
        task->change = pixsort_job_explain(
            task->job, task->origins, &task->result,
            format_is_palette(task->format) || command->unique ? "colour" : NULL, task->stillness);
    if (task->reports_distances && has_features(task)) // before the origins are drawn over
        task->reports_distances = sheet_measure_features(task);
    Finish work = {task, NULL};
    uint32_t flags = PIXSORT_DRAW_IN_PLACE | step_draw_flags(task);
    if ((task->writes_order && !step_draw_order(task)) ||
        pixsort_job_draw_as(task->job, task->origins, flags, &work.drawn, &task->error))
        return blame(&task->error, task->entry->input);

    bool ok;
    if (task->entry->sink ==
        SINK_FILM) { // it may wait for ffmpeg, which no thread of the pool should
        ok = film_add(film, task, work.drawn);
        finish_part(&work, PART_INPUT);
    } else {
        parallel_for(PART_COUNT, finish_part, &work);
        ok = task->result_file || task->entry->only_records;
    }
    pixsort_array_free(work.drawn);
    return ok || blame(&task->error, task->entry->output);
}

static bool commit(Task *task, Output **file, const char *path, Trial *trial) {
    Output *output = *file;
    *file = NULL;
    return !output || output_commit(output, trial, &task->error) || blame(&task->error, path);
}

// Only a line of JSON can fail after the result, so without one the old result need not be kept.
static bool commit_files(Task *task) {
    const Command *command = task->command;
    return commit(task, &task->list_file, command->sheet_list, &task->trial) &&
           commit(task, &task->recording_file, command->animate, &task->trial) &&
           commit(task, &task->result_file, task->entry->output,
                  command->json ? &task->trial : NULL);
}

static bool store_stopped(Task *task) {
    output_discard(task->list_file);
    task->list_file = NULL;
    task->saved_partial =
        task->entry->partial && store_partial(task, (uint32_t)task->result.passes, &task->error);
    if (!commit(task, &task->recording_file, task->command->animate, NULL)) return false;
    trial_confirm(&task->trial);
    return true;
}

static bool store_good(Task *task, Film *film) {
    // A pipe may wait for ever, and a signal must still end the wait.
    if (task->holds_exit && !task->entry->partial) {
        task->holds_exit = false;
        signals_release();
    }
    return finish(task, film) && commit_files(task);
}

void store_task(Task *task, Film *film) {
    if (task->state == TASK_GOOD || task->state == TASK_STOPPED) {
        if (task->state == TASK_GOOD ? store_good(task, film) : store_stopped(task)) return;
        task->state = TASK_FAILED;
    }
    store_undo(task);
}

void store_confirm(Task *task) {
    trial_confirm(&task->trial);
    // With --skip-existing, the partial is that of the interrupted run which this one resumes.
    const Command *command = task->command;
    if (task->state == TASK_GOOD && task->entry->partial &&
        (command->save_every || command->skip_existing))
        file_remove(task->entry->partial);
}

void store_undo(Task *task) {
    output_discard(task->result_file);
    output_discard(task->recording_file);
    output_discard(task->list_file);
    task->result_file = task->recording_file = task->list_file = NULL;
    trial_undo(&task->trial);
}

void task_clear(Task *task) {
    step_drop_input(task);
    free(task->origins);
    task->origins = NULL;
    pixsort_recipe_free(task->recorded);
    pixsort_array_free(task->order);
    task->recorded = NULL;
    task->order = NULL;
    for (size_t i = 0; i < PIXSORT_MAX_STEPS; i++) {
        pixsort_recipe_free(task->moments[i]);
        task->moments[i] = NULL;
    }
    pictures_drop(task);
    free(task->pictures);
    task->pictures = NULL;
    picture_free(&task->picture);
    image_free(&task->previous);
    table_free(&task->table);
    free(task->album.names);
    free(task->album.rows);
    free(task->album.grid.cells);
    free((void *)task->album.grid.files);
    free((void *)task->album.own_features.samples);
    table_free(&task->album.features);
    task->album = (Album){.left_out = task->album.left_out};
}
