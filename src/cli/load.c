// The first stage: reads an input and the options' pictures, and makes the job.
#include "base/parallel.h"
#include "cli/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Up to this size decoding is too brief to be worth holding up: it overlaps the device's opening,
// and the run checks the size. A larger image is refused from its header.
#define BRIEF_DECODE_PIXELS (1U << 26)

static bool has_result(const Entry *entry) {
    FileFacts facts;
    return !name_is_partial(entry->output) && file_inspect(entry->output, &facts) == 0 &&
           facts.kind == KIND_REGULAR && facts.size > 0;
}

static bool fail_as(Task *task, TaskState state) {
    task->state = state;
    return false;
}

static bool blame_input(Task *task) { return blame(&task->error, task->entry->input); }

static bool choose_format(Task *task, Format input) {
    const char *path = task->entry->output;
    if (task->command->sequence && format_is_palette(input))
        return FAIL(&task->error, "%.300s is a palette, which is no frame; sort it on its own",
                    task->entry->input);
    task->writes_order = !format_is_palette(input) && table_format_of_name(path) == TABLE_NPY;
    if (task->writes_order && command_ever_has(task->command, "reindex"))
        return FAIL(&task->error, "--reindex moves no pixel, so there is no order to write; end "
                                  "the name in .png") ||
               fail_as(task, TASK_MISUSED);
    if (!task->writes_order && !format_of_output(path, input, &task->format, &task->error)) {
        if (format_is_palette(input) && table_format_of_name(path))
            error_set(&task->error,
                      "the input reads as a palette; end the name in %s, or if it is a table, add "
                      "--header no or --header yes",
                      format_extension(input));
        return blame(&task->error, path) || fail_as(task, TASK_MISUSED);
    }
    bool writes_png = task->format == FORMAT_PNG;
    return task->command->out_dir ||
           rules_check_layout(task->command, format_is_palette(input) || !writes_png, writes_png,
                              &task->error) ||
           fail_as(task, TASK_MISUSED);
}

// `image` may be NULL while it is not yet known.
static bool check_destination(Task *task, const Image *image) {
    const Entry *entry = task->entry;
    SaveOptions save = {
        .path = entry->output, .format = task->format, .metadata = &task->picture.metadata};
    if (!(task->table_format ? table_check_output(entry->output, task->table_format, &task->error)
                             : save_check(image, &save, &task->error)))
        return blame(&task->error, entry->output);
    return !task->command->save_every || !entry->partial ||
           output_check(entry->partial, &task->error) || blame(&task->error, entry->partial);
}

// In a batch it is one file's failure, and the rest go on.
static bool check_replacing(Task *task, const Picture *input) {
    if (task->writes_order) input = NULL; // of which nothing would be left
    return guard_check(task->command, task->entry, task->format, input, &task->error) ||
           fail_as(task, task->command->out_dir ? TASK_FAILED : TASK_MISUSED);
}

static bool check_options(Task *task, TableFormat input) {
    return rules_check_input(task->command, input, &task->error) || blame_input(task) ||
           fail_as(task, TASK_MISUSED);
}

static bool check_room(Task *task, const Loader *loader, const pixsort_array *like, size_t count) {
    Error *error = &task->error;
    const pixsort_context *context =
        devices_await(loader->devices, *task->choices, STAGE_OPENED, error);
    if (!context) return fail_as(task, TASK_FATAL);
    if (succeeded(pixsort_recipe_check_size(loader->recipe, context, like, count, error), error))
        return true;
    return devices_fall_back(loader->devices, task->choices, error)
               ? check_room(task, loader, like, count)
               : blame_input(task);
}

static bool choose_device(Task *task, Loader *loader, size_t step, const pixsort_array *like,
                          size_t count) {
    const pixsort_recipe *recipe = step ? task->command->steps[step] : loader->recipe;
    size_t more = loader->batch->streams ? 0 : loader->batch->count - task->index - 1;
    return !step_needs_device(recipe) ||
           devices_choose(loader->devices, recipe, like, count, more, &task->choices[step],
                          &task->error) ||
           fail_as(task, task->error.status == PIXSORT_INVALID && step ? TASK_FAILED : TASK_FATAL);
}

// Refuses a size that cannot be sorted, and starts a device for one that can.
static bool accept_size(Task *task, Loader *loader, const pixsort_array *like, size_t count) {
    Error *error = &task->error;
    if (pixsort_recipe_check_size(loader->recipe, NULL, like, count, error))
        return blame(error, task->command->sheet ? task->command->sheet : task->entry->input);
    return choose_device(task, loader, 0, like, count) &&
           (!step_needs_device(loader->recipe) ||
            (uint64_t)like->width * like->height <= BRIEF_DECODE_PIXELS ||
            check_room(task, loader, like, count));
}

typedef struct {
    Task *task;
    Loader *loader;
    Input *input;
    bool has_input; // which is decoded
} Decoding;

