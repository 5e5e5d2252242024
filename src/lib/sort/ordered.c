// Keeps an array of numbers that came smoother than its sort. The vectors are too rough a guide to
// that, so the two are compared as a report would: by all their values, as they were given.
#include "base/parallel.h"
#include "lib/sort/map.h"
#include "lib/sort/numbers.h"
#include "lib/sort/score.h"

#include <stdlib.h>
#include <string.h>

// Between the vectors of two cells, or -1 if either is empty.
static int64_t apart(const Vectors *vectors, const Keys *keys, uint32_t a, uint32_t b) {
    if (!(keys->keys[index_cell(&keys->grid, a)] & keys->keys[index_cell(&keys->grid, b)] &
          KEY_PRESENT))
        return -1;
    int64_t squared = 0;
    for (size_t axis = 0; axis < vectors->axes; axis++) {
        int64_t step = vectors->items[(size_t)a * vectors->axes + axis] -
                       vectors->items[(size_t)b * vectors->axes + axis];
        squared += step * step;
    }
    return integer_sqrt((uint64_t)squared);
}

// Whether an item is nearer to its neighbour than to any other item more often than by chance.
static bool has_order(const Vectors *vectors, const Keys *keys) {
    enum { TRIALS = 4096, DEVIATIONS = 4 };
    uint32_t width = (uint32_t)keys->grid.width, cells = grid_pixels(&keys->grid);
    Random random = random_for(0, 0);
    int64_t lead = 0, decided = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t own = random_below(&random, cells), other = random_below(&random, cells);
        int64_t near = apart(vectors, keys, own, (own + (trial % 2 ? width : 1)) % cells);
        int64_t far = apart(vectors, keys, own, other);
        if (near < 0 || far < 0 || near == far) continue;
        lead += near < far ? 1 : -1;
        decided++;
    }
    // With too few to tell by, it may have.
    return decided < TRIALS / 8 || lead > DEVIATIONS * (int64_t)integer_sqrt((uint64_t)decided);
}

// Whether the steps across the edges are about as small as those just within them.
static bool has_no_seams(const Vectors *vectors, const Keys *keys) {
    uint32_t width = (uint32_t)keys->grid.width, height = (uint32_t)keys->grid.height;
    int64_t across = 0, within = 0;
    for (uint32_t i = 0; i < width + height; i++) {
        bool down = i < width;
        uint32_t first = down ? i : (i - width) * width, step = down ? width : 1;
        uint32_t side = down ? height : width;
        if (side < 2) continue;
        across += MAX(apart(vectors, keys, first, first + (side - 1) * step), 0);
        within += MAX(apart(vectors, keys, first, first + step), 0);
    }
    return 4 * across <= 5 * within;
}

typedef struct {
    const pixsort_array *array;
    const Keys *keys;
    uint8_t *samples;
    uint32_t *items;
} Copying;

static void copy_band(void *context, size_t band) {
    const Copying *work = context;
    const Grid *grid = &work->keys->grid;
    size_t bytes = array_cell_bytes(work->array);
    for (uint32_t i = band_index(grid, band), end = band_index(grid, band + 1); i < end; i++) {
        bool is_present = work->keys->keys[index_cell(grid, i)] & KEY_PRESENT;
        work->items[i] = is_present ? i : PIXSORT_EMPTY;
        if (is_present) memcpy(work->samples + i * bytes, numbers_samples(work->array, i), bytes);
    }
}

bool ordered_seems(const Vectors *vectors, const Keys *keys, bool wraps) {
    enum { FEW_CELLS = 1024 }; // so few may be smooth by chance, and cost little to compare
    return (grid_pixels(&keys->grid) <= FEW_CELLS || has_order(vectors, keys)) &&
           (!wraps || has_no_seams(vectors, keys));
}

bool ordered_copy(Ordered *ordered, const pixsort_array *array, const Keys *keys, Error *error) {
    if (ordered->array.samples) return true;
    uint32_t cells = grid_pixels(&keys->grid);
    Copying work = {array, keys, allocate(cells, array_cell_bytes(array), error),
                    allocate(cells, sizeof *work.items, error)};
    ordered->array = (pixsort_array){.samples = work.samples,
                                     .width = array->width,
                                     .height = array->height,
                                     .sample_type = array->sample_type,
                                     .channels = array->channels,
                                     .content = PIXSORT_NUMBERS,
                                     .item_count = cells,
                                     .items = work.items};
    if (!work.samples || !work.items) return false;
    parallel_for(band_count(&keys->grid), copy_band, &work);
    return true;
}

void ordered_free(Ordered *ordered) {
    free((void *)ordered->array.samples);
    free((void *)ordered->array.items);
}

// Fails if that would move a cell that must stay. Two empty cells need not trade places.
static bool mirror_origins(Mirror mirror, const Keys *keys, uint32_t *origins) {
    const Grid *grid = &keys->grid;
    for (uint32_t i = 0; i < grid_pixels(grid); i++) {
        uint32_t place = index_place(grid, i);
        int32_t x = mirror.transposes ? place_y(place) : place_x(place);
        int32_t y = mirror.transposes ? place_x(place) : place_y(place);
        uint32_t from = place_at(mirror.flips[0] ? grid->width - 1 - x : x,
                                 mirror.flips[1] ? grid->height - 1 - y : y);
        uint32_t own = keys->keys[place_cell(grid, place)],
                 other = keys->keys[place_cell(grid, from)];
        bool moves = own & other & KEY_MOVABLE;
        if (!moves && from != place && (own | other) & KEY_PRESENT) return false;
        origins[i] = moves ? place_index(grid, from) : i;
    }
    return true;
}

static bool measure(const Ordered *ordered, Likeness likeness, const uint32_t *origins,
                    double *distance, Error *error) {
    pixsort_array arranged = ordered->array;
    uint32_t *items = allocate(arranged.item_count, sizeof *items, error);
    if (!items) return false;
    for (uint32_t i = 0; i < arranged.item_count; i++) items[i] = arranged.items[origins[i]];
    arranged.items = items;
    bool ok = score_mean_distance(&arranged, likeness, distance, error);
    free(items);
    return ok;
}

bool ordered_keep(const Ordered *ordered, const Keys *keys, const KeySpec *spec, SortResult *result,
                  Error *error) {
    if (!ordered->array.samples) return true;
    uint32_t *origins = result->origins;
    Likeness likeness = {.metric = spec->metric, .scale = spec->scale};
    double before = 0, dealt = INFINITY, after = 0;
    if (!score_mean_distance(&ordered->array, likeness, &before, error) ||
        !measure(ordered, likeness, origins, &after, error) ||
        (ordered->dealt && !measure(ordered, likeness, ordered->dealt, &dealt, error)))
        return false;
    if (ordered->dealt && dealt < after)
        memcpy(origins, ordered->dealt, grid_pixels(&keys->grid) * sizeof *origins);
    if (MIN(dealt, after) <= before) return true;
    Mirror mirror = ordered->mirror;
    if ((mirror.transposes || mirror.flips[0] || mirror.flips[1]) &&
        mirror_origins(mirror, keys, origins))
        return true;
    origins_reset(&keys->grid, origins);
    result->outcome = PIXSORT_OUTCOME_INPUT_KEPT;
    return true;
}
