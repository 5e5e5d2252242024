// A grid's geometry, and the keys in its planes. kernels/types.h describes the layout of both.
#pragma once

#include "base/base.h"
#include "base/maths.h"
#include "kernels/types.h"

static inline Grid grid_of_size(uint32_t width, uint32_t height) {
    int32_t stride = (int32_t)STRIDE_FOR(width);
    return (Grid){.width = (int32_t)width, .height = (int32_t)height, .stride = stride};
}

// The grid whose cells each stand for a block of side 2^halvings.
static inline Grid grid_halved(const Grid *grid, uint32_t halvings) {
    Grid halved = grid_of_size((uint32_t)divide_up((uint64_t)grid->width, 1U << halvings),
                               (uint32_t)divide_up((uint64_t)grid->height, 1U << halvings));
    halved.reach = grid->reach >> (grid->has_fade ? halvings : 0);
    halved.has_fade = grid->has_fade;
    halved.border_key = grid->border_key;
    return halved;
}

static inline uint32_t grid_pixels(const Grid *grid) {
    return (uint32_t)grid->width * (uint32_t)grid->height;
}

static inline uint32_t grid_longer_side(const Grid *grid) {
    return (uint32_t)MAX(grid->width, grid->height);
}

// That of a square as large.
static inline uint32_t grid_mean_side(const Grid *grid) { return integer_sqrt(grid_pixels(grid)); }

static inline bool grid_is_line(const Grid *grid) { return MIN(grid->width, grid->height) == 1; }

// A pixel has three addresses: its cell in a plane, its place, and its index in reading order.

static inline size_t grid_cell(const Grid *grid, int32_t x, int32_t y) {
    return (size_t)(y + BORDER_ROWS) * (size_t)grid->stride + (size_t)(x + BORDER_COLUMNS);
}

static inline size_t grid_cells(const Grid *grid) {
    return grid_cell(grid, 0, grid->height + BORDER_ROWS);
}

static inline uint32_t place_at(int32_t x, int32_t y) { return (uint32_t)y << 16 | (uint32_t)x; }

static inline int32_t place_x(uint32_t place) { return (int32_t)(place & 0xFFFF); }
static inline int32_t place_y(uint32_t place) { return (int32_t)(place >> 16); }

static inline size_t place_cell(const Grid *grid, uint32_t place) {
    return grid_cell(grid, place_x(place), place_y(place));
}

static inline uint32_t place_index(const Grid *grid, uint32_t place) {
    return (uint32_t)place_y(place) * (uint32_t)grid->width + (uint32_t)place_x(place);
}

static inline uint32_t index_place(const Grid *grid, uint32_t index) {
    uint32_t width = (uint32_t)grid->width;
    return place_at((int32_t)(index % width), (int32_t)(index / width));
}

static inline size_t index_cell(const Grid *grid, uint32_t index) {
    return place_cell(grid, index_place(grid, index));
}

// Zeroed, for the caller to free.
static inline uint32_t *plane_allocate(const Grid *grid, Error *error) {
    return allocate(grid_cells(grid), sizeof(uint32_t), error);
}

// The permutation that moves nothing.
static inline void origins_reset(const Grid *grid, uint32_t *origins) {
    for (uint32_t i = 0, pixels = grid_pixels(grid); i < pixels; i++) origins[i] = i;
}

// Threads take an image in bands of whole rows, of about 2^16 pixels each.
static inline int32_t band_rows(const Grid *grid) { return 65536 / grid->width; }

static inline size_t band_count(const Grid *grid) {
    return divide_up((uint64_t)grid->height, (uint64_t)band_rows(grid));
}

static inline int32_t band_start(const Grid *grid, size_t band) {
    return MIN((int32_t)band * band_rows(grid), grid->height);
}

static inline uint32_t band_index(const Grid *grid, size_t band) {
    return (uint32_t)band_start(grid, band) * (uint32_t)grid->width;
}

static inline uint32_t key_shift(int channel) {
    return channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2;
}

static inline uint32_t key_channel(uint32_t key, int channel) {
    return key >> key_shift(channel) & KEY_MAX;
}

// One channel's bits of a key, from a value that may be out of range.
static inline uint32_t key_bits(int64_t value, int channel) {
    return (uint32_t)MIN(MAX(value, 0), KEY_MAX) << key_shift(channel);
}

static inline uint32_t count_movable(const uint32_t *keys, int32_t count) {
    uint32_t movable = 0;
    for (int32_t i = 0; i < count; i++) movable += keys[i] / KEY_MOVABLE % 2;
    return movable;
}

static inline uint32_t keys_squared_distance(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (int c = 0; c < 3; c++) {
        uint32_t difference = key_channel(a, c) - key_channel(b, c);
        sum += difference * difference;
    }
    return sum;
}

// Adds up keys, for their mean.
typedef struct {
    uint32_t sums[3], count;
} Mean;

static inline void mean_add(Mean *mean, uint32_t key) {
    for (int c = 0; c < 3; c++) mean->sums[c] += key_channel(key, c);
    mean->count++;
}

// Present, if any key was added.
static inline uint32_t mean_key(const Mean *mean) {
    uint32_t key = KEY_PRESENT, count = mean->count;
    if (!count) return 0;
    for (int c = 0; c < 3; c++) key |= (mean->sums[c] + count / 2) / count << key_shift(c);
    return key;
}
