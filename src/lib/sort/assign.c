// Starts a sort from a map, and makes the passes heed it.
#include "lib/sort/map.h"

#include "base/parallel.h"

#include <stdlib.h>

// An item's coordinate along one axis, and then its other.
static uint64_t rank_of(uint64_t item, bool down) {
    return down ? (item >> 16 & 0xFFFFULL << 32) | (item << 16 & 0xFFFFULL << 48) | (uint32_t)item
                : item;
}

// Hoare's selection: brings the `wanted` least to the front.
static void select_least(uint64_t *items, uint32_t count, uint32_t wanted, bool down) {
    Random random = {count};
    while (wanted && wanted < count) {
        uint64_t pivot = rank_of(items[random_below(&random, count)], down);
        uint32_t less = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t item = items[i];
            items[i] = items[less];
            items[less] = item;
            less += rank_of(item, down) <= pivot;
        }
        if (less <= wanted)
            items += less, count -= less, wanted -= less;
        else
            count = less;
    }
}

// It halves a side each time, so it recurses no more than 32 deep.
static void split_half(void *splits, size_t half) {
    enum { THREAD_SHARE = 1 << 13 };
    const Split *split = (const Split *)splits + half;
    if (split->count < 2) return;
    int32_t left = INT32_MAX, right = 0, top = INT32_MAX, bottom = 0;
    for (const uint32_t *at = split->places; at < split->places + split->count; at++) {
        left = MIN(left, place_x(*at)), right = MAX(right, place_x(*at));
        top = MIN(top, place_y(*at)), bottom = MAX(bottom, place_y(*at));
    }
    bool down = bottom - top > right - left;
    int32_t middle = (down ? top + bottom : left + right) / 2;
    uint32_t lower = 0;
    for (uint32_t i = 0; i < split->count; i++) {
        uint32_t place = split->places[i];
        split->places[i] = split->places[lower];
        split->places[lower] = place;
        lower += (down ? place_y(place) : place_x(place)) <= middle;
    }
    select_least(split->items, split->count, lower, down);
    Split halves[] = {{split->places, split->items, lower},
                      {split->places + lower, split->items + lower, split->count - lower}};
    if (split->count > THREAD_SHARE)
        parallel_for(2, split_half, halves);
    else
        for (size_t i = 0; i < 2; i++) split_half(halves, i);
}

void map_split(Split split) { split_half(&split, 0); }

static bool find_sources(const Map *map, const Keys *keys, const uint32_t *cells, uint32_t *sources,
                         Error *error) {
    enum {
        MOST_AUCTIONED = 1 << 16
    }; // more would take the host far longer than a GPU takes to sort
    Split split = {allocate(keys->movable, sizeof *split.places, error),
                   allocate(keys->movable, sizeof *split.items, error), keys->movable};
    bool ok = split.places && split.items;
    if (ok) {
        opacity_lut_fill(keys, split.places);
        for (uint32_t i = 0; i < split.count; i++)
            split.items[i] = (uint64_t)map->points[cells[i]] << 32 | cells[i];
        map_split(split);
        origins_reset(&keys->grid, sources);
        for (uint32_t i = 0; i < split.count; i++)
            sources[place_index(&keys->grid, split.places[i])] = (uint32_t)split.items[i];
        if (map->is_even && split.count <= MOST_AUCTIONED)
            ok = map_auction(map, keys, sources, error);
    }
    free(split.places);
    free(split.items);
    return ok;
}

enum { SHRINK_BITS = 15 };

typedef struct {
    const Map *map;
    const Keys *keys;
    const uint32_t *sources;
    Vectors from, to;
    int32_t shrink;                // on the items' own axes, to make room
    int16_t values[2][MAP_LEVELS]; // on the map's axes, for each level of a coordinate
    uint32_t counts[2][MAP_LEVELS];
} Joining;

// The map's axes go by rank, so that a tight cluster is followed as closely as a loose one.
static void weigh_map(Joining *work, const uint32_t *cells) {
    const Grid *grid = &work->keys->grid;
    uint32_t count = work->keys->movable;
    int64_t variance = vectors_variance_past(&work->from, 0);
    // Across the length that is followed, the map changes by the items' standard deviation.
    int64_t half = (int64_t)(integer_sqrt((uint64_t)variance) + 1) * work->map->spec.detail /
                   MAP_DETAIL_ONE / 2;
    int64_t length = integer_sqrt((uint64_t)(2 * half * half + VECTOR_LENGTH * VECTOR_LENGTH));
    work->shrink = (int32_t)((VECTOR_LENGTH << SHRINK_BITS) / length);
    for (int c = 0; c < MAP_AXES; c++) {
        for (uint32_t i = 0; i < count; i++)
            work->counts[c][map_level(work->map->points[cells[i]], c)]++;
        int64_t most = half * VECTOR_LENGTH / length * (c ? grid->height : grid->width) /
                       grid_longer_side(grid);
        for (int64_t level = 0, below = 0; level < MAP_LEVELS; below += work->counts[c][level++])
            work->values[c][level] =
                (int16_t)((2 * below + work->counts[c][level] - count) * most / MAX(count, 1));
    }
}

static void join_band(void *context, size_t band) {
    const Joining *work = context;
    const Grid *grid = &work->keys->grid;
    size_t own = MIN(work->from.axes, work->to.axes - MAP_AXES);
    for (uint32_t i = band_index(grid, band), end = band_index(grid, band + 1); i < end; i++) {
        if (!(work->keys->keys[index_cell(grid, i)] & KEY_PRESENT)) continue;
        const int16_t *from = work->from.items + (size_t)work->sources[i] * work->from.axes;
        int16_t *to = work->to.items + (size_t)i * work->to.axes;
        for (int c = 0; c < MAP_AXES; c++)
            to[c] = work->values[c][map_level(work->map->points[work->sources[i]], c)];
        for (size_t axis = 0; axis < own; axis++)
            to[MAP_AXES + axis] = (int16_t)(from[axis] * work->shrink / (1 << SHRINK_BITS));
    }
}

bool map_assign(const Map *map, uint32_t most_axes, Vectors *vectors, const Keys *keys,
                uint32_t **sources, Error *error) {
    size_t pixels = grid_pixels(&keys->grid);
    Vectors joined = *vectors;
    joined.axes = MIN(vectors_most_axes(vectors->axes + MAP_AXES), most_axes);
    joined.items = allocate(pixels * joined.axes, sizeof *joined.items, error);
    Joining *work = allocate(1, sizeof *work, error);
    uint32_t *cells = movable_indices(keys, error);
    bool ok = joined.items && work && cells &&
              (*sources = allocate(pixels, sizeof **sources, error)) &&
              find_sources(map, keys, cells, *sources, error);
    if (ok) {
        work->map = map, work->keys = keys, work->sources = *sources;
        work->from = *vectors, work->to = joined;
        weigh_map(work, cells);
        parallel_for(band_count(&keys->grid), join_band, work);
    }
    free(ok ? vectors->items : joined.items);
    if (ok) *vectors = joined;
    free(work);
    free(cells);
    return ok;
}
