// Starts a frame of a clip with its own colours, in the arrangement of the frame before.
#include "lib/sort/job.h"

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

// A cut-out may have moved onto places that were clear, or held its soft edge, which was not
// sorted.
static bool make_wanted(Keys *wanted, const pixsort_array *previous, const KeySpec *spec,
                        Error *error) {
    if (!keys_make(wanted, previous, NULL, spec, error)) return false;
    wanted->grid.border_key = 0; // dark edges would fill the holes with black
    if (wanted->movable == grid_pixels(&wanted->grid)) return true;
    for (size_t cell = 0; cell < grid_cells(&wanted->grid); cell++)
        if (!(wanted->keys[cell] & KEY_MOVABLE)) wanted->keys[cell] = 0;
    return fill_holes(&wanted->grid, wanted->keys, error);
}

// By a sum that does not depend on their order. If it errs, a frame is only left a little rough.
static bool have_same_keys(const Keys *keys, const Keys *wanted) {
    uint64_t difference = 0;
    for (size_t cell = 0; cell < grid_cells(&keys->grid); cell++)
        if (keys->keys[cell] & KEY_MOVABLE)
            difference += random_next(&(Random){keys->keys[cell]}) -
                          random_next(&(Random){wanted->keys[cell]});
    return !difference;
}

// Each item's `place` is a place in the grid: a pixel's is where it came from.
typedef struct {
    const Item *pixels, *places;
    uint32_t count;
} Pairs;

// Matches up to `most` of the movable pixels. `items` has room for four times as many.
static Pairs pair_up(Item *items, const Keys *keys, const Keys *wanted, uint32_t most) {
    uint32_t count = opacity_sample(keys, items, most);
    for (size_t i = 0; i < count; i++) {
        uint32_t place = items[i].place;
        items[count + i] = (Item){wanted->keys[place_cell(&keys->grid, place)], place};
    }
    match_colours(items, count);
    return (Pairs){items, items + count, count};
}

static bool find_sources(Start *start, const Grid *grid, const Pairs *pairs, Error *error) {
    if (!(start->sources = allocate(grid_pixels(grid), sizeof(uint32_t), error))) return false;
    origins_reset(grid, start->sources);
    for (size_t i = 0; i < pairs->count; i++)
        start->sources[place_index(grid, pairs->places[i].place)] =
            place_index(grid, pairs->pixels[i].place);
    return true;
}

// What a cell of the top level gets, and what it had.
typedef struct {
    Mean means[2];
} Block;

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

// A sliver of a block that has no sample keeps its colour, for the passes to move.
static bool paint_top(Start *start, const SortJob *job, const Pairs *pairs, Error *error) {
    const Keys *top = job_top_keys(job);
    const Grid *grid = &top->grid;
    size_t cells = grid_cells(grid);
    Block *blocks = allocate(cells, sizeof *blocks, error);
    bool ok = blocks && (start->top = allocate(cells, sizeof *start->top, error));
    for (size_t i = 0; ok && i < pairs->count; i++) {
        Item place = pairs->places[i];
        Block *block = blocks + grid_cell(grid, place_x(place.place) >> job->found.depth,
                                          place_y(place.place) >> job->found.depth);
        mean_add(&block->means[0], pairs->pixels[i].key);
        mean_add(&block->means[1], place.key);
    }
    for (size_t cell = 0; ok && cell < cells; cell++) {
        uint32_t old = top->keys[cell], mean = mean_key(&blocks[cell].means[0]);
        start->top[cell] = mean ? mean | (old & KEY_MOVABLE) : old;
    }
    if (ok) start->change = change_in(blocks, cells, top->movable);
    free(blocks);
    return ok;
}

// Under a pyramid, only the top level is arranged, and the pixels are assigned to it afresh. Blocks
// cut from the frame before hold less alike colours, which left 1920x1080 frames 15% rougher.
static bool arrange(Start *start, const SortJob *job, const Keys *wanted, Error *error) {
    const Keys *keys = &job->keys;
    start->repeats = have_same_keys(keys, wanted);
    bool places_pixels = start->repeats || !job->found.depth;
    uint64_t samples = (uint64_t)BLOCK_SAMPLES * job_top_keys(job)->movable;
    uint32_t most = places_pixels ? keys->movable : (uint32_t)MIN(samples, keys->movable);
    Item *items = allocate(most, 4 * sizeof *items, error);
    if (!items) return false;
    Pairs pairs = pair_up(items, keys, wanted, most);
    bool ok = (!places_pixels || find_sources(start, &keys->grid, &pairs, error)) &&
              (start->repeats || paint_top(start, job, &pairs, error));
    free(items);
    if (start->repeats) start->change = 0;
    return ok;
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
    if (!job->plan.is_free || !job_moves_pixels(job)) return true;
    // A job that was not told of its clip may have gathered a colour that the last frame did not.
    if (!job_undo_gathering(job, error)) {
        job->keys.movable = 0; // so that a run does nothing
        return false;
    }
    Start start = {.change = CHANGE_ONE}; // as it stays if `previous` has nothing to follow
    Keys wanted;
    bool ok = make_wanted(&wanted, previous, &job->plan.keys, error) &&
              (!wanted.movable || arrange(&start, job, &wanted, error));
    keys_free(&wanted);
    if (ok && start.change <= CUT && (ok = align_layout(job, &start, error)))
        take_start(job, &start);
    free(start.sources);
    free(start.top);
    return ok;
}
