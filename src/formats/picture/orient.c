#include "base/parallel.h"
#include "formats/picture/internal.h"

#include <string.h>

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
    size_t end = first + BAND_ROWS < to->height ? first + BAND_ROWS : to->height;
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
    store32(data + load32(chunk), png_chunk_checksum(chunk));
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