// A guide for a table is taken for one under any name. The options for reading tables are the
// input's, and not for it.
static bool read_option(const Task *task, const PictureOption *option, LoadedPicture *own) {
    Wanted wanted = {strcmp(option->option, "guide") ? WANT_IMAGE : WANT_ANY,
                     .hint = task->table_format || task->command->features ? TABLE_CERTAIN
                                                                           : TABLE_IF_NAMED};
    TableOptions options = {.keeps_names = task->command->sheet != NULL};
    InputHeader header;
    Input *input = input_open(option->path, wanted, &header, &own->error);
    bool ok = input && (header.table ? input_decode_table(input, &options, &own->table, &own->error)
                                     : input_decode(input, &own->picture, &own->error));
    input_close(input);
    if (ok && header.table) return snprintf(own->name, sizeof own->name, "FILE") > 0;
    pixsort_array array = image_as_array(&own->picture.image);
    return ok && !pixsort_array_name(&array, own->name, &own->error);
}

static void decode_part(void *context, size_t part) {
    Decoding *work = context;
    Task *task = work->task;
    if (!part) {
        work->has_input = !work->input || input_decode(work->input, &task->picture, &task->error);
        return;
    }
    LoadedPicture *own = &work->loader->pictures[part - 1];
    own->is_read = read_option(task, &task->command->pictures[part - 1], own);
}

static void warn_of_picture(Console *console, const PictureOption *option,
                            const LoadedPicture *loaded) {
    char other[128];
    (void)snprintf(other, sizeof other,
                   "it is not the --%s that the recipe was made with, so the result will differ",
                   option->option);
    console_warn(console, option->path,
                 *loaded->table.warning ? loaded->table.warning : loaded->picture.warning);
    if (*option->recorded && strcmp(option->recorded, loaded->name) != 0)
        console_warn(console, option->path, other);
}

// Decodes `input`, unless that is NULL. The first time, the options' pictures are read beside it.
static bool decode(Task *task, Loader *loader, Input *input) {
    size_t count = loader->pictures ? 0 : task->command->picture_count;
    if (count && !(loader->pictures = allocate(count, sizeof *loader->pictures, &task->error)))
        return false;
    Decoding work = {task, loader, input, false};
    parallel_for(1 + count, decode_part, &work);
    for (size_t i = 0; i < count; i++)
        if (loader->pictures[i].is_read)
            warn_of_picture(task->console, &task->command->pictures[i], &loader->pictures[i]);
    task->pictures = loader->pictures;
    return work.has_input || blame_input(task);
}

// If one cannot be read, every other file would fail in the same way.
static bool read_pictures(Task *task, Loader *loader) {
    const Command *command = task->command;
    if (!decode(task, loader, NULL)) return false;
    for (size_t i = 0; i < command->picture_count; i++) {
        if (loader->pictures[i].is_read) continue;
        task->error = loader->pictures[i].error;
        return blame(&task->error, command->pictures[i].path) || fail_as(task, TASK_FATAL);
    }
    return true;
}

void loader_drop_pictures(Loader *loader, const Command *command) {
    for (size_t i = 0; loader->pictures && i < command->picture_count; i++) {
        picture_free(&loader->pictures[i].picture);
        table_free(&loader->pictures[i].table);
    }
    free(loader->pictures);
    loader->pictures = NULL;
}

// Later steps are taken to have about the size of this one's result.
bool load_job(Task *task, Loader *loader, const pixsort_array *const *inputs, size_t count) {
    const Command *command = task->command;
    task->step =
        replay_skip(command, task->entry->input, task->picture.metadata.recipe, task->console);
    bool ok = task->step ? step_make_later(task, *inputs)
                         : step_make(task, loader->recipe, inputs, count);
    pixsort_array like = {
        .size = sizeof like, .width = task->facts.width, .height = task->facts.height};
    for (size_t step = MAX(task->step, 1); ok && step < command->step_count; step++)
        ok = choose_device(task, loader, step, &like, 1);
    return ok;
}

pixsort_array table_as_array(const Table *table) {
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = table->values,
                           .width = table->width,
                           .height = table->height,
                           .sample_type = table->precise ? PIXSORT_F64 : PIXSORT_F32,
                           .channels = table->channels,
                           .content = PIXSORT_NUMBERS,
                           .item_count = table->count,
                           .left_out = table->blanks ? table->is_blank : NULL};
}

// An output whose name implies no format, such as - or /dev/null, gets the input's.
static bool read_table(Task *task, Input *input, TableFormat format) {
    const char *output = task->entry->output;
    if (!rules_check_grid_name(output, &task->error))
        return blame(&task->error, output) || fail_as(task, TASK_MISUSED);
    task->table_format = table_format_of_name(output) ? table_format_of_name(output) : format;
    return check_destination(task, NULL) && check_replacing(task, NULL) &&
           (input_decode_table(input, &task->command->table, &task->table, &task->error) ||
            blame_input(task));
}

