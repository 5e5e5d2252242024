// The wording that the readers share.
#pragma once

#include "core/error.h"

static inline bool refuse_damaged(const char *format, const char *fault, Error *error) {
    return FAIL(error, "damaged %s: %s; get a fresh copy or export it again", format, fault);
}

static inline bool refuse_truncated(const char *format, Error *error) {
    return FAIL(error, "truncated %s: the file ends early; get a complete copy", format);
}

// ImageMagick 6 and 7 both have `convert`; [0] keeps it to the first frame or page.
static inline bool refuse_foreign(const char *format, Error *error) {
    return FAIL(error, "%s is not supported; convert it with ImageMagick: convert 'FILE[0]' in.png",
                format);
}
