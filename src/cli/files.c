// Which file becomes which.
#include "cli/files.h"
#include "base/base.h"
#include "formats/read.h"
#include "formats/write.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool list_pictures(const Inputs *inputs, Entry *entry, Error *error) {
    if (!(entry->pictures = allocate(inputs->count, sizeof *entry->pictures, error))) return false;
    for (const InputFile *file = inputs->files; file < inputs->files + inputs->count; file++) {
        entry->pictures[entry->picture_count++] = file->path;
        if (file->origin == ORIGIN_FOUND)
            entry->order_warning =
                "it names no files, and a script seldom lists a folder in pixsort's order; add a "
                "column of names, or give the script's list to --files-from";
    }
    return true;
}

// A palette or a table keeps its format, which only its content tells. A file that cannot be read
// is reported when its turn comes, and a pipe cannot be read twice: both go by `name`.
static InputHeader kind_of(const char *path, const char *name, TableHint hint) {
    FileFacts facts;
    InputHeader kind = {0};
    Error ignored;
    if (name_is_file(path, &facts) && input_peek(path, hint, &kind)) return kind;
    kind.table = table_format_of_name(name);
    format_of_output(name, FORMAT_PNG, &kind.format, &ignored);
    return kind;
}

// A file that has the very name comes before what {stem} would make of it.
static bool name_options(const Command *command, const Entry *first, Entry *entry, Error *error) {
    if (!(entry->options = allocate(command->picture_count, sizeof *entry->options, error)))
        return false;
    for (size_t i = 0; i < command->picture_count; i++) {
        const char *typed = command->pictures[i].path;
        OptionFile *file = &entry->options[i];
        FileFacts facts;
        if (!(file->path = pattern_fill(typed, name_is_file(typed, &facts) ? NULL : entry->stem,
                                        NULL, error)))
            return false;
        bool is_shared = entry != first && !strcmp(file->path, first->options[i].path);
        entry->changes |= file->moves =
            is_shared ? first->options[i].moves : footage_is_at(file->path, NULL);
    }
    entry->changes |= command_find_ramp(command) != NULL;
    return true;
}

static bool is_stream(const char *input) {
    FileFacts facts;
    return name_is_dash(input) || (file_inspect(input, &facts) == 0 && facts.kind == KIND_STREAM);
}

// Also gives the extension that a batch would write them with.
static FrameSource find_frames(const Command *command, const Entry *entry, size_t inputs,
                               const char **extension) {
    *extension = ".mp4";
    if (command->sequence && inputs > 1) return FRAMES_FILES;
    if (entry->input && footage_is_at(entry->input, extension)) return FRAMES_FOOTAGE;
    if (command->sequence) return is_stream(entry->input) ? FRAMES_STREAM : FRAMES_FILES;
    return entry->changes ? FRAMES_STILL : FRAMES_NONE;
}

// The name that a clip goes to, or NULL if it goes to --out-dir.
static const char *clip_target(const Command *command) {
    return command->animate ? command->animate : command->out_dir ? NULL : command_output(command);
}

// A pipe gets PNGs, unless --animate names it or its name ends as another format's does.
static FrameSink find_sink(const Command *command, const Entry *entry) {
    const char *target = clip_target(command);
    AnimationKind kind;
    if (!entry->frames) return SINK_OUTPUT;
    if (!target)
        return !command->sequence         ? SINK_FILM
               : entry_has_footage(entry) ? SINK_FOLDER
                                          : SINK_OUTPUT;
    if (!animation_kind(target, &kind, &(Error){0})) return SINK_OUTPUT;
    if (kind == ANIMATION_NUMBERED) return SINK_NUMBERED;
    return kind != ANIMATION_Y4M || command->animate || format_has_extension(target, ".y4m")
               ? SINK_FILM
               : SINK_OUTPUT;
}

// In --out-dir they count from 1, as ffmpeg's do.
static char *name_frame(const Command *command, const Entry *entry, uint32_t frame, Error *error) {
    char number[24];
    if (entry->sink != SINK_FOLDER)
        return pattern_fill(clip_target(command), entry->stem,
                            entry->sink == SINK_NUMBERED ? &frame : NULL, error);
    (void)snprintf(number, sizeof number, "%06llu", frame + 1ULL);
    return name_in_folder(command->out_dir, number, ".png", error);
}

// With no `extension`, a result in --out-dir takes the one for its input's kind.
static char *name_output(const Command *command, const Entry *entry, const char *extension,
                         Error *error) {
    if (entry->sink == SINK_FOLDER || (entry->sink && clip_target(command)))
        return name_frame(command, entry, 0, error);
    if (!command->out_dir) return name_copy(command_output(command), error);
    if (!extension) {
        InputHeader kind =
            kind_of(entry->input, entry->input, command_table_hint(command, entry->input, NULL));
        extension = kind.table ? table_extension(kind.table) : format_extension(kind.format);
    }
    return name_in_folder(command->out_dir, entry->stem, extension, error);
}

static const char *partial_extension(const Command *command, const Entry *entry) {
    const char *input = entry->input, *output = entry->output;
    TableFormat named = table_format_of_name(output), read = TABLE_NONE;
    if (input && !format_has_extension(output, format_extension(FORMAT_PNG)))
        read = kind_of(input, output, command_table_hint(command, input, output)).table;
    return read ? table_extension(named ? named : read) : format_extension(FORMAT_PNG);
}