static bool make_table_job(Task *task, Loader *loader) {
    pixsort_array array = table_as_array(&task->table);
    return read_pictures(task, loader) && accept_size(task, loader, &array, 1) &&
           load_job(task, loader, &(const pixsort_array *){&array}, 1) && reading_conclude(task);
}

// `input` is NULL for --allrgb.
static bool read_picture(Task *task, Loader *loader, Input *input, const InputHeader *header) {
    pixsort_array like = {.size = sizeof like, .width = header->width, .height = header->height};
    return choose_format(task, header->format) && check_destination(task, NULL) &&
           step_fit(task, loader->recipe, header->format) &&
           accept_size(task, loader, &like, input != NULL) && decode(task, loader, input) &&
           check_replacing(task, input ? &task->picture : NULL);
}

// Whether a palette can hold the colours shows only once they are laid out.
static bool check_colours(Task *task) {
    pixsort_array *start = NULL;
    if (!format_is_palette(task->format)) return true;
    if (pixsort_job_draw_as(task->job, NULL, PIXSORT_DRAW_UNSCALED | PIXSORT_DRAW_IN_PLACE, &start,
                            &task->error))
        return blame_input(task);
    Image image = image_of_array(start);
    bool ok = check_destination(task, &image);
    pixsort_array_free(start);
    return ok;
}

static bool make_picture_job(Task *task, Loader *loader, Format input) {
    const Command *command = task->command;
    Picture *picture = &task->picture;
    Error *error = &task->error;
    if (!read_pictures(task, loader) || (command->sequence && !clip_mark(task, loader)))
        return false;
    // A palette's file has no profile.
    if ((format_is_palette(task->format) && !recolour_to_srgb(picture, error)) ||
        (command->unique && format_is_palette(input) &&
         !palette_drop_repeats(picture, command->columns, error)))
        return blame_input(task);
    pixsort_array array = image_as_array(&picture->image);
    return load_job(task, loader, &(const pixsort_array *){&array}, !command->allrgb) &&
           check_colours(task) &&
           (!command->sequence ||
            clip_check_size(&loader->clip, task->facts.width, task->facts.height, error) ||
            blame_input(task));
}

// Repeats may not fit in --columns, so that waits until they are gone. A .gpl's own columns count
// only for an output that will state them again.
static uint32_t first_columns(const Task *task) {
    if (task->command->columns && !task->command->unique) return task->command->columns;
    Format format;
    Error ignored;
    bool known = format_of_output(task->entry->output, &gpl_format, &format, &ignored);
    return known && format == &gpl_format ? 0 : PALETTE_NEAR_SQUARE;
}

static bool load_file(Task *task, Loader *loader) {
    const Entry *entry = task->entry;
    TableHint hint = command_table_hint(task->command, entry->input,
                                        task->command->out_dir ? NULL : entry->output);
    InputHeader header;
    Input *stream = loader->clip.stream;
    Input *input =
        stream ? stream
               : input_open(entry->input, (Wanted){WANT_ANY, hint, .columns = first_columns(task)},
                            &header, &task->error);
    if (!input || (stream && !input_next_frame(stream, &header, &task->error)))
        return blame_input(task);
    bool ok = check_options(task, header.table) &&
              (header.table ? read_table(task, input, header.table)
                            : read_picture(task, loader, input, &header));
    if (!stream) input_close(input);
    return ok && (header.table ? make_table_job(task, loader)
                               : make_picture_job(task, loader, header.format));
}

// The device opens while the pictures are decoded.
static bool load_sheet(Task *task, Loader *loader) {
    pixsort_array any = {.size = sizeof any};
    return check_destination(task, NULL) && check_replacing(task, NULL) &&
           sheet_open(task, loader->recipe) && read_pictures(task, loader) &&
           accept_size(task, loader, &any, task->entry->picture_count) &&
           sheet_gather(task, loader);
}

static bool load_allrgb(Task *task, Loader *loader) {
    return check_options(task, TABLE_NONE) && read_picture(task, loader, NULL, &(InputHeader){0}) &&
           make_picture_job(task, loader, FORMAT_PNG);
}

static bool load(Task *task, Loader *loader) {
    const Command *command = task->command;
    if (!clip_resume(task, &loader->clip) || !step_begin(task, &loader->recipe)) return false;
    bool ok = (command->sheet    ? load_sheet
               : command->allrgb ? load_allrgb
                                 : load_file)(task, loader);
    pixsort_recipe_free(loader->recipe);
    return ok;
}

void load_task(Task *task, Loader *loader) {
    const Command *command = task->command;
    if (command->skip_existing && has_result(task->entry))
        task->state = !command->sequence || (read_pictures(task, loader) && clip_skip(task, loader))
                          ? TASK_SKIPPED
                          : TASK_FAILED;
    else if (!load(task, loader) && task->state == TASK_GOOD)
        task->state = TASK_FAILED;
}
