// The first stage: reads an input and the options' pictures, and makes the job.
#include "base/parallel.h"
#include "cli/task.h"

#include <stdlib.h>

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

// A clip cannot go without a frame.
static bool fail_to_read(Task *task, const Loader *loader) {
    if (!task->entry->frames &&
        input_is_excused(&loader->batch->inputs.files[task->index], &task->error))
        task->state = TASK_PASSED_OVER;
    return blame_input(task);
}

static bool choose_format(Task *task, Format input) {
    const char *path = task->entry->output;
    if (task->entry->sink == SINK_FILM) return true;
    if (task->entry->frames && format_is_palette(input))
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
        else if (animation_kind(path, &(AnimationKind){0}, &(Error){0}))
            error_set(&task->error,
                      "a still cannot be saved as %s; end the name in .png, record the sort with "
                      "--animate, or give an option a ramp, such as --streak 0..90",
                      path_extension(path));
        return blame(&task->error, path) || fail_as(task, TASK_MISUSED);
    }
    bool writes_png = task->format == FORMAT_PNG;
    return task->command->out_dir ||
           rules_check_layout(task->command, format_is_palette(input) || !writes_png, writes_png,
                              &task->error) ||
           fail_as(task, TASK_MISUSED);
}

static bool goes_on_with_film(const Task *task) {
    return task->entry->sink == SINK_FILM && task->frame;
}

// `image` may be NULL while it is not yet known.
static bool check_destination(Task *task, const Image *image) {
    const Entry *entry = task->entry;
    if (entry->sink == SINK_FILM) return true; // its first frame will tell
    SaveOptions save = {
        .path = entry->output, .format = task->format, .metadata = &task->picture.metadata};
    if (!(task->table_format ? table_check_output(entry->output, task->table_format, &task->error)
                             : save_check(image, &save, &task->error)))
        return blame(&task->error, entry->output);
    return !task->command->save_every || !entry->partial ||
           output_check(entry->partial, &task->error) || blame(&task->error, entry->partial);
}

// In a batch it is one file's failure, and the rest go on.
static bool misuse_alone(Task *task) {
    return fail_as(task, task->command->out_dir ? TASK_FAILED : TASK_MISUSED);
}

