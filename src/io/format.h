// The formats that are read and written, and how a file's content or name tells them.
//
// Throughout src/io, a message leaves out the file's name: the caller puts it in front.
#pragma once

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { FORMAT_PNG, FORMAT_JPEG, FORMAT_HEX, FORMAT_GPL, FORMAT_PAL } Format;

enum { FORMAT_PROBE_BYTES = 512 };

static inline bool format_is_palette(Format format) {
    return format == FORMAT_HEX || format == FORMAT_GPL || format == FORMAT_PAL;
}

// Lower case, with the dot.
const char *format_extension(Format format);

// Whether `path` ends in `extension`, in either letter case.
bool format_has_extension(const char *path, const char *extension);

// What to write under this name. A name that implies a format which is not written, such as
// out.jpg, is refused; one that implies nothing, such as - or /dev/null, gives `otherwise`.
bool format_of_output(const char *path, Format otherwise, Format *format, Error *error);

// What a file holds, from its first FORMAT_PROBE_BYTES bytes, or all of a shorter one. Other
// formats are refused by name.
bool format_of_content(const uint8_t *bytes, size_t size, Format *format, Error *error);
