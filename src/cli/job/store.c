#include "cli/job/store.h"

#include "base/parallel.h"
#include "cli/batch/signals.h"
#include "cli/files/files.h"
#include "cli/job/album.h"
#include "cli/job/items.h"
#include "cli/options/recipe.h"
#include "formats/write.h"
#include "lib/cells/layout.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>

static const Image *replace(Image *scratch, const Image *next) {
    image_free(scratch);
    *scratch = *next;
    return scratch;
}

// The image to write for an arrangement, which may be `scratch`.
static const Image *dress(const Task *task, const Image *image, uint32_t scale, Image *scratch,
                          Error *error) {
    Image next;
    if (task->indexed.samples) {
        if (!reindex_apply(&task->indexed, image, &next, error)) return NULL;
        image = replace(scratch, &next);
    }
    if (scale == 1) return image;
    return scale_image(image, scale, &next, error) ? replace(scratch, &next) : NULL;
}

const Image *store_render(const Task *task, const uint32_t *origins, Image *scratch, Error *error) {
    const Image *image = &task->picture.image;
    if (origins && !task_permute(task, origins, scratch, error)) return NULL;
    return dress(task, origins ? scratch : image, task->command->scale, scratch, error);
}

bool store_partial(const Task *task, uint32_t passes, Error *error) {
    if (task->table_format) {
        Output *output = items_save_uncommitted(task, task->entry->partial, error);
        return (output && output_commit(output, error)) || blame(error, task->entry->partial);
    }
    char comment[sizeof(Recipe) + 64];
    (void)snprintf(comment, sizeof comment, "%s (partial: stopped after %u passes)",
                   recipe_of(task->command, &task->options).text, passes);
    SaveOptions save = {task->entry->partial, FORMAT_PNG, &task->picture.metadata, comment, NULL};
    Image scratch = {0};
    const Image *image = store_render(task, task->origins, &scratch, error);
    bool ok = (image && save_image(image, &save, error)) || blame(error, save.path);
    image_free(&scratch);
    return ok;
}

static bool write_result(Task *task, const Image *sorted, Error *error) {
    Recipe recipe = recipe_of(task->command, &task->options);
    SaveOptions save = {task->entry->output, task->format, &task->picture.metadata, recipe.text,
                        &task->output_warning};
    Image scratch = {0};
    const Image *image =
        dress(task, sorted, task->format == FORMAT_PNG ? task->command->scale : 1, &scratch, error);
    task->result_file = image ? save_uncommitted(image, &save, error) : NULL;
    image_free(&scratch);
    return task->result_file || blame(error, save.path);
}

enum { PART_WRITE, PART_MEASURE, PART_COUNT };

typedef struct {
    Task *task;
    const Image *sorted;
    bool ok[PART_COUNT];
    Error errors[PART_COUNT];
} Finish;

static bool measure(Task *task, const Image *sorted, Error *error) {
    const Image *start = &task->picture.image;
    if (!task_distance(task, sorted, &task->distance_after, error)) return false;
    if (task->knows_before) return true;
    task->distance_before = task->distance_after;
    return sorted == start || task_distance(task, start, &task->distance_before, error);
}

static void finish_part(void *context, size_t part) {
    Finish *finish = context;
    Task *task = finish->task;
    Error *error = &finish->errors[part];
    finish->ok[part] = part == PART_WRITE ? write_result(task, finish->sorted, error)
                                          : measure(task, finish->sorted, error);
}

// Measuring runs beside the encoder, and not beside the sort, which on a CPU it would slow.
static bool finish(Task *task) {
    if (task->command->sheet_list && !album_write_list(task)) return false;
    Image moved = {0};
    Finish work = {.task = task, .sorted = &task->picture.image};
    if (task->origins) {
        if (!(task->tiling.side
                  ? task_permute(task, task->origins, &moved, &task->error)
                  : image_permute_over(work.sorted, &task->origins, &moved, &task->error)))
            return blame(&task->error, task->entry->input);
        work.sorted = &moved;
        free(task->origins);
        task->origins = NULL;
        if (!task->reports_distances || task->knows_before) image_free(&task->picture.image);
    }
    parallel_for(task->reports_distances ? PART_COUNT : PART_WRITE + 1, finish_part, &work);
    image_free(&moved);
    // Running out of memory for a figure is no reason to throw the result away.
    if (!work.ok[PART_MEASURE]) task->reports_distances = false;
    if (!work.ok[PART_WRITE]) task->error = work.errors[PART_WRITE];
    return work.ok[PART_WRITE];
}

static bool finish_items(Task *task) {
    Error ignored;
    if (task->reports_distances) task->reports_distances = items_measure(task, &ignored);
    task->result_file = items_save_uncommitted(task, task->entry->output, &task->error);
    return task->result_file || blame(&task->error, task->entry->output);
}

static bool commit(Task *task, Output **file, const char *path, Trial *trial) {
    Output *output = *file;
    *file = NULL;
    return !output || output_commit_on_trial(output, trial, &task->error) ||
           blame(&task->error, path);
}

// Only a line of JSON can fail after the result, so without one the old result need not be kept.
static bool commit_files(Task *task) {
    const Command *command = task->command;
    return commit(task, &task->list_file, command->sheet_list, &task->trial) &&
           commit(task, &task->recording_file, command->animate, &task->trial) &&
           commit(task, &task->result_file, task->entry->output,
                  command->given[OPTION_JSON] ? &task->trial : NULL);
}

static bool store_stopped(Task *task) {
    task->saved_partial =
        task->entry->partial && store_partial(task, (uint32_t)task->result.passes, &task->error);
    if (!commit(task, &task->recording_file, task->command->animate, NULL)) return false;
    trial_confirm(&task->trial);
    return true;
}

static bool store_good(Task *task) {
    if (!task->entry->partial) { // a pipe may wait for ever, and a signal must still end the wait
        task->holds_exit = false;
        signals_release();
    }
    return (task->table_format ? finish_items(task) : finish(task)) && commit_files(task);
}

void store_task(Task *task) {
    if (task->outcome == OUTCOME_GOOD || task->outcome == OUTCOME_STOPPED) {
        if (task->outcome == OUTCOME_GOOD ? store_good(task) : store_stopped(task)) return;
        task->outcome = OUTCOME_FAILED;
    }
    store_undo(task);
}

void store_confirm(Task *task) {
    trial_confirm(&task->trial);
    // With --skip-existing, the partial is that of the interrupted run which this one resumes.
    const Command *command = task->command;
    if (task->outcome == OUTCOME_GOOD && task->entry->partial &&
        (command->save_every || command->given[OPTION_SKIP_EXISTING]))
        file_remove(task->entry->partial);
}

void store_undo(Task *task) {
    output_discard(task->result_file);
    output_discard(task->recording_file);
    output_discard(task->list_file);
    task->result_file = task->recording_file = task->list_file = NULL;
    trial_undo(&task->trial);
}
