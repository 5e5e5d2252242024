// Microsoft's RIFF palettes, little-endian. The data chunk is Windows's LOGPALETTE: a version, a
// count, and for each colour its red, green, blue and flags.
#include "formats/palette/internal.h"

#include <string.h>

enum { FORM_BYTES = 12, CHUNK_HEAD_BYTES = 8, TABLE_HEAD_BYTES = 4, ENTRY_BYTES = 4 };
enum { VERSION = 0x300 };

static bool recognises(const Probe *probe) {
    return PROBE_HAS(probe, 0, "RIFF") && PROBE_HAS(probe, 8, "PAL ");
}

static bool find_data(Unread *unread, Error *error) {
    for (const uint8_t *head; (head = take_bytes(unread, CHUNK_HEAD_BYTES, error));) {
        if (memcmp(head, "data", 4) == 0) return true;
        if (memcmp(head, "plth", 4) == 0)
            return FAIL(error, "this is an extended RIFF palette, which may be YUV or XYZ; save it "
                               "as a plain RGB one");
        uint64_t size = load32le(head + 4);
        if (!take_bytes(unread, size + size % 2, error)) break;
    }
    return false;
}

// It goes by the count, since programs differ in what they put in the two sizes.
static bool read_riff(const Bytes *file, Metadata *metadata, Error *error) {
    Unread unread = {file->data, file->size};
    const uint8_t *table = NULL;
    if (!take_bytes(&unread, FORM_BYTES, error) || !find_data(&unread, error) ||
        !(table = take_bytes(&unread, TABLE_HEAD_BYTES, error)))
        return false;
    for (uint32_t i = 0; i < load16le(table + 2); i++) {
        const uint8_t *entry = take_bytes(&unread, ENTRY_BYTES, error);
        if (!entry) return false;
        Swatch swatch = {.rgba = {entry[0], entry[1], entry[2], 255}};
        if (!swatches_keep(metadata, entry + 3, 1, &swatch.record, error) ||
            !swatches_add(metadata, swatch, error))
            return false;
    }
    return true;
}

static bool write_riff(const Listing *listing, Bytes *file, Error *error) {
    size_t count = listing_count(listing), size = TABLE_HEAD_BYTES + count * ENTRY_BYTES;
    uint8_t head[FORM_BYTES + CHUNK_HEAD_BYTES + TABLE_HEAD_BYTES] = "RIFF....PAL data";
    store32le(head + 4, 4 + CHUNK_HEAD_BYTES + size);
    store32le(head + FORM_BYTES + 4, size);
    store32le(head + FORM_BYTES + CHUNK_HEAD_BYTES, count << 16 | VERSION);
    bool ok = bytes_append(file, head, sizeof head, error);
    for (size_t i = 0; ok && i < count; i++) {
        const Swatch *swatch = listing_at(listing, i);
        ok = bytes_append(file, swatch->rgba, 3, error) &&
             bytes_append(file, swatch->record ? listing->text + swatch->record : "", 1, error);
    }
    return ok;
}

const struct PaletteFormat riff_format = {.extension = ".pal",
                                          .most_colours = UINT16_MAX,
                                          .recognises = recognises,
                                          .read = read_riff,
                                          .write = write_riff};
