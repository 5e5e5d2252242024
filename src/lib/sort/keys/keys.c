#include "lib/sort/keys.h"

#include "base/array.h"
#include "base/maths.h"
#include "base/parallel.h"

#include <stdlib.h>

enum { CHUNK = 512, ZOOM_SAMPLES = 1 << 15 };

static const Range EMPTY = {{{INT32_MAX, INT32_MAX, INT32_MAX}},
                            {{INT32_MIN, INT32_MIN, INT32_MIN}}};

typedef struct {
    Range range;
    uint32_t movable, pinned;
} Band;

typedef struct {
    const pixsort_array *array, *target;
    Keys *keys;
    ColourTables tables;
    bool translucent_moves;
    int32_t stress; // on lightness, in sixteenths; 0 for none
    bool mixes;     // then keys must stay in proportion to colours
    Band *bands;
    Scale scale;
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
    if (work->stress)
        colour_stress_lightness(work->tables.space, work->stress, chunk->points, count);
}

static void measure_band(void *context, size_t band) {
    Conversion *work = context;
    const Grid *grid = &work->keys->grid;
    size_t width = (size_t)grid->width, end = (size_t)band_start(grid, band + 1) * width;
    Range range = EMPTY;
    for (size_t first = (size_t)band_start(grid, band) * width; first < end; first += CHUNK) {
        Chunk chunk;
        size_t count = MIN(end - first, CHUNK);
        read_chunk(work, first, count, &chunk);
        for (size_t i = 0; i < count; i++) {
            if (!chunk.colours[i].a) continue;
            range_include(&range, chunk.points[i]);
            if (work->target) range_include(&range, chunk.targets[i]);
        }
    }
    work->bands[band].range = range;
}

static bool has_eight_bits(Rgba colour) {
    return colour.r % 257 == 0 && colour.g % 257 == 0 && colour.b % 257 == 0;
}

// Eight bits a sample are fewer than a key has, however the colours lie or are stored.
static bool zoom(Conversion *work, Error *error) {
    if (work->array->sample_type == PIXSORT_U8 || work->mixes) return true;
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
    Conversion *work = context;
    Keys *keys = work->keys;
    const Grid *grid = &keys->grid;
    uint32_t movable = 0, pinned = 0;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        for (int32_t x = 0; x < grid->width; x += CHUNK) {
            Chunk chunk;
            size_t count = (size_t)MIN(grid->width - x, CHUNK), cell = grid_cell(grid, x, y);
            size_t first = (size_t)y * (size_t)grid->width + (size_t)x;
            read_chunk(work, first, count, &chunk);
            for (size_t i = 0; i < count; i++) {
                uint16_t alpha = chunk.colours[i].a;
                if (!alpha) continue;
                bool moves =
                    pixel_moves(alpha, work->translucent_moves, work->array->movable, first + i);
                keys->keys[cell + i] = scale_key(&work->scale, chunk.points[i]) | KEY_PRESENT |
                                       (moves ? KEY_MOVABLE : 0);
                if (work->target)
                    keys->targets[cell + i] = scale_key(&work->scale, chunk.targets[i]);
                movable += moves;
                pinned += !moves;
            }
        }
    }
    work->bands[band].movable = movable;
    work->bands[band].pinned = pinned;
}

static bool convert(Conversion *work, bool dark_edges, Error *error) {
    Keys *keys = work->keys;
    size_t bands = band_count(&keys->grid);
    parallel_for(bands, measure_band, work);
    Coordinates black;
    colour_convert(&work->tables, &(Rgba){0}, 1, &black);
    Range range = EMPTY;
    if (dark_edges) range_include(&range, black);
    for (size_t i = 0; i < bands; i++) {
        const Range *part = &work->bands[i].range;
        if (part->low.c[0] > part->high.c[0]) continue;
        range_include(&range, part->low);
        range_include(&range, part->high);
    }
    scale_fit(&work->scale, range);
    if (!zoom(work, error)) return false;

    // Leaving the totals un-normalised is the same as making the border and the holes black.
    if (dark_edges) {
        keys->grid.border_key = scale_key(&work->scale, black) | KEY_PRESENT;
        for (size_t i = 0; i < grid_cells(&keys->grid); i++) keys->keys[i] = keys->grid.border_key;
    }
    parallel_for(bands, quantise_band, work);
    for (size_t i = 0; i < bands; i++) {
        keys->movable += work->bands[i].movable;
        keys->pinned += work->bands[i].pinned;
    }
    return true;
}

static bool adapt_targets(const Conversion *work, uint64_t seed, Error *error) {
    Keys *keys = work->keys;
    Supply supply;
    if (!supply_find(&supply, keys, error)) return false;
    keys->supply = supply.overall;
    if (work->tables.is_opponent) cast_move_to_shadows(keys, &work->tables, &work->scale);
    // Dithering stretches nothing, and a zoom is for pictures whose faintest steps count.
    return work->mixes || work->scale.zoomed ||
           flats_calm(keys, &supply, &work->scale, work->tables.space, seed, error);
}

// The eye sees grain in lightness far more than in hue. A larger image has finer steps for grain to
// stand out from, and more pixels in which to hide that of hue.
static int32_t clean_stress(const Grid *grid) {
    enum { AT_SIDE_512 = 38, LEAST = 24, MOST = 96 };
    uint32_t side = grid_mean_side(grid);
    return (int32_t)MIN(MAX(integer_sqrt((uint64_t)side * AT_SIDE_512 * AT_SIDE_512 / 512), LEAST),
                        MOST);
}

bool keys_make(Keys *keys, const pixsort_array *array, const SortOptions *options, Error *error) {
    *keys = (Keys){.grid = grid_of_size(array->width, array->height)};
    keys->grid.reach = MIN(options->reach, PIXSORT_MAX_SIDE);
    size_t cells = grid_cells(&keys->grid);
    keys->keys = allocate(cells, sizeof *keys->keys, error);
    if (options->target) keys->targets = allocate(cells, sizeof *keys->targets, error);
    Conversion work = {.array = array, .target = options->target, .keys = keys};
    work.bands = allocate(band_count(&keys->grid), sizeof *work.bands, error);
    bool ok = keys->keys && work.bands && (keys->targets || !options->target);
    if (ok) {
        work.translucent_moves = translucent_pixels_move(array, options->translucent);
        if (options->finish == PIXSORT_FINISH_CLEAN) work.stress = clean_stress(&keys->grid);
        work.mixes = options->dither;
        (work.mixes ? colour_tables_fill_mixing : colour_tables_fill)(&work.tables, options->space);
        ok = convert(&work, options->edges == PIXSORT_EDGES_DARK, error);
    }
    if (ok && options->mode == PIXSORT_MODE_TARGET && keys->movable)
        ok = adapt_targets(&work, options->seed, error);
    free(work.bands);
    return ok;
}

void keys_free(Keys *keys) {
    free(keys->keys);
    free(keys->targets);
}
