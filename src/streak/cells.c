#include "streak/cells.h"

#include "core/array.h"
#include "core/parallel.h"
#include "core/size.h"
#include "streak/chance.h"
#include "streak/waves.h"

#include <math.h>

enum { CHUNK = 1024, PART_CELLS = 1 << 16, WHITE = 2 * UINT16_MAX }; // white's max + min

typedef struct {
    const pixsort_array *array;
    const pixsort_options *options;
    const Paths *paths;
    Cell *cells;
    size_t part_rows;
    bool translucent_moves, has_levels;
    uint32_t darkest, lightest; // of max + min
    uint32_t fade_odds[256];    // of a break at each grey, in 2^-32
    Cell by_sum[511]; // an opaque 8-bit colour's, by its max + min, if the key is lightness
} Making;

// `share` of `whole`, rounded up or down. The product's last bits are dropped first, so that 0.8 of
// 510 is 408 although no double is 0.8.
static uint32_t share_of(double share, uint32_t whole, bool up) {
    const int64_t one = 1 << 30;
    return (uint32_t)((llround(share * (double)(whole * one)) + (up ? one - 1 : 0)) / one);
}

uint32_t cells_edge_step(const pixsort_streaks *streaks) {
    return streaks->break_edges ? MAX(share_of(streaks->break_edges, UINT8_MAX, true), 1)
                                : UINT8_MAX;
}

static inline uint32_t greatest(Rgba c) { return MAX(MAX(c.r, c.g), c.b); }
static inline uint32_t least(Rgba c) { return MIN(MIN(c.r, c.g), c.b); }

// Two unequal fractions of 8-bit samples differ within 16 bits, and a short key sorts sooner.
static inline uint32_t fraction(uint32_t part, uint32_t whole, bool wide, int wide_bits) {
    return wide ? (uint32_t)(((uint64_t)part << wide_bits) / whole) : (part << 16) / whole;
}

// From red, through green and blue. Grey counts as red.
static inline uint32_t hue_of(Rgba c, bool wide) {
    uint32_t top = greatest(c), chroma = top - least(c);
    uint32_t sixths = top == c.r   ? (c.g < c.b ? 6 * chroma : 0) + c.g - c.b
                      : top == c.g ? 2 * chroma + c.b - c.r
                                   : 4 * chroma + c.r - c.g;
    return fraction(sixths, MAX(chroma, 1), wide, 18);
}

static inline uint32_t saturation_of(Rgba c, bool wide) {
    uint32_t sum = greatest(c) + least(c), room = MIN(sum, (wide ? WHITE : 2 * UINT8_MAX) - sum);
    return fraction(greatest(c) - least(c), MAX(room, 1), wide, 20);
}

static inline uint32_t key_of(Rgba c, pixsort_key key, bool wide) {
    if (!wide) c = (Rgba){c.r >> 8, c.g >> 8, c.b >> 8, 0};
    switch (key) {
    case PIXSORT_KEY_HUE:
        return hue_of(c, wide);
    case PIXSORT_KEY_SATURATION:
        return saturation_of(c, wide);
    case PIXSORT_KEY_INTENSITY:
        return (uint32_t)c.r + c.g + c.b;
    case PIXSORT_KEY_MINIMUM:
        return least(c);
    case PIXSORT_KEY_LIGHTNESS:
        break;
    }
    return greatest(c) + least(c);
}

static inline Cell cell_of(const Making *work, Rgba colour, bool wide) {
    const pixsort_streaks *streaks = work->options->streaks;
    uint32_t sum = greatest(colour) + least(colour);
    bool loose = (sum >= work->darkest) & (sum <= work->lightest) &
                 pixel_moves(colour.a, work->translucent_moves, NULL, 0);
    return (key_of(colour, streaks->key, wide) ^ (work->options->reverse ? CELL_KEY : 0)) |
           loose * CELL_LOOSE | (work->has_levels ? sum >> 9 << CELL_LEVEL_SHIFT : 0);
}

static void describe_any(const Making *work, size_t y, Cell *restrict cells) {
    const size_t width = work->array->width;
    const bool wide = work->array->sample_type == PIXSORT_U16;
    for (size_t x = 0; x < width; x += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(width - x, CHUNK);
        array_read(work->array, y * width + x, count, colours);
        for (size_t i = 0; i < count; i++) cells[x + i] = cell_of(work, colours[i], wide);
    }
}

