// Corrects a target for what the pixels cannot give it.
#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <stdatomic.h>
#include <stdlib.h>

// Colour coverage: how far the movable pixels have the colours that the target wants of them.

static inline uint32_t coverage_bin(uint32_t key) {
    uint32_t bin = 0;
    for (int c = 0; c < 3; c++)
        bin = bin << COVERAGE_BITS | key_channel(key, c) / ((KEY_MAX + 1) >> COVERAGE_BITS);
    return bin;
}

typedef struct {
    uint32_t had[COVERAGE_BINS], wanted[COVERAGE_BINS];
} Counts;

typedef struct {
    const Keys *keys;
    Counts *parts;
    size_t count;
} Counting;

static void count_part(void *context, size_t part) {
    const Counting *work = context;
    const Keys *keys = work->keys;
    Counts *counts = &work->parts[part];
    size_t cells = grid_cells(&keys->grid), end = cells * (part + 1) / work->count;
    for (size_t i = cells * part / work->count; i < end; i++) {
        if (!(keys->keys[i] & KEY_MOVABLE)) continue;
        counts->had[coverage_bin(keys->keys[i])]++;
        counts->wanted[coverage_bin(keys->targets[i])]++;
    }
}

bool coverage_measure(Keys *keys, Error *error) {
    enum { MOST_PARTS = 16 };
    Counting work = {.keys = keys, .count = MIN(band_count(&keys->grid), MOST_PARTS)};
    Coverage *coverage = keys->coverage = allocate(1, sizeof *coverage, error);
    if (!coverage || !(work.parts = allocate(work.count, sizeof *work.parts, error))) return false;
    parallel_for(work.count, count_part, &work);
    uint64_t met = 0;
    for (size_t bin = 0; bin < COVERAGE_BINS; bin++) {
        uint64_t had = 0, wanted = 0;
        for (size_t part = 0; part < work.count; part++) {
            had += work.parts[part].had[bin];
            wanted += work.parts[part].wanted[bin];
        }
        met += MIN(had, wanted);
        coverage->of_bin[bin] =
            had >= wanted ? COVERAGE_ONE : (uint8_t)(had * COVERAGE_ONE / wanted);
    }
    coverage->overall = (uint32_t)(met * COVERAGE_ONE / MAX(keys->movable, 1));
    free(work.parts);
    return true;
}

// Tint. A dithered picture has its pixels' mean colour, whatever the target's. So a warm target
// comes out cooler on the whole, and all that can be chosen is where. This takes from the target as
// much of its tint as the pixels lack, mostly in the shadows.

enum { UNIT = 1 << 12 };

typedef struct {
    Keys *keys;
    _Atomic int64_t pixel_sums[3], target_sums[3];
    int64_t black[3];  // in keys, though it may lie far outside their range
    int64_t lightness; // the targets' mean
    int64_t axis[3];   // of the tint, UNIT long; it has no lightness
    int64_t lacking;   // in keys, along the axis
    int64_t shade;     // more is taken for each key of darkness, in UNIT
    int64_t vivid;     // and less for each key along the axis
} Tint;

static void sum_band(void *context, size_t band) {
    Tint *tint = context;
    const Keys *keys = tint->keys;
    int64_t pixels[3] = {0}, targets[3] = {0};
    size_t end = grid_cell(&keys->grid, 0, band_start(&keys->grid, band + 1));
    for (size_t i = grid_cell(&keys->grid, 0, band_start(&keys->grid, band)); i < end; i++)
        for (int c = 0; c < 3 && keys->keys[i] & KEY_MOVABLE; c++) {
            pixels[c] += key_channel(keys->keys[i], c);
            targets[c] += key_channel(keys->targets[i], c);
        }
    for (int c = 0; c < 3; c++) {
        tint->pixel_sums[c] += pixels[c];
        tint->target_sums[c] += targets[c];
    }
}

static uint32_t without_tint(const Tint *tint, uint32_t target) {
    int64_t along = 0, darker = tint->lightness - key_channel(target, 0);
    for (int c = 1; c < 3; c++) along += (key_channel(target, c) - tint->black[c]) * tint->axis[c];
    int64_t taken =
        tint->lacking * UNIT + darker * tint->shade - MAX(along, 0) / UNIT * tint->vivid;
    uint32_t key = key_channel(target, 0) << KEY_SHIFT_0;
    for (int c = 1; c < 3; c++)
        key |= key_bits(key_channel(target, c) - taken * tint->axis[c] / UNIT / UNIT, c);
    return key;
}

