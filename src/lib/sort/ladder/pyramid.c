#include "lib/sort/pyramid.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

// The channel that changes along one axis of a gradient.
typedef struct {
    uint32_t shift;
    bool falls;
} Slope;

static Slope slope_between(uint32_t from, uint32_t to) {
    int c = 0;
    while (c < 2 && key_channel(from, c) == key_channel(to, c)) c++;
    return (Slope){key_shift(c), key_channel(to, c) < key_channel(from, c)};
}

typedef struct {
    const Keys *keys;
    const Blocks *blocks;
    Pyramid *pyramid;
    Item *pixels;        // each has its index in the image as its `place`
    uint32_t *firsts;    // of each row of blocks, in `pixels`
    const Slope *slopes; // along y and along x, or NULL
} Dealing;

// Lists the movable pixels of one row of blocks, and puts the others in their planes.
static void list_row(void *context, size_t row) {
    const Dealing *work = context;
    const Grid *grid = &work->keys->grid;
    Item *pixel = work->pixels + work->firsts[row];
    int32_t top = (int32_t)row << work->blocks->depth;
    for (int32_t y = top; y < MIN(top + (1 << work->blocks->depth), grid->height); y++) {
        size_t cell = grid_cell(grid, 0, y);
        uint32_t index = (uint32_t)y * (uint32_t)grid->width;
        for (int32_t x = 0; x < grid->width; x++, cell++, index++) {
            uint32_t key = work->pyramid->planes[0][cell] = work->keys->keys[cell];
            work->pyramid->sources[index] = index;
            if (key & KEY_MOVABLE) *pixel++ = (Item){key, index};
        }
    }
}

typedef struct {
    int32_t x, y, width, height;
    uint32_t count; // of its movable pixels
} Patch;

static bool is_movable(const Keys *keys, int32_t x, int32_t y) {
    const Grid *grid = &keys->grid;
    return x < grid->width && y < grid->height && keys->keys[grid_cell(grid, x, y)] & KEY_MOVABLE;
}

static uint32_t count_movable(const Keys *keys, Patch patch) {
    uint32_t count = 0;
    for (int32_t y = patch.y; y < patch.y + patch.height; y++)
        for (int32_t x = patch.x; x < patch.x + patch.width; x++) count += is_movable(keys, x, y);
    return count;
}

// It halves a block, so it recurses at most 2 * MAX_DEPTH deep.
static void fill_patch(const Dealing *work, Patch patch, Item *pixels, Item *spare) {
    const Grid *grid = &work->keys->grid;
    bool full = patch.count == (uint32_t)(patch.width * patch.height);
    if (!patch.count) return;
    // The order within the last four is left to the passes, unless it is known.
    if (patch.width <= (work->slopes ? 1 : 2)) {
        for (int32_t i = 0; i < patch.width * patch.height; i++) {
            int32_t x = patch.x + i % 2, y = patch.y + i / 2;
            if (!full && !is_movable(work->keys, x, y)) continue;
            work->pyramid->planes[0][grid_cell(grid, x, y)] = pixels->key;
            work->pyramid->sources[(size_t)y * (size_t)grid->width + (size_t)x] = pixels++->place;
        }
        return;
    }
    bool across = patch.width > patch.height;
    const Slope *slope = work->slopes ? &work->slopes[across] : NULL;
    if (slope)
        order_stretch(pixels, spare, (Stretch){0, patch.count, slope->shift});
    else
        split_order(pixels, spare, patch.count);
    Patch first = patch;
    *(across ? &first.width : &first.height) /= 2;
    first.count = full ? patch.count / 2 : count_movable(work->keys, first);
    Patch second = {patch.x + patch.width - first.width, patch.y + patch.height - first.height,
                    first.width, first.height, patch.count - first.count};
    Patch lower = slope && slope->falls ? second : first,
          upper = slope && slope->falls ? first : second;
    fill_patch(work, lower, spare, pixels);
    fill_patch(work, upper, spare + lower.count, pixels + lower.count);
}