// Nobody asked for this name, so it steps aside for a file that may not be replaced. It does
// for one that is read, too: sorting out.partial.png into out.png is how one goes on from it.
static bool name_partial(const Command *command, Entry *entry, Error *error) {
    if (output_is_stream(entry->output) || entry->sink == SINK_FILM) return true;
    const char *extension = partial_extension(command, entry);
    entry->partial = name_of_partial(entry->output, extension, error);
    while (entry->partial &&
           (entry_reads(command, entry, entry->partial) || !guard_allows_partial(command, entry))) {
        char *taken = entry->partial;
        entry->partial = name_of_partial(taken, extension, error);
        free(taken);
    }
    return entry->partial;
}

// Clashes are found here, since the count of frames is not known.
bool entry_name_frame(const Command *command, const Entry *clip, uint32_t frame, Entry *own,
                      Error *error) {
    entry_free_outputs(own);
    *own = *clip;
    own->partial = NULL;
    return (own->output = name_frame(command, clip, frame, error)) &&
           (command->force || !entry_reads(command, own, own->output) ||
            FAIL(error,
                 "%.300s is an input, and would be replaced; choose another %s, or add --force",
                 own->output, command->out_dir ? "--out-dir" : "output")) &&
           (output_make_parent(own->output, error) || blame(error, own->output)) &&
           name_partial(command, own, error);
}

// Twins share the options' pictures. But each has outputs of its own, by keeping its extension, as
// does a file whose result would take the place of an original.
static bool name_in_tree(const Command *command, const Inputs *inputs, const InputFile *file,
                         Entry *entry, const char *extension, Error *error) {
    if (!file->has_twin && !inputs_keep(inputs, entry->output)) return true;
    free(entry->stem);
    free(entry->output);
    entry->output = NULL;
    return (entry->stem = input_stem(file, true, error)) &&
           (entry->output = name_output(command, entry, extension, error));
}

static bool name_entry(const Command *command, const Batch *batch, size_t index, Error *error) {
    const Inputs *inputs = &batch->inputs;
    const InputFile *file = command->allrgb || command->sheet ? NULL : &inputs->files[index];
    Entry *entry = &batch->entries[index];
    entry->input = file ? file->path : NULL;
    entry->needs_folder = file && file->place && file->facts.size;
    entry->passed_over = inputs->passed_over;
    entry->tells_passed_over = command->sheet || inputs->has_unnamed;
    entry->stem = file && !name_is_dash(file->path) ? input_stem(file, false, error)
                                                    : name_copy(file             ? "stdin"
                                                                : command->sheet ? "sheet"
                                                                                 : "allrgb",
                                                                error);
    if (!entry->stem || !name_options(command, batch->entries, entry, error)) return false;
    const char *extension;
    entry->frames = find_frames(command, entry, batch->count, &extension);
    entry->sink = find_sink(command, entry);
    entry->recording = entry->frames ? NULL : command->animate;
    entry->only_records = entry->recording && command->only_films;
    if (!entry->sink)
        extension = file && file->origin == ORIGIN_FOUND ? format_extension(FORMAT_PNG) : NULL;
    return (entry->output = name_output(command, entry, extension, error)) &&
           (!file || !file->place ||
            name_in_tree(command, inputs, file, entry, extension, error)) &&
           (!command->sheet || list_pictures(inputs, entry, error)) &&
           name_partial(command, entry, error);
}

static Status name_entries(const Command *command, Batch *batch, Error *error) {
    bool has_frames = command->animate;
    for (size_t i = 0; i < batch->count; i++) {
        if (!name_entry(command, batch, i, error)) return STATUS_FAILURE;
        has_frames |= batch->entries[i].frames != FRAMES_NONE;
    }
    return has_frames || rules_check_no_film(command, error) ? STATUS_SUCCESS : STATUS_USAGE;
}

// In a mixed batch, --columns is for the palettes and --scale for the images.
static bool check_batch_layout(const Command *command, const Batch *batch, Error *error) {
    size_t images = 0;
    for (size_t i = 0; i < batch->count; i++)
        images += batch->entries[i].frames ||
                  format_has_extension(batch->entries[i].output, format_extension(FORMAT_PNG));
    return rules_check_layout(command, images != batch->count, images != 0, error);
}

Status batch_create(const Command *command, Batch *batch, Console *console, Error *error) {
    *batch = (Batch){0};
    Status status =
        command->allrgb ? STATUS_SUCCESS : inputs_gather(command, &batch->inputs, console, error);
    if (status != STATUS_SUCCESS) return status;
    size_t count = command->allrgb || command->sheet ? 1 : batch->inputs.count;
    if (!(batch->entries = allocate(count, sizeof *batch->entries, error))) return STATUS_FAILURE;
    batch->count = count;
    status = name_entries(command, batch, error);
    if (status != STATUS_SUCCESS) return status;
    status = batch_check_clashes(command, batch, error);
    if (status != STATUS_SUCCESS) return status;
    if (command->out_dir && !check_batch_layout(command, batch, error)) return STATUS_USAGE;
    if (command->out_dir && !output_make_folder(command->out_dir, error)) {
        blame(error, command->out_dir);
        return STATUS_FAILURE;
    }
    return STATUS_SUCCESS;
}

void entry_free_outputs(Entry *entry) {
    free(entry->output);
    free(entry->partial);
}

void batch_free(Batch *batch, const Command *command) {
    for (Entry *entry = batch->entries; batch->count; batch->count--, entry++) {
        for (size_t i = 0; entry->options && i < command->picture_count; i++)
            free(entry->options[i].path);
        entry_free_outputs(entry);
        free(entry->stem);
        free(entry->pictures);
        free(entry->options);
    }
    free(batch->entries);
    inputs_free(&batch->inputs);
}
