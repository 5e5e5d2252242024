// GIMP's palettes.
//
// Aseprite gives alpha as a fourth number, after a line "Channels: RGBA". That is read but not
// written: GIMP takes the line, wherever it stands, for a black colour. A comment above each
// translucent colour holds its alpha instead.
#include "formats/palette/internal.h"

#include <string.h>

#define SIGNATURE_LINE "GIMP Palette"
#define ALPHA_COMMENT "#Alpha:"

enum { GIMP_MAX_COLUMNS = 256 };

static bool recognises(const Probe *probe) { return lines_have_signature(probe, SIGNATURE_LINE); }

static bool read_gpl(Parser *parser) {
    Metadata *metadata = parser->metadata;
    if (!lines_skip_signature(parser, SIGNATURE_LINE)) return false;
    size_t channels = 3;
    uint8_t alpha = 255; // of the next colour
    for (Span line; lines_next(parser, &line);) {
        Span rest = line;
        // Lospec puts the name in a comment.
        if (span_take(&line, "Name:") || (!metadata->title && span_take(&line, "#Palette Name:"))) {
            if (!lines_keep_name(parser, line, &metadata->title)) return false;
        } else if (span_take(&line, "Columns:")) {
            metadata->has_columns = span_take_number(&line, GIMP_MAX_COLUMNS, &metadata->columns);
        } else if (span_take(&line, "Channels:")) {
            channels = span_is(line, "RGBA") ? 4 : 3;
            if (channels == 3 && !span_is(line, "RGB"))
                return lines_refuse(parser, "names unknown channels; use RGB or RGBA");
        } else if (span_take(&rest, ALPHA_COMMENT)) {
            uint8_t value;
            if (span_take_channels(&rest, 1, &value) && !rest.length) alpha = value;
        } else if (!span_is_comment(line)) {
            Swatch swatch = {.rgba[3] = alpha};
            alpha = 255;
            if (!span_take_channels(&line, channels, swatch.rgba))
                return FAIL(parser->error,
                            "line %u does not start with %zu numbers from 0 to 255; correct it, "
                            "or start it with # to skip it",
                            parser->line, channels);
            if (!lines_add_swatch(parser, swatch, line)) return false;
        }
    }
    return true;
}

// GIMP looks for the name on the second line only, and for the columns on the third.
static bool write_gpl(const Listing *listing, Bytes *file) {
    bytes_print(file, SIGNATURE_LINE "\nName: %s\nColumns: %u\n#" MARK_COMMENT "\n",
                listing->title ? listing->title : "Untitled",
                listing->columns <= GIMP_MAX_COLUMNS ? listing->columns : 0);
    size_t mark_end = file->size - strlen("\n");
    for (size_t i = 0; i < listing->count; i++) {
        const uint8_t *rgba = listing->colours[i].rgba;
        if (rgba[3] != 255) bytes_print(file, ALPHA_COMMENT " %u\n", rgba[3]);
        bytes_print(file, "%3u %3u %3u\t%s\n", rgba[0], rgba[1], rgba[2], listing->colours[i].name);
    }
    mark_seal(file, mark_end);
    return true;
}

const struct PaletteFormat gpl_format = {.extension = ".gpl",
                                         .is_text = true,
                                         .has_alpha = true,
                                         .has_mark = true,
                                         .most_colours = PALETTE_MAX_COLOURS,
                                         .recognises = recognises,
                                         .read = read_gpl,
                                         .write = write_gpl};
