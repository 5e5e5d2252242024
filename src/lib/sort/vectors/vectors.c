#include "lib/sort/vectors.h"

#include "base/base.h"
#include "base/parallel.h"
#include "lib/sort/vectors/basis.h"

#include <stdlib.h>

enum { KEY_UNIT = 32, KEY_ZERO = (KEY_MAX + 1) / 2 };

typedef struct {
    Quantiser quantiser;
    Basis basis;
    Vectors *vectors;
    Keys *keys;
    int16_t *points; // a row for each part to work in
} Projection;

static uint32_t key_of(const int16_t *vector) {
    uint32_t key = 0;
    for (int c = 0; c < 3; c++)
        key |= (uint32_t)(vector[c] + KEY_ZERO * KEY_UNIT) / KEY_UNIT << key_shift(c);
    return key;
}

void vectors_from_keys(const Grid *grid, const uint32_t *keys, uint32_t axes, int16_t *vectors) {
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++, vectors += axes) {
            // Each channel is halved, which keeps even a corner's key within VECTOR_LENGTH.
            for (int c = 0; c < 3; c++)
                vectors[c] =
                    (int16_t)(((int)key_channel(keys[grid_cell(grid, x, y)], c) - KEY_ZERO) *
                              KEY_UNIT / 2);
        }
    }
}

static size_t point_pitch(const Basis *basis) {
    enum { GAP = 64 }; // keeps the threads off one another's cache lines
    return basis->stride + GAP;
}

static void project_part(void *context, size_t part) {
    const Projection *work = context;
    const Quantiser *quantiser = &work->quantiser;
    const Grid *grid = &work->keys->grid;
    const uint8_t *movable = quantiser->arrays[0]->movable;
    int16_t *point = work->points + part * point_pitch(&work->basis);
    uint32_t cells = grid_pixels(grid), width = (uint32_t)grid->width;
    uint32_t end = quantiser_part_start(quantiser, part + 1);
    for (uint32_t item = quantiser_part_start(quantiser, part); item < end; item++) {
        bool is_target = quantiser->cells[item] >= cells;
        uint32_t index = quantiser->cells[item] - (is_target ? cells : 0);
        int16_t *vector = (is_target ? work->vectors->targets : work->vectors->items) +
                          (size_t)index * work->basis.axes;
        quantise(quantiser, part, item, point);
        basis_project(&work->basis, point, vector);
        size_t cell = grid_cell(grid, (int32_t)(index % width), (int32_t)(index / width));
        if (is_target)
            work->keys->targets[cell] = key_of(vector);
        else
            work->keys->keys[cell] =
                key_of(vector) | KEY_PRESENT | (!movable || movable[index] ? KEY_MOVABLE : 0);
    }
}

static bool project(Projection *work, Error *error) {
    Vectors *vectors = work->vectors;
    Keys *keys = work->keys;
    size_t cells = grid_cells(&keys->grid);
    vectors->axes = work->basis.axes;
    size_t numbers = (size_t)grid_pixels(&keys->grid) * vectors->axes;
    work->points =
        allocate(work->quantiser.parts * point_pitch(&work->basis), sizeof *work->points, error);
    if (!work->points || !(vectors->items = allocate(numbers, sizeof *vectors->items, error)) ||
        !(keys->keys = allocate(cells, sizeof *keys->keys, error)))
        return false;
    if (work->quantiser.arrays[1] &&
        (!(vectors->targets = allocate(numbers, sizeof *vectors->targets, error)) ||
         !(keys->targets = allocate(cells, sizeof *keys->targets, error))))
        return false;
    parallel_for(work->quantiser.parts, project_part, work);
    for (size_t i = 0; i < cells; i++) {
        keys->movable += (keys->keys[i] & KEY_MOVABLE) != 0;
        keys->pinned += (keys->keys[i] & (KEY_MOVABLE | KEY_PRESENT)) == KEY_PRESENT;
    }
    return true;
}

bool vectors_make(Vectors *vectors, Keys *keys, const pixsort_array *array,
                  const SortOptions *options, Error *error) {
    double start = clock_seconds();
    *vectors = (Vectors){0};
    *keys = (Keys){.grid = grid_of_size(array->width, array->height)};
    keys->grid.reach = MIN(options->reach, PIXSORT_MAX_SIDE);
    Projection work = {.vectors = vectors, .keys = keys};
    bool ok = quantiser_make(&work.quantiser, array, options, error) &&
              basis_find(&work.basis, &work.quantiser, error) && project(&work, error);
    quantiser_free(&work.quantiser);
    free(work.basis.rows);
    free(work.points);
    vectors->seconds = clock_seconds() - start;
    return ok;
}

void vectors_free(Vectors *vectors) {
    free(vectors->items);
    free(vectors->targets);
}
