// From a device's arrangement to a job's result: the check, and the stages after the passes.
#include "base/parallel.h"
#include "lib/sort/job.h"

#include <stdatomic.h>
#include <stdlib.h>

// Each part of the image marks the pixels that it takes in bits of its own. Origins are scattered,
// so threads that shared their marks would spend their time fetching them from one another.
typedef struct {
    const Keys *keys;
    const uint32_t *origins;
    size_t parts, words; // of each part's marks
    uint64_t *taken;
    atomic_bool broken;
} Checking;

enum { MOST_PARTS = 8, WORD_BITS = 64, CHECKED_WORDS = 1 << 14 };

static void take_part(void *context, size_t part) {
    Checking *work = context;
    const Grid grid = work->keys->grid;
    const uint32_t width = (uint32_t)grid.width, pixels = grid_pixels(&grid);
    uint64_t *taken = work->taken + part * work->words;
    bool broken = false;
    size_t end = grid.height * (part + 1) / work->parts;
    for (size_t y = grid.height * part / work->parts; y < end; y++) {
        const uint32_t *keys = work->keys->keys + grid_cell(&grid, 0, (int32_t)y);
        uint32_t first = (uint32_t)y * width;
        for (uint32_t x = 0; x < width; x++) {
            uint32_t origin = work->origins[first + x];
            broken |= origin != first + x && !(keys[x] & KEY_MOVABLE);
            if (origin < pixels) taken[origin / WORD_BITS] |= 1ULL << origin % WORD_BITS;
        }
    }
    if (broken) work->broken = true;
}

// There are as many origins as pixels, so if each is taken, none is taken twice.
static void check_words(void *context, size_t index) {
    Checking *work = context;
    uint64_t all = UINT64_MAX;
    for (size_t i = index * CHECKED_WORDS, end = MIN(i + CHECKED_WORDS, work->words); i < end;
         i++) {
        uint64_t any = 0;
        for (size_t part = 0; part < work->parts; part++)
            any |= work->taken[part * work->words + i];
        all &= any;
    }
    if (~all) work->broken = true;
}

bool origins_check(const Keys *keys, const uint32_t *origins, Error *error) {
    uint32_t pixels = grid_pixels(&keys->grid);
    Checking work = {keys, origins,
                     .parts = MIN(MIN(band_count(&keys->grid), parallel_threads()), MOST_PARTS),
                     .words = pixels / WORD_BITS + 1};
    if (!(work.taken = allocate(work.parts * work.words, sizeof *work.taken, error))) return false;
    work.taken[work.words - 1] = UINT64_MAX << pixels % WORD_BITS; // past the last pixel
    parallel_for(work.parts, take_part, &work);
    parallel_for(divide_up(work.words, CHECKED_WORDS), check_words, &work);
    free(work.taken);
    return !work.broken || FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                                   "the device's result would lose pixels, so it was thrown away; "
                                   "try another device");
}

bool origins_accept(const SortJob *job, uint32_t *origins, Error *error) {
    if (!origins_check(&job->keys, origins, error)) return false;
    const uint32_t *sources = job->gathering.sources;
    for (uint32_t i = 0, count = sources ? grid_pixels(&job->keys.grid) : 0; i < count; i++)
        origins[i] = sources[origins[i]];
    return true;
}

static uint32_t key_at(const Keys *keys, uint32_t index) {
    return keys->keys[index_cell(&keys->grid, index)];
}

// Keeping the input. Too few passes would leave a smooth image rougher than it came.

typedef struct {
    const Keys *keys;
    const uint32_t *origins;
    _Atomic int64_t before, after; // summed distances between neighbours, in sixteenths of a key
} Comparison;

static int64_t step_between(uint32_t a, uint32_t b) {
    return a & b & KEY_PRESENT ? integer_sqrt(256ULL * keys_squared_distance(a, b)) : 0;
}

// A large image is judged by a sample of its edges. An even one could miss all of a pattern's.
static void compare_band(void *context, size_t band) {
    enum { SAMPLES = 1 << 16 };
    Comparison *work = context;
    const Keys *keys = work->keys;
    const Grid *grid = &keys->grid;
    uint32_t width = (uint32_t)grid->width, pixels = grid_pixels(grid);
    uint32_t end = band_index(grid, band + 1), each = pixels / SAMPLES | 1;
    int64_t before = 0, after = 0;
    Random random = random_for(0, band);
    for (uint32_t first = band_index(grid, band); first < end; first += each) {
        uint32_t i = first + random_below(&random, MIN(each, end - first));
        const uint32_t others[] = {(i + 1) % width ? i + 1 : i, i + width < pixels ? i + width : i};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            before += step_between(key_at(keys, i), key_at(keys, others[k]));
            after += step_between(key_at(keys, work->origins[i]),
                                  key_at(keys, work->origins[others[k]]));
        }
    }
    work->before += before;
    work->after += after;
}

