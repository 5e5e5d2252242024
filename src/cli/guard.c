// The rule for replacing a file. It may go if pixsort wrote it, if it is empty, if the result will
// hold its colours, or with --force. uses.c also spares the files that the run reads.
#include "cli/files.h"
#include "cli/verify.h"
#include "formats/read.h"
#include "formats/write.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

bool file_is_of_a_sheet(const char *path) {
    Mark mark = mark_read(path);
    bool found =
        mark.is_on &&
        (!mark.recipe || (strstr(mark.recipe, " --sheet FILE") && !strchr(mark.recipe, '|')));
    free(mark.recipe);
    return found;
}

// In `pixsort --sheet sorted/*.png` the sheet's name is that of a picture which was to be on it.
static bool needs_sheets_mark(const Command *command, const char *path) {
    return command->sheet_leads && strcmp(path, command->sheet) == 0;
}

// Whether there is a file that only its colours could clear for replacing.
static bool is_at_stake(const Command *command, const char *path) {
    FileFacts facts;
    return !command->force && name_is_file(path, &facts) && facts.size && !output_is_stdout(path) &&
           !(needs_sheets_mark(command, path) ? file_is_of_a_sheet(path) : mark_is_on(path));
}

// Whether the result will hold the colours of the file at `path`. --unique keeps those of a palette
// but not a picture's, and a reader's warning means that it left part of a file out.
static bool lives_on(const Command *command, const Entry *entry, const char *path,
                     const Picture *input) {
    bool unique = command_ever_has(command, "unique");
    if (!unique && !input->warning && entry_has_input(entry, path)) return true;
    // With the colours of a sorted input, it may be the original: *.png gives out.png photo.png.
    FileFacts facts;
    if (name_is_file(entry->input, &facts) && mark_is_on(entry->input)) return false;
    Error ignored;
    InputHeader header;
    Picture old = {0};
    Verdict verdict;
    Input *file = input_open(path, (Wanted){0}, &header, &ignored);
    bool same =
        file &&
        (format_is_palette(header.format) ||
         (!unique && (size_t)header.width * header.height == image_pixels(&input->image))) &&
        input_decode(file, &old, &ignored) && !old.warning &&
        verify_images(&old.image, &input->image, unique ? VERIFY_COLOURS : VERIFY_PIXELS, &verdict,
                      &ignored) &&
        verdict.same;
    input_close(file);
    picture_free(&old);
    return same;
}

static bool check(const Command *command, const Entry *entry, const char *path,
                  const Picture *input, const char *remedy, Error *error) {
    if (!is_at_stake(command, path) || (input && lives_on(command, entry, path, input)))
        return true;
    if (entry_has_input(entry, path))
        error_set(error, "it is the input, and %s; choose another output",
                  input || entry->frames ? "the result would hold only part of it"
                                         : "a grid has none of the table's numbers");
    else
        error_set(error, "it exists, and is not marked as %s; %s",
                  needs_sheets_mark(command, path) ? "a sheet of pixsort's" : "pixsort's", remedy);
    error_set(error, "%s, or add --force to replace it", error->message);
    return blame(error, path);
}

// Such a palette cannot show who wrote it, so a rerun would be refused too. But a wildcard that
// slips into the output's place has the input's extension.
static bool is_exempt(const Entry *entry, Format format) {
    const char *extension = format_extension(format);
    return !format_has_mark(format) && format_has_extension(entry->output, extension) &&
           !(entry->input && format_has_extension(entry->input, extension));
}

static const char *remedy_for_result(const Command *command, const Entry *entry) {
    if (command->animate && entry->frames) return "choose another --animate path";
    if (command->sheet) return "put a new name for the sheet right after --sheet";
    if (command->out_dir) return "choose another --out-dir";
    bool alike =
        entry->input && !strcmp(path_extension(entry->input), path_extension(entry->output));
    return alike ? "add --out-dir DIR to sort both files" : "choose another output";
}

bool guard_check(const Command *command, const Entry *entry, Format format, const Picture *input,
                 Error *error) {
    const char *list = command->sheet_list;
    bool ok = (is_exempt(entry, format) || check(command, entry, entry->output, input,
                                                 remedy_for_result(command, entry), error)) &&
              (!list || check(command, entry, list, NULL, "choose another --sheet-list", error));
    AnimationOptions animation = {.path = command->animate, .stem = entry->stem};
    for (uint32_t frame = 0, files = count_recorded_files(command, entry); ok && frame < files;
         frame++) {
        char *path = animation_path(&animation, frame, error);
        ok = path && check(command, entry, path, input, "choose another --animate path", error);
        free(path);
    }
    return ok;
}

bool guard_allows_partial(const Command *command, const Entry *entry) {
    if (!is_at_stake(command, entry->partial)) return true;
    Error ignored;
    FileFacts facts;
    Picture input = {0};
    bool same = name_is_file(entry->input, &facts) && input_read(entry->input, &input, &ignored) &&
                lives_on(command, entry, entry->partial, &input);
    picture_free(&input);
    return same;
}
