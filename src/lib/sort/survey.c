// What is measured of an array: which pixels move, how their colours lie, and how smooth it is.
#include "base/array.h"
#include "base/parallel.h"
#include "lib/sort/numbers.h"
#include "lib/sort/sort.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK = 512 };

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

enum { LUT_STRIPS = 64 };

typedef struct {
    const Keys *keys;
    uint32_t *lut;
    size_t strips;
    uint32_t firsts[LUT_STRIPS + 1]; // of each strip of rows, in the LUT
} Listing;

static int32_t strip_start(const Listing *work, size_t strip) {
    return (int32_t)((size_t)work->keys->grid.height * strip / work->strips);
}

static void count_strip(void *context, size_t strip) {
    Listing *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t count = 0;
    for (int32_t y = strip_start(work, strip); y < strip_start(work, strip + 1); y++)
        count += count_movable(work->keys->keys + grid_cell(grid, 0, y), grid->width);
    work->firsts[strip + 1] = count;
}

static void list_strip(void *context, size_t strip) {
    const Listing *work = context;
    const Grid grid = work->keys->grid;
    uint32_t *lut = work->lut + work->firsts[strip];
    for (int32_t y = strip_start(work, strip); y < strip_start(work, strip + 1); y++) {
        const uint32_t *row = work->keys->keys + grid_cell(&grid, 0, y);
        for (int32_t x = 0; x < grid.width; x++)
            if (row[x] & KEY_MOVABLE) *lut++ = place_at(x, y);
    }
}

void opacity_lut_fill(const Keys *keys, uint32_t *lut) {
    Listing work = {keys, .strips = MIN(band_count(&keys->grid), LUT_STRIPS)};
    work.lut = lut;
    parallel_for(work.strips, count_strip, &work);
    for (size_t i = 0; i < work.strips; i++) work.firsts[i + 1] += work.firsts[i];
    parallel_for(work.strips, list_strip, &work);
}

uint32_t *movable_indices(const Keys *keys, Error *error) {
    uint32_t *indices = allocate(keys->movable, sizeof *indices, error);
    if (!indices) return NULL;
    opacity_lut_fill(keys, indices);
    for (uint32_t i = 0; i < keys->movable; i++) indices[i] = place_index(&keys->grid, indices[i]);
    return indices;
}

typedef struct {
    const Keys *keys;
    _Atomic uint32_t paired;
} Pairs;

// Tries each pixel with one typical near partner: a few cells off, and on no lattice of holes.
static void pair_band(void *context, size_t band) {
    enum { FLIP_X = 6, FLIP_Y = 5 };
    Pairs *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t paired = 0;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const uint32_t *row = work->keys->keys + grid_cell(grid, 0, y);
        const uint32_t *other =
            work->keys->keys + grid_cell(grid, 0, (y ^ FLIP_Y) < grid->height ? y ^ FLIP_Y : y);
        for (int32_t x = 0; x < grid->width; x++)
            paired +=
                (row[x] & other[(x ^ FLIP_X) < grid->width ? x ^ FLIP_X : x] & KEY_MOVABLE) != 0;
    }
    work->paired += paired;
}

static bool opacity_is_porous(const Keys *keys) {
    if (keys->movable == grid_pixels(&keys->grid)) return false;
    Pairs work = {keys, 0};
    parallel_for(band_count(&keys->grid), pair_band, &work);
    return 5ULL * work.paired < 4ULL * keys->movable; // a fifth of the offers would be wasted
}

