#include "lib/cells/grid.h"

#include "base/base.h"
#include "base/image.h"
#include "lib/cells/shape/clearable.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 10 };

// Lists the indices of the pixels to take.
static bool choose(const Image *image, bool distinct, uint32_t *chosen, size_t *count,
                   Error *error) {
    ColourSet seen = {0};
    bool ok = true;
    for (size_t first = 0; ok && first < image_pixels(image); first += CHUNK) {
        Rgba colours[CHUNK];
        size_t length = MIN(image_pixels(image) - first, CHUNK);
        image_read(image, first, length, colours);
        for (size_t i = 0; ok && i < length; i++) {
            if (!colours[i].a) continue;
            ok = !distinct || colour_set_add(&seen, colours[i], error);
            if (!distinct || seen.count > *count) chosen[(*count)++] = (uint32_t)(first + i);
        }
    }
    colour_set_free(&seen);
    return ok && (*count || FAIL(error, "the image is wholly transparent, so it has no colours to "
                                        "list; use another image"));
}

static bool clear_from(Image *grid, size_t first, Error *error) {
    Clearable clearable;
    bool ok = clearable_create(grid, &clearable, error);
    image_free(grid);
    *grid = clearable.image;
    size_t bytes = image_pixel_bytes(grid);
    for (size_t i = first; ok && i < image_pixels(grid); i++)
        memcpy(grid->samples + i * bytes, clearable.clear, bytes);
    return ok;
}

static bool gather(const Image *image, bool distinct, uint32_t columns, Image *grid, Error *error) {
    *grid = *image;
    grid->samples = NULL;
    size_t count = 0, bytes = image_pixel_bytes(image);
    uint32_t *chosen = allocate(image_pixels(image), sizeof *chosen, error);
    bool ok = chosen && choose(image, distinct, chosen, &count, error) &&
              image_size_grid(grid, count, columns, error) && image_allocate(grid, error);
    for (size_t i = 0; ok && i < count; i++)
        memcpy(grid->samples + i * bytes, image->samples + chosen[i] * bytes, bytes);
    free(chosen);
    return ok && (count == image_pixels(grid) || clear_from(grid, count, error));
}

bool grid_gather(const Image *image, uint32_t columns, Image *grid, Error *error) {
    return gather(image, false, columns, grid, error);
}

bool grid_keep_distinct(Image *image, uint32_t columns, Error *error) {
    Image grid;
    bool ok = gather(image, true, columns, &grid, error);
    image_free(image);
    *image = grid;
    return ok;
}
