// Turns an array of numbers into the vectors that the device compares.
#include "base/parallel.h"
#include "lib/sort/numbers.h"

#include <stdlib.h>

// The main axes of the quantised items. They come from orthogonal iteration on a sample: each axis
// is multiplied by the covariance, and then set at right angles to those before it.
typedef struct {
    uint32_t axes; // a multiple of CHUNK_AXES, from the one of most variance; the last may be zero
    uint32_t stride; // the channels, and zeros up to a multiple of eight
    int16_t *rows;   // one for each axis
} Basis;

// A centred point is within 2^15 of zero. These lengths keep each dot product within 31 bits.
enum {
    MOST_SAMPLE = 2048,
    SCORES_BITS = 10, // the length of the sample's coordinates along one axis
    AXIS_BITS = 14,
    FINE_BITS = 22, // an axis's length while it is being straightened
};

enum {
    SAMPLE_NUMBERS = 1 << 23, // very wide items get a smaller sample
    ITERATIONS = 3,
    TOGETHER = 4,     // axes that share a trip through the points
    LOST_SHARE = 100, // the last axes are left out if they have one part in so many of the variance
};

typedef struct {
    Basis *basis;
    uint32_t channels;
    uint32_t size, padded; // of the sample; the second is a multiple of eight
    int16_t *points;       // a row for each item of the sample
    int16_t *columns;      // the same, with a row for each channel
    int32_t *fine;         // a row for each axis
    uint64_t variances[MAX_AXES];
} Search;

static void dot_together(const int16_t *restrict one, const int16_t *restrict rows, size_t length,
                         int32_t dots[TOGETHER]) {
    int32_t a = 0, b = 0, c = 0, d = 0;
    for (size_t i = 0; i < length; i++) {
        a += one[i] * rows[i];
        b += one[i] * rows[length + i];
        c += one[i] * rows[2 * length + i];
        d += one[i] * rows[3 * length + i];
    }
    dots[0] = a, dots[1] = b, dots[2] = c, dots[3] = d;
}

static int64_t rounded(int64_t value, uint32_t bits) {
    return (value + (1LL << (bits - 1))) >> bits;
}

static int64_t dot(const int32_t *a, const int32_t *b, size_t length) {
    int64_t sum = 0;
    for (size_t i = 0; i < length; i++) sum += (int64_t)a[i] * b[i];
    return sum;
}

// Makes the length 2^bits, unless it is zero. Returns what its square was.
static uint64_t resize(int32_t *vector, size_t length, uint32_t bits) {
    uint64_t squared = (uint64_t)dot(vector, vector, length);
    int64_t factor = (1LL << (bits + 32)) / MAX(integer_sqrt(squared), 1);
    for (size_t i = 0; i < length; i++) vector[i] = (int32_t)rounded(vector[i] * factor, 32);
    return squared;
}

static void multiply_axes(void *context, size_t group) {
    Search *search = context;
    size_t first = group * TOGETHER, stride = search->basis->stride;
    int32_t scores[TOGETHER][MOST_SAMPLE], dots[TOGETHER];
    int16_t narrow[TOGETHER * MOST_SAMPLE] = {0};
    for (size_t i = 0; i < search->size; i++) {
        dot_together(search->points + i * stride, search->basis->rows + first * stride, stride,
                     dots);
        for (size_t k = 0; k < TOGETHER; k++)
            scores[k][i] = (int32_t)rounded(dots[k], AXIS_BITS / 2);
    }
    for (size_t k = 0; k < TOGETHER; k++) {
        search->variances[first + k] = resize(scores[k], search->size, SCORES_BITS);
        for (size_t i = 0; i < search->size; i++)
            narrow[k * search->padded + i] = (int16_t)scores[k][i];
    }
    for (size_t c = 0; c < search->channels; c++) {
        dot_together(search->columns + c * search->padded, narrow, search->padded, dots);
        for (size_t k = 0; k < TOGETHER; k++) search->fine[(first + k) * stride + c] = dots[k];
    }
}

// Where the sample spans too few directions, an axis is drawn at random: items outside the sample
// may lie along it.
static void straighten(Search *search, size_t axis, Random *random) {
    enum { MOST_TRIES = 64 };
    enum { ENOUGH_BITS = FINE_BITS - 6 }; // with less left, rounding would show in the angles
    size_t stride = search->basis->stride, channels = search->channels;
    int32_t *own = search->fine + axis * stride;
    uint64_t left = resize(own, channels, FINE_BITS);
    for (uint32_t tries = 1;; tries++) {
        for (size_t c = 0; !left && c < channels; c++)
            own[c] = (int32_t)random_below(random, 2 << AXIS_BITS) - (1 << AXIS_BITS);
        for (const int32_t *other = search->fine; other < own; other += stride) {
            int64_t along = rounded(dot(own, other, channels), FINE_BITS);
            for (size_t c = 0; c < channels; c++)
                own[c] -= (int32_t)rounded(along * other[c], FINE_BITS);
        }
        left = resize(own, channels, FINE_BITS);
        if (left >> 2 * ENOUGH_BITS) break;
        // It is all rounding. Where some channels are constant, the rounding can lie along the
        // other axes again each time, and never be small enough to tell.
        if (left < channels * MAX_AXES || tries % MOST_TRIES == 0) left = 0;
    }
    int64_t sum = 0; // an axis points to where the channels are greater
    for (size_t c = 0; c < channels; c++) sum += own[c];
    for (size_t c = 0; c < channels; c++)
        search->basis->rows[axis * stride + c] =
            (int16_t)rounded(sum < 0 ? -own[c] : own[c], FINE_BITS - AXIS_BITS);
}

