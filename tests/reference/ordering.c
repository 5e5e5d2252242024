// The k-d split, the pyramid and the curves, by recursion and qsort.
#include "reference.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t rank;
    Item item;
} Ranked;

static int compare_ranks(const void *first, const void *second) {
    uint64_t a = ((const Ranked *)first)->rank, b = ((const Ranked *)second)->rank;
    return (a > b) - (a < b);
}

// Stably, by the bits of the keys in `mask`.
static void order(Item *items, uint32_t count, uint32_t mask) {
    Ranked *ranked = reference_allocate(count + 1, sizeof *ranked);
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){(uint64_t)(items[i].key & mask) * count + i, items[i]};
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    for (uint32_t i = 0; i < count; i++) items[i] = ranked[i].item;
    free(ranked);
}

// The first of the channels that vary most, among every `step`-th item.
static uint32_t widest(const Item *items, uint32_t count, uint32_t step) {
    int64_t variances[3];
    int best = 0;
    for (int c = 0; c < 3; c++) {
        int64_t taken = 0, sum = 0, squares = 0;
        for (uint32_t i = 0; i < count; i += step, taken++) {
            int64_t value = key_channel(items[i].key, c);
            sum += value;
            squares += value * value;
        }
        variances[c] = taken * squares - sum * sum;
        if (variances[c] > variances[best]) best = c;
    }
    return key_shift(best);
}

typedef struct {
    const SortJob *job;
    const uint32_t *capacities;
    uint32_t *top;             // gets each block's mean, or else
    ReferencePyramid *pyramid; // gets its pixels
    const Slopes *slopes;      // or NULL
} Splitting;

typedef struct {
    Point corner;
    int width, height;
} Area;

static bool moves(const Keys *keys, int x, int y) {
    return x < keys->grid.width && y < keys->grid.height &&
           keys->keys[grid_cell(&keys->grid, x, y)] & KEY_MOVABLE;
}

// Takes as many pixels as the area has movable places, and returns how many. With no pixels it only
// counts. The last four go in row order, unless there are slopes.
static uint32_t fill(const Splitting *work, Area area, Item *pixels) {
    const Keys *keys = &work->job->keys;
    if (area.width * area.height <= (work->slopes ? 1 : 4) || !pixels) {
        uint32_t count = 0;
        for (int y = area.corner.y; y < area.corner.y + area.height; y++) {
            for (int x = area.corner.x; x < area.corner.x + area.width; x++) {
                if (moves(keys, x, y) && pixels) {
                    work->pyramid->planes[0][grid_cell(&keys->grid, x, y)] = pixels[count].key;
                    work->pyramid->sources[y * keys->grid.width + x] = pixels[count].place;
                }
                count += moves(keys, x, y);
            }
        }
        return count;
    }
    uint32_t count = fill(work, area, NULL);
    bool across = area.width > area.height, falls = work->slopes && work->slopes->falls[across];
    order(pixels, count,
          KEY_MAX << (work->slopes ? work->slopes->shifts[across] : widest(pixels, count, 1)));
    Area halves[] = {area, area};
    for (int i = 0; i < 2; i++) *(across ? &halves[i].width : &halves[i].height) /= 2;
    *(across ? &halves[1].corner.x : &halves[1].corner.y) += MAX(area.width, area.height) / 2;
    fill(work, halves[!falls], pixels + fill(work, halves[falls], pixels));
    return count;
}

static void split(const Splitting *work, Item *pixels, uint32_t count, ItemList bins) {
    const Blocks *blocks = &work->job->blocks;
    if (bins.count > 1) {
        uint32_t samples = MIN(MAX(count / 64, 48), 2048);
        uint32_t shift = widest(pixels, count, count / samples | 1);
        order(pixels, count, KEY_MAX << shift);
        order(bins.at, bins.count, KEY_MAX << shift);
        uint32_t cut = bins_cut(bins, shift), lower = 0;
        for (uint32_t i = 0; i < cut; i++)
            lower += work->capacities[place_cell(&blocks->grid, bins.at[i].place)];
        split(work, pixels, lower, (ItemList){bins.at, .count = cut});
        split(work, pixels + lower, count - lower,
              (ItemList){bins.at + cut, .count = bins.count - cut});
    } else if (work->top) {
        Mean mean = {0};
        for (uint32_t i = 0; i < count; i++) mean_add(&mean, pixels[i].key);
        work->top[place_cell(&blocks->grid, bins.at->place)] = mean_key(&mean) | KEY_MOVABLE;
    } else {
        int side = 1 << blocks->depth;
        Point corner = {place_x(bins.at->place) * side, place_y(bins.at->place) * side};
        fill(work, (Area){corner, side, side}, pixels);
    }
}

