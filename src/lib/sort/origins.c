#include "lib/sort/keys.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const Keys *keys;
    Arrangement arrangement;
    uint32_t *origins;
    atomic_uchar *taken; // for each pixel of the image
    atomic_bool broken;
} Finding;

static void find_band(void *context, size_t band) {
    Finding *work = context;
    const Grid *grid = &work->keys->grid;
    const Arrangement from = work->arrangement;
    const Grid coarse = grid_halved(grid, from.level);
    const int32_t within = (1 << from.level) - 1;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const uint32_t *keys = work->keys->keys + grid_cell(grid, 0, y);
        size_t row = grid_cell(&coarse, 0, y >> from.level);
        uint32_t index = (uint32_t)y * (uint32_t)grid->width;
        for (int32_t x = 0; x < grid->width; x++, index++) {
            int32_t from_x = x, from_y = y;
            if (from.places) {
                uint32_t place = from.places[row + (size_t)(x >> from.level)];
                from_x = place_x(place) << from.level | (x & within);
                from_y = place_y(place) << from.level | (y & within);
            }
            bool inside = from_x < grid->width && from_y < grid->height;
            uint32_t origin =
                inside ? (uint32_t)from_y * (uint32_t)grid->width + (uint32_t)from_x : 0;
            if (from.sources) origin = from.sources[origin];
            if (!inside || (origin != index && !(keys[x] & KEY_MOVABLE))) work->broken = true;
            work->origins[index] = origin;
        }
        // In a loop of their own, these scattered writes overlap one another.
        for (index -= (uint32_t)grid->width; index < (y + 1U) * (uint32_t)grid->width; index++)
            atomic_store_explicit(work->taken + work->origins[index], 1, memory_order_relaxed);
    }
}

// There are as many origins as pixels, so if each is taken, none is taken twice.
static void check_band(void *context, size_t band) {
    Finding *work = context;
    const Grid *grid = &work->keys->grid;
    size_t width = (size_t)grid->width, end = (size_t)band_start(grid, band + 1) * width;
    unsigned all = 1;
    for (size_t i = (size_t)band_start(grid, band) * width; i < end; i++)
        all &= atomic_load_explicit(work->taken + i, memory_order_relaxed);
    if (!all) work->broken = true;
}

bool origins_find(const Keys *keys, Arrangement arrangement, uint32_t *origins, Error *error) {
    Finding work = {keys, arrangement,
                    .taken = allocate(grid_pixels(&keys->grid), sizeof *work.taken, error)};
    work.origins = origins;
    if (!work.taken) return false;
    parallel_for(band_count(&keys->grid), find_band, &work);
    parallel_for(band_count(&keys->grid), check_band, &work);
    free(work.taken);
    return !work.broken || FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                                   "the device's result would lose pixels, so it was thrown away; "
                                   "try another device");
}

void origins_reset(const Grid *grid, uint32_t *origins) {
    for (uint32_t i = 0; i < grid_pixels(grid); i++) origins[i] = i;
}