static void take_sample(Search *search, const Quantiser *quantiser) {
    size_t stride = search->basis->stride;
    int32_t *sums = search->fine;
    for (uint32_t i = 0; i < search->size; i++) {
        int16_t *point = search->points + i * stride;
        quantise(quantiser, 0, sample_item(quantiser->count, i, search->size), point);
        for (size_t c = 0; c < search->channels; c++) sums[c] += point[c];
    }
    for (size_t c = 0; c < search->channels; c++) {
        int32_t mean = sums[c] / (int32_t)search->size;
        for (size_t i = 0; i < search->size; i++) {
            int16_t *value = search->points + i * stride + c;
            search->columns[c * search->padded + i] = *value = (int16_t)(*value - mean);
        }
        sums[c] = 0;
    }
}

static void drop_faint_chunks(const Search *search) {
    uint64_t total = 0, lost = 0;
    for (size_t axis = 0; axis < search->basis->axes; axis++) total += search->variances[axis];
    for (uint32_t axis = search->basis->axes; axis-- > CHUNK_AXES;) {
        lost += search->variances[axis];
        if (lost >= total / LOST_SHARE) return;
        if (axis % CHUNK_AXES == 0) search->basis->axes = axis;
    }
}

static void iterate(Search *search) {
    Random random = random_for(0, 0);
    size_t axes = MIN(search->basis->axes, search->channels), groups = divide_up(axes, TOGETHER);
    for (int iteration = 0;; iteration++) {
        for (size_t axis = 0; axis < axes; axis++) straighten(search, axis, &random);
        if (iteration == ITERATIONS) break;
        parallel_for(groups, multiply_axes, search);
    }
    drop_faint_chunks(search);
}

// Whether or not it succeeds, the caller frees `rows`.
static bool basis_find(Basis *basis, const Quantiser *quantiser, Error *error) {
    uint32_t channels = quantiser->channels, stride = (uint32_t)divide_up(channels, 8) * 8;
    uint32_t size = MIN(MIN(quantiser->count, MOST_SAMPLE), SAMPLE_NUMBERS / channels);
    *basis = (Basis){vectors_most_axes(channels), stride, NULL};
    Search search = {basis, channels, size, .padded = (uint32_t)divide_up(size, 8) * 8};
    basis->rows = allocate((size_t)basis->axes * stride, sizeof *basis->rows, error);
    search.fine = allocate((size_t)basis->axes * stride, sizeof *search.fine, error);
    search.points = allocate((size_t)size * stride, sizeof *search.points, error);
    search.columns = allocate((size_t)search.padded * channels, sizeof *search.columns, error);
    bool ok = basis->rows && search.fine && search.points && search.columns;
    if (ok && size) {
        take_sample(&search, quantiser);
        iterate(&search);
    }
    free(search.fine);
    free(search.points);
    free(search.columns);
    return ok;
}

// `point` has `stride` numbers, and `vector` gets one for each axis.
static void basis_project(const Basis *basis, const int16_t *point, int16_t *vector) {
    for (size_t first = 0; first < basis->axes; first += TOGETHER) {
        int32_t dots[TOGETHER];
        dot_together(point, basis->rows + first * basis->stride, basis->stride, dots);
        for (size_t k = 0; k < TOGETHER; k++)
            vector[first + k] = (int16_t)rounded(dots[k], AXIS_BITS);
    }
}

enum { KEY_UNIT = 32, KEY_ZERO = (KEY_MAX + 1) / 2 };

typedef struct {
    Quantiser quantiser;
    Basis basis;
    Vectors *vectors;
    Keys *keys;
    int16_t *points; // a row for each part to work in
} Projection;

static uint32_t key_of(const int16_t *vector) {
    uint32_t key = 0;
    for (int c = 0; c < 3; c++)
        key |= (uint32_t)(vector[c] + KEY_ZERO * KEY_UNIT) / KEY_UNIT << key_shift(c);
    return key;
}

