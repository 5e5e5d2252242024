// Paint Shop Pro's palettes. A fourth number, for alpha, is a common extension.
#include "formats/palette/internal.h"

#include <ctype.h>

#define SIGNATURE_LINE "JASC-PAL"

static bool recognises(const Probe *probe) { return lines_have_signature(probe, SIGNATURE_LINE); }

static bool read_number_line(Parser *parser, uint32_t most, uint32_t *value) {
    Span line;
    return lines_next_entry(parser, &line) && span_take_number(&line, most, value) && !line.length;
}

static bool read_jasc(Parser *parser) {
    uint32_t version = 0, declared = 0;
    if (!lines_skip_signature(parser, SIGNATURE_LINE)) return false;
    if (!read_number_line(parser, 100, &version) || version != 100)
        return lines_refuse(parser, "is not the version; put 0100 under " SIGNATURE_LINE);
    if (!read_number_line(parser, UINT32_MAX / 16, &declared))
        return lines_refuse(parser, "is not the count of colours; put that under 0100");
    uint32_t count_line = parser->line;
    for (Span line; lines_next_entry(parser, &line);) {
        Swatch swatch = {.rgba[3] = 255};
        bool ok = span_take_channels(&line, 3, swatch.rgba);
        if (ok && line.length && isdigit((unsigned char)line.start[0]))
            ok = span_take_channels(&line, 1, &swatch.rgba[3]);
        if (!ok) return lines_refuse(parser, "is not 3 or 4 numbers from 0 to 255; correct it");
        if (span_is_comment(line)) line.length = 0;
        if (!lines_add_swatch(parser, swatch, line)) return false;
    }
    size_t count = swatch_count(&parser->metadata->swatches);
    return count == declared || FAIL(parser->error,
                                     "line %u declares %u colours but %zu follow; correct the "
                                     "count, or get a complete copy",
                                     count_line, declared, count);
}

// The format comes from Windows, and has its line ends.
static bool write_jasc(const Listing *listing, Bytes *file) {
    bytes_print(file, SIGNATURE_LINE "\r\n0100\r\n%zu\r\n", listing->count);
    for (size_t i = 0; i < listing->count; i++) {
        const uint8_t *rgba = listing->colours[i].rgba;
        bytes_print(file, "%u %u %u", rgba[0], rgba[1], rgba[2]);
        if (listing->has_alpha) bytes_print(file, " %u", rgba[3]);
        bytes_print(file, "\r\n");
    }
    return true;
}

const struct PaletteFormat jasc_format = {.extension = ".pal",
                                          .is_text = true,
                                          .has_alpha = true,
                                          .most_colours = PALETTE_MAX_COLOURS,
                                          .recognises = recognises,
                                          .read = read_jasc,
                                          .write = write_jasc};
