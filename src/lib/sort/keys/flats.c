#include "lib/sort/keys.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    FINE = 16, // parts of a key
    ONE = 256,
    // Noise grows with a target that is scaled up, so a larger one has larger patches, not more.
    LEAST_PATCH_BITS = 2,
    MOST_PATCHES_BITS = 8, // along a side
    SPAN = 6,              // patches each way, which is more than a JPEG's block of colour
    SMOOTHINGS = 4,        // across and down by turns
};

typedef struct {
    int32_t c[3];     // the mean target, in FINE
    int32_t flatness; // in ONE
} Patch;

typedef struct {
    Keys *keys;
    const Supply *supply;
    uint64_t seed;
    int32_t faint[3];     // in FINE
    int64_t per_faint[3]; // 2^32 over its square
    int32_t bits, columns, rows;
    Patch *patches, *smoothed;
    bool down;
} Calming;

// A squared difference in one channel, as a share of a faint one's, in ONE.
static inline int64_t loudness(const Calming *work, int channel, int64_t square) {
    return square * work->per_faint[channel] / ((1LL << 32) / ONE);
}

// ONE up to a faint difference, and nothing from twice that. A step that leaves none is an edge.
static inline int32_t quietness(int64_t loud) {
    return (int32_t)MIN(MAX(4 * ONE - loud, 0) / 3, ONE);
}

static inline int32_t likeness(const Calming *work, const int32_t a[3], const int32_t b[3]) {
    int64_t loud = 0;
    for (int c = 0; c < 3; c++) loud += loudness(work, c, (int64_t)(a[c] - b[c]) * (a[c] - b[c]));
    return quietness(loud);
}

static Patch measure(const Calming *work, int32_t left, int32_t top) {
    const Keys *keys = work->keys;
    int32_t right = MIN(left + (1 << work->bits), keys->grid.width);
    int32_t bottom = MIN(top + (1 << work->bits), keys->grid.height);
    int64_t sums[3] = {0}, squares[3] = {0}, count = 0, loud = 0;
    for (int32_t y = top; y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            size_t cell = grid_cell(&keys->grid, x, y);
            if (!(keys->keys[cell] & KEY_PRESENT)) continue;
            count++;
            for (int c = 0; c < 3; c++) {
                int64_t channel = (int64_t)key_channel(keys->targets[cell], c) * FINE;
                sums[c] += channel;
                squares[c] += channel * channel;
            }
        }
    }
    Patch patch = {0};
    if (!count) return patch;
    for (int c = 0; c < 3; c++) {
        patch.c[c] = (int32_t)(sums[c] / count);
        loud += loudness(work, c, (squares[c] - sums[c] * sums[c] / count) / count);
    }
    patch.flatness = quietness(loud);
    return patch;
}

static void measure_row(void *context, size_t row) {
    const Calming *work = context;
    Patch *patches = work->patches + row * (size_t)work->columns;
    for (int32_t column = 0; column < work->columns; column++)
        patches[column] = measure(work, column << work->bits, (int32_t)row << work->bits);
}

// Patches count in opposite pairs whose mean is near the middle one, so that a slope stays as it
// is, and an edge is not crossed.
static Patch smooth(const Calming *work, const Patch *own, ptrdiff_t step, int32_t span) {
    int32_t sums[3] = {0}, total = ONE;
    for (int32_t i = 1; i <= span; i++) {
        const Patch *a = own - i * step, *b = own + i * step;
        int32_t bend[3];
        int64_t loud = 0;
        for (int c = 0; c < 3; c++) {
            bend[c] = a->c[c] + b->c[c] - 2 * own->c[c];
            loud += loudness(work, c, (int64_t)bend[c] * bend[c]);
        }
        int32_t weight = quietness(2 * loud) * MIN(a->flatness, b->flatness) / ONE;
        for (int c = 0; c < 3; c++) sums[c] += bend[c] * weight;
        total += 2 * weight;
    }
    Patch patch = *own;
    for (int c = 0; c < 3; c++) patch.c[c] += sums[c] / total;
    return patch;
}

static void smooth_row(void *context, size_t row) {
    const Calming *work = context;
    for (int32_t column = 0; column < work->columns; column++) {
        int32_t index = work->down ? (int32_t)row : column;
        int32_t room = MIN(index, (work->down ? work->rows : work->columns) - 1 - index);
        size_t at = row * (size_t)work->columns + (size_t)column;
        work->smoothed[at] =
            smooth(work, &work->patches[at], work->down ? work->columns : 1, MIN(room, SPAN));
    }
}