void vectors_from_keys(const Grid *grid, const uint32_t *keys, uint32_t axes, int16_t *vectors) {
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++, vectors += axes) {
            // Each channel is halved, which keeps even a corner's key within VECTOR_LENGTH.
            for (int c = 0; c < 3; c++)
                vectors[c] =
                    (int16_t)(((int)key_channel(keys[grid_cell(grid, x, y)], c) - KEY_ZERO) *
                              KEY_UNIT / 2);
        }
    }
}

static size_t point_pitch(const Basis *basis) {
    enum { GAP = 64 }; // keeps the threads off one another's cache lines
    return basis->stride + GAP;
}

static void project_part(void *context, size_t part) {
    const Projection *work = context;
    const Quantiser *quantiser = &work->quantiser;
    const Grid *grid = &work->keys->grid;
    const uint8_t *movable = quantiser->arrays[0]->movable;
    int16_t *point = work->points + part * point_pitch(&work->basis);
    uint32_t end = quantiser_part_start(quantiser, part + 1);
    for (uint32_t item = quantiser_part_start(quantiser, part); item < end; item++) {
        size_t index = 0;
        bool is_target = quantiser_locate(quantiser, item, &index);
        int16_t *vector =
            (is_target ? work->vectors->targets : work->vectors->items) + index * work->basis.axes;
        quantise(quantiser, part, item, point);
        basis_project(&work->basis, point, vector);
        size_t cell = index_cell(grid, (uint32_t)index);
        if (is_target)
            work->keys->targets[cell] = key_of(vector);
        else
            work->keys->keys[cell] =
                key_of(vector) | KEY_PRESENT | (!movable || movable[index] ? KEY_MOVABLE : 0);
    }
}

static void find_variances(Vectors *vectors, const Quantiser *quantiser) {
    uint32_t size = MIN(quantiser->count, MOST_SAMPLE);
    int64_t sums[MAX_AXES] = {0}, squares[MAX_AXES] = {0};
    for (uint32_t i = 0; i < size; i++) {
        size_t index = 0;
        quantiser_locate(quantiser, sample_item(quantiser->count, i, size), &index);
        for (size_t axis = 0; axis < vectors->axes; axis++) {
            int64_t value = vectors->items[index * vectors->axes + axis];
            sums[axis] += value;
            squares[axis] += value * value;
        }
    }
    for (size_t axis = 0; size && axis < vectors->axes; axis++)
        vectors->variances[axis] = (squares[axis] - sums[axis] * sums[axis] / size) / size;
}

static bool project(Projection *work, Error *error) {
    Vectors *vectors = work->vectors;
    Keys *keys = work->keys;
    size_t cells = grid_cells(&keys->grid);
    vectors->axes = work->basis.axes;
    size_t numbers = (size_t)grid_pixels(&keys->grid) * vectors->axes;
    work->points =
        allocate(work->quantiser.parts * point_pitch(&work->basis), sizeof *work->points, error);
    if (!work->points || !(vectors->items = allocate(numbers, sizeof *vectors->items, error)) ||
        !(keys->keys = plane_allocate(&keys->grid, error)))
        return false;
    if (work->quantiser.arrays[1] &&
        (!(vectors->targets = allocate(numbers, sizeof *vectors->targets, error)) ||
         !(keys->targets = plane_allocate(&keys->grid, error))))
        return false;
    parallel_for(work->quantiser.parts, project_part, work);
    find_variances(vectors, &work->quantiser);
    for (size_t i = 0; i < cells; i++) {
        keys->movable += (keys->keys[i] & KEY_MOVABLE) != 0;
        keys->pinned += (keys->keys[i] & (KEY_MOVABLE | KEY_PRESENT)) == KEY_PRESENT;
    }
    return true;
}

bool vectors_make(Vectors *vectors, Keys *keys, const pixsort_array *array,
                  const pixsort_array *target, const KeySpec *spec, Error *error) {
    double start = clock_seconds();
    *vectors = (Vectors){0};
    *keys = (Keys){.grid = spec->grid};
    Projection work = {.vectors = vectors, .keys = keys};
    bool ok = quantiser_make(&work.quantiser, array, target, spec, error) &&
              basis_find(&work.basis, &work.quantiser, error) && project(&work, error);
    quantiser_free(&work.quantiser);
    free(work.basis.rows);
    free(work.points);
    vectors->seconds = clock_seconds() - start;
    return ok;
}

bool vectors_have_few_axes(const Vectors *vectors) {
    enum { FEW = 5, REST_SHARE = 20 }; // the others have under one part in so many of the variance
    return REST_SHARE * vectors_variance_past(vectors, FEW) < vectors_variance_past(vectors, 0);
}

uint32_t vectors_plane_percent(const Vectors *vectors) {
    int64_t all = vectors_variance_past(vectors, 0);
    return (uint32_t)(100 - 100 * vectors_variance_past(vectors, 2) / MAX(all, 1));
}

void vectors_free(Vectors *vectors) {
    free(vectors->items);
    free(vectors->targets);
}
