// Turns pixels into the keys that the device moves, and a fade into the reaches beside them.
#include "lib/sort/keys.h"

#include "base/array.h"
#include "base/parallel.h"
#include "lib/sort/sort.h"

#include <stdatomic.h>
#include <stdlib.h>

// A channel's range is cut into bins, each one key wide until the scale is zoomed.
enum { SCALE_BINS = KEY_MAX + 1 };

typedef struct {
    KeyScale fit;
    uint32_t starts[3][SCALE_BINS + 1]; // once zoomed, the key at which each bin begins, times 2^16
} Scale;

static KeyScale scale_fit(ColourBounds bounds) {
    int64_t extent = 1;
    for (int c = 0; c < 3; c++) extent = MAX(extent, (int64_t)bounds.high.c[c] - bounds.low.c[c]);
    return (KeyScale){bounds, ((uint64_t)KEY_MAX << 32) / (uint64_t)extent, false};
}

// In bins, times 2^32.
static inline uint64_t scale_position(const Scale *scale, Coordinates point, int channel) {
    return (uint64_t)(point.c[channel] - scale->fit.bounds.low.c[channel]) * scale->fit.factor;
}

static inline uint32_t scale_channel(const Scale *scale, Coordinates point, int channel) {
    uint64_t at = scale_position(scale, point, channel);
    if (scale->fit.zoomed) {
        const uint32_t *bin = scale->starts[channel] + (at >> 32);
        at = ((uint64_t)bin[0] << 16) + ((bin[1] - bin[0]) * (at & UINT32_MAX) >> 16);
    }
    return (uint32_t)((at + (1U << 31)) >> 32);
}

static inline uint32_t scale_key(const Scale *scale, Coordinates point) {
    return scale_channel(scale, point, 0) << KEY_SHIFT_0 |
           scale_channel(scale, point, 1) << KEY_SHIFT_1 |
           scale_channel(scale, point, 2) << KEY_SHIFT_2;
}

enum {
    BUSY_SHARE = 4 * SCALE_BINS, // a bin is busy if it has at least one in so many of the colours
    STRAY_SHARE = 50,            // at most one colour in so many may lie outside the busy bins
    BUSY_KEYS = 768,             // that the busy bins of a channel may share
    LEAST_EACH = 16,             // colours in a busy bin, on average; fewer are just a small image
    LEAST_ZOOM = 2,
};

// Where nearly all of these colours lie in a few bins, as a depth map's do, it widens those bins at
// the cost of the others. The order within each channel stays.
static void scale_zoom(Scale *scale, const Coordinates *sample, size_t count) {
    uint32_t counts[3][SCALE_BINS] = {{0}}, busy[3] = {0}, least = (uint32_t)count / BUSY_SHARE + 1;
    uint64_t zoom = (1ULL << 32) / scale->fit.factor; // past this, a key is finer than a coordinate
    for (int c = 0; c < 3; c++) {
        size_t strays = 0;
        for (size_t i = 0; i < count; i++) counts[c][scale_position(scale, sample[i], c) >> 32]++;
        for (size_t bin = 0; bin < SCALE_BINS; bin++) {
            busy[c] += counts[c][bin] >= least;
            strays += counts[c][bin] < least ? counts[c][bin] : 0;
        }
        if (!busy[c] || count < (size_t)LEAST_EACH * busy[c] || strays * STRAY_SHARE > count)
            return;
        zoom = MIN(zoom, BUSY_KEYS / busy[c]);
    }
    if (zoom < LEAST_ZOOM) return;
    scale->fit.zoomed = true;
    for (int c = 0; c < 3; c++) {
        uint32_t bins = (uint32_t)(scale_position(scale, scale->fit.bounds.high, c) >> 32) + 1;
        uint32_t wide = (uint32_t)zoom << 16, left = (KEY_MAX << 16) - busy[c] * wide;
        uint32_t narrow = MIN(left / MAX(bins - busy[c], 1), wide), *starts = scale->starts[c];
        starts[0] = 0;
        for (size_t bin = 0; bin < bins; bin++)
            starts[bin + 1] = starts[bin] + (counts[c][bin] >= least ? wide : narrow);
    }
}

