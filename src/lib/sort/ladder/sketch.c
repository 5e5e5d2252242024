#include "lib/sort/pyramid.h"

#include "lib/sort/keys.h"

#include <stdlib.h>

enum { SAMPLES_EACH = 32 };

typedef struct {
    uint32_t *plane;
    const uint32_t *capacities;
} Painting;

static void paint_block(void *context, uint32_t cell, Item *share, Item *spare) {
    const Painting *work = context;
    (void)spare;
    Mean mean = {0};
    for (uint32_t i = 0; i < work->capacities[cell]; i++) mean_add(&mean, share[i].key);
    work->plane[cell] = mean_key(&mean) | KEY_MOVABLE;
}

// Gives each block that has movable pixels the mean of an equal share of a sample.
static bool paint_blocks(uint32_t *plane, const Keys *keys, const Blocks *blocks, Error *error) {
    uint32_t most = (uint32_t)MIN((uint64_t)SAMPLES_EACH * blocks->count, keys->movable);
    uint32_t *places = allocate(most, sizeof *places, error);
    uint32_t *shares = allocate(grid_cells(&blocks->grid), sizeof *shares, error);
    Item *sample = allocate(2 * (size_t)most, sizeof *sample, error);
    Item *bins = blocks_bins(blocks, NULL, false, error);
    bool ok = places && shares && sample && bins;
    if (ok) {
        uint64_t count = opacity_sample(&keys->grid, keys->keys, keys->movable, places, most);
        for (size_t i = 0; i < count; i++)
            sample[i].key = keys->keys[place_cell(&keys->grid, places[i])];
        for (size_t i = 0; i < blocks->count; i++)
            shares[bins[i].place] =
                (uint32_t)(count * (i + 1) / blocks->count - count * i / blocks->count);
        Painting painting = {NULL, shares};
        painting.plane = plane;
        Split split = {sample,        sample + count, (uint32_t)count, bins,
                       blocks->count, shares,         paint_block,     &painting};
        ok = split_among_bins(&split, error);
    }
    free(places);
    free(shares);
    free(sample);
    free(bins);
    return ok;
}

// What cannot move is the same in the sketch as in the image, seen from afar.
static uint32_t *from_afar(const Keys *keys, uint32_t depth, Error *error) {
    uint32_t *plane = plane_halve(&keys->grid, keys->keys, error);
    for (uint32_t i = 1; plane && i < depth; i++) {
        Grid grid = grid_halved(&keys->grid, i);
        uint32_t *halved = plane_halve(&grid, plane, error);
        free(plane);
        plane = halved;
    }
    return plane;
}

static Keys empty_sketch(const Keys *keys, const Blocks *blocks) {
    return (Keys){.grid = blocks->grid,
                  .movable = blocks->count,
                  .pinned = keys->pinned >> 2 * blocks->depth};
}

static void take_top(Keys *sketch, Pyramid *pyramid, const Blocks *blocks) {
    sketch->movable = blocks->full;
    sketch->keys = pyramid->planes[blocks->depth];
    pyramid->planes[blocks->depth] = NULL;
}

bool sketch_as_it_lies(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                       Error *error) {
    *sketch = empty_sketch(keys, blocks);
    if (!pyramid_as_it_lies(pyramid, keys, blocks->depth, error)) return false;
    take_top(sketch, pyramid, blocks);
    return true;
}

bool sketch_make(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                 const uint32_t *gradient, Error *error) {
    *sketch = empty_sketch(keys, blocks);
    if (blocks->full < blocks->count && !gradient)
        return (sketch->keys = from_afar(keys, blocks->depth, error)) &&
               paint_blocks(sketch->keys, keys, blocks, error);
    if (!pyramid_assign(pyramid, keys, blocks, gradient, gradient, error)) return false;
    take_top(sketch, pyramid, blocks);
    return true;
}