uint32_t opacity_sample(const Keys *keys, Item *sample, uint32_t most) {
    const Grid *grid = &keys->grid;
    uint32_t step = (uint32_t)divide_up(keys->movable, most) | 1, skip = 0, count = 0;
    // A step that shared a large factor with the width would keep to a few columns.
    enum { MOST_SHARED = 15 };
    while (integer_gcd(step, (uint32_t)grid->width) > MOST_SHARED) step += 2;
    bool all_move = keys->movable == grid_pixels(grid);
    for (int32_t y = 0; y < grid->height; y++) {
        const uint32_t *row = keys->keys + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            // So many cells cannot hold the next sample.
            int32_t run = MIN((int32_t)skip, grid->width - 1 - x);
            skip -= all_move ? (uint32_t)run : count_movable(row + x, run);
            x += run;
            if (!(row[x] & KEY_MOVABLE) || skip--) continue;
            sample[count++] = (Item){row[x], place_at(x, y)};
            skip = step - 1;
        }
    }
    return count;
}

static uint32_t present_on_ring(const Grid *grid, const uint32_t *keys, uint32_t place,
                                int32_t radius) {
    int32_t left = place_x(place) - radius, top = place_y(place) - radius;
    uint32_t found = 0;
    for (int32_t y = MAX(top, 0); y <= top + 2 * radius && y < grid->height; y++) {
        int32_t step = y == top || y == top + 2 * radius ? 1 : 2 * radius;
        for (int32_t x = step == 1 ? MAX(left, 0) : left; x <= left + 2 * radius && x < grid->width;
             x += step)
            found += x >= 0 && (keys[grid_cell(grid, x, y)] & KEY_PRESENT);
    }
    return found;
}

uint32_t opacity_spacing(const Keys *keys) {
    const Grid *grid = &keys->grid;
    enum { ASKED = 63, COMPANY = 6 };
    Item asked[ASKED];
    uint32_t count = opacity_sample(keys, asked, ASKED), found[ASKED] = {0}, content = 0;
    int32_t radius = 0;
    while (2 * content < count && radius < MAX(grid->width, grid->height) / 2) {
        radius++;
        for (uint32_t i = 0; i < count; i++) {
            if (found[i] >= COMPANY) continue;
            found[i] += present_on_ring(grid, keys->keys, asked[i].place, radius);
            content += found[i] >= COMPANY;
        }
    }
    return (uint32_t)radius;
}

static void find_gradient(Moments *moments) {
    enum { LEAST_EVENNESS = EVENNESS_ONE / 2, FLAT = 100 }; // times less variance
    const Vec3 *covariance = moments->covariance;
    int64_t variances[3];
    for (int c = 0; c < 3; c++) {
        int rank = 0;
        for (int other = 0; other < 3; other++)
            rank += covariance[other].c[other] + (other < c) > covariance[c].c[c];
        moments->widest[rank] = c;
        variances[rank] = covariance[c].c[c];
    }
    int64_t shared = covariance[moments->widest[0]].c[moments->widest[1]];
    moments->is_gradient = moments->evenness >= LEAST_EVENNESS &&
                           FLAT * variances[2] < variances[1] &&
                           FLAT * shared * shared < variances[0] * variances[1];
}

static Moments moments_of(const Item *sample, int64_t count) {
    Moments moments = {0};
    if (!count) return moments;
    Vec3 sum = {0}, products[3] = {0};
    for (int64_t i = 0; i < count; i++) {
        uint32_t key = sample[i].key;
        for (int a = 0; a < 3; a++) {
            sum.c[a] += key_channel(key, a);
            for (int b = 0; b < 3; b++)
                products[a].c[b] += (int64_t)key_channel(key, a) * key_channel(key, b);
        }
    }
    for (int a = 0; a < 3; a++) {
        moments.mean.c[a] = sum.c[a] / count;
        for (int b = 0; b < 3; b++)
            moments.covariance[a].c[b] =
                16 * (count * products[a].c[b] - sum.c[a] * sum.c[b]) / count / count;
        moments.variance += (uint64_t)moments.covariance[a].c[a];
    }
    int64_t second = 0, fourth = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t squared = 0;
        for (int c = 0; c < 3; c++) {
            int64_t difference = key_channel(sample[i].key, c) - moments.mean.c[c];
            squared += difference * difference;
        }
        second += squared;
        fourth += squared * squared;
    }
    if (fourth) moments.evenness = (uint32_t)(second / count * second * EVENNESS_ONE / fourth);
    find_gradient(&moments);
    return moments;
}