static void shift_band(void *context, size_t band) {
    const Tint *tint = context;
    const Keys *keys = tint->keys;
    size_t end = grid_cell(&keys->grid, 0, band_start(&keys->grid, band + 1));
    for (size_t i = grid_cell(&keys->grid, 0, band_start(&keys->grid, band)); i < end; i++)
        if (keys->keys[i] & KEY_MOVABLE) keys->targets[i] = without_tint(tint, keys->targets[i]);
}

static int64_t in_keys(const KeyScale *scale, int32_t coordinate, int channel) {
    return (coordinate - scale->bounds.low.c[channel]) * (int64_t)scale->factor / (1LL << 32);
}

static int64_t lightness_of_white(const KeyScale *scale, pixsort_space space) {
    ColourTables tables;
    Coordinates white;
    colour_tables_fill_mixing(&tables, space);
    colour_convert(&tables, &(Rgba){UINT16_MAX, UINT16_MAX, UINT16_MAX, 0}, 1, &white);
    return in_keys(scale, white.c[0], 0);
}

void tint_move_to_shadows(Keys *keys, pixsort_space space) {
    if (!keys->movable) return;
    Tint tint = {.keys = keys};
    for (int c = 0; c < 3; c++) tint.black[c] = in_keys(&keys->scale, 0, c);
    parallel_for(band_count(&keys->grid), sum_band, &tint);
    int64_t *axis = tint.axis, lacking = 0;
    for (int c = 1; c < 3; c++) axis[c] = tint.target_sums[c] / keys->movable - tint.black[c];
    int64_t length = integer_sqrt((uint64_t)(axis[1] * axis[1] + axis[2] * axis[2]));
    for (int c = 1; c < 3 && length; c++) {
        axis[c] = axis[c] * UNIT / length;
        lacking += (tint.target_sums[c] - tint.pixel_sums[c]) * axis[c];
    }
    tint.lacking = MIN(lacking / keys->movable / UNIT, length);
    if (tint.lacking <= 0) return;
    tint.lightness = tint.target_sums[0] / keys->movable;
    // White keeps its colour, unless a light picture's few shadows would have to take too much.
    int64_t white = lightness_of_white(&keys->scale, space), range = white - tint.black[0];
    tint.shade = tint.lacking * UNIT / MAX(white - tint.lightness, range / 2);
    // What has most of the tint's colour, such as skin, keeps a little more.
    tint.vivid = tint.lacking * UNIT / 4 / MAX(length, range / 6);
    parallel_for(band_count(&keys->grid), shift_band, &tint);
}

// Flat areas. Where a target wants more of a colour than there is, that area is filled from a wide
// range of pixels, in the order of its own differences however faint. In a flat sky those are a
// JPEG's blocks and the steps of rounding, which would show as blotches and bands. This replaces
// them by a grain that has no pattern.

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
    for (int c = 0; c < 3; c++) key |= key_bits((fine[c] + FINE / 2) / FINE, c);
    return key;
}

static inline uint32_t calmed(const Calming *work, uint32_t target, Patch around, uint64_t noise) {
    int32_t lack = COVERAGE_ONE - work->keys->coverage->of_bin[coverage_bin(key_of(around.c))];
    int32_t weight = around.flatness * lack / COVERAGE_ONE, own[3];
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

bool flats_calm(Keys *keys, pixsort_space space, uint64_t seed, Error *error) {
    // In tenths of the space's unit. A JPEG keeps lightness better than colour.
    static const uint64_t FAINT[][3] = {[PIXSORT_SPACE_LAB] = {11, 23, 23},
                                        [PIXSORT_SPACE_OKLAB] = {10, 7, 7},
                                        [PIXSORT_SPACE_RGB] = {45, 40, 55}};
    const Grid *grid = &keys->grid;
    // A zoom is for pictures whose faintest steps count.
    if (!keys->movable || keys->scale.zoomed) return true;
    Calming work = {keys, .seed = seed};
    for (int c = 0; c < 3; c++) {
        uint64_t faint = FAINT[space][c] * COLOUR_UNIT * FINE / 10 * keys->scale.factor >> 32;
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
