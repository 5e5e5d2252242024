// Which file becomes which, and which of the named files go on a sheet.
#include "cli/files.h"
#include "base/base.h"
#include "formats/read.h"
#include "formats/write.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool identify(const char *path, FileId *id) {
    FileFacts facts;
    if (!name_is_file(path, &facts)) return false;
    *id = facts.id;
    return file_id_known(id);
}

static int compare_ids(const void *first, const void *second) {
    return memcmp(first, second, sizeof(FileId));
}

typedef struct {
    FileId *ids;
    size_t count;
} Own;

static void add_if_written(Own *own, const char *path) {
    if (identify(path, &own->ids[own->count]) && file_is_of_a_sheet(path)) own->count++;
}

// Takes `path`, which is NULL after a failure.
static bool add_made_name(Own *own, char *path) {
    bool made = path;
    add_if_written(own, path);
    free(path);
    return made;
}

static bool find_own(const Command *command, const Entry *entry, Own *own, Error *error) {
    uint32_t frames = count_recorded_files(command);
    if (!(own->ids = allocate(4 + (size_t)frames, sizeof *own->ids, error))) return false;
    own->count += identify(command->features, own->ids);
    add_if_written(own, command->sheet);
    add_if_written(own, command->sheet_list);
    bool ok = add_made_name(own, name_of_partial(command->sheet, ".png", error));
    AnimationOptions animation = {.path = command->animate, .stem = entry->stem};
    for (uint32_t frame = 0; ok && frame < frames; frame++)
        ok = add_made_name(own, animation_path(&animation, frame, error));
    qsort(own->ids, own->count, sizeof *own->ids, compare_ids);
    return ok;
}

// Fills the pictures of an entry that has its stem. A wildcard may catch the features, and what an
// earlier run wrote under this run's names: those are passed over. Any other file that would be
// replaced stays listed, for batch_check_clashes to refuse.
static Status list_pictures(const Command *command, Entry *entry, Error *error) {
    Own own = {0};
    bool ok = find_own(command, entry, &own, error) &&
              (entry->pictures = allocate(command->file_count, sizeof *entry->pictures, error));
    for (size_t i = 0; ok && i < command->file_count; i++) {
        FileId id;
        if (!own.count || !identify(command->files[i], &id) ||
            !bsearch(&id, own.ids, own.count, sizeof id, compare_ids))
            entry->pictures[entry->picture_count++] = command->files[i];
    }
    free(own.ids);
    if (!ok) return STATUS_FAILURE;
    if (entry->picture_count) return STATUS_SUCCESS;
    error_set(error, "--sheet has no pictures but its own files; name some");
    return STATUS_USAGE;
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

static bool name_alone(const Command *command, const char *input, Entry *entry, Error *error) {
    const char *output = command_output(command);
    entry->input = command->allrgb || command->sheet ? NULL : input;
    const char *source = command->sheet               ? "sheet"
                         : !entry->input              ? "allrgb"
                         : name_is_dash(entry->input) ? "stdin"
                                                      : entry->input;
    return (entry->stem = name_stem(source, error)) && (entry->output = name_copy(output, error));
}

static bool name_in_batch(const Command *command, const char *input, Entry *entry, Error *error) {
    InputHeader kind = kind_of(input, input, command_table_hint(command, input, NULL));
    const char *extension =
        kind.table ? table_extension(kind.table) : format_extension(kind.format);
    entry->input = input;
    return (entry->stem = name_stem(input, error)) &&
           (entry->output = name_in_folder(command->out_dir, entry->stem, extension, error));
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
    if (output_is_stream(entry->output)) return true;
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

// As ffmpeg numbers them, from 1. Clashes are found here, since the count of frames is not known.
bool entry_name_frame(const Command *command, size_t index, Entry *entry, Error *error) {
    entry_free(entry);
    *entry = (Entry){.input = command->files[0]};
    if (!command->out_dir) return name_alone(command, entry->input, entry, error);
    char stem[24];
    (void)snprintf(stem, sizeof stem, "%06zu", index + 1);
    return (entry->output = name_in_folder(command->out_dir, stem, ".png", error)) &&
           (command->force || !entry_reads(command, entry, entry->output) ||
            FAIL(error,
                 "%.300s is an input, and would be replaced; choose another --out-dir, or add "
                 "--force",
                 entry->output)) &&
           name_partial(command, entry, error);
}

static bool is_stream(const char *input) {
    FileFacts facts;
    return name_is_dash(input) || (file_inspect(input, &facts) == 0 && facts.kind == KIND_STREAM);
}

static Status name_entry(const Command *command, const char *input, Entry *entry, Error *error) {
    if (!(command->out_dir ? name_in_batch : name_alone)(command, input, entry, error))
        return STATUS_FAILURE;
    Status status = command->sheet ? list_pictures(command, entry, error) : STATUS_SUCCESS;
    if (status != STATUS_SUCCESS) return status;
    return name_partial(command, entry, error) ? STATUS_SUCCESS : STATUS_FAILURE;
}

static Status name_entries(const Command *command, Batch *batch, Error *error) {
    size_t count = batch->count;
    batch->streams = command->sequence && count == 1 && is_stream(command->files[0]);
    if (batch->streams)
        return entry_name_frame(command, 0, batch->entries, error) ? STATUS_SUCCESS
                                                                   : STATUS_FAILURE;
    Status status = STATUS_SUCCESS;
    for (size_t i = 0; status == STATUS_SUCCESS && i < count; i++)
        status = name_entry(command, command->files[i], &batch->entries[i], error);
    return status;
}

// In a mixed batch, --columns is for the palettes and --scale for the images.
static bool check_batch_layout(const Command *command, const Batch *batch, Error *error) {
    size_t images = 0;
    for (size_t i = 0; i < batch->count; i++)
        images += format_has_extension(batch->entries[i].output, format_extension(FORMAT_PNG));
    return rules_check_layout(command, images != batch->count, images != 0, error);
}

Status batch_create(const Command *command, Batch *batch, Error *error) {
    *batch = (Batch){0};
    size_t count = command->out_dir ? command->file_count
                   : command->sheet ? 1
                                    : MAX(command->file_count - 1, 1);
    if (!(batch->entries = allocate(count, sizeof *batch->entries, error))) return STATUS_FAILURE;
    batch->count = count;
    Status status = name_entries(command, batch, error);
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

void entry_free(Entry *entry) {
    free(entry->stem);
    free(entry->output);
    free(entry->partial);
    free(entry->pictures);
}

void batch_free(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) entry_free(&batch->entries[i]);
    free(batch->entries);
}