enum { CHUNK = 512, ZOOM_SAMPLES = 1 << 15 };

static const ColourBounds EMPTY = {{{INT32_MAX, INT32_MAX, INT32_MAX}},
                                   {{INT32_MIN, INT32_MIN, INT32_MIN}}};

typedef struct {
    const pixsort_array *array, *target;
    const KeySpec *spec;
    Keys *keys;
    ColourTables tables;
    bool translucent_moves;
    uint32_t *rests[2];  // planes of the high words of what is stored for the pixels and targets
    ColourBounds *bands; // the bounds of each
    Scale scale;
    _Atomic uint32_t movable, pinned;
    _Atomic uint64_t checksum;
} Conversion;

typedef struct {
    Rgba colours[CHUNK];
    Coordinates points[CHUNK], targets[CHUNK];
} Chunk;

static void read_chunk(const Conversion *work, size_t first, size_t count, Chunk *chunk) {
    if (work->target) {
        array_read(work->target, first, count, chunk->colours);
        colour_convert(&work->tables, chunk->colours, count, chunk->targets);
    }
    array_read(work->array, first, count, chunk->colours);
    colour_convert(&work->tables, chunk->colours, count, chunk->points);
    if (work->spec->stress)
        colour_stress_lightness(work->tables.space, work->spec->stress, chunk->points, count);
}

// Converting a colour is slow, so its coordinates are stored until the scale is known: in the word
// that its key will take, and one more. With a stress of up to six times they lie between -255 and
// 1792 units, so the second word is not zero. The top bit tells whether it moves.
enum { STORED_BITS = 21, STORED_LEAST = -256 * COLOUR_UNIT };

static inline void store(Coordinates point, bool moves, uint32_t *low, uint32_t *high) {
    uint64_t bits = moves;
    for (int c = 3; c--;) bits = bits << STORED_BITS | (uint32_t)(point.c[c] - STORED_LEAST);
    *low = (uint32_t)bits;
    *high = (uint32_t)(bits >> 32);
}

static inline Coordinates stored(uint32_t low, uint32_t high) {
    uint64_t bits = (uint64_t)high << 32 | low;
    Coordinates point;
    for (int c = 0; c < 3; c++, bits >>= STORED_BITS)
        point.c[c] = (int32_t)(bits % (1U << STORED_BITS)) + STORED_LEAST;
    return point;
}

// Converting is so slow that even a small picture repays threads, so its bands are narrow.
static int32_t narrow_rows(const Grid *grid) { return MAX(band_rows(grid) / 4, 1); }

static size_t narrow_count(const Grid *grid) {
    return divide_up((uint64_t)grid->height, (uint64_t)narrow_rows(grid));
}

static int32_t narrow_start(const Grid *grid, size_t band) {
    return MIN((int32_t)band * narrow_rows(grid), grid->height);
}

static void measure_band(void *context, size_t band) {
    Conversion *work = context;
    const Keys *keys = work->keys;
    const Grid grid = keys->grid;
    uint32_t visible = 0, movable = 0;
    uint64_t checksum = 0;
    const bool has_checksum = work->spec->has_checksum;
    ColourBounds bounds = EMPTY;
    for (int32_t y = narrow_start(&grid, band); y < narrow_start(&grid, band + 1); y++) {
        for (int32_t x = 0; x < grid.width; x += CHUNK) {
            Chunk chunk;
            size_t count = (size_t)MIN(grid.width - x, CHUNK), cell = grid_cell(&grid, x, y);
            size_t first = (size_t)y * (size_t)grid.width + (size_t)x;
            read_chunk(work, first, count, &chunk);
            for (size_t i = 0; i < count; i++, cell++) {
                uint16_t alpha = chunk.colours[i].a;
                if (!alpha) continue;
                bool moves =
                    pixel_moves(alpha, work->translucent_moves, work->array->movable, first + i);
                visible++;
                movable += moves;
                if (has_checksum && moves) checksum += colour_hash(chunk.colours[i]);
                bounds_include(&bounds, chunk.points[i]);
                store(chunk.points[i], moves, keys->keys + cell, work->rests[0] + cell);
                if (!work->target) continue;
                bounds_include(&bounds, chunk.targets[i]);
                store(chunk.targets[i], false, keys->targets + cell, work->rests[1] + cell);
            }
        }
    }
    work->bands[band] = bounds;
    work->movable += movable;
    work->pinned += visible - movable;
    work->checksum += checksum;
}

