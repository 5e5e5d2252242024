// EXIF, and the turn that it asks for. Only its first directory and that one's children are read:
// the second describes a thumbnail.
#include "formats/picture/internal.h"

#include <string.h>

enum { TAG_ORIENTATION = 274, TAG_ACROSS = 282, TAG_DOWN = 283, TAG_UNIT = 296 };
enum { TAG_EXIF = 0x8769, TAG_COLOUR_SPACE = 0xa001, TAG_INTEROP = 0xa005, TAG_INTEROP_INDEX = 1 };
enum { TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_RATIONAL = 5 };
enum { UNIT_INCH = 2, UNIT_CENTIMETRE = 3, ENTRY_BYTES = 12 };

// Zero past the end.
static uint32_t number_at(const uint8_t *tiff, size_t size, uint64_t at, bool is_long) {
    if (at + (is_long ? 4 : 2) > size) return 0;
    if (tiff[0] == 'I') return is_long ? load32le(tiff + at) : load16le(tiff + at);
    return is_long ? load32(tiff + at) : load16(tiff + at);
}

// Where a tag's value lies, or `size` if it is missing. `link` is where the directory's offset
// lies.
static uint64_t find_value(const uint8_t *tiff, size_t size, uint64_t link, uint32_t tag) {
    uint64_t at = number_at(tiff, size, link, true);
    uint32_t count = at ? number_at(tiff, size, at, false) : 0;
    for (at += 2; count && at + ENTRY_BYTES <= size; count--, at += ENTRY_BYTES)
        if (number_at(tiff, size, at, false) == tag) return at + 8;
    return size;
}

// DCF's form is an uncalibrated space with the index R03. Some cameras write a space of 2.
static bool states_adobe_rgb(const uint8_t *tiff, size_t size) {
    enum { SPACE_ADOBE_RGB = 2, SPACE_UNCALIBRATED = 0xffff };
    uint64_t exif = find_value(tiff, size, 4, TAG_EXIF);
    uint32_t space = number_at(tiff, size, find_value(tiff, size, exif, TAG_COLOUR_SPACE), false);
    uint64_t index =
        find_value(tiff, size, find_value(tiff, size, exif, TAG_INTEROP), TAG_INTEROP_INDEX);
    return space == SPACE_ADOBE_RGB ||
           (space == SPACE_UNCALIBRATED && index < size && memcmp(tiff + index, "R03", 3) == 0);
}

void exif_take(Reading *reading, const uint8_t *data, size_t size) {
    size_t prefix = size >= 6 && memcmp(data, "Exif\0\0", 6) == 0 ? 6 : 0;
    data += prefix;
    size -= prefix;
    if (number_at(data, size, 2, false) != 42) return;
    reading->is_adobe_rgb |= states_adobe_rgb(data, size);
    uint64_t at = number_at(data, size, 4, true);
    uint32_t count = number_at(data, size, at, false), unit = UNIT_INCH;
    double density[2] = {0, 0};
    for (at += 2; count && at < size; count--, at += ENTRY_BYTES) {
        uint32_t tag = number_at(data, size, at, false),
                 type = number_at(data, size, at + 2, false);
        uint64_t value = number_at(data, size, at + 8, type != TYPE_SHORT);
        if (type == TYPE_SHORT || type == TYPE_LONG) {
            if (tag == TAG_UNIT) unit = value;
            if (tag == TAG_ORIENTATION && !reading->orientation && value <= 8)
                reading->orientation = value;
        } else if (type == TYPE_RATIONAL && (tag == TAG_ACROSS || tag == TAG_DOWN)) {
            double length = number_at(data, size, value + 4, true);
            if (length > 0) density[tag - TAG_ACROSS] = number_at(data, size, value, true) / length;
        }
    }
    for (size_t axis = 0; axis < 2; axis++)
        if (!reading->density[axis] && (unit == UNIT_INCH || unit == UNIT_CENTIMETRE))
            reading->density[axis] = pixels_per_metre(density[axis], unit == UNIT_CENTIMETRE);
}

// A band is filled column by column, so that a quarter turn reads whole cache lines.
enum { BAND_ROWS = 16 };

typedef struct {
    const uint8_t *corner;  // the stored pixel that belongs at the top left
    ptrdiff_t across, down; // bytes in the stored image for a step in the upright one
    Image *upright;
} Turn;

static void turn_band(void *context, size_t band) {
    const Turn *turn = context;
    const Image *to = turn->upright;
    size_t bytes = image_pixel_bytes(to), first = band * BAND_ROWS;
    size_t end = MIN(first + BAND_ROWS, to->height);
    for (size_t x = 0; x < to->width; x++)
        for (size_t y = first; y < end; y++)
            memcpy(to->samples + (y * to->width + x) * bytes,
                   turn->corner + (ptrdiff_t)x * turn->across + (ptrdiff_t)y * turn->down, bytes);
}

static void swap_density(Bytes *chunks) {
    uint8_t *chunk = png_chunk_find(chunks, "pHYs");
    if (!chunk) return;
    uint8_t *data = chunk + PNG_CHUNK_HEAD;
    uint32_t across = load32(data);
    store32(data, load32(data + 4));
    store32(data + 4, across);
    png_chunk_seal(chunk, "pHYs", load32(chunk));
}

bool reading_turn_upright(Reading *reading, Error *error) {
    uint32_t orientation = reading->orientation;
    if (orientation <= 1) return true;
    Image *stored = &reading->picture.image, upright = *stored;
    bool swap = reading_is_sideways(reading);
    if (swap) {
        upright.width = stored->height;
        upright.height = stored->width;
    }
    if (!image_allocate(&upright, error)) return false;

    ptrdiff_t column = (ptrdiff_t)image_pixel_bytes(stored), row = column * stored->width;
    const uint8_t *corner = stored->samples;
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
        corner += column * (stored->width - 1);
        column = -column;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        corner += row * (stored->height - 1);
        row = -row;
    }
    Turn turn = {corner, swap ? row : column, swap ? column : row, &upright};
    parallel_for(divide_up(upright.height, BAND_ROWS), turn_band, &turn);

    image_free(stored);
    *stored = upright;
    if (swap) swap_density(&reading->picture.metadata.chunks);
    return true;
}
