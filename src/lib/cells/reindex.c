#include "lib/cells/reindex.h"

#include <string.h>

enum { ENTRY_BYTES = 4 };

bool reindex_lay_out(const Image *image, uint32_t columns, Image *grid, Error *error) {
    *grid = (Image){.colour = COLOUR_RGBA, .depth = 8};
    if (!image_size_grid(grid, image->palette_size, columns, error) || !image_allocate(grid, error))
        return false;
    memcpy(grid->samples, image->palette, (size_t)image->palette_size * ENTRY_BYTES);
    return true;
}

bool reindex_apply(const Image *image, const Image *grid, Image *reindexed, Error *error) {
    *reindexed = *image;
    if (!image_allocate(reindexed, error)) return false;
    memcpy(reindexed->palette, grid->samples, (size_t)image->palette_size * ENTRY_BYTES);
    // Equal entries stay apart, and in their order: a game may recolour one of them.
    uint8_t new_index[256] = {0};
    bool taken[256] = {0};
    for (size_t old = 0; old < image->palette_size; old++) {
        size_t place = 0;
        while (place + 1 < image->palette_size &&
               (taken[place] ||
                memcmp(reindexed->palette[place], image->palette[old], ENTRY_BYTES) != 0))
            place++;
        taken[place] = true;
        new_index[old] = (uint8_t)place;
    }
    for (size_t i = 0; i < image_pixels(image); i++)
        reindexed->samples[i] = new_index[image->samples[i]];
    return true;
}
