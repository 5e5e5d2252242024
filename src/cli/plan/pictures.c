#include "cli/plan/pictures.h"

#include "cli/plan/names.h"
#include "core/size.h"
#include "io/format.h"
#include "system/file.h"
#include "system/path.h"

#include <stdlib.h>
#include <string.h>

static bool has_text(const uint8_t *bytes, size_t size, const char *text, size_t length) {
    for (size_t at = 0; at + length <= size; at++)
        if (memcmp(bytes + at, text, length) == 0) return true;
    return false;
}

#define HAS_TEXT(probe, text) has_text((probe)->start, (probe)->size, text, sizeof(text) - 1)

// By the recipe, which a sheet has before its pixels.
static bool is_sheet(const Probe *probe) {
    return HAS_TEXT(probe, "tEXtSoftware\0pixsort ") && HAS_TEXT(probe, " --sheet FILE");
}

static bool is_list(const Probe *probe) {
    return PROBE_HAS(probe, 0, "label,row,column") || PROBE_HAS(probe, 0, "label\trow\tcolumn");
}

static bool is_other_picture(const Probe *probe) {
    Format format;
    Error ignored;
    return format_of_content(probe, &format, &ignored) && format == FORMAT_PNG && !is_sheet(probe);
}

static bool is_anything(const Probe *probe) { return probe->size; }

// Whether `path` names a regular file whose start `is` accepts. If so, this sets its `id`.
static bool find(const char *path, bool (*is)(const Probe *), FileId *id) {
    FileFacts facts;
    File file;
    if (!path || name_is_dash(path) || file_inspect(path, &facts) != 0 ||
        facts.kind != KIND_REGULAR || file_open_to_read(path, &file) != 0)
        return false;
    uint8_t start[PROBE_BYTES];
    Probe probe = {path, start, 0};
    bool found = file_read(file, start, sizeof start, &probe.size) == 0 && is(&probe);
    file_close(file);
    *id = facts.id;
    return found;
}

static bool is_among(const char *path, const FileId *ids, size_t count) {
    FileFacts facts;
    if (!count || name_is_dash(path) || file_inspect(path, &facts) != 0) return false;
    for (size_t i = 0; i < count; i++)
        if (file_id_equal(&facts.id, &ids[i])) return true;
    return false;
}

// In `pixsort --sheet photos/*`, the first photograph is taken for the sheet's name.
static bool lacks_name(const Command *command) {
    const char *sheet = command->sheet, *next = command->files[0];
    size_t folder = (size_t)(path_name(sheet) - sheet);
    FileId id;
    return command->sheet_leads && (size_t)(path_name(next) - next) == folder &&
           strncmp(sheet, next, folder) == 0 && find(sheet, is_other_picture, &id);
}

Status pictures_list(const Command *command, Entry *entry, Error *error) {
    if (lacks_name(command)) {
        error_set(error,
                  "--sheet would replace %.300s, which is no sheet and may be an input; name the "
                  "inputs first, as in pixsort *.png --sheet sheet.png",
                  command->sheet);
        return STATUS_USAGE;
    }
    char *partial = name_of_partial(command->sheet, ".png", error);
    if (!partial) return STATUS_FAILURE;
    FileId own[4];
    size_t count = find(command->sheet, is_sheet, own);
    count += find(partial, is_sheet, own + count);
    count += find(command->sheet_list, is_list, own + count);
    count += find(command->features, is_anything, own + count);
    free(partial);
    if (!(entry->pictures = allocate(command->file_count, sizeof *entry->pictures, error)))
        return STATUS_FAILURE;
    for (size_t i = 0; i < command->file_count; i++)
        if (!is_among(command->files[i], own, count))
            entry->pictures[entry->picture_count++] = command->files[i];
    if (entry->picture_count) return STATUS_SUCCESS;
    error_set(error, "--sheet has no pictures but its own files; name some");
    return STATUS_USAGE;
}
