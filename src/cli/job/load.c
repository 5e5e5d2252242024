#include "cli/job/load.h"

#include "cli/files/files.h"
#include "cli/job/album.h"
#include "cli/job/items.h"
#include "cli/job/tiles.h"
#include "cli/options/rules.h"
#include "cli/options/tables.h"
#include "cli/report/advice.h"
#include "formats/read.h"
#include "formats/write.h"
#include "lib/cells/layout.h"
#include "system/system.h"

// Up to this size decoding is too brief to be worth holding up: it overlaps the device's opening,
// and the run checks the size. A larger image is refused from its header.
#define BRIEF_DECODE_PIXELS (1U << 24)

static bool has_result(const Entry *entry) {
    FileFacts facts;
    return !name_is_partial(entry->output) && file_inspect(entry->output, &facts) == 0 &&
           facts.kind == KIND_REGULAR && facts.size > 0;
}

static bool fail_as(Task *task, Outcome outcome) {
    task->outcome = outcome;
    return false;
}

static bool blame_input(Task *task) { return blame(&task->error, task->entry->input); }

static bool choose_format(Task *task, Format input) {
    const char *path = task->entry->output;
    if (task->command->given[OPTION_SEQUENCE] && format_is_palette(input))
        return FAIL(&task->error, "%.300s is a palette, which is no frame; sort it on its own",
                    task->entry->input);
    if (!format_of_output(path, input, &task->format, &task->error)) {
        if (format_is_palette(input) && table_format_of_name(path))
            error_set(&task->error,
                      "the input reads as a palette; end the name in %s, or if it is a table, add "
                      "--header no or --header yes",
                      format_extension(input));
        return blame(&task->error, path) || fail_as(task, OUTCOME_MISUSED);
    }
    bool writes_png = task->format == FORMAT_PNG;
    return task->command->out_dir ||
           rules_check_layout(task->command, format_is_palette(input) || !writes_png, writes_png,
                              &task->error) ||
           fail_as(task, OUTCOME_MISUSED);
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
    return guard_check(task->command, task->entry, task->format, input, &task->error) ||
           fail_as(task, task->command->out_dir ? OUTCOME_FAILED : OUTCOME_MISUSED);
}

static bool accept_size(Task *task, Clip *clip, Device *device, uint32_t width, uint32_t height) {
    const Command *command = task->command;
    Error *error = &task->error;
    if (clip && !clip_check_size(clip, width, height, error)) return blame_input(task);
    if (!scale_check_size(width, height, command->scale, error)) return blame_input(task);
    if (command->given[OPTION_BLOCK]) task->tiling = tiling_cut(width, height, command->block);
    if (task->tiling.side) tiles_fit_options(task);
    if (!command_needs_device(command)) return true;
    GridSize grid = task_grid(task, width, height);
    // A fade has kernels of its own, which can be built before its greys are known.
    static const uint8_t ANY_FADE = 0;
    pixsort_options sort = task->options;
    if (command->aids[AID_FADE]) sort.fade = &ANY_FADE;
    if (!device_start(device, &sort, grid.width, grid.height, error))
        return fail_as(task, OUTCOME_FATAL);
    if ((uint64_t)width * height <= BRIEF_DECODE_PIXELS || !command_sorts(command)) return true;
    const pixsort_context *sorter = device_opened(device, error);
    if (!sorter) return fail_as(task, OUTCOME_FATAL);
    return succeeded(pixsort_check_size(sorter, &task->options, grid.width, grid.height, error),
                     error) ||
           blame_input(task);
}

// Repeats may not fit in --columns, so that waits until they are gone. A .gpl's own columns count
// only for an output that will state them again.
static uint32_t first_columns(const Task *task) {
    if (task->command->columns && !task->command->given[OPTION_UNIQUE])
        return task->command->columns;
    Format format;
    Error ignored;
    bool known = format_of_output(task->entry->output, &gpl_format, &format, &ignored);
    return known && format == &gpl_format ? 0 : PALETTE_NEAR_SQUARE;
}

