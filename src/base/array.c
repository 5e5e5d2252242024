#include "base/array.h"

#include "base/base.h"

#include <string.h>

static inline uint16_t sample(const uint8_t *cell, size_t channel, bool wide) {
    if (!wide) return (uint16_t)(cell[channel] * 257);
    uint16_t value;
    memcpy(&value, cell + channel * sizeof value, sizeof value);
    return value;
}

static inline void read_cells(const uint8_t *cell, size_t channels, bool wide, size_t count,
                              Rgba *colours) {
    size_t step = channels < 3 ? 0 : 1;
    for (size_t i = 0; i < count; i++, cell += channels << wide)
        colours[i] =
            (Rgba){sample(cell, 0, wide), sample(cell, step, wide), sample(cell, 2 * step, wide),
                   channels % 2 ? UINT16_MAX : sample(cell, channels - 1, wide)};
}

void array_read(const pixsort_array *array, size_t first, size_t count, Rgba *colours) {
    size_t bytes = array_cell_bytes(array), x = first % array->width;
    bool wide = array->sample_type == PIXSORT_U16;
    for (size_t y = first / array->width; count; y++, x = 0) {
        const uint8_t *cell = array_row(array, y) + x * bytes;
        size_t part = MIN(count, array->width - x);
        // Constants turn the two usual formats into tight loops.
        if (!wide && array->channels == 3)
            read_cells(cell, 3, false, part, colours);
        else if (!wide && array->channels == 4)
            read_cells(cell, 4, false, part, colours);
        else
            read_cells(cell, array->channels, wide, part, colours);
        colours += part;
        count -= part;
    }
}

bool translucent_pixels_move(const pixsort_array *array, pixsort_translucent translucent) {
    enum { CHUNK = 1024 };
    if (translucent != PIXSORT_TRANSLUCENT_AUTO) return translucent == PIXSORT_TRANSLUCENT_MOVE;
    if (array->channels % 2) return false;
    size_t pixels = array_cells(array), opaque = 0, visible = 0;
    for (size_t first = 0; first < pixels; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(pixels - first, CHUNK);
        array_read(array, first, count, colours);
        for (size_t i = 0; i < count; i++) {
            opaque += colours[i].a == UINT16_MAX;
            visible += colours[i].a != 0;
        }
    }
    return visible - opaque > opaque;
}