static bool has_eight_bits(Rgba colour) {
    return colour.r % 257 == 0 && colour.g % 257 == 0 && colour.b % 257 == 0;
}

// Eight bits a sample are fewer than a key has, however the colours lie or are stored.
static bool zoom(Conversion *work, Error *error) {
    if (work->array->sample_type == PIXSORT_U8 || work->spec->mixes) return true;
    Coordinates *sample = allocate(2 * (size_t)ZOOM_SAMPLES, sizeof *sample, error);
    if (!sample) return false;
    size_t cells = array_cells(work->array), count = 0;
    bool deep = false;
    for (size_t i = 0; i < cells; i += divide_up(cells, ZOOM_SAMPLES) | 1) {
        Chunk chunk;
        read_chunk(work, i, 1, &chunk);
        if (!chunk.colours[0].a) continue;
        deep |= !has_eight_bits(chunk.colours[0]);
        sample[count++] = chunk.points[0];
        if (work->target) sample[count++] = chunk.targets[0];
    }
    if (deep) scale_zoom(&work->scale, sample, count);
    free(sample);
    return true;
}

static void quantise_band(void *context, size_t band) {
    const Conversion *work = context;
    const Grid *grid = &work->keys->grid;
    uint32_t *restrict keys = work->keys->keys, *restrict targets = work->keys->targets;
    size_t end = grid_cell(grid, 0, narrow_start(grid, band + 1));
    for (size_t cell = grid_cell(grid, 0, narrow_start(grid, band)); cell < end; cell++) {
        uint32_t rest = work->rests[0][cell];
        if (!rest) continue;
        keys[cell] = scale_key(&work->scale, stored(keys[cell], rest)) | KEY_PRESENT |
                     (rest >> 31 ? KEY_MOVABLE : 0);
        if (targets)
            targets[cell] = scale_key(&work->scale, stored(targets[cell], work->rests[1][cell]));
    }
}

static bool convert(Conversion *work, Error *error) {
    Keys *keys = work->keys;
    bool dark_edges = work->spec->dark_edges;
    size_t bands = narrow_count(&keys->grid);
    parallel_for(bands, measure_band, work);
    Coordinates black;
    colour_convert(&work->tables, &(Rgba){0}, 1, &black);
    ColourBounds bounds = EMPTY;
    if (dark_edges) bounds_include(&bounds, black);
    for (const ColourBounds *part = work->bands; part < work->bands + bands; part++) {
        if (part->low.c[0] > part->high.c[0]) continue;
        bounds_include(&bounds, part->low);
        bounds_include(&bounds, part->high);
    }
    work->scale.fit = scale_fit(bounds);
    if (!zoom(work, error)) return false;
    keys->scale = work->scale.fit;
    parallel_for(bands, quantise_band, work);

    // Leaving the totals un-normalised is the same as making the border and the holes black.
    if (dark_edges) {
        keys->grid.border_key = scale_key(&work->scale, black) | KEY_PRESENT;
        for (size_t i = 0; i < grid_cells(&keys->grid); i++)
            if (!keys->keys[i]) keys->keys[i] = keys->grid.border_key;
    }
    keys->movable = work->movable;
    keys->pinned = work->pinned;
    keys->checksum = work->checksum;
    return true;
}