static bool is_rougher(const Keys *keys, const uint32_t *origins, uint32_t percent) {
    Comparison work = {keys, origins, 0, 0};
    parallel_for(band_count(&keys->grid), compare_band, &work);
    return 100 * work.after > percent * work.before;
}

// For an image that is a single line.
static void turn_dark_to_light(const Keys *keys, pixsort_space space, uint32_t *origins) {
    uint32_t count = grid_pixels(&keys->grid);
    int64_t trend = 0, rank = 0;
    for (uint32_t i = 0; i < count; i++)
        if (key_at(keys, i) & KEY_MOVABLE)
            trend +=
                (2 * rank++ + 1 - keys->movable) * key_lightness(key_at(keys, origins[i]), space);
    for (uint32_t low = 0, high = count - 1; trend < 0 && low < high;) {
        if (!(key_at(keys, low) & KEY_MOVABLE)) {
            low++;
        } else if (!(key_at(keys, high) & KEY_MOVABLE)) {
            high--;
        } else {
            uint32_t origin = origins[low];
            origins[low++] = origins[high];
            origins[high--] = origin;
        }
    }
}

// Strays. A pass offers each pixel a few partners at random. So the last pixels of a colour to be
// far from where the target wants it may never meet the last places that lack it, and they show as
// specks. These are matched with each other's places, and each swap that lessens the cost is made.

enum {
    // A stray's error is over so many times the mean. Misfits too common for that meet in the
    // passes.
    STRAY_TIMES = 8,
    MOST_ROUNDS = 8, // a swap may spoil a later one of its round
};

typedef struct {
    const Plan *plan;
    const Keys *keys;
    uint32_t *origins;
    uint32_t *misfits; // the squared error at each place, or 0 if it may not move
    _Atomic uint64_t sum;
    uint32_t limit;   // a greater misfit is a stray's
    uint32_t *firsts; // of each band's strays, in the items
    Item *items;      // begins with the strays' places, and has room for four times as many
} Strays;

static uint32_t held(const Strays *work, uint32_t place) {
    return key_at(work->keys, work->origins[place]);
}

static uint32_t wanted(const Strays *work, uint32_t place) {
    return work->keys->targets[index_cell(&work->keys->grid, place)];
}

// In a loop of their own, the scattered reads overlap one another.
static void measure_band(void *context, size_t band) {
    Strays *work = context;
    const Grid grid = work->keys->grid;
    uint64_t sum = 0;
    for (int32_t y = band_start(&grid, band); y < band_start(&grid, band + 1); y++) {
        size_t width = (size_t)grid.width, first = (size_t)y * width;
        const uint32_t *targets = work->keys->targets + grid_cell(&grid, 0, y);
        uint32_t *misfits = work->misfits + first;
        for (size_t x = 0; x < width; x++) misfits[x] = index_cell(&grid, work->origins[first + x]);
        for (size_t x = 0; x < width; x++) misfits[x] = work->keys->keys[misfits[x]];
        for (size_t x = 0; x < width; x++)
            sum += misfits[x] =
                misfits[x] & KEY_MOVABLE ? keys_squared_distance(misfits[x], targets[x]) : 0;
    }
    work->sum += sum;
}

static void count_band(void *context, size_t band) {
    const Strays *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t count = 0;
    for (size_t i = band_index(grid, band), end = band_index(grid, band + 1); i < end; i++)
        count += work->misfits[i] > work->limit;
    work->firsts[band + 1] = count;
}

static void list_band(void *context, size_t band) {
    const Strays *work = context;
    uint32_t listed = work->firsts[band], end = work->firsts[band + 1];
    for (uint32_t i = band_index(&work->keys->grid, band); listed < end; i++)
        if (work->misfits[i] > work->limit) work->items[listed++].place = i;
}

