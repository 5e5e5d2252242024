#include "cli/plan/plan.h"

#include "base/base.h"
#include "cli/options/rules.h"
#include "cli/options/tables.h"
#include "cli/plan/claims.h"
#include "cli/plan/clashes.h"
#include "cli/plan/guard.h"
#include "cli/plan/names.h"
#include "cli/plan/pictures.h"
#include "formats/format.h"
#include "formats/output.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Format format;
    TableFormat table;
} Kind;

// A palette or a table keeps its format, which only its content tells. A file that cannot be read
// is reported when its turn comes, and a pipe cannot be read twice: both go by `name`.
static Kind kind_of(const char *path, const char *name, TableHint hint) {
    FileFacts facts;
    File file;
    Kind kind = {FORMAT_PNG, TABLE_NONE};
    Error ignored;
    bool known;
    if (name_is_file(path, &facts) && file_open_to_read(path, &file) == 0) {
        uint8_t start[PROBE_BYTES];
        Probe probe = {path, start, 0};
        known = file_read(file, start, sizeof start, &probe.size) == 0 &&
                !(kind.table = table_format_of_content(&probe, hint)) &&
                format_of_content(&probe, &kind.format, &ignored);
        file_close(file);
    } else {
        kind.table = table_format_of_name(name);
        known = format_of_output(name, FORMAT_PNG, &kind.format, &ignored);
    }
    if (!known) kind.format = FORMAT_PNG;
    return kind;
}

static bool name_alone(const Command *command, const char *input, Entry *entry, Error *error) {
    const char *output = command_output(command);
    entry->input = command->given[OPTION_ALLRGB] || command->sheet ? NULL : input;
    const char *source = command->sheet               ? "sheet"
                         : !entry->input              ? "allrgb"
                         : name_is_dash(entry->input) ? "stdin"
                                                      : entry->input;
    return (entry->stem = name_stem(source, error)) && (entry->output = name_copy(output, error));
}

static bool name_in_batch(const Command *command, const char *input, Entry *entry, Error *error) {
    Kind kind = kind_of(input, input, tables_hint(command, input, NULL));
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
        read = kind_of(input, output, tables_hint(command, input, output)).table;
    return read ? table_extension(named ? named : read) : format_extension(FORMAT_PNG);
}

// Nobody asked for this name, so it steps aside for a file that may not be replaced. It does
// for one that is read, too: sorting out.partial.png into out.png is how one goes on from it.
static bool name_partial(const Command *command, Entry *entry, Error *error) {
    if (output_is_stream(entry->output)) return true;
    const char *extension = partial_extension(command, entry);
    entry->partial = name_of_partial(entry->output, extension, error);
    while (entry->partial && (claims_is_read(command, entry, entry->partial) ||
                              !guard_allows_partial(command, entry))) {
        char *taken = entry->partial;
        entry->partial = name_of_partial(taken, extension, error);
        free(taken);
    }
    return entry->partial;
}

// As ffmpeg numbers them, from 1. Clashes are found here, since the count of frames is not known.
bool plan_name_frame(const Command *command, size_t index, Entry *entry, Error *error) {
    entry_free(entry);
    *entry = (Entry){.input = command->files[0]};
    if (!command->out_dir) return name_alone(command, entry->input, entry, error);
    char stem[24];
    (void)snprintf(stem, sizeof stem, "%06zu", index + 1);
    return (entry->output = name_in_folder(command->out_dir, stem, ".png", error)) &&
           (command->given[OPTION_FORCE] || !claims_is_read(command, entry, entry->output) ||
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
    Status status = command->sheet ? pictures_list(command, entry, error) : STATUS_SUCCESS;
    if (status != STATUS_SUCCESS) return status;
    return name_partial(command, entry, error) ? STATUS_SUCCESS : STATUS_FAILURE;
}

static Status name_entries(const Command *command, Plan *plan, Error *error) {
    size_t count = plan->count;
    plan->streams = command->given[OPTION_SEQUENCE] && count == 1 && is_stream(command->files[0]);
    if (plan->streams)
        return plan_name_frame(command, 0, plan->entries, error) ? STATUS_SUCCESS : STATUS_FAILURE;
    Status status = STATUS_SUCCESS;
    for (size_t i = 0; status == STATUS_SUCCESS && i < count; i++)
        status = name_entry(command, command->files[i], &plan->entries[i], error);
    return status;
}

// In a mixed batch, --columns is for the palettes and --scale for the images.
static bool check_batch_layout(const Command *command, const Plan *plan, Error *error) {
    size_t images = 0;
    for (size_t i = 0; i < plan->count; i++)
        images += format_has_extension(plan->entries[i].output, format_extension(FORMAT_PNG));
    return rules_check_layout(command, images != plan->count, images != 0, error);
}

Status plan_create(const Command *command, Plan *plan, Error *error) {
    *plan = (Plan){0};
    size_t count = command->out_dir ? command->file_count
                   : command->sheet ? 1
                                    : MAX(command->file_count - 1, 1);
    if (!(plan->entries = allocate(count, sizeof *plan->entries, error))) return STATUS_FAILURE;
    plan->count = count;
    Status status = name_entries(command, plan, error);
    if (status != STATUS_SUCCESS) return status;
    status = clashes_check(command, plan, error);
    if (status != STATUS_SUCCESS) return status;
    if (command->out_dir && !check_batch_layout(command, plan, error)) return STATUS_USAGE;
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

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->count; i++) entry_free(&plan->entries[i]);
    free(plan->entries);
}
