// The wording that the readers share. Each sets the message and yields false.
#pragma once

#include "base/base.h"
#include "formats/probe.h"

static inline bool refuse_damaged(const char *format, const char *fault, Error *error) {
    return FAIL(error, "damaged %s: %s; get a fresh copy or export it again", format, fault);
}

static inline bool refuse_truncated(const char *format, Error *error) {
    return FAIL(error, "truncated %s: the file ends early; get a complete copy", format);
}

static inline bool refuse_memory(Error *error) {
    return FAIL_AS(error, PIXSORT_NO_MEMORY,
                   "out of memory; close other programs or use a smaller file");
}

// How a file that pixsort does not read becomes PNGs, with all of its frames or pages.
typedef enum {
    CONVERT_PICTURE, // by ImageMagick, as are the next two
    CONVERT_ANIMATION,
    CONVERT_PAGES,
    CONVERT_RARE_PICTURE, // by ffmpeg, as are the next two
    CONVERT_APNG,
    CONVERT_VIDEO,
    CONVERT_JPEG_XL,
    CONVERT_BY_EXPORT, // no command works on a usual system
} Converter;

// These end in a command to paste, which replaces no file.
bool refuse_format(const char *format, Converter converter, const char *path, Error *error);
bool refuse_unknown(const char *path, Error *error);

static inline bool refuse_foreign(const char *format, const char *path, Error *error) {
    return refuse_format(format, CONVERT_PICTURE, path, error);
}

// Refuses a file that starts as one of the formats with no reader does.
bool check_not_foreign(const Probe *probe, Error *error);
