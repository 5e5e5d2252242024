#include "lib/sort/job.h"

#include "base/parallel.h"
#include "lib/sort/pyramid.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    // A stray's error is over so many times the mean. Misfits too common for that meet in the
    // passes.
    STRAY_TIMES = 8,
    MOST_ROUNDS = 8, // a swap may spoil a later one of its round
};

typedef struct {
    const SortJob *job;
    const Keys *keys;
    uint32_t *origins;
    uint32_t *misfits; // the squared error at each place, or 0 if it may not move
    _Atomic uint64_t sum;
} Strays;

typedef struct {
    int64_t x, y;
} Offset;

static uint32_t held(const Strays *work, uint32_t place) {
    return work->keys->keys[index_cell(&work->keys->grid, work->origins[place])];
}

static uint32_t wanted(const Strays *work, uint32_t place) {
    return work->keys->targets[index_cell(&work->keys->grid, place)];
}

static void measure_band(void *context, size_t band) {
    Strays *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t width = (uint32_t)grid->width, end = (uint32_t)band_start(grid, band + 1) * width;
    uint64_t sum = 0;
    for (uint32_t i = (uint32_t)band_start(grid, band) * width; i < end; i++) {
        uint32_t key = held(work, i);
        if (key & KEY_MOVABLE)
            sum += work->misfits[i] = keys_squared_distance(key, wanted(work, i));
    }
    work->sum += sum;
}

// Between two pixels counted in reading order, in units of 2^16 / `scale` of them.
static Offset offset_between(const Strays *work, uint32_t from, uint32_t to, uint64_t scale) {
    uint32_t width = (uint32_t)work->keys->grid.width;
    return (Offset){(int64_t)(to % width * scale >> 16) - (int64_t)(from % width * scale >> 16),
                    (int64_t)(to / width * scale >> 16) - (int64_t)(from / width * scale >> 16)};
}

// Whether the pixel that is at `now` may end at `place`.
static bool can_reach(const Strays *work, uint32_t now, uint32_t place) {
    const SortOptions *options = &work->job->options;
    if (!options->has_reach) return true;
    Offset trip = offset_between(work, work->origins[now], place, 1 << 16);
    return MAX(llabs(trip.x), llabs(trip.y)) <= options->reach;
}

// What proximity charges that pixel for ending there, as in kernels/shared/trips.cl.
static uint64_t fare(const Strays *work, uint32_t now, uint32_t place) {
    if (!work->job->options.proximity) return 0;
    const Grid *grid = &job_top_schedule(work->job)->grid;
    Offset trip = offset_between(work, work->origins[now], place, grid->trip_scale);
    return (uint64_t)(trip.x * trip.x + trip.y * trip.y) >> grid->trip_shift;
}

static bool swap_if_better(Strays *work, uint32_t a, uint32_t b) {
    uint32_t at_a = keys_squared_distance(held(work, b), wanted(work, a));
    uint32_t at_b = keys_squared_distance(held(work, a), wanted(work, b));
    // A dither's dots are far from their targets on purpose, so only a perfect fit is surely
    // better.
    if ((work->job->options.dither && at_a + at_b) || !can_reach(work, a, b) ||
        !can_reach(work, b, a) ||
        fare(work, b, a) + fare(work, a, b) + at_a + at_b >=
            fare(work, a, a) + fare(work, b, b) + work->misfits[a] + work->misfits[b])
        return false;
    uint32_t origin = work->origins[a];
    work->origins[a] = work->origins[b];
    work->origins[b] = origin;
    work->misfits[a] = at_a;
    work->misfits[b] = at_b;
    return true;
}

// `items` begins with the strays' places, and has room for four times as many.
static bool swap_in_rounds(Strays *work, Item *items, uint32_t count, uint32_t limit,
                           Error *error) {
    for (uint32_t round = 0, swaps = 1; round < MOST_ROUNDS && swaps && count > 1; round++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = items[i].place;
            items[i].key = held(work, place);
            items[count + i] = (Item){wanted(work, place), place};
        }
        if (!match_colours(items, count, error)) return false;
        swaps = 0;
        for (uint32_t i = 0; i < count; i++)
            swaps += swap_if_better(work, items[i].place, items[count + i].place);
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++)
            if (work->misfits[items[i].place] > limit) items[left++] = items[i];
        count = left;
    }
    return true;
}

bool strays_send_home(const SortJob *job, uint32_t *origins, Error *error) {
    const Keys *keys = &job->keys;
    uint32_t pixels = grid_pixels(&keys->grid), count = 0;
    Strays work = {job, keys, origins, allocate(pixels, sizeof *work.misfits, error), 0};
    if (!work.misfits) return false;
    parallel_for(band_count(&keys->grid), measure_band, &work);
    uint32_t limit = (uint32_t)(STRAY_TIMES * work.sum / keys->movable);
    for (uint32_t i = 0; i < pixels; i++) count += work.misfits[i] > limit;
    Item *items = allocate(count, 4 * sizeof *items, error);
    for (uint32_t i = 0, listed = 0; items && listed < count; i++)
        if (work.misfits[i] > limit) items[listed++].place = i;
    bool ok = items && swap_in_rounds(&work, items, count, limit, error);
    free(items);
    free(work.misfits);
    return ok;
}
