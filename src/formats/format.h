// The format of a result, and how a file's name or an input's content tells it.
//
// Throughout src/formats, a message leaves out the file's name: the caller puts it in front.
#pragma once

#include "base/base.h"
#include "formats/probe.h"

// One of the palette formats, or FORMAT_PNG, in which every kind of picture is written.
typedef const struct PaletteFormat *Format;
#define FORMAT_PNG ((Format)NULL)

static inline bool format_is_palette(Format format) { return format != FORMAT_PNG; }

// Lower case, with the dot.
const char *format_extension(Format format);

// Whether `path` ends in `extension`, which is lower case, in either letter case.
bool format_has_extension(const char *path, const char *extension);

// Whether an output's name ends in what a user would take for a format's extension. That of a pipe
// or a device does not, and neither do frame.0001, out.png.tmp and mktemp's tmp.Ab3dE9xQzk.
bool format_is_implied(const char *path);

// What to write under this name. One that implies any format but PNG or a palette's is refused, and
// one that implies nothing gives `otherwise`.
bool format_of_output(const char *path, Format otherwise, Format *format, Error *error);

// A palette's own format, or FORMAT_PNG for any picture that is read. The rest are refused by name.
bool format_of_content(const Probe *probe, Format *format, Error *error);
