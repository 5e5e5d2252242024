// Cuts an image into blocks, and builds the pyramid of a full sort on them.
#include "lib/sort/pyramid.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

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

// Shares the pixels among the blocks that have any that move; a block's bin is its cell. It wants
// that cell's colour in `plane`, unless that is NULL, and if `leaning`, a little of those around.
static bool split_among_blocks(Split split, const Blocks *blocks, const uint32_t *plane,
                               bool leaning, Error *error) {
    Item *bins = allocate(blocks->count, 2 * sizeof *bins, error), *bin = bins;
    if (!bins) return false;
    for (uint32_t cell = 0; cell < grid_cells(&blocks->grid); cell++) {
        if (!blocks->capacities[cell]) continue;
        if (plane) bin->key = leaning ? leaning_colour(blocks, plane, cell) : plane[cell];
        bin++->place = cell;
    }
    split.bins = (ItemList){bins, bin, blocks->count};
    split_among_bins(&split);
    free(bins);
    return true;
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
} Assignment;

// Lists the movable pixels of one row of blocks, and leaves the others where they are.
static void list_row(void *context, size_t row) {
    const Assignment *work = context;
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

static bool is_movable(const Keys *keys, int32_t x, int32_t y) {
    const Grid *grid = &keys->grid;
    return x < grid->width && y < grid->height && keys->keys[grid_cell(grid, x, y)] & KEY_MOVABLE;
}

enum { MOST_AREA = 1 << 2 * MAX_DEPTH };
_Static_assert(MAX_DEPTH <= 4, "even_bits takes four");

// Bits 0, 2, 4 and 6, side by side.
static inline int32_t even_bits(int32_t z) {
    return (z & 1) | (z >> 1 & 2) | (z >> 2 & 4) | (z >> 3 & 8);
}

// Orders a block's pixels by a k-d split, which halves its height and its width in turn. So each
// part is a stretch of the Z-order curve, on which `before[z]` movable places precede z.
static const Item *split_block(const Assignment *work, ItemList share, const uint16_t *before) {
    uint8_t shifts[MOST_AREA]; // by which the part at each position is in order
    uint32_t depth = work->blocks->depth, area = 1U << 2 * depth;
    shifts[0] = NO_SHIFT;
    // The order within the last four is left to the passes, unless it is known.
    for (uint32_t size = area, cuts = 0; size > (work->slopes ? 1 : 4); size /= 2, cuts++) {
        for (uint32_t z = 0; z < area; z += size) {
            Item *from = share.at + before[z], *to = share.spare + before[z];
            uint32_t count = before[z + size] - before[z];
            uint32_t shift =
                work->slopes ? work->slopes[cuts % 2].shift : widest_shift(from, count);
            if (shift == shifts[z])
                memcpy(to, from, count * sizeof *to);
            else
                order_items(from, to, count, shift);
            shifts[z] = shifts[z + size / 2] = (uint8_t)shift;
        }
        share = (ItemList){share.spare, share.at, share.count};
    }
    return share.at;
}

static void fill_block(void *context, uint32_t cell, ItemList share) {
    const Assignment *work = context;
    const Grid grid = work->keys->grid, *coarse = &work->blocks->grid;
    int32_t side = 1 << work->blocks->depth, at = (int32_t)(cell - grid_cell(coarse, 0, 0));
    int32_t top = at / coarse->stride * side, left = at % coarse->stride * side;
    // Where a slope falls, the curve starts from the far side.
    if (work->slopes && work->slopes[0].falls) top += side - 1;
    if (work->slopes && work->slopes[1].falls) left += side - 1;
    bool full = share.count == (uint32_t)(side * side);
    uint32_t places[MOST_AREA] = {0};
    uint16_t before[MOST_AREA + 1] = {0};
    for (int32_t z = 0; z < side * side; z++)
        places[z] = place_at(left ^ even_bits(z), top ^ even_bits(z >> 1));
    for (int32_t z = 0, count = 0; z < side * side; z++) {
        places[count] = places[z];
        count += full || is_movable(work->keys, place_x(places[z]), place_y(places[z]));
        before[z + 1] = (uint16_t)count;
    }
    const Item *pixels = split_block(work, share, before);
    for (uint32_t i = 0; i < share.count; i++) {
        work->pyramid->planes[0][place_cell(&grid, places[i])] = pixels[i].key;
        work->pyramid->sources[place_index(&grid, places[i])] = pixels[i].place;
    }
}

static bool assign(Assignment *work, const uint32_t *colours, Error *error) {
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
    ItemList pixels = {work->pixels, work->pixels + keys->movable, keys->movable};
    Split split = {pixels, .capacities = blocks->capacities, fill_block, work};
    return split_among_blocks(split, blocks, colours, !work->slopes, error);
}

static bool pyramid_allocate(Pyramid *pyramid, const Grid *grid, Error *error) {
    *pyramid = (Pyramid){{plane_allocate(grid, error)},
                         allocate(grid_pixels(grid), sizeof(uint32_t), error)};
    return pyramid->planes[0] && pyramid->sources;
}

bool pyramid_assign(Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                    const uint32_t *colours, bool is_gradient, Error *error) {
    if (!pyramid_allocate(pyramid, &keys->grid, error)) return false;
    Assignment work = {
        keys, blocks, pyramid, .pixels = allocate(keys->movable, 2 * sizeof(Item), error),
        .firsts = allocate((size_t)blocks->grid.height + 1, sizeof(uint32_t), error)};
    Slope slopes[2];
    if (is_gradient) {
        const Grid *grid = &blocks->grid;
        uint32_t corner = colours[grid_cell(grid, 0, 0)];
        slopes[0] = slope_between(corner, colours[grid_cell(grid, 0, grid->height - 1)]);
        slopes[1] = slope_between(corner, colours[grid_cell(grid, grid->width - 1, 0)]);
        work.slopes = slopes;
    }
    bool ok = work.pixels && work.firsts && assign(&work, colours, error);
    free(work.pixels);
    free(work.firsts);
    return ok && planes_halve(&keys->grid, pyramid->planes, blocks->depth, error);
}

void pyramid_free(Pyramid *pyramid) {
    for (size_t i = 0; i < COUNT_OF(pyramid->planes); i++) free(pyramid->planes[i]);
    free(pyramid->sources);
}

static void paint_block(void *plane, uint32_t cell, ItemList share) {
    Mean mean = {0};
    for (uint32_t i = 0; i < share.count; i++) mean_add(&mean, share.at[i].key);
    ((uint32_t *)plane)[cell] = mean_key(&mean) | KEY_MOVABLE;
}

// Gives each block that has movable pixels the mean of an equal share of a sample.
static bool paint_blocks(Keys *top, const Keys *keys, const Blocks *blocks, Error *error) {
    uint32_t most = (uint32_t)MIN((uint64_t)BLOCK_SAMPLES * blocks->count, keys->movable);
    uint32_t *shares = plane_allocate(&blocks->grid, error);
    Item *sample = allocate(most, 2 * sizeof *sample, error);
    bool ok = shares && sample;
    if (ok) {
        uint32_t count = opacity_sample(keys, sample, most);
        for (uint64_t cell = 0, i = 0; cell < grid_cells(&blocks->grid); cell++) {
            if (!blocks->capacities[cell]) continue;
            shares[cell] = (uint32_t)(count * (i + 1) / blocks->count - count * i / blocks->count);
            i++;
        }
        Split split = {
            {sample, sample + count, count}, .capacities = shares, paint_block, top->keys};
        ok = split_among_blocks(split, blocks, NULL, false, error);
    }
    free(shares);
    free(sample);
    return ok;
}

// What cannot move is the same in the top level as in the image, seen from afar.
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

static Keys top_of(const Keys *keys, const Blocks *blocks, uint32_t *plane, uint32_t movable) {
    return (Keys){blocks->grid, plane, .movable = movable,
                  .pinned = keys->pinned >> 2 * blocks->depth};
}

static Keys take_top(Pyramid *pyramid, const Keys *keys, const Blocks *blocks) {
    uint32_t *plane = pyramid->planes[blocks->depth];
    pyramid->planes[blocks->depth] = NULL;
    return top_of(keys, blocks, plane, blocks->full);
}

bool top_by_colour(Keys *top, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                   const uint32_t *gradient, Error *error) {
    if (blocks->full < blocks->count && !gradient) {
        *top = top_of(keys, blocks, from_afar(keys, blocks->depth, error), blocks->count);
        return top->keys && paint_blocks(top, keys, blocks, error);
    }
    if (!pyramid_assign(pyramid, keys, blocks, gradient, gradient, error)) return false;
    *top = take_top(pyramid, keys, blocks);
    return true;
}

bool top_in_place(Keys *top, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                  Error *error) {
    if (!pyramid_allocate(pyramid, &keys->grid, error)) return false;
    memcpy(pyramid->planes[0], keys->keys, grid_cells(&keys->grid) * sizeof *keys->keys);
    origins_reset(&keys->grid, pyramid->sources);
    if (!planes_halve(&keys->grid, pyramid->planes, blocks->depth, error)) return false;
    *top = take_top(pyramid, keys, blocks);
    return true;
}
