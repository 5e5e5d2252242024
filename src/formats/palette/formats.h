// All that the rest of the program knows of palettes. A new format is a file here and a row in
// formats.c.
#pragma once

#include "formats/format.h"
#include "formats/picture/picture.h"

typedef struct Listing Listing;

struct PaletteFormat {
    const char *extension; // lower case, with the dot
    bool is_text;          // so it may be written to a terminal
    bool has_alpha;        // of some kind; `write` refuses the rest
    bool has_mark;         // `write` leaves one, as io/mark.h describes
    uint32_t most_colours;
    // Whether the file is surely in this format. NULL if nothing can show that.
    bool (*recognises)(const Probe *probe);
    bool (*read)(const Bytes *file, Metadata *metadata, Error *error);
    bool (*write)(const Listing *listing, Bytes *file, Error *error);
};

extern const struct PaletteFormat hex_format, paint_net_format, gpl_format, jasc_format,
    riff_format, act_format, aco_format, ase_format;

// A list of hex colours that came under the name .txt, and stays one under that name.
extern const struct PaletteFormat hex_in_txt_format;

// Of the lines at a file's start that are no comments: those of a list of colours, and the rest.
typedef struct {
    size_t colours, others;
} HexCensus;

HexCensus hex_take_census(const Probe *probe);

// An .act has no signature: whether the file has the size and the ending of one.
bool act_may_be(const Probe *probe);

// What a user should know of the file that palette_print would make, or NULL.
const char *palette_warning(const Image *image, const Metadata *metadata, Format format);

// Whether the name asks for a palette. If so it sets `format`, which comes in as the input's.
bool palette_format_of_name(const char *path, Format *format);

// Asked before the picture formats are: whether a palette format recognises the file.
bool palette_format_of_content(const Probe *probe, Format *format);

// Asked last, of a file that nothing recognises: gives the likeliest format, or the refusal.
bool palette_format_guess(const Probe *probe, Format *format, Error *error);

// A reader need take no more of a file than one byte past this.
enum { PALETTE_MAX_FILE_BYTES = 1 << 25, PALETTE_MAX_COLOURS = 1 << 18 };

// A count of columns that overrules only what the file says.
#define PALETTE_NEAR_SQUARE UINT32_MAX

// Fills a zeroed picture, in rows of `columns` colours (0: as the file says, or near square).
bool palette_read(const Bytes *file, Format format, uint32_t columns, Picture *picture,
                  Error *error);

// Leaves only the first of each colour in a palette that was read, and lays it out again.
bool palette_drop_repeats(Picture *picture, uint32_t columns, Error *error);

// Appends the file's content, or says why this format cannot hold the image. `metadata` may be
// NULL.
bool palette_print(const Image *image, const Metadata *metadata, Format format, Bytes *file,
                   Error *error);