static bool check_replacing(Task *task, const Picture *input) {
    if (task->writes_order || task->entry->sink == SINK_FILM)
        input = NULL; // the result is no copy of it
    return goes_on_with_film(task) ||
           guard_check(task->command, task->entry, task->format, input, &task->error) ||
           misuse_alone(task);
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
    const pixsort_recipe *recipe = step ? task_step(task, step) : loader->recipe;
    size_t more = loader->batch->count - task->index - 1;
    if (entry_has_footage(task->entry) && task->source.count > task->frame)
        more += task->source.count - task->frame - 1;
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

static void decode_part(void *context, size_t part) {
    Decoding *work = context;
    Task *task = work->task;
    if (part)
        feed_advance(task, &work->loader->feeds[part - 1], part - 1);
    else
        work->has_input = !work->input || input_decode(work->input, &task->picture, &task->error);
}

// Decodes `input`, unless that is NULL. The first time, the options' pictures are read beside it.
static bool decode(Task *task, Loader *loader, Input *input) {
    size_t count = task->pictures ? 0 : task->command->picture_count;
    if (count && (!(task->pictures = allocate(count, sizeof *task->pictures, &task->error)) ||
                  (!loader->feeds &&
                   !(loader->feeds = allocate(count, sizeof *loader->feeds, &task->error)))))
        return false;
    Decoding work = {task, loader, input, false};
    parallel_for(1 + count, decode_part, &work);
    if (!work.has_input) return fail_to_read(task, loader);
    return !count || pictures_take(task, loader->feeds);
}

static bool read_pictures(Task *task, Loader *loader) { return decode(task, loader, NULL); }

// Later steps are taken to have about the size of this one's result.
bool load_job(Task *task, Loader *loader, const pixsort_array *const *inputs, size_t count) {
    const Command *command = task->command;
    task->step =
        replay_skip(command, task->entry->input, task->picture.metadata.recipe, task_notices(task));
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

// `input` is NULL for --allrgb, and for a frame that is decoded already.
static bool read_picture(Task *task, Loader *loader, Input *input, const InputHeader *header) {
    pixsort_array like = {.size = sizeof like, .width = header->width, .height = header->height};
    return choose_format(task, header->format) && check_destination(task, NULL) &&
           step_fit(task, loader->recipe, header->format) &&
           accept_size(task, loader, &like, !task->command->allrgb) &&
           decode(task, loader, input) &&
           check_replacing(task, task->command->allrgb ? NULL : &task->picture);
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
    if (task->entry->frames && task->entry->sink != SINK_FILM && !resume_mark(task, &loader->clip))
        return false;
    // A palette's file has no profile.
    if ((format_is_palette(task->format) && !recolour_to_srgb(picture, error)) ||
        (command->unique && format_is_palette(input) &&
         !palette_drop_repeats(picture, command->columns, error)))
        return blame_input(task);
    pixsort_array array = image_as_array(&picture->image);
    return load_job(task, loader, &(const pixsort_array *){&array}, !command->allrgb) &&
           check_colours(task) &&
           (!task->entry->frames ||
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
    if (!rules_check_folder(task->command, entry->input, &task->error)) return false;
    TableHint hint = command_table_hint(task->command, entry->input,
                                        task->command->out_dir ? NULL : entry->output);
    InputHeader header;
    Input *input =
        input_open(entry->input, (Wanted){WANT_ANY, hint, .columns = first_columns(task)}, &header,
                   &task->error);
    if (!input) return fail_to_read(task, loader);
    bool ok = check_options(task, header.table) &&
              (header.table ? read_table(task, input, header.table)
                            : read_picture(task, loader, input, &header));
    input_close(input);
    return ok && (header.table ? make_table_job(task, loader)
                               : make_picture_job(task, loader, header.format));
}

// The device opens while the pictures are decoded.
static bool load_sheet(Task *task, Loader *loader) {
    pixsort_array any = {.size = sizeof any};
    return check_destination(task, NULL) && check_replacing(task, NULL) &&
           sheet_open(task, loader->recipe) && read_pictures(task, loader) &&
           sheet_fit(task, loader->recipe) &&
           accept_size(task, loader, &any, task->entry->picture_count) &&
           sheet_gather(task, loader);
}

// For --allrgb, which has no input, and for a frame that is decoded already.
static bool load_at_hand(Task *task, Loader *loader) {
    InputHeader header = {.width = task->picture.image.width, .height = task->picture.image.height};
    return check_options(task, TABLE_NONE) && read_picture(task, loader, NULL, &header) &&
           make_picture_job(task, loader, FORMAT_PNG);
}

static bool begin_frame(Task *task, Loader *loader) {
    const Entry *entry = task->entry;
    if (!task->frame && !clip_begin(task, &loader->clip))
        return blame_input(task) ||
               (task->command->sequence ? fail_as(task, TASK_MISUSED) : misuse_alone(task));
    if (!task->frame && entry->frames == FRAMES_STILL && !read_pictures(task, loader)) return false;
    return (task->frame || clip_open(task, loader)) && clip_read(task, &loader->clip);
}

static bool load(Task *task, Loader *loader) {
    const Command *command = task->command;
    const Entry *entry = task->entry;
    bool skips = command->skip_existing && !goes_on_with_film(task) && has_result(entry);
    bool is_frame = entry->frames && !(skips && entry->sink == SINK_FILM);
    if (is_frame && !begin_frame(task, loader)) return false;
    if (skips) {
        if (is_frame && !(read_pictures(task, loader) && resume_skip(task, &loader->clip)))
            return false;
        task->ends_clip |= !is_frame;
        task->state = TASK_SKIPPED;
        return true;
    }
    if ((is_frame && !resume_go_on(task, &loader->clip)) || !step_begin(task, &loader->recipe))
        return false;
    bool ok = (command->sheet                                ? load_sheet
               : command->allrgb || entry_has_footage(entry) ? load_at_hand
                                                             : load_file)(task, loader);
    pixsort_recipe_free(loader->recipe);
    return ok;
}

void load_task(Task *task, Loader *loader) {
    if (!load(task, loader) && task->state == TASK_GOOD) task->state = TASK_FAILED;
}
