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

// Whether a movable item is nearer its neighbour than another item more often than by chance.
static bool has_order(const Vectors *vectors, const Keys *keys) {
    enum { TRIALS = 4096, DEVIATIONS = 4 };
    uint32_t width = (uint32_t)keys->grid.width, cells = grid_pixels(&keys->grid);
    Random random = random_for(0, 0);
    int64_t lead = 0, decided = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t own = random_below(&random, cells), other = random_below(&random, cells);
        if (!(keys->keys[index_cell(&keys->grid, own)] & KEY_MOVABLE)) continue;
        int64_t near = apart(vectors, keys, own, (own + (trial % 2 ? width : 1)) % cells);
        int64_t far = apart(vectors, keys, own, other);
        if (near < 0 || far < 0 || near == far) continue;
        lead += near < far ? 1 : -1;
        decided++;
    }
    // With too few to tell by, it may have.
    return decided < TRIALS / 8 || lead > DEVIATIONS * (int64_t)integer_sqrt((uint64_t)decided);
}

// Whether the input's steps across the edges are clearly larger than those just within them, and
// than the result's. The reported distance leaves those steps out.
static bool mends_seams(const Vectors *vectors, const Keys *keys, const uint32_t *origins) {
    uint32_t width = (uint32_t)keys->grid.width, height = (uint32_t)keys->grid.height;
    int64_t before = 0, within = 0, after = 0;
    for (uint32_t i = 0; i < width + height; i++) {
        bool down = i >= height;
        uint32_t first = down ? i - height : i * width, step = down ? width : 1;
        uint32_t last = first + ((down ? height : width) - 1) * step;
        if (first == last) continue;
        before += MAX(apart(vectors, keys, first, last), 0);
        within += MAX(apart(vectors, keys, first, first + step), 0);
        after += MAX(apart(vectors, keys, origins[first], origins[last]), 0);
    }
    return 2 * before > 3 * MAX(within, after);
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

bool ordered_seems(const Vectors *vectors, const Keys *keys) {
    enum { FEW_CELLS = 1024 }; // so few may be smooth by chance, and cost little to compare
    return grid_pixels(&keys->grid) <= FEW_CELLS || has_order(vectors, keys);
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

// The keys are centred on the items' median, which no outlier drags away.
static uint32_t most_ordinary(const Keys *keys) {
    uint32_t centre = 0, best = 0, least = UINT32_MAX;
    for (int c = 0; c < 3; c++) centre |= key_bits((KEY_MAX + 1) / 2, c);
    for (uint32_t i = 0; i < grid_pixels(&keys->grid); i++) {
        uint32_t key = keys->keys[index_cell(&keys->grid, i)];
        uint32_t squared = keys_squared_distance(key, centre);
        if (key & KEY_PRESENT && squared < least) least = squared, best = i;
    }
    return best;
}

// The items that are `limit` or more from the ordinary get the cells that they had among them, and
// so do the rest. Each of the two groups is bent to fit, and keeps its new neighbours.
static bool regroup(const Keys *keys, const double *distances, double limit, uint32_t *origins,
                    Error *error) {
    const Grid *grid = &keys->grid;
    uint32_t *places = allocate(keys->movable, sizeof *places, error);
    uint64_t *items = places ? allocate(keys->movable, sizeof *items, error) : NULL;
    uint32_t count = 0;
    for (int is_far = 0; items && is_far < 2; is_far++) {
        Split group = {places + count, items + count, 0};
        for (uint32_t i = 0; i < grid_pixels(grid); i++) {
            if (!(keys->keys[index_cell(grid, i)] & KEY_MOVABLE) ||
                (distances[origins[i]] >= limit) != is_far)
                continue;
            uint32_t place = index_place(grid, i);
            uint64_t point = (uint32_t)place_x(place) << 16 | (uint32_t)place_y(place);
            group.places[group.count] = index_place(grid, origins[i]);
            group.items[group.count++] = point << 32 | origins[i];
        }
        map_split(group);
        count += group.count;
    }
    for (uint32_t i = 0; i < count; i++) origins[place_index(grid, places[i])] = (uint32_t)items[i];
    bool ok = items;
    free(places);
    free(items);
    return ok;
}

// Each item that is `limit` or more from the ordinary goes back to the cell that it came from. It
// trades places with the item there, which goes back too if that takes it past its reach.
static void put_back(const Ordered *ordered, const Grid *grid, const double *distances,
                     double limit, uint32_t *origins) {
    for (uint32_t i = 0; i < grid_pixels(grid); i++) {
        for (uint32_t home = origins[i]; home != i; home = origins[i]) {
            uint32_t from = index_place(grid, home), to = index_place(grid, i);
            if (!(distances[home] >= limit) && WITHIN_REACH(ordered->reach, from, to)) break;
            origins[i] = origins[home];
            origins[home] = home;
        }
    }
}

// An outlier has two neighbours in a corner and four elsewhere, which can outweigh all that a sort
// gains. So outliers go back, the farthest first, until `*after` is no more than `before`.
static bool put_back_outliers(const Ordered *ordered, const Keys *keys, Likeness likeness,
                              double before, double *after, uint32_t *origins, Error *error) {
    enum { MOST_ROUNDS = 12 };
    uint32_t cells = grid_pixels(&keys->grid);
    double *distances = allocate(cells, sizeof *distances, error), limit = NAN;
    bool ok = distances && score_distances_from(&ordered->array, likeness, most_ordinary(keys),
                                                distances, error);
    for (int round = 0; ok && round<MOST_ROUNDS && * after> before; round++) {
        double farthest = 0;
        for (uint32_t i = 0; i < cells; i++)
            if (distances[i] > farthest && !(distances[i] >= limit)) farthest = distances[i];
        limit = farthest / 2;
        uint32_t count = 0;
        for (uint32_t i = 0; i < cells; i++) count += distances[i] >= limit;
        // Outliers are fewer than the rest.
        if (2 * count > keys->movable + keys->pinned) break;
        if (count > integer_sqrt(cells) && ordered->reach == ANY_REACH) // a far cluster
            ok = regroup(keys, distances, limit, origins, error) &&
                 measure(ordered, likeness, origins, after, error);
        if (!ok || *after <= before) break;
        put_back(ordered, &keys->grid, distances, limit, origins);
        ok = measure(ordered, likeness, origins, after, error);
    }
    free(distances);
    return ok;
}

bool ordered_keep(const Ordered *ordered, const Keys *keys, const KeySpec *spec, SortResult *result,
                  Error *error) {
    uint32_t *origins = result->origins;
    if (!ordered->array.samples ||
        (ordered->wrapped && mends_seams(ordered->wrapped, keys, origins)))
        return true;
    Likeness likeness = {.metric = spec->metric, .scale = spec->scale};
    double before = 0, assigned = INFINITY, after = 0;
    if (!score_mean_distance(&ordered->array, likeness, &before, error) ||
        !measure(ordered, likeness, origins, &after, error) ||
        (ordered->assigned && !measure(ordered, likeness, ordered->assigned, &assigned, error)))
        return false;
    if (ordered->assigned && assigned < after) {
        memcpy(origins, ordered->assigned, grid_pixels(&keys->grid) * sizeof *origins);
        after = assigned;
    }
    if (after > before &&
        !put_back_outliers(ordered, keys, likeness, before, &after, origins, error))
        return false;
    if (after <= before) return true;
    Mirror mirror = ordered->mirror;
    if ((mirror.transposes || mirror.flips[0] || mirror.flips[1]) &&
        mirror_origins(mirror, keys, origins))
        return true;
    origins_reset(&keys->grid, origins);
    result->outcome = PIXSORT_OUTCOME_INPUT_KEPT;
    return true;
}
