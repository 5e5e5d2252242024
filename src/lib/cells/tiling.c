// Cutting a picture into tiles, and moving them.
#include "base/parallel.h"
#include "lib/cells/tiles.h"

#include <string.h>

Tiling tiling_cut(uint32_t width, uint32_t height, uint32_t side) {
    uint32_t shorter = MIN(width, height);
    return side > shorter ? (Tiling){shorter, shorter, 0, 1, 1}
                          : (Tiling){side, side, 0, width / side, height / side};
}

void tiling_copy(Tiling tiling, const Image *from, Corner source, const Image *to,
                 Corner destination) {
    size_t bytes = image_pixel_bytes(from);
    for (size_t y = 0; y < tiling.height; y++)
        memcpy(to->samples + ((destination.y + y) * to->width + destination.x) * bytes,
               from->samples + ((source.y + y) * from->width + source.x) * bytes,
               tiling.width * bytes);
}

typedef struct {
    Tiling tiling;
    const Image *from, *to;
    const uint32_t *origins;
} Moving;

static void move_row(void *context, size_t row) {
    const Moving *job = context;
    Tiling tiling = job->tiling;
    for (size_t tile = row * tiling.columns; tile < (row + 1) * tiling.columns; tile++)
        tiling_copy(tiling, job->from, tiling_corner(tiling, job->origins[tile]), job->to,
                    tiling_corner(tiling, tile));
}

bool tiling_permute(Tiling tiling, const Image *image, const uint32_t *origins, Image *moved,
                    Error *error) {
    if (!image_copy(image, moved, error)) return false;
    parallel_for(tiling.rows, move_row, &(Moving){tiling, image, moved, origins});
    return true;
}

uint8_t *tiling_least(Tiling tiling, const uint8_t *bytes, uint32_t width, Error *error) {
    uint8_t *least = allocate(tiling_count(tiling), 1, error);
    for (size_t tile = 0; least && tile < tiling_count(tiling); tile++) {
        Corner corner = tiling_corner(tiling, tile);
        uint8_t low = UINT8_MAX;
        for (size_t y = corner.y; y < corner.y + tiling.height; y++)
            for (size_t x = corner.x; x < corner.x + tiling.width; x++)
                low = MIN(low, bytes[y * width + x]);
        least[tile] = low;
    }
    return least;
}
