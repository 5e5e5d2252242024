// A picture or a palette in memory: its pixels, what its file said beside them, and its format.
//
// Throughout src/formats, a message leaves out the file's name: the caller puts it in front.
#pragma once

#include "base/image.h"
#include "formats/bytes.h"

// One of the palette formats, or FORMAT_PNG, in which every kind of picture is written.
typedef const struct PaletteFormat *Format;
#define FORMAT_PNG ((Format)NULL)

extern const struct PaletteFormat gpl_format;

static inline bool format_is_palette(Format format) { return format != FORMAT_PNG; }

// Lower case, with the dot.
const char *format_extension(Format format);

// Whether a file of this format can show that pixsort wrote it.
bool format_has_mark(Format format);

// Whether `path` ends in `extension`, which is lower case, in either letter case.
bool format_has_extension(const char *path, const char *extension);

// Whether an output's name ends in what a user would take for a format's extension. That of a pipe
// or a device does not, and neither do frame.0001, out.png.tmp and mktemp's tmp.Ab3dE9xQzk.
bool format_is_implied(const char *path);

// What to write under this name. One that implies any format but PNG or a palette's is refused, and
// one that implies nothing gives `otherwise`.
bool format_of_output(const char *path, Format otherwise, Format *format, Error *error);

// It holds for any rearrangement of the image, in any colour type: a writer leaves out what no
// longer applies, and finds each palette name by its colour. Zeroed, it says nothing.
typedef struct {
    Bytes chunks;   // whole PNG chunks: iCCP, sRGB, gAMA, cHRM, cICP, mDCV, cLLI, sBIT and pHYs
    bool grey;      // the chunks describe a grey image
    Bytes swatches; // a palette file's colours in order, as an array of Swatch
    Bytes text;     // the palette's names and records, each ending in a zero byte
    size_t title;   // an offset into `text`, or 0 for none
    Format format;  // of the records
    bool has_columns;
    uint32_t columns; // as the palette states them
    char *recipe;     // of a PNG that pixsort wrote, or NULL. No writer carries it over
} Metadata;

typedef struct {
    Image image;
    Metadata metadata;
    const char *warning; // on damage that the reader passed over, or NULL; it outlasts picture_free
} Picture;

// Accepts a zeroed or half-built picture.
void picture_free(Picture *picture);

// A palette is laid out in rows of some count of `columns`, with any spare cells of the last row
// transparent. 0 means as its file says, or near square. This count lays it out likewise, but a
// result does not state the file's count again.
#define PALETTE_NEAR_SQUARE UINT32_MAX

// Leaves only the first of each colour in a palette that was read, and lays it out again.
bool palette_drop_repeats(Picture *picture, uint32_t columns, Error *error);

// Makes `converted` look like `picture` when it is taken to be in `model`'s colour space. It is RGB
// or RGBA, of 16 bits if `model` is, and otherwise 8. If the two spaces are as good as equal, it is
// left with no samples. A profile that cannot be used counts as sRGB, and its picture gets a
// warning. Threads may convert at once.
bool recolour_like(Picture *picture, Picture *model, Image *converted, Error *error);

// The same, in place, for 8-bit sRGB.
bool recolour_to_srgb(Picture *picture, Error *error);