// Among the blocks, every `step`-th movable pixel, counted block by block.
static void split_pixels(const Splitting *work, uint32_t step, const uint32_t *colours) {
    const Keys *keys = &work->job->keys;
    const Blocks *blocks = &work->job->blocks;
    Item *pixels = reference_allocate(keys->movable, sizeof *pixels);
    Item *bins = reference_allocate(blocks->count, sizeof *bins);
    uint32_t seen = 0, count = 0;
    int side = 1 << blocks->depth;
    for (int block = 0; block < blocks->grid.width * blocks->grid.height; block++) {
        for (int i = 0; i < side * side; i++) {
            int x = block % blocks->grid.width * side + i % side;
            int y = block / blocks->grid.width * side + i / side;
            if (moves(keys, x, y) && seen++ % step == 0)
                pixels[count++] = (Item){keys->keys[grid_cell(&keys->grid, x, y)],
                                         (uint32_t)(y * keys->grid.width + x)};
        }
    }
    blocks_list(blocks, colours, !work->slopes, bins);
    split(work, pixels, count, (ItemList){bins, .count = blocks->count});
    free(pixels);
    free(bins);
}

void reference_sample_top(const SortJob *job, uint32_t *top) {
    const Blocks *blocks = &job->blocks;
    uint32_t step = 1, *shares = reference_allocate(grid_cells(&blocks->grid), sizeof *shares);
    while ((uint64_t)step * BLOCK_SAMPLES * blocks->count < job->keys.movable) step += 2;
    uint64_t count = (job->keys.movable - 1) / step + 1, given = 0, served = 0;
    for (size_t cell = 0; cell < grid_cells(&blocks->grid); cell++)
        if (blocks->capacities[cell])
            given += shares[cell] = count * ++served / blocks->count - given;
    Splitting work = {job, .capacities = shares};
    work.top = top;
    split_pixels(&work, step, NULL);
    free(shares);
}

ReferencePyramid reference_pyramid(const SortJob *job, const uint32_t *colours) {
    const Grid *grid = &job->keys.grid;
    ReferencePyramid pyramid = {{reference_allocate(grid_cells(grid), sizeof(uint32_t))},
                                reference_allocate(grid_pixels(grid), sizeof(uint32_t))};
    memcpy(pyramid.planes[0], job->keys.keys, grid_cells(grid) * sizeof(uint32_t));
    origins_reset(grid, pyramid.sources);
    Splitting work = {job, job->blocks.capacities, .pyramid = &pyramid};
    Slopes slopes;
    if (job->plan.assignment == ASSIGN_BY_GRADIENT) {
        slopes = slopes_of(&job->blocks.grid, colours);
        work.slopes = &slopes;
    }
    if (job->plan.assignment) split_pixels(&work, 1, colours);
    if (!planes_halve(grid, pyramid.planes, job->blocks.depth, &(Error){0})) abort();
    return pyramid;
}

void reference_pyramid_free(ReferencePyramid *pyramid) {
    for (size_t i = 0; i < COUNT_OF(pyramid->planes); i++) free(pyramid->planes[i]);
    free(pyramid->sources);
}

static uint32_t code_of(const Keys *keys, CurveKind kind, uint32_t curve, uint32_t place) {
    uint32_t axes = kind == CURVE_OF_PLACES ? 2 : 3, code = 0;
    for (uint32_t axis = 0; axis < axes; axis++) {
        uint32_t value =
            kind == CURVE_OF_PLACES
                ? (uint32_t)(axis ? place_y(place) : place_x(place))
                : key_channel(keys->targets[place_cell(&keys->grid, place)], (int)axis);
        for (uint32_t bit = 0; bit < 32 / axes; bit++)
            code |= ((value + curve * 0x5555) >> bit & 1) << (bit * axes + (curve + axis) % axes);
    }
    return code;
}

uint32_t *reference_lists(const SortJob *job) {
    const Schedule *schedule = job_top_schedule(job);
    uint32_t count = schedule->movable;
    uint32_t *lists = reference_allocate(schedule_curve_at(schedule, CURVES) + 1, sizeof *lists);
    if (schedule->uses_lut) memcpy(lists, job->lut, count * sizeof *lists);
    if (!schedule->curves) return lists;
    Random random = random_for(schedule->seed, UINT64_MAX);
    Shuffle shuffle = pairing_shuffle(&random, count);
    Item *items = reference_allocate(count, sizeof *items);
    const uint32_t *first = lists + schedule_curve_at(schedule, 0);
    for (uint32_t curve = 0; curve < CURVES; curve++) {
        bool shuffles = !curve && schedule->curves == CURVE_OF_TARGETS;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = curve ? first[i] : job->lut[i];
            items[shuffles ? reference_shuffle(&shuffle, i) : i] =
                (Item){code_of(job_top_keys(job), schedule->curves, curve, place), place};
        }
        order(items, count, UINT32_MAX);
        for (uint32_t i = 0; i < count; i++)
            lists[schedule_curve_at(schedule, curve) + i] = items[i].place;
    }
    free(items);
    return lists;
}