// Interpolates a line of `count` patches, `step` apart, at the pixel `at` along it. An edge
// between two of them stays a step.
static inline Patch between(const Calming *work, const Patch *from, ptrdiff_t step, int32_t count,
                            int32_t at) {
    int32_t side = 1 << work->bits, past_centre = MAX(at - side / 2, 0);
    int32_t index = past_centre >> work->bits, part = past_centre & (side - 1);
    Patch a = from[index * step], b = from[MIN(index + 1, count - 1) * step];
    if (!likeness(work, a.c, b.c)) return 2 * part < side ? a : b;
    for (int c = 0; c < 3; c++) a.c[c] = (a.c[c] * (side - part) + b.c[c] * part) >> work->bits;
    a.flatness = (a.flatness * (side - part) + b.flatness * part) >> work->bits;
    return a;
}

static inline uint32_t key_of(const int32_t fine[3]) {
    uint32_t key = 0;
    for (int c = 0; c < 3; c++)
        key |= MIN((uint32_t)MAX(fine[c] + FINE / 2, 0) / FINE, KEY_MAX) << key_shift(c);
    return key;
}

static inline uint32_t calmed(const Calming *work, uint32_t target, Patch around, uint64_t noise) {
    int32_t lack = SUPPLY_ONE - work->supply->of_bin[supply_bin(key_of(around.c))];
    int32_t weight = around.flatness * lack / SUPPLY_ONE, own[3];
    for (int c = 0; c < 3; c++) own[c] = (int32_t)key_channel(target, c) * FINE;
    int32_t pull = weight * likeness(work, own, around.c) / ONE;
    for (int c = 0; c < 3; c++, noise >>= 16) {
        int32_t grain = ((uint8_t)noise - (uint8_t)(noise >> 8)) * work->faint[c] / 512;
        own[c] += ((around.c[c] - own[c]) * pull + grain * weight) / ONE;
    }
    return key_of(own);
}

static void calm_row(void *context, size_t y) {
    const Calming *work = context;
    const Grid *grid = &work->keys->grid;
    Patch row[1 << MOST_PATCHES_BITS];
    for (int32_t column = 0; column < work->columns; column++)
        row[column] = between(work, work->patches + column, work->columns, work->rows, (int32_t)y);
    uint32_t *targets = work->keys->targets + grid_cell(grid, 0, (int32_t)y);
    Random random = random_for(~work->seed, y);
    for (int32_t x = 0; x < grid->width; x++) {
        Patch around = between(work, row, 1, work->columns, x);
        if (around.flatness) targets[x] = calmed(work, targets[x], around, random_next(&random));
    }
}

bool flats_calm(Keys *keys, const Supply *supply, const Scale *scale, pixsort_space space,
                uint64_t seed, Error *error) {
    // In tenths of the space's unit. A JPEG keeps lightness better than colour.
    static const uint64_t FAINT[][3] = {[PIXSORT_SPACE_LAB] = {11, 23, 23},
                                        [PIXSORT_SPACE_OKLAB] = {10, 7, 7},
                                        [PIXSORT_SPACE_RGB] = {45, 40, 55}};
    const Grid *grid = &keys->grid;
    Calming work = {keys, supply, .seed = seed};
    for (int c = 0; c < 3; c++) {
        uint64_t faint = FAINT[space][c] * COLOUR_UNIT * FINE / 10 * scale->factor >> 32;
        // In a picture that is faint all over, faint differences are what there is to see.
        work.faint[c] = (int32_t)MIN(faint, FINE * KEY_MAX / 24);
        work.per_faint[c] = (1LL << 32) / work.faint[c] / work.faint[c];
    }
    work.bits =
        MAX((int32_t)ceil_log2(grid_longer_side(grid)) - MOST_PATCHES_BITS, LEAST_PATCH_BITS);
    work.columns = ((grid->width - 1) >> work.bits) + 1;
    work.rows = ((grid->height - 1) >> work.bits) + 1;
    size_t count = (size_t)work.columns * (size_t)work.rows;
    Patch *both = allocate(2 * count, sizeof *both, error);
    if (!both) return false;
    work.patches = both;
    parallel_for((size_t)work.rows, measure_row, &work);
    for (int pass = 0; pass < SMOOTHINGS; pass++) {
        work.down = pass % 2;
        work.smoothed = work.patches == both ? both + count : both;
        parallel_for((size_t)work.rows, smooth_row, &work);
        work.patches = work.smoothed;
    }
    parallel_for((size_t)grid->height, calm_row, &work);
    free(both);
    return true;
}
