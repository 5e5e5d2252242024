#pragma once

#include "base/base.h"
#include "base/maths.h"
#include "kernels/types.h"

// Where a pixel lies in a plane. kernels/types.h describes the layout.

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

// Of a pixel counted in reading order.
static inline size_t index_cell(const Grid *grid, uint32_t index) {
    uint32_t width = (uint32_t)grid->width;
    return grid_cell(grid, (int32_t)(index % width), (int32_t)(index / width));
}

// Threads take an image in bands of whole rows, of about 2^16 pixels each.
static inline int32_t band_rows(const Grid *grid) { return 65536 / grid->width; }

static inline size_t band_count(const Grid *grid) {
    return divide_up((uint64_t)grid->height, (uint64_t)band_rows(grid));
}

static inline int32_t band_start(const Grid *grid, size_t band) {
    int32_t row = (int32_t)band * band_rows(grid);
    return row < grid->height ? row : grid->height;
}
