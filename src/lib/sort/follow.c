// Starts a frame of a clip with its own colours, in the arrangement of the frame before.
#include "base/array.h"
#include "base/parallel.h"
#include "lib/sort/job.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    bool repeats;      // the two frames have the same keys, so `sources` is the result
    uint32_t *sources; // if so, or with no pyramid: for each place, the index of its pixel
    uint32_t *top;     // unless it repeats, a plane: the top level's keys, so arranged
    // The sine of the angle between the two pictures, each less its mean, in CHANGE_ONE. A change
    // of exposure is 0, grain about 10, a pan 30 to 150, and a cut to another scene 700 or more.
    uint32_t change;
} Start;

// Gives each absent cell the mean of the smallest block around it that has any present. It recurses
// at most 16 deep.
static bool fill_holes(const Grid *grid, uint32_t *plane, Error *error) {
    if (grid_pixels(grid) == 1) return true;
    Grid coarse = grid_halved(grid, 1);
    uint32_t *means = plane_halve(grid, plane, error);
    bool ok = means && fill_holes(&coarse, means, error);
    for (int32_t y = 0; ok && y < grid->height; y++) {
        uint32_t *row = plane + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++)
            if (!row[x]) row[x] = means[grid_cell(&coarse, x / 2, y / 2)];
    }
    free(means);
    return ok;
}

// The colours that the places had in the frame before.
typedef struct {
    Keys keys;
    uint32_t halvings; // a key stands for a square of side 2^halvings
} Wanted;

// Copies the cell in the middle of each square. The caller frees the samples, which are NULL on
// failure.
static pixsort_array thinned(const pixsort_array *array, const Grid *grid, uint32_t halvings,
                             Error *error) {
    pixsort_array thin = *array;
    size_t bytes = array_cell_bytes(array), half = 1U << halvings >> 1;
    uint8_t *to = allocate(grid_pixels(grid), bytes, error);
    thin.samples = to;
    thin.width = (uint32_t)grid->width;
    thin.height = (uint32_t)grid->height;
    for (size_t y = 0; to && y < thin.height; y++) {
        const uint8_t *row = array_row(array, MIN((y << halvings) + half, array->height - 1));
        for (size_t x = 0; x < thin.width; x++, to += bytes)
            memcpy(to, row + MIN((x << halvings) + half, array->width - 1) * bytes, bytes);
    }
    return thin;
}

// A cut-out may have moved onto places that were clear, or held its soft edge, which was not
// sorted. Whether or not this succeeds, keys_free ends the keys.
static bool make_wanted(Wanted *wanted, const pixsort_array *previous, KeySpec spec,
                        uint32_t halvings, Error *error) {
    *wanted = (Wanted){.halvings = halvings};
    Keys *keys = &wanted->keys;
    spec.grid = grid_halved(&spec.grid, halvings);
    pixsort_array seen = halvings ? thinned(previous, &spec.grid, halvings, error) : *previous;
    bool ok = seen.samples && keys_make(keys, &seen, NULL, &spec, error);
    if (halvings) free((void *)seen.samples);
    keys->grid.border_key = 0; // dark edges would fill the holes with black
    if (!ok || keys->movable == grid_pixels(&keys->grid)) return ok;
    for (size_t cell = 0; cell < grid_cells(&keys->grid); cell++)
        if (!(keys->keys[cell] & KEY_MOVABLE)) keys->keys[cell] = 0;
    return fill_holes(&keys->grid, keys->keys, error);
}

// Each item's `place` is a place in the grid: a pixel's is where it came from.
typedef struct {
    const Item *pixels, *places;
    uint32_t count;
} Pairs;

// Gives the pixels' places the keys that they want.
static void list_places(const Wanted *wanted, const Item *pixels, uint32_t count, Item *places) {
    for (size_t i = 0; i < count; i++) {
        uint32_t place = pixels[i].place;
        size_t cell = grid_cell(&wanted->keys.grid, place_x(place) >> wanted->halvings,
                                place_y(place) >> wanted->halvings);
        places[i] = (Item){wanted->keys.keys[cell], place};
    }
}