// What proximity charges a pixel for a trip between two places.
static uint64_t trip_cost(const Grid *grid, uint32_t from, uint32_t to) {
    int64_t x = (int64_t)TRIP_UNITS(*grid, to & 0xFFFF) - TRIP_UNITS(*grid, from & 0xFFFF);
    int64_t y = (int64_t)TRIP_UNITS(*grid, to >> 16) - TRIP_UNITS(*grid, from >> 16);
    return (uint64_t)(x * x + y * y) >> grid->trip_shift;
}

// `a` and `b` are indices.
static bool swap_if_better(Strays *work, uint32_t a, uint32_t b) {
    const Grid *grid = &work->plan->levels[0].schedule.grid;
    uint32_t place_a = index_place(grid, a), from_a = index_place(grid, work->origins[a]);
    uint32_t place_b = index_place(grid, b), from_b = index_place(grid, work->origins[b]);
    uint32_t at_a = keys_squared_distance(held(work, b), wanted(work, a));
    uint32_t at_b = keys_squared_distance(held(work, a), wanted(work, b));
    uint64_t before = trip_cost(grid, from_a, place_a) + trip_cost(grid, from_b, place_b) +
                      work->misfits[a] + work->misfits[b];
    uint64_t after =
        trip_cost(grid, from_a, place_b) + trip_cost(grid, from_b, place_a) + at_a + at_b;
    uint32_t reach = work->plan->strays_reach;
    if (after >= before || (work->plan->strays_exact && at_a + at_b) ||
        !WITHIN_REACH(reach, from_a, place_b) || !WITHIN_REACH(reach, from_b, place_a))
        return false;
    uint32_t origin = work->origins[a];
    work->origins[a] = work->origins[b];
    work->origins[b] = origin;
    work->misfits[a] = at_a;
    work->misfits[b] = at_b;
    return true;
}

static void swap_in_rounds(Strays *work, uint32_t count) {
    Item *items = work->items;
    for (uint32_t round = 0, swaps = 1; round < MOST_ROUNDS && swaps && count > 1; round++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = items[i].place;
            items[i].key = held(work, place);
            items[count + i] = (Item){wanted(work, place), place};
        }
        match_colours(items, count);
        swaps = 0;
        for (uint32_t i = 0; i < count; i++)
            swaps += swap_if_better(work, items[i].place, items[count + i].place);
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++)
            if (work->misfits[items[i].place] > work->limit) items[left++] = items[i];
        count = left;
    }
}

static bool find_strays(Strays *work, size_t bands, Error *error) {
    parallel_for(bands, measure_band, work);
    work->limit = (uint32_t)(STRAY_TIMES * work->sum / work->keys->movable);
    parallel_for(bands, count_band, work);
    for (size_t i = 0; i < bands; i++) work->firsts[i + 1] += work->firsts[i];
    if (!(work->items = allocate(work->firsts[bands], 4 * sizeof *work->items, error)))
        return false;
    parallel_for(bands, list_band, work);
    return true;
}

static bool send_strays_home(const SortJob *job, uint32_t *origins, Error *error) {
    const Keys *keys = &job->keys;
    size_t bands = band_count(&keys->grid);
    Strays work = {&job->plan, keys,
                   .misfits = allocate(grid_pixels(&keys->grid), sizeof *work.misfits, error),
                   .firsts = allocate(bands + 1, sizeof *work.firsts, error)};
    work.origins = origins;
    bool ok = work.misfits && work.firsts && find_strays(&work, bands, error);
    if (ok) swap_in_rounds(&work, work.firsts[bands]);
    free(work.items);
    free(work.firsts);
    free(work.misfits);
    return ok;
}

bool finish_sort(const SortJob *job, SortResult *result, Error *error) {
    const Plan *plan = &job->plan;
    uint32_t *origins = result->origins;
    if (plan->stages[STAGE_KEEP_INPUT] && is_rougher(&job->keys, origins, plan->keep_percent)) {
        origins_reset(&job->keys.grid, origins);
        result->outcome = PIXSORT_OUTCOME_INPUT_KEPT;
    }
    if (plan->stages[STAGE_KEEP_ORDERED] &&
        !ordered_keep(&job->ordered, &job->keys, &plan->keys, result, error))
        return false;
    if (plan->stages[STAGE_TURN_LINE]) turn_dark_to_light(&job->keys, plan->keys.space, origins);
    return !plan->stages[STAGE_STRAYS] || send_strays_home(job, origins, error);
}
