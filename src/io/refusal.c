#include "io/refusal.h"

#include <string.h>

typedef struct {
    char text[512]; // with the path in front, a message still fits its Error
} Word;

// The path as it must stand between a shell's single quotes, or a stand-in if it is too long.
static Word quote(const char *path, bool double_percent) {
    // Both programs would take these for an option, a list of files or a protocol.
    bool misleads =
        (path[0] == '-' && path[1]) || path[0] == '@' || path[strcspn(path, ":/")] == ':';
    Word word = {"./"};
    size_t size = misleads && path[1] != ':' ? 2 : 0;
    for (; *path; path++) {
        if (size + sizeof "'\\''" > sizeof word.text) return (Word){"path/to/the/file"};
        const char *escape = *path == '\'' ? "'\\''" : *path == '%' && double_percent ? "%%" : NULL;
        size_t length = escape ? strlen(escape) : 1;
        memcpy(word.text + size, escape ? escape : path, length);
        size += length;
    }
    word.text[size] = '\0';
    return word;
}

// ImageMagick 6 and 7 both have `convert`. In a name, it takes %d for a frame's number.
#define CONVERT "convert it with ImageMagick: convert '%s[0]' converted.png"

bool refuse_foreign(const char *format, const char *path, Error *error) {
    return FAIL(error, "%s is not supported; " CONVERT, format, quote(path, true).text);
}

bool refuse_unknown(const char *path, Error *error) {
    return FAIL(error, "not a picture or palette of a known kind; if it is a picture, " CONVERT,
                quote(path, true).text);
}

bool refuse_movie(const char *format, const char *path, Error *error) {
    return FAIL(error,
                "%s is not supported; pipe its frames as PNGs to --sequence, or take a frame: "
                "ffmpeg -i '%s' -frames:v 1 frame.png",
                format, quote(path, false).text);
}