static bool find_sources(Start *start, const Grid *grid, const Pairs *pairs, Error *error) {
    if (!(start->sources = allocate(grid_pixels(grid), sizeof(uint32_t), error))) return false;
    origins_reset(grid, start->sources);
    for (size_t i = 0; i < pairs->count; i++)
        start->sources[place_index(grid, pairs->places[i].place)] =
            place_index(grid, pairs->pixels[i].place);
    return true;
}

// What a square of places gets, and what it had.
typedef struct {
    Mean means[2];
} Block;

// A plane of the squares of side 2^halvings, for the caller to free.
static Block *sum_blocks(const Grid *image, uint32_t halvings, const Pairs *pairs, Error *error) {
    Grid grid = grid_halved(image, halvings);
    Block *blocks = allocate(grid_cells(&grid), sizeof *blocks, error);
    for (size_t i = 0; blocks && i < pairs->count; i++) {
        Item place = pairs->places[i];
        Block *block = blocks + grid_cell(&grid, place_x(place.place) >> halvings,
                                          place_y(place.place) >> halvings);
        mean_add(&block->means[0], pairs->pixels[i].key);
        mean_add(&block->means[1], place.key);
    }
    return blocks;
}

static uint32_t change_in(const Block *blocks, size_t cells, uint32_t movable) {
    enum { SAMPLES = 1 << 13, ONE = CHANGE_ONE * CHANGE_ONE };
    int64_t count = 0, sums[2][3] = {{0}}, products[3] = {0}; // of a and a, a and b, b and b
    size_t step = divide_up(movable, SAMPLES) | 1, seen = 0;
    for (const Block *block = blocks; block < blocks + cells; block++) {
        if (!block->means[0].count || seen++ % step) continue;
        uint32_t keys[] = {mean_key(&block->means[0]), mean_key(&block->means[1])};
        for (int c = 0; c < 3; c++) {
            int64_t values[] = {key_channel(keys[0], c), key_channel(keys[1], c)};
            for (int k = 0; k < 2; k++) sums[k][c] += values[k];
            for (int k = 0; k < 3; k++) products[k] += values[k / 2] * values[(k + 1) / 2];
        }
        count++;
    }
    for (int k = 0; k < 3; k++) { // each ends within ±2^46, as a variance is at most 2^18
        products[k] *= count;
        for (int c = 0; c < 3; c++) products[k] -= sums[k / 2][c] * sums[(k + 1) / 2][c];
    }
    if (products[1] <= 0) return CHANGE_ONE; // as when either is all one colour
    int64_t lengths =
        (int64_t)integer_sqrt((uint64_t)products[0]) * integer_sqrt((uint64_t)products[2]);
    int64_t cosine = MIN((products[1] << 16) / lengths * (ONE >> 16), ONE);
    return integer_sqrt((uint64_t)(ONE - cosine * cosine / ONE));
}

// It takes a sample by many blocks at a time, or chance in the sample would pass for change.
static bool measure_change(Start *start, const SortJob *job, const Pairs *pairs, Error *error) {
    enum { POOLING = 3 };
    uint32_t pooling = pairs->count < job->keys.movable ? POOLING : 0;
    uint32_t halvings = job->found.depth + pooling;
    Grid grid = grid_halved(&job->keys.grid, halvings);
    Block *blocks = sum_blocks(&job->keys.grid, halvings, pairs, error);
    if (!blocks) return false;
    start->change = change_in(blocks, grid_cells(&grid), job_top_keys(job)->movable >> 2 * pooling);
    free(blocks);
    return true;
}

// A sliver of a block that has no sample keeps its colour, for the passes to move.
static bool paint_top(Start *start, const SortJob *job, const Pairs *pairs, Error *error) {
    const Keys *top = job_top_keys(job);
    Block *blocks = sum_blocks(&job->keys.grid, job->found.depth, pairs, error);
    bool ok = blocks && (start->top = plane_allocate(&top->grid, error));
    for (size_t cell = 0; ok && cell < grid_cells(&top->grid); cell++) {
        uint32_t old = top->keys[cell], mean = mean_key(&blocks[cell].means[0]);
        start->top[cell] = mean ? mean | (old & KEY_MOVABLE) : old;
    }
    free(blocks);
    return ok;
}

