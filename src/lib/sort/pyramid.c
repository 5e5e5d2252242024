// Cuts an image into the blocks of a full sort, and tells the split what they want.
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
        for (int32_t x = 0; x < grid->width; x += 1 << depth)
            counts[x >> depth] += count_movable(keys + x, MIN(1 << depth, grid->width - x));
    }
}

uint32_t blocks_deepest(uint32_t movable, uint32_t most_depth) {
    uint32_t depth = movable < LEAST_PIXELS ? 0 : most_depth;
    while (depth && movable >> 2 * depth < LEAST_BLOCKS) depth--;
    return depth;
}

bool blocks_choose(Blocks *blocks, const Keys *keys, uint32_t most_depth, Error *error) {
    for (uint32_t depth = blocks_deepest(keys->movable, most_depth); depth; depth--) {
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

typedef struct {
    const Blocks *blocks;
    const uint32_t *plane;
    Item *bins;
} Leaning;

enum { LEANED_BINS = 1024 }; // that a thread takes at a time

static void lean_bins(void *context, size_t part) {
    const Leaning *work = context;
    const Blocks *blocks = work->blocks;
    for (size_t i = part * LEANED_BINS; i < MIN((part + 1) * LEANED_BINS, blocks->count); i++)
        work->bins[i].key = leaning_colour(
            blocks, work->plane, (uint32_t)place_cell(&blocks->grid, work->bins[i].place));
}

void blocks_list(const Blocks *blocks, const uint32_t *plane, bool leaning, Item *bins) {
    Item *bin = bins;
    for (int32_t y = 0; y < blocks->grid.height; y++) {
        for (int32_t x = 0; x < blocks->grid.width; x++) {
            size_t cell = grid_cell(&blocks->grid, x, y);
            if (blocks->capacities[cell]) *bin++ = (Item){plane ? plane[cell] : 0, place_at(x, y)};
        }
    }
    if (plane && leaning)
        parallel_for(divide_up(blocks->count, LEANED_BINS), lean_bins,
                     &(Leaning){blocks, plane, bins});
}

// Near the middle, and if it can be, not among equal bins: they want the same range of the channel.
uint32_t bins_cut(ItemList bins, uint32_t shift) {
    uint32_t count = bins.count;
    for (uint32_t i = 0; i <= count / 5 * 2; i++) {
        uint32_t cut = i % 2 ? count / 2 + i / 2 + 1 : count / 2 - i / 2;
        if (item_digit(bins.at[cut - 1], shift) != item_digit(bins.at[cut], shift)) return cut;
    }
    return count / 2;
}

Slopes slopes_of(const Grid *grid, const uint32_t *gradient) {
    uint32_t corner = gradient[grid_cell(grid, 0, 0)];
    const uint32_t ends[] = {gradient[grid_cell(grid, 0, grid->height - 1)],
                             gradient[grid_cell(grid, grid->width - 1, 0)]};
    Slopes slopes;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        int c = 0;
        while (c < 2 && key_channel(corner, c) == key_channel(ends[i], c)) c++;
        slopes.shifts[i] = key_shift(c);
        slopes.falls[i] = key_channel(ends[i], c) < key_channel(corner, c);
    }
    return slopes;
}

typedef struct {
    Grid fine, coarse;
    const uint32_t *from;
    uint32_t *to;
} Halving;

static void halve_band(void *context, size_t band) {
    const Halving *work = context;
    const Grid *coarse = &work->coarse;
    const size_t width = (size_t)coarse->width;
    for (int32_t y = band_start(coarse, band); y < band_start(coarse, band + 1); y++) {
        const uint32_t *upper = work->from + grid_cell(&work->fine, 0, 2 * y);
        const uint32_t *lower = upper + work->fine.stride;
        uint32_t *to = work->to + grid_cell(coarse, 0, y);
        // The usual case, in which the count is a constant, is vectorised.
        for (size_t x = 0; x < width; x++) {
            const uint32_t four[] = {upper[2 * x], upper[2 * x + 1], lower[2 * x],
                                     lower[2 * x + 1]};
            Mean mean = {0};
            for (size_t i = 0; i < COUNT_OF(four); i++) mean_add(&mean, four[i]);
            to[x] = mean_key(&mean) | (four[0] & four[1] & four[2] & four[3] & KEY_MOVABLE);
        }
        for (size_t x = 0; x < width; x++) {
            if (to[x] & KEY_MOVABLE) continue;
            const uint32_t four[] = {upper[2 * x], upper[2 * x + 1], lower[2 * x],
                                     lower[2 * x + 1]};
            Mean mean = {0};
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

bool planes_halve(const Grid *grid, uint32_t **planes, uint32_t count, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        Grid finer = grid_halved(grid, i);
        if (!(planes[i + 1] = plane_halve(&finer, planes[i], error))) return false;
    }
    return true;
}

bool top_from_afar(Keys *top, const Keys *keys, const Blocks *blocks, bool all_move, Error *error) {
    uint32_t *planes[MAX_DEPTH + 1] = {keys->keys};
    bool ok = planes_halve(&keys->grid, planes, blocks->depth, error);
    for (uint32_t i = 1; i < blocks->depth; i++) free(planes[i]);
    *top = (Keys){blocks->grid, planes[blocks->depth],
                  .movable = all_move ? blocks->count : blocks->full,
                  .pinned = keys->pinned >> 2 * blocks->depth};
    for (size_t cell = 0; ok && all_move && cell < grid_cells(&blocks->grid); cell++)
        if (blocks->capacities[cell]) top->keys[cell] |= KEY_MOVABLE;
    return ok;
}
