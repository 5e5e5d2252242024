#include "cli/plan/names.h"

#include "base/base.h"
#include "formats/format.h"
#include "formats/table/formats.h"
#include "system/system.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// Of a longer path, a message shows the end, which leaves room for the cause and the remedy.
enum { MAX_SHOWN_BYTES = 300 };

static const char partial_mark[] = ".partial";

bool name_is_dash(const char *path) { return path && strcmp(path, "-") == 0; }

bool name_is_file(const char *path, FileFacts *facts) {
    return path && !name_is_dash(path) && file_inspect(path, facts) == 0 &&
           facts->kind == KIND_REGULAR;
}

static char *join(const char *start, const char *end, const char *second, const char *third,
                  const char *fourth, Error *error) {
    size_t size = (size_t)(end - start) + strlen(second) + strlen(third) + strlen(fourth) + 1;
    char *text = allocate(size, 1, error);
    if (text)
        (void)snprintf(text, size, "%.*s%s%s%s", (int)(end - start), start, second, third, fourth);
    return text;
}

char *name_copy(const char *path, Error *error) { return join(path, path, path, "", "", error); }

char *name_stem(const char *path, Error *error) {
    return join(path_name(path), path_extension(path), "", "", "", error);
}

char *name_in_folder(const char *folder, const char *stem, const char *extension, Error *error) {
    const char *end = folder + strlen(folder);
    while (end > folder && path_is_separator(end[-1])) end--;
    return join(folder, end, "/", stem, extension, error);
}

char *name_of_partial(const char *output, const char *extension, Error *error) {
    return join(output, path_extension(output), partial_mark, extension, "", error);
}

bool name_is_partial(const char *path) {
    const char *extension = path_extension(path);
    size_t length = strlen(partial_mark);
    return (format_has_extension(path, format_extension(FORMAT_PNG)) ||
            table_format_of_name(path)) &&
           (size_t)(extension - path) >= length &&
           strncasecmp(extension - length, partial_mark, length) == 0;
}

bool blame(Error *error, const char *path) {
    if (!path) return false;
    size_t length = strlen(path), cut = length > MAX_SHOWN_BYTES ? length - MAX_SHOWN_BYTES : 0;
    return FAIL(error, "%s%s: %s", cut ? "..." : "", path + cut, error->message);
}
