// Reads --files-from. Names end in a zero byte, as `find -print0` has them, or else are lines.
#include "cli/files.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_MIB = 128, READ_BYTES = 1 << 16 };

static bool read_whole(const char *path, Bytes *text, Error *error) {
    File file;
    int cause =
        name_is_dash(path) ? file_duplicate(STANDARD_INPUT, &file) : file_open_to_read(path, &file);
    for (size_t count = 1; !cause && count && text->size <= (size_t)MAX_LIST_MIB << 20 &&
                           bytes_reserve(text, READ_BYTES);
         text->size += count)
        cause = file_read(file, text->data + text->size, READ_BYTES, &count);
    file_close(file);
    if (cause)
        return FAIL(error, "cannot read it: %s; %s", strerror(cause),
                    cause == EISDIR ? "name a folder without --files-from" : "check the path");
    if (text->size > (size_t)MAX_LIST_MIB << 20)
        return FAIL(error, "the list is past the limit of %d MiB; name the files' folders instead",
                    MAX_LIST_MIB);
    return bytes_check(text, error);
}

// Windows PowerShell's > writes UTF-16. This leaves UTF-8, with a zero past its end.
static bool drop_byte_order_mark(Bytes *text, Error *error) {
    bool is_little = text->size > 2 && load16(text->data) == 0xfffe;
    if (is_little || (text->size > 2 && load16(text->data) == 0xfeff)) {
        size_t length = text->size / 2;
        uint16_t *units = allocate(length, sizeof *units, error);
        if (!units) return false;
        for (size_t i = 0; i < length; i++)
            units[i] = (is_little ? load16le : load16)(text->data + 2 * i);
        text->size = 0;
        if (bytes_reserve(text, 3 * length))
            text->size = text_from_utf16(units, length, (char *)text->data);
        free(units);
        if (!text->size && !text->failed)
            return FAIL(error, "its UTF-16 is damaged; save the list as UTF-8");
    }
    if (text->size >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0)
        memmove(text->data, text->data + 3, text->size -= 3);
    bytes_print(text, "%s", "");
    return bytes_check(text, error);
}

// Spaces at its ends, and the quotes of Windows's "Copy as path".
static char *trim(char *line) {
    char *start = line + strspn(line, " \t"), *end = start + strlen(start);
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) end--;
    if (end - start >= 2 && *start == '"' && end[-1] == '"') start++, end--;
    *end = '\0';
    return start;
}

static bool exists(const char *path) {
    return file_inspect(path, &(FileFacts){0}) == 0 || file_is_link(path);
}

// A file that has the very name comes before any other reading of it.
static bool split(const Bytes *text, Bytes *names, Error *error) {
    char *at = (char *)text->data, *end = at + text->size;
    bool has_lines = !memchr(at, 0, text->size);
    for (size_t length, number = 1; at < end; at += length + 1) {
        length = strcspn(at, has_lines ? "\r\n" : "");
        at[length] = '\0';
        bool is_exact = exists(at);
        const char *name = is_exact ? at : trim(at);
        if (!*name) continue;
        if (!is_exact && (strlen(name) >= PATH_BYTES || !text_is_plain(name)) && !exists(name))
            return FAIL(error,
                        "name %zu is no file's, and no path in UTF-8; give a list of names in "
                        "UTF-8, one a line",
                        number);
        bytes_print(names, "%s%s%c", name_is_dash(name) ? "./" : "", name, '\0');
        number++;
    }
    return bytes_check(names, error);
}

bool list_read(const char *path, Bytes *names, Error *error) {
    Bytes text = {0};
    bool ok = read_whole(path, &text, error) && drop_byte_order_mark(&text, error) &&
              split(&text, names, error);
    bytes_free(&text);
    return ok || blame(error, name_is_dash(path) ? "stdin" : path);
}
