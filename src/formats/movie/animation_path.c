// What an animation's path means: its kind, and the name of each frame.
#include "formats/picture/internal.h"

#include <string.h>

#define STEM_FIELD "{stem}"

enum { MAX_DIGITS = 20 };

// The length of the %d or %0Nd at `text`, or 0 if there is none.
static size_t parse_counter(const char *text, int *digits) {
    size_t at = 1;
    *digits = 0;
    if (text[at] == '0')
        for (; text[at] >= '0' && text[at] <= '9' && *digits <= MAX_DIGITS; at++)
            *digits = *digits * 10 + (text[at] - '0');
    return text[at] == 'd' && *digits <= MAX_DIGITS ? at + 1 : 0;
}

static bool check_pattern(const char *path, Error *error) {
    size_t counters = 0;
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 2, '%')) {
        int digits;
        if (at[1] == '%') continue;
        if (!parse_counter(at, &digits))
            return FAIL(error, "a %% in the name of numbered frames must begin %%d, %%04d or the "
                               "like; write %%%% for a percent sign");
        counters++;
    }
    return counters == 1 ||
           FAIL(error, "the name of numbered frames needs exactly one counter, as in "
                       "frames/%%04d.png; for one animated file, end it in .apng");
}

bool animation_kind(const char *path, AnimationKind *kind, Error *error) {
    if (format_has_extension(path, ".png")) {
        *kind = ANIMATION_NUMBERED;
        return check_pattern(path, error);
    }
    *kind = format_has_extension(path, ".apng") ? ANIMATION_APNG : ANIMATION_Y4M;
    return *kind == ANIMATION_APNG || format_has_extension(path, ".y4m") ||
           output_is_stream(path) ||
           FAIL(error, "an animation is saved as .apng, .y4m or numbered PNGs such as "
                       "frames/%%04d.png; for other formats, give - and pipe it into ffmpeg");
}

char *animation_path(const AnimationOptions *options, uint32_t index, Error *error) {
    AnimationKind kind;
    if (!animation_kind(options->path, &kind, error)) return NULL;
    Bytes path = {0};
    bool ok = true;
    for (const char *at = options->path; ok && *at;) {
        bool field = kind == ANIMATION_NUMBERED && *at == '%';
        if (options->stem && strncmp(at, STEM_FIELD, strlen(STEM_FIELD)) == 0) {
            ok = bytes_print(&path, error, "%s", options->stem);
            at += strlen(STEM_FIELD);
        } else if (field && at[1] != '%') {
            int digits;
            at += parse_counter(at, &digits);
            ok = bytes_print(&path, error, "%0*u", digits, index);
        } else {
            ok = bytes_print(&path, error, "%c", *at);
            at += field ? 2 : 1;
        }
    }
    if (!ok) bytes_free(&path);
    return (char *)path.data;
}