// The usual case, 8-bit colour by lightness, where max + min settles all but alpha.
static inline void describe_usual(const Making *work, size_t y, size_t channels,
                                  Cell *restrict cells) {
    const uint8_t *cell = array_row(work->array, y);
    const uint8_t least_alpha = work->translucent_moves ? 1 : UINT8_MAX;
    for (size_t x = 0, width = work->array->width; x < width; x++, cell += channels) {
        uint32_t r = cell[0], g = cell[1], b = cell[2];
        Cell made = work->by_sum[MAX(MAX(r, g), b) + MIN(MIN(r, g), b)];
        cells[x] = channels == 3 || cell[3] >= least_alpha ? made : made & ~(Cell)CELL_LOOSE;
    }
}

static void take_levels(const pixsort_streaks *streaks, size_t first, size_t end, Cell *cells) {
    for (size_t i = first; i < end; i++) {
        uint32_t level = streaks->break_map[i];
        if (!streaks->break_edges) level = level > INT8_MAX ? UINT8_MAX : 0;
        cells[i] = (cells[i] & ((1U << CELL_LEVEL_SHIFT) - 1)) | level << CELL_LEVEL_SHIFT;
    }
}

static void add_breaks(const Making *work, uint32_t first, uint32_t end) {
    const pixsort_streaks *streaks = work->options->streaks;
    const uint8_t *movable = work->array->movable, *fade = work->options->fade;
    const uint64_t seed = work->options->seed;
    Cell *cells = work->cells;
    if (movable)
        for (uint32_t i = first; i < end; i++) cells[i] &= movable[i] ? ~0U : ~(Cell)CELL_LOOSE;
    if (streaks->break_map) take_levels(streaks, first, end, cells);
    if (streaks->break_random) {
        Random source = random_for(seed, FOR_BREAKS);
        for (uint32_t i = first; i < end; i++)
            cells[i] |= chance_below(source, i, streaks->break_random) ? 0 : CELL_BREAK;
    }
    if (fade) {
        Random source = random_for(seed, FOR_FADE);
        for (uint32_t i = first; i < end; i++) {
            cells[i] |= chance_at(source, i) < work->fade_odds[fade[i]] ? CELL_BREAK : 0;
            cells[i] &= fade[i] ? ~0U : ~(Cell)CELL_LOOSE;
        }
    }
    if (streaks->break_waves) waves_mark(work->paths, streaks->break_waves, first, end, cells);
}

static void make_part(void *context, size_t part) {
    const Making *work = context;
    const pixsort_array *array = work->array;
    const bool usual =
        work->options->streaks->key == PIXSORT_KEY_LIGHTNESS && array->sample_type == PIXSORT_U8;
    size_t first = part * work->part_rows, end = MIN(first + work->part_rows, array->height);
    for (size_t y = first; y < end; y++) {
        Cell *cells = work->cells + y * array->width;
        if (usual && array->channels == 3)
            describe_usual(work, y, 3, cells);
        else if (usual && array->channels == 4)
            describe_usual(work, y, 4, cells);
        else
            describe_any(work, y, cells);
    }
    add_breaks(work, (uint32_t)first * array->width, (uint32_t)end * array->width);
}

// At a grey g from 0 to 1, breaks are 1 + side g² / 4(1 - g) apart on average: an eighth of the
// side at middle grey, and never at white.
static void weigh_fade(Making *work) {
    for (uint64_t grey = 0; grey <= UINT8_MAX; grey++) {
        uint64_t rest = 4 * UINT8_MAX * (UINT8_MAX - grey);
        work->fade_odds[grey] =
            (uint32_t)(UINT32_MAX * rest / (rest + work->paths->side * grey * grey));
    }
}

Cell *cells_make(const pixsort_array *array, const pixsort_options *options, const Paths *paths,
                 Error *error) {
    Making work = {.array = array,
                   .options = options,
                   .paths = paths,
                   .cells = allocate(array_cells(array) + 1, sizeof(Cell), error),
                   .part_rows = divide_up(PART_CELLS, array->width),
                   .has_levels = options->streaks->break_edges > 0,
                   .translucent_moves = translucent_pixels_move(array, options->translucent),
                   .darkest = share_of(options->streaks->darkest, WHITE, true),
                   .lightest = share_of(options->streaks->lightest, WHITE, false)};
    if (!work.cells) return NULL;
    weigh_fade(&work);
    for (uint32_t sum = 0; sum < COUNT_OF(work.by_sum); sum++) {
        uint16_t low = sum / 2 * 257, high = (sum - sum / 2) * 257;
        work.by_sum[sum] = cell_of(&work, (Rgba){low, high, high, UINT16_MAX}, false);
    }
    parallel_for(divide_up(array->height, work.part_rows), make_part, &work);
    return work.cells;
}
