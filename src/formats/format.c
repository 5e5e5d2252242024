#include "base/base.h"
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "system/system.h"

#include <ctype.h>
#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

const char *format_extension(Format format) { return format ? format->extension : ".png"; }

bool format_has_mark(Format format) { return !format || format->has_mark; }

bool format_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    for (size_t i = 0; i < tail; i++)
        if (length < tail || tolower((unsigned char)path[length - tail + i]) != extension[i])
            return false;
    return true;
}

// Whether the letters after a dot may be those that mktemp draws, and not a word such as Sketch or
// sqlite3. Now and then it draws such a word, but it also leaves an empty file.
static bool is_random(const char *path, const char *letters) {
    enum { LEAST = 6 };
    if (strlen(letters) < LEAST) return false;
    const char *rest = letters + 1 + MAX(strspn(letters + 1, LOWER), strspn(letters + 1, UPPER));
    FileFacts facts;
    return rest[strspn(rest, "0123456789")] || (file_inspect(path, &facts) == 0 && !facts.size);
}

bool format_is_implied(const char *path) {
    static const char *const drafts[] = {".tmp", ".temp", ".part", ".partial", ".new", ".out"};
    const char *extension = path_extension(path), *letters = extension + (*extension == '.');
    for (size_t i = 0; i < COUNT_OF(drafts); i++)
        if (format_has_extension(extension, drafts[i])) return false;
    return strpbrk(letters, LOWER UPPER) && !letters[strspn(letters, LOWER UPPER "0123456789")] &&
           !is_random(path, letters) && !output_is_stream(path);
}

bool format_of_output(const char *path, Format otherwise, Format *format, Error *error) {
    static const char *const lossy[] = {".jpg", ".jpeg", ".jpe", ".jfif"};
    bool is_png = format_has_extension(path, ".png");
    *format = is_png ? FORMAT_PNG : otherwise;
    if (is_png || palette_format_of_name(path, format) || !format_is_implied(path)) return true;
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (format_has_extension(path, lossy[i]))
            return FAIL(error, "saving as %s would change the pixels; end the name in .png",
                        lossy[i]);
    return FAIL(
        error,
        "the result cannot be saved as %.30s; end the name in .png, or in .gpl for a palette",
        path_extension(path));
}

bool format_of_content(const Probe *probe, Format *format, Error *error) {
    if (!probe->size) return FAIL(error, "the file is empty; give a picture or a palette");
    *format = FORMAT_PNG;
    if (palette_format_of_content(probe, format) || picture_format_of(probe)) return true;
    return check_not_foreign(probe, error) && palette_format_guess(probe, format, error);
}