Survey survey_of(const Keys *keys) {
    enum { SAMPLES = 2048 };
    const Grid *grid = &keys->grid;
    Item sample[SAMPLES];
    uint32_t count = opacity_sample(keys, sample, SAMPLES);
    Survey survey = {*grid, keys->movable, keys->pinned, .porous = opacity_is_porous(keys),
                     .moments = moments_of(sample, count)};
    survey.sparse = survey.porous || 2 * keys->movable < grid_pixels(grid);
    if (survey.sparse) survey.spacing = opacity_spacing(keys);
    uint64_t steps = 0, edges = 0; // squared
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = keys->keys[place_cell(grid, sample[i].place) + (i % 2 ? grid->stride : 1)];
        edges += (next & KEY_MOVABLE) != 0;
        steps += next & KEY_MOVABLE ? keys_squared_distance(sample[i].key, next) : 0;
    }
    // For pixels at random the mean squared step is twice the variance, which is in sixteenths.
    survey.smooth = 16 * steps < survey.moments.variance * edges;
    if (!keys->targets) return survey;
    for (uint32_t i = 0; i < count; i++)
        sample[i].key = keys->targets[place_cell(grid, sample[i].place)];
    survey.target_variance = moments_of(sample, count).variance;
    if (keys->coverage) survey.coverage = keys->coverage->overall;
    return survey;
}

// The figure that reports give for smoothness. It never bears on a result, so floats are safe.

typedef struct {
    double sum;
    uint64_t edges;
} Total;

typedef struct {
    const pixsort_array *array;
    Grid grid;
    ColourTables tables;
    Total *bands;
} Measure;

// A chunk of a row, and the pixel after it.
typedef struct {
    Rgba colours[CHUNK + 1];
    Coordinates points[CHUNK + 1];
} Line;

static inline void add_edge(Total *total, const Line *a, size_t i, const Line *b, size_t j) {
    if (!a->colours[i].a || !b->colours[j].a) return;
    int64_t squared = 0;
    for (int c = 0; c < 3; c++) {
        int64_t difference = a->points[i].c[c] - b->points[j].c[c];
        squared += difference * difference;
    }
    total->sum += sqrtf((float)squared);
    total->edges++;
}

static void measure_band(void *context, size_t band) {
    Measure *work = context;
    int32_t top = band_start(&work->grid, band), end = band_start(&work->grid, band + 1);
    size_t width = work->array->width;
    Total total = {0};
    for (size_t x = 0; x < width; x += CHUNK) {
        Line lines[2];
        size_t count = MIN(width - x, CHUNK), read = MIN(width - x, CHUNK + 1);
        for (int32_t y = top; y <= end && y < work->grid.height; y++) {
            Line *line = &lines[y % 2];
            array_read(work->array, (size_t)y * width + x, read, line->colours);
            colour_convert(&work->tables, line->colours, read, line->points);
            for (size_t i = 1; y < end && i < read; i++) add_edge(&total, line, i - 1, line, i);
            for (size_t i = 0; y > top && i < count; i++)
                add_edge(&total, line, i, &lines[(y - 1) % 2], i);
        }
    }
    work->bands[band] = total;
}

bool sort_mean_distance(const pixsort_array *array, pixsort_space space, double *distance,
                        Error *error) {
    Measure work = {.array = array, .grid = grid_of_size(array->width, array->height)};
    size_t bands = band_count(&work.grid);
    work.bands = allocate(bands, sizeof *work.bands, error);
    if (!work.bands) return false;
    colour_tables_fill(&work.tables, space);
    parallel_for(bands, measure_band, &work);
    Total total = {0};
    for (size_t i = 0; i < bands; i++) {
        total.sum += work.bands[i].sum;
        total.edges += work.bands[i].edges;
    }
    *distance = total.edges ? total.sum / (double)total.edges / COLOUR_UNIT : 0;
    free(work.bands);
    return true;
}
