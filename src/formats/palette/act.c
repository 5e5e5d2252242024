// Photoshop's colour tables: 256 RGB triples, then perhaps two 16-bit numbers, the count of colours
// in use and the index of a transparent one.
#include "formats/palette/internal.h"

#include <string.h>

enum { COLOURS = 256, TABLE_BYTES = 3 * COLOURS, FULL_BYTES = TABLE_BYTES + 4, NO_INDEX = 0xffff };

bool act_may_be(const Probe *probe) {
    return probe->size == TABLE_BYTES ||
           (probe->size == FULL_BYTES && load16(probe->start + TABLE_BYTES) <= COLOURS);
}

// The first colours can spell any other format's signature.
static bool recognises(const Probe *probe) {
    return format_has_extension(probe->path, ".act") && act_may_be(probe);
}

static bool read_act(Parser *parser) {
    size_t size = parser->rest.length;
    if (size != TABLE_BYTES && size != FULL_BYTES)
        return FAIL(parser->error,
                    "the file is %s: an .act has %d or %d bytes, not %zu; save it again",
                    size < FULL_BYTES ? "truncated" : "too long", TABLE_BYTES, FULL_BYTES, size);
    const uint8_t *table = take_bytes(parser, size);
    size_t count = size == FULL_BYTES ? load16(table + TABLE_BYTES) : COLOURS;
    size_t transparent = size == FULL_BYTES ? load16(table + TABLE_BYTES + 2) : NO_INDEX;
    if (count > COLOURS)
        return FAIL(parser->error,
                    "the .act declares %zu colours but has room for %d; save it again", count,
                    COLOURS);
    for (size_t i = 0; i < count; i++) {
        Swatch swatch = {.rgba[3] = i == transparent ? 0 : 255};
        memcpy(swatch.rgba, table + 3 * i, 3);
        if (!parser_add(parser, swatch)) return false;
    }
    return true;
}

static bool write_act(const Listing *listing, Bytes *file) {
    uint8_t table[FULL_BYTES] = {0};
    uint32_t count = (uint32_t)listing->count, transparent = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *rgba = listing->colours[i].rgba;
        memcpy(table + 3 * i, rgba, 3);
        if (rgba[3] == 255) continue;
        if (rgba[3] || transparent != NO_INDEX) return listing_refuse_alpha(listing, ".act");
        transparent = (uint32_t)i;
    }
    store16(table + TABLE_BYTES, count);
    store16(table + TABLE_BYTES + 2, transparent);
    bool plain = count == COLOURS && transparent == NO_INDEX; // the form that most programs read
    bytes_append(file, table, plain ? TABLE_BYTES : FULL_BYTES);
    return true;
}

// GIMP knows an .act only by its size.
static const char *caveat(const Bytes *file) {
    return file->size == FULL_BYTES
               ? "GIMP opens an .act only if it has 256 opaque colours; for GIMP, write a .gpl"
               : NULL;
}

const struct PaletteFormat act_format = {.extension = ".act",
                                         .has_alpha = true,
                                         .most_colours = COLOURS,
                                         .recognises = recognises,
                                         .read = read_act,
                                         .write = write_act,
                                         .caveat = caveat};
