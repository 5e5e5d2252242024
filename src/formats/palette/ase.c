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

static bool take_name(Unread *body, Metadata *metadata, size_t *name, Error *error) {
    const uint8_t *count = take_bytes(body, NAME_COUNT_BYTES, error);
    return count && take_utf16(body, load16(count), metadata, name, error);
}

static bool read_colour(Unread *body, Metadata *metadata, Error *error) {
    Swatch swatch = {.rgba[3] = 255};
    const uint8_t *model = NULL;
    if (!take_name(body, metadata, &swatch.name, error) ||
        !(model = take_bytes(body, MODEL_BYTES, error)))
        return false;
    size_t channels = channels_of(model), size = MODEL_BYTES + 4 * channels;
    if (!channels)
        return refuse_model(model_is(model, "cmyk")   ? "CMYK"
                            : model_is(model, "lab ") ? "Lab"
                                                      : "of an unknown model",
                            metadata, error);
    const uint8_t *values = take_bytes(body, 4 * channels, error);
    if (!values) return false;
    for (size_t c = 0; c < 3; c++) {
        // The product is exact, so a fused multiply-add cannot change the level.
        double level = (double)(Float){load32(values + 4 * (c % channels))}.value * 255 + 0.5;
        if (!(level >= 0 && level < 256))
            return FAIL(error, "colour %zu has a value outside 0 to 1; save the palette again",
                        swatch_count(&metadata->swatches) + 1);
        swatch.rgba[c] = (uint8_t)level;
    }
    uint8_t record[RGB_RECORD_BYTES];
    memcpy(record, model, size);
    store16(record + size, body->left >= USE_BYTES ? load16(body->at) : USE_PROCESS);
    return swatches_keep(metadata, record, size + USE_BYTES, &swatch.record, error) &&
           swatches_add(metadata, swatch, error);
}

// A sort breaks groups up, but the name of a lone one is the palette's.
static bool read_ase(const Bytes *file, Metadata *metadata, Error *error) {
    Unread unread = {file->data, file->size};
    const uint8_t *header = take_bytes(&unread, HEADER_BYTES, error);
    if (!header) return false;
    size_t groups = 0;
    // Some programs count only the colours, so whole blocks past the count are read too.
    for (uint32_t i = 0; i < load32(header + 8) || unread.left >= HEAD_BYTES; i++) {
        const uint8_t *head = take_bytes(&unread, HEAD_BYTES, error);
        if (!head) return false;
        uint32_t kind = load16(head), size = load32(head + 2);
        if (i >= load32(header + 8) && kind != BLOCK_COLOUR && kind != BLOCK_GROUP &&
            kind != BLOCK_GROUP_END)
            break;
        Unread body = {take_bytes(&unread, size, error), size};
        if (!body.at || (kind == BLOCK_COLOUR && !read_colour(&body, metadata, error)))
            return false;
        if (kind == BLOCK_GROUP && !groups++ && size &&
            !take_name(&body, metadata, &metadata->title, error))
            return false;
    }
    if (groups > 1) metadata->title = 0;
    return true;
}

// `name` may be NULL.
static bool write_block(Bytes *file, uint32_t kind, const char *name, const uint8_t *record,
                        size_t size, Error *error) {
    size_t start = file->size;
    if (!bytes_append(file, (uint8_t[HEAD_BYTES]){0}, HEAD_BYTES, error) ||
        (name && !append_utf16(file, name, NAME_COUNT_BYTES, error)) ||
        (size && !bytes_append(file, record, size, error)))
        return false;
    store16(file->data + start, kind);
    store32(file->data + start + 2, (uint32_t)(file->size - start - HEAD_BYTES));
    return true;
}

static bool write_colour(const Listing *listing, const Swatch *swatch, Bytes *file, Error *error) {
    uint8_t fresh[RGB_RECORD_BYTES] = "RGB ";
    for (size_t c = 0; c < 3; c++)
        store32(fresh + MODEL_BYTES + 4 * c, (Float){.value = (float)swatch->rgba[c] / 255}.bits);
    store16(fresh + sizeof fresh - USE_BYTES, USE_PROCESS);
    const uint8_t *record =
        swatch->record ? (const uint8_t *)listing->text + swatch->record : fresh;
    ColourCode code;
    return write_block(file, BLOCK_COLOUR, listing_name(listing, swatch, &code), record,
                       MODEL_BYTES + 4 * channels_of(record) + USE_BYTES, error);
}

static bool write_ase(const Listing *listing, Bytes *file, Error *error) {
    const char *group = listing->title;
    uint8_t header[HEADER_BYTES] = "ASEF\0\1\0\0"; // version 1.0
    store32(header + 8, (uint32_t)listing_count(listing) + (group ? 2 : 0));
    bool ok = bytes_append(file, header, sizeof header, error) &&
              (!group || write_block(file, BLOCK_GROUP, group, NULL, 0, error));
    for (size_t i = 0; ok && i < listing_count(listing); i++)
        ok = write_colour(listing, listing_at(listing, i), file, error);
    return ok && (!group || write_block(file, BLOCK_GROUP_END, NULL, NULL, 0, error));
}

const struct PaletteFormat ase_format = {.extension = ".ase",
                                         .most_colours = PALETTE_MAX_COLOURS,
                                         .recognises = recognises,
                                         .read = read_ase,
                                         .write = write_ase};
