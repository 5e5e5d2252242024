#include "lib/sort/pyramid.h"

#include "base/parallel.h"

#include <stdlib.h>

enum {
    LEAST_BLOCKS = 2000,  // fewer would settle the layout too roughly
    LEAST_PIXELS = 32000, // fewer are quick to sort as they are, and end a little smoother so
};

typedef struct {
    const Keys *keys;
    Blocks *blocks;
} Counting;

static void count_row(void *context, size_t row) {
    const Counting *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t depth = work->blocks->depth;
    uint32_t *counts = work->blocks->capacities + grid_cell(&work->blocks->grid, 0, (int32_t)row);
    int32_t end = MIN((int32_t)(row + 1) << depth, grid->height);
    for (int32_t y = (int32_t)row << depth; y < end; y++) {
        const uint32_t *keys = work->keys->keys + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) counts[x >> depth] += keys[x] / KEY_MOVABLE % 2;
    }
}

bool blocks_choose(Blocks *blocks, const Keys *keys, uint32_t most_depth, Error *error) {
    for (uint32_t depth = most_depth; depth; depth--) {
        if (keys->movable >> 2 * depth < LEAST_BLOCKS || keys->movable < LEAST_PIXELS) continue;
        *blocks = (Blocks){.depth = depth, .grid = grid_halved(&keys->grid, depth)};
        size_t cells = grid_cells(&blocks->grid);
        blocks->capacities = allocate(cells, sizeof *blocks->capacities, error);
        if (!blocks->capacities) return false;
        parallel_for((size_t)blocks->grid.height, count_row, &(Counting){keys, blocks});
        for (size_t cell = 0; cell < cells; cell++) {
            blocks->count += blocks->capacities[cell] > 0;
            blocks->full += blocks->capacities[cell] == 1U << 2 * depth;
        }
        // The others stay still until they come apart into smaller blocks that are full.
        if (4 * blocks->full >= 3 * blocks->count) return true;
        free(blocks->capacities);
    }
    *blocks = (Blocks){.grid = keys->grid};
    return true;
}

// Among blocks of one flat colour, those beside another colour must be the first to take its
// surplus. So a block's colour leans a little toward those around it.
static uint32_t leaning_colour(const Blocks *blocks, const uint32_t *plane, uint32_t cell) {
    enum { AROUND = 2, OWN_WEIGHT = 64 };
    Mean mean = {.count = OWN_WEIGHT};
    for (int c = 0; c < 3; c++) mean.sums[c] = OWN_WEIGHT * key_channel(plane[cell], c);
    for (int32_t dy = -AROUND; dy <= AROUND; dy++) {
        for (int32_t dx = -AROUND; dx <= AROUND; dx++) {
            uint32_t step = (uint32_t)(dy * blocks->grid.stride + dx);
            if (blocks->capacities[cell + step]) mean_add(&mean, plane[cell + step]);
        }
    }
    return mean_key(&mean);
}

Item *blocks_bins(const Blocks *blocks, const uint32_t *plane, bool leaning, Error *error) {
    Item *bins = allocate(blocks->count, sizeof *bins, error), *bin = bins;
    for (uint32_t cell = 0; bins && cell < grid_cells(&blocks->grid); cell++) {
        if (!blocks->capacities[cell]) continue;
        *bin++ = (Item){!plane    ? 0
                        : leaning ? leaning_colour(blocks, plane, cell)
                                  : plane[cell],
                        cell};
    }
    return bins;
}

typedef struct {
    Grid fine, coarse;
    const uint32_t *from;
    uint32_t *to;
} Halving;

static void halve_band(void *context, size_t band) {
    const Halving *work = context;
    const Grid *coarse = &work->coarse;
    for (int32_t y = band_start(coarse, band); y < band_start(coarse, band + 1); y++) {
        const uint32_t *upper = work->from + grid_cell(&work->fine, 0, 2 * y);
        const uint32_t *lower = upper + work->fine.stride;
        uint32_t *to = work->to + grid_cell(coarse, 0, y);
        for (int32_t x = 0; x < coarse->width; x++, upper += 2, lower += 2) {
            const uint32_t four[] = {upper[0], upper[1], lower[0], lower[1]};
            uint32_t movable = four[0] & four[1] & four[2] & four[3] & KEY_MOVABLE;
            Mean mean = {0};
            if (movable) { // the usual case, in which the count is a constant
                for (size_t i = 0; i < COUNT_OF(four); i++) mean_add(&mean, four[i]);
                to[x] = mean_key(&mean) | KEY_MOVABLE;
                continue;
            }
            for (size_t i = 0; i < COUNT_OF(four); i++)
                if (four[i] & KEY_PRESENT) mean_add(&mean, four[i]);
            to[x] = mean_key(&mean);
        }
    }
}

uint32_t *plane_halve(const Grid *grid, const uint32_t *plane, Error *error) {
    Halving work = {*grid, grid_halved(grid, 1), plane, NULL};
    size_t cells = grid_cells(&work.coarse);
    if (!(work.to = allocate(cells, sizeof *work.to, error))) return NULL;
    for (size_t cell = 0; grid->border_key && cell < cells; cell++)
        work.to[cell] = grid->border_key;
    parallel_for(band_count(&work.coarse), halve_band, &work);
    return work.to;
}
