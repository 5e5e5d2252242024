#include "lib/sort/keys.h"

#include "base/parallel.h"

#include <stdlib.h>

enum { WHITE = 255, FRACTION_BITS = 16, BOTH_HALVES = 0x10001 };

bool fade_limits(const uint8_t *fade, const Grid *grid) {
    for (uint32_t i = 0; fade && i < grid_pixels(grid); i++)
        if (fade[i] != WHITE) return true;
    return false;
}

typedef struct {
    const Grid *grid;
    const uint8_t *fade;
    uint32_t *plane;
    uint32_t curve[WHITE + 1]; // each grey's reach, with FRACTION_BITS after the point
} Fading;

// A step from one whole reach to the next would show as a line, so the fraction is dithered. The
// two multipliers are those of the R2 sequence, which leaves no clumps.
static void fade_band(void *context, size_t band) {
    const Fading *work = context;
    const Grid *grid = work->grid;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const uint8_t *greys = work->fade + (size_t)y * (size_t)grid->width;
        uint32_t *row = work->plane + grid_cell(grid, 0, y);
        for (uint32_t x = 0; x < (uint32_t)grid->width; x++) {
            uint32_t dither = (x * 49472 + (uint32_t)y * 37345) % (1U << FRACTION_BITS);
            row[x] = ((work->curve[greys[x]] + dither) >> FRACTION_BITS) * BOTH_HALVES;
        }
    }
}

uint32_t *fade_reaches(const uint8_t *fade, Grid *grid, Error *error) {
    Fading work = {grid, fade, allocate(grid_cells(grid), sizeof *work.plane, error), {0}};
    if (!work.plane) return NULL;
    for (uint64_t grey = 0; grey <= WHITE; grey++)
        work.curve[grey] = (uint32_t)((grey * grey * grey * grid->reach << FRACTION_BITS) /
                                      ((uint64_t)WHITE * WHITE * WHITE));
    parallel_for(band_count(grid), fade_band, &work);
    uint8_t lightest = 0;
    for (uint32_t i = 0; i < grid_pixels(grid); i++) lightest = MAX(lightest, fade[i]);
    grid->reach = (uint32_t)divide_up(work.curve[lightest], 1U << FRACTION_BITS);
    return work.plane;
}

// A block that used all of its reach would strand those of its pixels that belong elsewhere, so it
// leaves them an eighth.
static uint32_t coarser_reach(uint32_t reach, const Grid *grid) {
    if (reach >= free_reach(grid)) return reach / 2;
    uint32_t halved = reach * 7 / 16;
    return halved < FADE_RADII ? 0 : halved;
}

uint32_t *reaches_halve(const Grid *grid, const uint32_t *reaches, Error *error) {
    Grid coarse = grid_halved(grid, 1);
    uint32_t *plane = allocate(grid_cells(&coarse), sizeof *plane, error);
    for (int32_t y = 0; plane && y < coarse.height; y++) {
        const uint32_t *upper = reaches + grid_cell(grid, 0, 2 * y), *lower = upper + grid->stride;
        uint32_t *to = plane + grid_cell(&coarse, 0, y);
        for (int32_t x = 0; x < coarse.width; x++, upper += 2, lower += 2) {
            uint32_t least = MIN(MIN(upper[0], upper[1]), MIN(lower[0], lower[1])) >> 16;
            to[x] = coarser_reach(least, grid) * BOTH_HALVES;
        }
    }
    return plane;
}
