// Microsoft's RIFF palettes, little-endian. The data chunk is Windows's LOGPALETTE: a version, a
// count, and for each colour its red, green, blue and flags.
#include "formats/palette/internal.h"

#include <string.h>

enum { FORM_BYTES = 12, CHUNK_HEAD_BYTES = 8, TABLE_HEAD_BYTES = 4, ENTRY_BYTES = 4 };
enum { VERSION = 0x300 };

static bool recognises(const Probe *probe) {
    return PROBE_HAS(probe, 0, "RIFF") && PROBE_HAS(probe, 8, "PAL ");
}

static bool find_data(Parser *parser) {
    for (const uint8_t *head; (head = take_bytes(parser, CHUNK_HEAD_BYTES));) {
        if (memcmp(head, "data", 4) == 0) return true;
        if (memcmp(head, "plth", 4) == 0)
            return FAIL(parser->error,
                        "this is an extended RIFF palette, which may be YUV or XYZ; save it "
                        "as a plain RGB one");
        uint64_t size = load32le(head + 4);
        if (!take_bytes(parser, size + size % 2)) break;
    }
    return false;
}

// It goes by the count, since programs differ in what they put in the two sizes.
static bool read_riff(Parser *parser) {
    if (!take_bytes(parser, FORM_BYTES) || !find_data(parser)) return false;
    const uint8_t *table = take_bytes(parser, TABLE_HEAD_BYTES);
    for (uint32_t i = 0; table && i < load16le(table + 2); i++) {
        const uint8_t *entry = take_bytes(parser, ENTRY_BYTES);
        if (!entry) return false;
        Swatch swatch = {.rgba = {entry[0], entry[1], entry[2], 255}};
        parser_keep(parser, entry + 3, 1, &swatch.record);
        if (!parser_add(parser, swatch)) return false;
    }
    return table;
}

static bool write_riff(const Listing *listing, Bytes *file) {
    size_t count = listing->count, size = TABLE_HEAD_BYTES + count * ENTRY_BYTES;
    uint8_t head[FORM_BYTES + CHUNK_HEAD_BYTES + TABLE_HEAD_BYTES] = "RIFF....PAL data";
    store32le(head + 4, 4 + CHUNK_HEAD_BYTES + size);
    store32le(head + FORM_BYTES + 4, size);
    store32le(head + FORM_BYTES + CHUNK_HEAD_BYTES, count << 16 | VERSION);
    bytes_append(file, head, sizeof head);
    for (const Listed *colour = listing->colours; colour < listing->colours + count; colour++) {
        bytes_append(file, colour->rgba, 3);
        bytes_append_number(file, colour->record ? *colour->record : 0, 1);
    }
    return true;
}

const struct PaletteFormat riff_format = {.extension = ".pal",
                                          .most_colours = UINT16_MAX,
                                          .recognises = recognises,
                                          .read = read_riff,
                                          .write = write_riff};