bool keys_make(Keys *keys, const pixsort_array *array, const pixsort_array *target,
               const KeySpec *spec, Error *error) {
    *keys = (Keys){.grid = spec->grid};
    Conversion work = {array, target, spec, keys,
                       .translucent_moves = translucent_pixels_move(array, spec->translucent)};
    (spec->mixes ? colour_tables_fill_mixing : colour_tables_fill)(&work.tables, spec->space);
    bool ok = (keys->keys = plane_allocate(&keys->grid, error)) &&
              (work.rests[0] = plane_allocate(&keys->grid, error)) &&
              (!target || ((keys->targets = plane_allocate(&keys->grid, error)) &&
                           (work.rests[1] = plane_allocate(&keys->grid, error)))) &&
              (work.bands = allocate(narrow_count(&keys->grid), sizeof *work.bands, error)) &&
              convert(&work, error);
    free(work.bands);
    for (size_t i = 0; i < COUNT_OF(work.rests); i++) free(work.rests[i]);
    return ok;
}

void keys_free(Keys *keys) {
    free(keys->keys);
    free(keys->targets);
    free(keys->coverage);
}

enum { WHITE = 255, FRACTION_BITS = 16, BOTH_HALVES = 0x10001 };

typedef struct {
    const Grid *grid;
    const uint8_t *fade;
    uint32_t *plane;
    uint32_t curve[WHITE + 1]; // each grey's reach, with FRACTION_BITS after the point
} Fading;

// A step from one whole reach to the next would show as a line, so the fraction is dithered. The
// two multipliers are those of the R2 sequence, which leaves no clumps.
static void fade_band(void *context, size_t band) {
    const Fading *work = context;
    const Grid *grid = work->grid;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const uint8_t *greys = work->fade + (size_t)y * (size_t)grid->width;
        uint32_t *row = work->plane + grid_cell(grid, 0, y);
        for (uint32_t x = 0; x < (uint32_t)grid->width; x++) {
            uint32_t dither = (x * 49472 + (uint32_t)y * 37345) % (1U << FRACTION_BITS);
            row[x] = ((work->curve[greys[x]] + dither) >> FRACTION_BITS) * BOTH_HALVES;
        }
    }
}

bool fade_is_white(const uint8_t *fade, size_t count) {
    while (count && fade[count - 1] == WHITE) count--;
    return !count;
}

uint32_t *fade_reaches(const uint8_t *fade, Grid *grid, Error *error) {
    Fading work = {grid, fade, plane_allocate(grid, error), {0}};
    if (!work.plane) return NULL;
    for (uint64_t grey = 0; grey <= WHITE; grey++)
        work.curve[grey] = (uint32_t)((grey * grey * grey * grid->reach << FRACTION_BITS) /
                                      ((uint64_t)WHITE * WHITE * WHITE));
    parallel_for(band_count(grid), fade_band, &work);
    uint8_t lightest = 0;
    for (uint32_t i = 0; i < grid_pixels(grid); i++) lightest = MAX(lightest, fade[i]);
    grid->has_fade = true;
    grid->reach = (uint32_t)divide_up(work.curve[lightest], 1U << FRACTION_BITS);
    return work.plane;
}

// A block that used all of its reach would strand those of its pixels that belong elsewhere, so it
// leaves them an eighth.
static uint32_t coarser_reach(uint32_t reach, const Grid *grid) {
    if (reach >= free_reach(grid)) return reach / 2;
    uint32_t halved = reach * 7 / 16;
    return halved < FADE_RADII ? 0 : halved;
}

uint32_t *reaches_halve(const Grid *grid, const uint32_t *reaches, Error *error) {
    Grid coarse = grid_halved(grid, 1);
    uint32_t *plane = plane_allocate(&coarse, error);
    for (int32_t y = 0; plane && y < coarse.height; y++) {
        const uint32_t *upper = reaches + grid_cell(grid, 0, 2 * y), *lower = upper + grid->stride;
        uint32_t *to = plane + grid_cell(&coarse, 0, y);
        for (int32_t x = 0; x < coarse.width; x++, upper += 2, lower += 2) {
            uint32_t least = MIN(MIN(upper[0], upper[1]), MIN(lower[0], lower[1])) >> 16;
            to[x] = coarser_reach(least, grid) * BOTH_HALVES;
        }
    }
    return plane;
}
