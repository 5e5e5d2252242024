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

static bool read_colour(Unread *unread, bool named, Metadata *metadata, Error *error) {
    const uint8_t *record = take_bytes(unread, RECORD_BYTES + named * NAME_COUNT_BYTES, error);
    if (!record) return false;
    const char *model = model_name(load16(record));
    if (load16(record) != MODEL_RGB)
        return refuse_model(model ? model : "of an unknown model", metadata, error);
    Swatch swatch = {.rgba[3] = 255};
    for (size_t c = 0; c < 3; c++) swatch.rgba[c] = narrow(load16(record + 2 + 2 * c));
    return swatches_keep(metadata, record, RECORD_BYTES, &swatch.record, error) &&
           (!named ||
            take_utf16(unread, load32(record + RECORD_BYTES), metadata, &swatch.name, error)) &&
           swatches_add(metadata, swatch, error);
}

// What follows version 2 describes the groups, which a sort breaks up.
static bool read_aco(const Bytes *file, Metadata *metadata, Error *error) {
    Unread unread = {file->data, file->size};
    for (uint32_t last = 0; last < 2;) {
        if (last && (!unread.left || (unread.left >= 2 && load16(unread.at) != 2))) break;
        const uint8_t *head = take_bytes(&unread, HEAD_BYTES, error);
        if (!head) return false;
        last = load16(head);
        if (last != 1 && last != 2)
            return FAIL(error, "the file does not start as an .aco does; save it again");
        metadata->swatches.size = 0; // version 2 repeats version 1
        for (uint32_t i = 0; i < load16(head + 2); i++)
            if (!read_colour(&unread, last == 2, metadata, error)) return false;
    }
    return true;
}

static bool write_section(const Listing *listing, uint32_t version, Bytes *file, Error *error) {
    uint8_t head[HEAD_BYTES];
    store32(head, version << 16 | (uint32_t)listing_count(listing));
    bool ok = bytes_append(file, head, sizeof head, error);
    for (size_t i = 0; ok && i < listing_count(listing); i++) {
        const Swatch *swatch = listing_at(listing, i);
        uint8_t record[RECORD_BYTES] = {0};
        for (size_t c = 0; c < 3; c++) store16(record + 2 + 2 * c, swatch->rgba[c] * 257);
        if (swatch->record) memcpy(record, listing->text + swatch->record, sizeof record);
        ColourCode code;
        ok = bytes_append(file, record, sizeof record, error) &&
             (version == 1 ||
              append_utf16(file, listing_name(listing, swatch, &code), NAME_COUNT_BYTES, error));
    }
    return ok;
}

static bool write_aco(const Listing *listing, Bytes *file, Error *error) {
    return write_section(listing, 1, file, error) && write_section(listing, 2, file, error);
}

const struct PaletteFormat aco_format = {.extension = ".aco",
                                         .most_colours = UINT16_MAX,
                                         .recognises = recognises,
                                         .read = read_aco,
                                         .write = write_aco};
