// Adobe Swatch Exchange, big-endian. After the header come blocks, each a kind, a length and a
// body. A group's body is its name. A colour's is its name and a record: a model in four letters, a
// float for each channel, and whether it is a global, spot or process colour.
#include "formats/palette/internal.h"

#include <string.h>

enum { HEADER_BYTES = 12, HEAD_BYTES = 6, NAME_COUNT_BYTES = 2, MODEL_BYTES = 4, USE_BYTES = 2 };
enum { BLOCK_COLOUR = 1, BLOCK_GROUP = 0xc001, BLOCK_GROUP_END = 0xc002, USE_PROCESS = 2 };
enum { RGB_RECORD_BYTES = MODEL_BYTES + 3 * 4 + USE_BYTES };

typedef union {
    uint32_t bits;
    float value;
} Float;

static bool recognises(const Probe *probe) { return PROBE_HAS(probe, 0, "ASEF"); }

// Programs differ in the model's letter case.
static bool model_is(const uint8_t *record, const char *lower_case) {
    return (load32(record) | load32((const uint8_t *)"    ")) ==
           load32((const uint8_t *)lower_case);
}

static size_t channels_of(const uint8_t *record) {
    return model_is(record, "rgb ") ? 3 : model_is(record, "gray") ? 1 : 0;
}

static bool read_colour(Parser *body) {
    Swatch swatch = {.rgba[3] = 255};
    if (!take_utf16(body, NAME_COUNT_BYTES, &swatch.name)) return false;
    const uint8_t *model = take_bytes(body, MODEL_BYTES);
    if (!model) return false;
    size_t channels = channels_of(model), size = MODEL_BYTES + 4 * channels;
    if (!channels)
        return refuse_model(body, model_is(model, "cmyk")   ? "CMYK"
                                  : model_is(model, "lab ") ? "Lab"
                                                            : NULL);
    const uint8_t *values = take_bytes(body, 4 * channels);
    if (!values) return false;
    for (size_t c = 0; c < 3; c++) {
        // The product is exact, so a fused multiply-add cannot change the level.
        double level = (double)(Float){load32(values + 4 * (c % channels))}.value * 255 + 0.5;
        if (!(level >= 0 && level < 256))
            return FAIL(body->error,
                        "colour %zu has a value outside 0 to 1; save the palette again",
                        swatch_count(&body->metadata->swatches) + 1);
        swatch.rgba[c] = (uint8_t)level;
    }
    uint8_t record[RGB_RECORD_BYTES];
    memcpy(record, model, size);
    store16(record + size, body->rest.length >= USE_BYTES ? load16(model + size) : USE_PROCESS);
    parser_keep(body, record, size + USE_BYTES, &swatch.record);
    return parser_add(body, swatch);
}

// A sort breaks groups up, but the name of a lone one is the palette's.
static bool read_ase(Parser *parser) {
    const uint8_t *header = take_bytes(parser, HEADER_BYTES);
    if (!header) return false;
    size_t groups = 0, *title = &parser->metadata->title;
    // Some programs count only the colours, so whole blocks past the count are read too.
    for (uint32_t i = 0; i < load32(header + 8) || parser->rest.length >= HEAD_BYTES; i++) {
        const uint8_t *head = take_bytes(parser, HEAD_BYTES);
        if (!head) return false;
        uint32_t kind = load16(head), size = load32(head + 2);
        if (i >= load32(header + 8) && kind != BLOCK_COLOUR && kind != BLOCK_GROUP &&
            kind != BLOCK_GROUP_END)
            break;
        Parser body = *parser;
        body.rest.length = size;
        if (!take_bytes(parser, size) || (kind == BLOCK_COLOUR && !read_colour(&body)))
            return false;
        if (kind == BLOCK_GROUP && !groups++ && size && !take_utf16(&body, NAME_COUNT_BYTES, title))
            return false;
    }
    if (groups > 1) *title = 0;
    return true;
}

// `name` and `record` may be NULL.
static bool write_block(Bytes *file, uint32_t kind, const char *name, const uint8_t *record,
                        Error *error) {
    bytes_append_number(file, kind, 2);
    bytes_append_number(file, 0, 4); // for the body's size
    size_t body = file->size;
    if (name && !append_utf16(file, NAME_COUNT_BYTES, name, error)) return false;
    if (record) bytes_append(file, record, MODEL_BYTES + 4 * channels_of(record) + USE_BYTES);
    if (!file->failed) store32(file->data + body - 4, (uint32_t)(file->size - body));
    return true;
}

static bool write_colour(const Listed *colour, Bytes *file, Error *error) {
    uint8_t fresh[RGB_RECORD_BYTES] = "RGB ";
    for (size_t c = 0; c < 3; c++)
        store32(fresh + MODEL_BYTES + 4 * c, (Float){.value = (float)colour->rgba[c] / 255}.bits);
    store16(fresh + sizeof fresh - USE_BYTES, USE_PROCESS);
    return write_block(file, BLOCK_COLOUR, colour->name, colour->record ? colour->record : fresh,
                       error);
}

static bool write_ase(const Listing *listing, Bytes *file) {
    const char *group = listing->title;
    bytes_append(file, MAGIC("ASEF\0\1\0\0")); // version 1.0
    bytes_append_number(file, (uint32_t)listing->count + (group ? 2 : 0), 4);
    bool ok = !group || write_block(file, BLOCK_GROUP, group, NULL, listing->error);
    for (size_t i = 0; ok && i < listing->count; i++)
        ok = write_colour(&listing->colours[i], file, listing->error);
    return ok && (!group || write_block(file, BLOCK_GROUP_END, NULL, NULL, listing->error));
}

const struct PaletteFormat ase_format = {.extension = ".ase",
                                         .most_colours = PALETTE_MAX_COLOURS,
                                         .recognises = recognises,
                                         .read = read_ase,
                                         .write = write_ase};