typedef struct {
    const Keys *keys;
    const pixsort_array *previous;
    _Atomic uint64_t checksum; // of what that has in the places that may move
} Summing;

static void sum_band(void *context, size_t band) {
    enum { CHUNK = 512 };
    Summing *work = context;
    const Grid *grid = &work->keys->grid;
    uint64_t sum = 0;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        for (int32_t x = 0; x < grid->width; x += CHUNK) {
            Rgba colours[CHUNK];
            size_t count = (size_t)MIN(grid->width - x, CHUNK);
            const uint32_t *keys = work->keys->keys + grid_cell(grid, x, y);
            array_read(work->previous, place_index(grid, place_at(x, y)), count, colours);
            for (size_t i = 0; i < count; i++)
                if (keys[i] & KEY_MOVABLE) sum += colour_hash(colours[i]);
        }
    }
    work->checksum += sum;
}

static bool has_same_checksum(const Keys *keys, const pixsort_array *previous) {
    Summing work = {keys, previous, 0};
    parallel_for(band_count(&keys->grid), sum_band, &work);
    return work.checksum == keys->checksum;
}

// Equal colours may yet have other keys, if the held pixels differ.
static bool find_repeat(Start *start, const SortJob *job, const pixsort_array *previous,
                        Error *error) {
    const Keys *keys = &job->keys;
    uint32_t count = keys->movable;
    Wanted wanted;
    Item *items = NULL;
    bool ok = make_wanted(&wanted, previous, job->plan.keys, 0, error) &&
              (items = allocate(count, 4 * sizeof *items, error));
    if (ok) list_places(&wanted, items, opacity_sample(keys, items, count), items + count);
    keys_free(&wanted.keys);
    if (!ok) return false;
    ItemList both = {items, items + 2 * (size_t)count, 2 * count};
    Pairs pairs = {items_ordered_by_key(items_part(both, 0, count)).at,
                   items_ordered_by_key(items_part(both, count, count)).at, count};
    start->repeats = true;
    for (size_t i = 0; i < count; i++) start->repeats &= pairs.pixels[i].key == pairs.places[i].key;
    if (start->repeats) start->change = 0;
    ok = !start->repeats || find_sources(start, &keys->grid, &pairs, error);
    free(items);
    return ok;
}

// With fewer, a still scene flickers.
static uint32_t pixels_to_match(const SortJob *job) {
    enum { EACH_BLOCK = 8, LEAST = 1 << 16 };
    uint32_t movable = job->keys.movable;
    if (!job->found.depth || movable <= 2 * LEAST) return movable;
    return MIN(MAX(EACH_BLOCK * job_top_keys(job)->movable, LEAST), movable);
}

bool follow_prepare(SortJob *job, Error *error) {
    const Keys *keys = &job->keys;
    Unmatched *own = &job->unmatched;
    if (own->items) return true;
    uint32_t most = pixels_to_match(job);
    if (!(own->items = allocate(most, 3 * sizeof(Item) + 1, error))) return false;
    size_t count = own->count = opacity_sample(keys, own->items, most);
    own->places = memcpy(own->items + count, own->items, count * sizeof(Item));
    own->spare = own->places + count;
    own->shifts = (uint8_t *)(own->spare + count);
    match_split_pixels((ItemList){own->items, own->spare, own->count}, own->shifts);
    return true;
}