static void fill_block(void *context, uint32_t cell, Item *share, Item *spare) {
    const Dealing *work = context;
    const Blocks *blocks = work->blocks;
    int32_t side = 1 << blocks->depth, stride = blocks->grid.stride;
    int32_t at = (int32_t)(cell - grid_cell(&blocks->grid, 0, 0));
    fill_patch(
        work, (Patch){at % stride * side, at / stride * side, side, side, blocks->capacities[cell]},
        share, spare);
}

static bool deal(Dealing *work, Item *bins, Error *error) {
    const Keys *keys = work->keys;
    const Blocks *blocks = work->blocks;
    for (int32_t y = 0; y < blocks->grid.height; y++) {
        work->firsts[y + 1] = work->firsts[y];
        for (int32_t x = 0; x < blocks->grid.width; x++)
            work->firsts[y + 1] += blocks->capacities[grid_cell(&blocks->grid, x, y)];
    }
    if (keys->grid.border_key)
        memcpy(work->pyramid->planes[0], keys->keys, grid_cells(&keys->grid) * sizeof *keys->keys);
    parallel_for((size_t)blocks->grid.height, list_row, work);
    Split split = {work->pixels,  work->pixels + keys->movable, keys->movable, bins,
                   blocks->count, blocks->capacities,           fill_block,    work};
    return split_among_bins(&split, error);
}

static bool halve_homes(Pyramid *pyramid, const Grid *grid, uint32_t depth, Error *error) {
    for (uint32_t i = 0; i < depth; i++) {
        Grid finer = grid_halved(grid, i);
        if (!(pyramid->planes[i + 1] = plane_halve(&finer, pyramid->planes[i], error)))
            return false;
    }
    return true;
}

static Pyramid allocated(const Grid *grid, Error *error) {
    return (Pyramid){{allocate(grid_cells(grid), sizeof(uint32_t), error)},
                     allocate(grid_pixels(grid), sizeof(uint32_t), error)};
}

bool pyramid_as_it_lies(Pyramid *pyramid, const Keys *keys, uint32_t depth, Error *error) {
    *pyramid = allocated(&keys->grid, error);
    if (!pyramid->planes[0] || !pyramid->sources) return false;
    memcpy(pyramid->planes[0], keys->keys, grid_cells(&keys->grid) * sizeof *keys->keys);
    for (uint32_t i = 0; i < grid_pixels(&keys->grid); i++) pyramid->sources[i] = i;
    return halve_homes(pyramid, &keys->grid, depth, error);
}

bool pyramid_assign(Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                    const uint32_t *colours, bool is_gradient, Error *error) {
    *pyramid = allocated(&keys->grid, error);
    Dealing work = {keys,
                    blocks,
                    pyramid,
                    allocate(2 * (size_t)keys->movable, sizeof(Item), error),
                    allocate((size_t)blocks->grid.height + 1, sizeof(uint32_t), error),
                    NULL};
    Slope slopes[2];
    if (is_gradient) {
        const Grid *grid = &blocks->grid;
        uint32_t corner = colours[grid_cell(grid, 0, 0)];
        slopes[0] = slope_between(corner, colours[grid_cell(grid, 0, grid->height - 1)]);
        slopes[1] = slope_between(corner, colours[grid_cell(grid, grid->width - 1, 0)]);
        work.slopes = slopes;
    }
    Item *bins = blocks_bins(blocks, colours, !is_gradient, error);
    bool ok = pyramid->planes[0] && pyramid->sources && work.pixels && work.firsts && bins &&
              deal(&work, bins, error);
    free(work.pixels);
    free(work.firsts);
    free(bins);
    return ok && halve_homes(pyramid, &keys->grid, blocks->depth, error);
}

void pyramid_free(Pyramid *pyramid) {
    for (size_t i = 0; i < COUNT_OF(pyramid->planes); i++) free(pyramid->planes[i]);
    free(pyramid->sources);
}