static bool check_options(Task *task, TableFormat input) {
    return tables_check(task->command, input, &task->error) || blame_input(task) ||
           fail_as(task, OUTCOME_MISUSED);
}

static bool read_table(Task *task, Input *input, TableFormat format) {
    if (!items_choose_format(task, format))
        return blame(&task->error, task->entry->output) || fail_as(task, OUTCOME_MISUSED);
    return check_destination(task, NULL) && check_replacing(task, NULL) &&
           (input_decode_table(input, &task->command->table, &task->table, &task->error) ||
            blame_input(task));
}

static bool read_picture(Task *task, Input *input, const InputHeader *header, Clip *clip,
                         Device *device) {
    const Command *command = task->command;
    bool keeps_size =
        !command->aids[AID_SHAPE] && !command->columns && !command_lists_colours(command);
    return choose_format(task, header->format) && check_destination(task, NULL) &&
           (!keeps_size || accept_size(task, clip, device, header->width, header->height)) &&
           (input_decode(input, &task->picture, &task->error) || blame_input(task)) &&
           check_replacing(task, &task->picture);
}

static bool read_input(Task *task, Clip *clip, Device *device, Format *format) {
    const Entry *entry = task->entry;
    TableHint hint =
        tables_hint(task->command, entry->input, task->command->out_dir ? NULL : entry->output);
    InputHeader header;
    Input *stream = clip ? clip->stream : NULL;
    Input *input =
        stream ? stream
               : input_open_any(entry->input, first_columns(task), hint, &header, &task->error);
    if (!input || (stream && !input_next_frame(stream, &header, &task->error)))
        return blame_input(task);
    *format = header.format;
    bool ok = check_options(task, header.table) &&
              (header.table ? read_table(task, input, header.table)
                            : read_picture(task, input, &header, clip, device));
    if (!stream) input_close(input);
    return ok;
}

// The device opens while the pictures are decoded.
static bool make_sheet(Task *task, Aids *aids, Device *device) {
    const Image *sheet = &task->picture.image;
    return (task->command->features || check_options(task, TABLE_NONE)) &&
           check_destination(task, NULL) && check_replacing(task, NULL) &&
           album_open(task, aids->console) && aids_load(aids, task->command, &task->error) &&
           accept_size(task, NULL, device, sheet->width, sheet->height) &&
           album_gather(task, aids->console);
}

static bool load(Task *task, Aids *aids, Clip *clip, Device *device) {
    const Command *command = task->command;
    Image *image = &task->picture.image;
    Format source = FORMAT_PNG;
    if (clip && !clip_resume(clip, task)) return false;
    if (!(task->entry->input ? read_input(task, clip, device, &source)
          : command->sheet   ? make_sheet(task, aids, device)
                             : check_options(task, TABLE_NONE) && choose_format(task, source) &&
                                 check_replacing(task, NULL) &&
                                 allrgb_create(command->allrgb_bits, image, &task->error)))
        return false;
    if (!aids_load(aids, command, &task->error)) return fail_as(task, OUTCOME_FATAL);
    return (!clip || clip_mark(clip, task, aids)) &&
           (arrange_layout(task, aids, source) || blame_input(task)) &&
           check_destination(task, image) &&
           accept_size(task, clip, device, image->width, image->height) &&
           (arrange_job(task, aids) || blame_input(task));
}

void load_task(Task *task, Aids *aids, Clip *clip, Device *device) {
    if (task->command->given[OPTION_SKIP_EXISTING] && has_result(task->entry))
        task->outcome =
            !clip || (aids_load(aids, task->command, &task->error) && clip_skip(clip, task, aids))
                ? OUTCOME_SKIPPED
                : OUTCOME_FAILED;
    else if (!load(task, aids, clip, device) && task->outcome == OUTCOME_GOOD)
        task->outcome = OUTCOME_FAILED;
}