// Under a pyramid, only the top level is arranged, and the pixels are assigned to it afresh. Blocks
// cut from the frame before hold less alike colours, which left 1920x1080 frames 15% rougher. That
// frame is smooth, so 16 of a block's colours tell it well enough.
static bool arrange(Start *start, SortJob *job, const pixsort_array *previous, Error *error) {
    enum { FINER = 2 }; // halvings of a block
    const Unmatched *own = &job->unmatched;
    uint32_t depth = job->found.depth;
    Wanted wanted;
    bool ok = make_wanted(&wanted, previous, job->plan.keys, depth - MIN(depth, FINER), error);
    bool matches = ok && wanted.keys.movable && (ok = follow_prepare(job, error));
    if (matches) list_places(&wanted, own->places, own->count, own->places);
    keys_free(&wanted.keys);
    if (!matches) return ok;
    match_split_places((ItemList){own->places, own->spare, own->count}, own->shifts);
    Pairs pairs = {own->items, own->places, own->count};
    return (depth || find_sources(start, &job->keys.grid, &pairs, error)) &&
           paint_top(start, job, &pairs, error) && measure_change(start, job, &pairs, error);
}

static int64_t along(Vec3 axis, uint32_t key) { return dot3(axis, key_colour(key)) / AXIS_LENGTH; }

// Whether along this colour axis, the guide falls where the start rises.
static bool are_opposed(Vec3 axis, const uint32_t *guide, const uint32_t *start, size_t cells) {
    int64_t count = 0, guide_sum = 0, start_sum = 0, products = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (!(start[cell] & KEY_MOVABLE)) continue;
        int64_t asked = along(axis, guide[cell]), own = along(axis, start[cell]);
        count++;
        guide_sum += asked;
        start_sum += own;
        products += asked * own;
    }
    return count &&
           products < guide_sum / count * start_sum + guide_sum % count * (start_sum / count);
}

// A layout's axes come from the frame's colours, and the least change in those may turn one round.
static bool align_layout(SortJob *job, const Start *start, Error *error) {
    GuideSpec spec = job->plan.guide;
    GuideInputs inputs = {
        .keys = &job->keys, .survey = &job->found.image, .depth = job->found.depth};
    if (!spec.layout || !job->guide.planes[inputs.depth] || start->repeats) return true;
    for (uint32_t i = 0; i < COUNT_OF(job->guide.axes); i++)
        if (are_opposed(job->guide.axes[i], job->guide.planes[inputs.depth], start->top,
                        grid_cells(&job->blocks.grid)))
            spec.turned |= 1U << i;
    if (!spec.turned) return true;
    Guide aligned;
    bool ok = guide_make(&aligned, &spec, &inputs, error);
    guide_free(ok ? &job->guide : &aligned);
    if (ok) job->guide = aligned;
    return ok;
}

// The same cells may move as before, so the LUT and the survey stand.
static void take_start(SortJob *job, Start *start) {
    Keys top = *job_top_keys(job);
    keys_free(&job->top);
    job->top = (Keys){top.grid, start->top, .movable = top.movable, .pinned = top.pinned};
    job->sources = start->sources;
    job->found.follows = true;
    job->found.repeats = start->repeats;
    job->found.change = start->change;
    plan_complete(&job->plan, &job->found);
    *start = (Start){0};
}

bool sort_job_follow(SortJob *job, const pixsort_array *previous, Error *error) {
    enum { CUT = CHANGE_ONE * 6 / 10 }; // another scene is better sorted afresh
    if (job->vectors.axes)
        return FAIL(error, "only colours can follow a frame; run the job as it is");
    if (job->found.follows) return FAIL(error, "the job follows a frame already; make another");
    if (!job->plan.may_follow || !job_moves_pixels(job)) return true;
    // A job that was not told of its clip may have gathered a colour that the last frame did not.
    if (!job_undo_gathering(job, error)) {
        job->keys.movable = 0; // so that a run does nothing
        return false;
    }
    Start start = {.change = CHANGE_ONE}; // as it stays if `previous` has nothing to follow
    bool seems_same = job->plan.may_repeat && has_same_checksum(&job->keys, previous);
    bool ok = (!seems_same || find_repeat(&start, job, previous, error)) &&
              (start.repeats || arrange(&start, job, previous, error));
    free(job->unmatched.items);
    job->unmatched = (Unmatched){0};
    if (ok && start.change <= CUT && (ok = align_layout(job, &start, error)))
        take_start(job, &start);
    free(start.sources);
    free(start.top);
    return ok;
}
