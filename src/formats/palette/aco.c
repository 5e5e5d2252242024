// Photoshop's swatches, in big-endian 16-bit words. A section is its version, a count and that many
// records: a model and four values, and in version 2 a name. A file has version 1, 2, or 1 then 2.
#include "formats/palette/internal.h"

#include <string.h>

enum { HEAD_BYTES = 4, RECORD_BYTES = 10, NAME_COUNT_BYTES = 4, MODEL_RGB = 0 };

// NULL for a number that is no model.
static const char *model_name(uint32_t model) {
    enum { FIRST_BOOK = 3000, LAST_BOOK = 3100 };
    // Programs disagree on which end of the greyscale is black.
    static const char *const names[] = {"RGB",       "HSB",      "CMYK", "Pantone",
                                        "Focoltone", "Trumatch", "Toyo", "Lab",
                                        "Grayscale", "CMYK",     "HKS"};
    if (model < COUNT_OF(names)) return names[model];
    return model >= FIRST_BOOK && model <= LAST_BOOK ? "from a book of inks" : NULL;
}

// There is no signature, so the records must all make sense, as far as their places are known.
static bool recognises(const Probe *probe) {
    if (probe->size < HEAD_BYTES + RECORD_BYTES) return false;
    size_t version = load16(probe->start), count = load16(probe->start + 2);
    size_t end = HEAD_BYTES + (version == 1 ? count : 1) * RECORD_BYTES;
    if ((version != 1 && version != 2) || !count) return false;
    for (size_t at = HEAD_BYTES; at + RECORD_BYTES <= MIN(end, probe->size); at += RECORD_BYTES)
        if (!model_name(load16(probe->start + at))) return false;
    if (end + 4 > probe->size) return end == probe->size || probe->size == PROBE_BYTES;
    uint32_t next = load32(probe->start + end); // a second section, or the length of a name
    return version == 1 ? next == (2 << 16 | count) : next >> 16 == 0 && !act_may_be(probe);
}

// Photoshop writes an 8-bit value twice over, and other programs once, followed by zero.
static uint8_t narrow(uint32_t value) { return value & 255 ? channel_to_byte(value) : value >> 8; }

static bool read_colour(Parser *parser, bool named) {
    const uint8_t *record = take_bytes(parser, RECORD_BYTES);
    if (!record) return false;
    if (load16(record) != MODEL_RGB) return refuse_model(parser, model_name(load16(record)));
    Swatch swatch = {.rgba[3] = 255};
    for (size_t c = 0; c < 3; c++) swatch.rgba[c] = narrow(load16(record + 2 + 2 * c));
    parser_keep(parser, record, RECORD_BYTES, &swatch.record);
    return (!named || take_utf16(parser, NAME_COUNT_BYTES, &swatch.name)) &&
           parser_add(parser, swatch);
}

// What follows version 2 describes the groups, which a sort breaks up.
static bool read_aco(Parser *parser) {
    const Span *rest = &parser->rest;
    for (uint32_t last = 0; last < 2;) {
        if (last && (!rest->length || (rest->length >= 2 && memcmp(rest->start, "\0\2", 2) != 0)))
            break;
        const uint8_t *head = take_bytes(parser, HEAD_BYTES);
        if (!head) return false;
        last = load16(head);
        if (last != 1 && last != 2)
            return FAIL(parser->error, "the file does not start as an .aco does; save it again");
        parser->metadata->swatches.size = 0; // version 2 repeats version 1
        for (uint32_t i = 0; i < load16(head + 2); i++)
            if (!read_colour(parser, last == 2)) return false;
    }
    return true;
}

static bool write_aco(const Listing *listing, Bytes *file) {
    for (uint32_t version = 1; version <= 2; version++) {
        bytes_append_number(file, version << 16 | (uint32_t)listing->count, HEAD_BYTES);
        for (size_t i = 0; i < listing->count; i++) {
            const Listed *colour = &listing->colours[i];
            uint8_t fresh[RECORD_BYTES] = {0};
            for (size_t c = 0; c < 3; c++) store16(fresh + 2 + 2 * c, colour->rgba[c] * 257);
            bytes_append(file, colour->record ? colour->record : fresh, RECORD_BYTES);
            if (version == 2 && !append_utf16(file, NAME_COUNT_BYTES, colour->name, listing->error))
                return false;
        }
    }
    return true;
}

const struct PaletteFormat aco_format = {.extension = ".aco",
                                         .most_colours = UINT16_MAX,
                                         .recognises = recognises,
                                         .read = read_aco,
                                         .write = write_aco};
