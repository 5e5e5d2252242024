#include "lib/sort/keys.h"

#include "base/array.h"
#include "base/maths.h"
#include "lib/sort/vectors/numbers.h"

enum { CHUNK = 1024 };

void sort_find_movable(const pixsort_array *array, pixsort_translucent translucent,
                       uint8_t *movable) {
    size_t pixels = array_cells(array);
    if (array->content == PIXSORT_NUMBERS) {
        for (size_t i = 0; i < pixels; i++)
            movable[i] = numbers_are_in(array, i) && (!array->movable || array->movable[i]);
        return;
    }
    bool translucent_moves = translucent_pixels_move(array, translucent);
    for (size_t first = 0; first < pixels; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(pixels - first, CHUNK);
        array_read(array, first, count, colours);
        for (size_t i = 0; i < count; i++)
            movable[first + i] =
                pixel_moves(colours[i].a, translucent_moves, array->movable, first + i);
    }
}

void opacity_lut_fill(const Grid *grid, const uint32_t *keys, uint32_t *lut) {
    for (int32_t y = 0; y < grid->height; y++) {
        const uint32_t *row = keys + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++)
            if (row[x] & KEY_MOVABLE) *lut++ = place_at(x, y);
    }
}

bool opacity_is_sparse(const Grid *grid, const uint32_t *keys, uint32_t movable) {
    uint64_t pixels = (uint64_t)grid->width * (uint64_t)grid->height, paired = 0;
    if (movable == pixels) return false;
    if (2ULL * movable < pixels) return true;
    // Tries each pixel with one typical near partner: a few cells off, and on no lattice of holes.
    enum { FLIP_X = 6, FLIP_Y = 5 };
    for (int32_t y = 0; y < grid->height; y++) {
        const uint32_t *row = keys + grid_cell(grid, 0, y);
        const uint32_t *other =
            keys + grid_cell(grid, 0, (y ^ FLIP_Y) < grid->height ? y ^ FLIP_Y : y);
        for (int32_t x = 0; x < grid->width; x++)
            paired +=
                (row[x] & other[(x ^ FLIP_X) < grid->width ? x ^ FLIP_X : x] & KEY_MOVABLE) != 0;
    }
    return 5 * paired < 4ULL * movable; // a fifth of the offers would be wasted
}

uint32_t opacity_sample(const Grid *grid, const uint32_t *keys, uint32_t movable, uint32_t *places,
                        uint32_t most) {
    uint32_t step = (uint32_t)divide_up(movable, most) | 1, skip = 0, count = 0;
    // A step that shared a large factor with the width would keep to a few columns.
    enum { MOST_SHARED = 15 };
    while (integer_gcd(step, (uint32_t)grid->width) > MOST_SHARED) step += 2;
    for (int32_t y = 0; y < grid->height; y++) {
        const uint32_t *row = keys + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            if (!(row[x] & KEY_MOVABLE) || skip--) continue;
            places[count++] = place_at(x, y);
            skip = step - 1;
        }
    }
    return count;
}

static uint32_t present_on_ring(const Grid *grid, const uint32_t *keys, uint32_t place,
                                int32_t radius) {
    int32_t left = (int32_t)(place & 0xFFFF) - radius, top = (int32_t)(place >> 16) - radius;
    uint32_t found = 0;
    for (int32_t y = MAX(top, 0); y <= top + 2 * radius && y < grid->height; y++) {
        int32_t step = y == top || y == top + 2 * radius ? 1 : 2 * radius;
        for (int32_t x = step == 1 ? MAX(left, 0) : left; x <= left + 2 * radius && x < grid->width;
             x += step)
            found += x >= 0 && (keys[grid_cell(grid, x, y)] & KEY_PRESENT);
    }
    return found;
}

uint32_t opacity_spacing(const Grid *grid, const uint32_t *keys, uint32_t movable) {
    enum { SAMPLES = 63, COMPANY = 6 };
    uint32_t places[SAMPLES], found[SAMPLES] = {0}, content = 0;
    uint32_t count = opacity_sample(grid, keys, movable, places, SAMPLES);
    int32_t radius = 0;
    while (2 * content < count && radius < MAX(grid->width, grid->height) / 2) {
        radius++;
        for (uint32_t i = 0; i < count; i++) {
            if (found[i] >= COMPANY) continue;
            found[i] += present_on_ring(grid, keys, places[i], radius);
            content += found[i] >= COMPANY;
        }
    }
    return (uint32_t)radius;
}
