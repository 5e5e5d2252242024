// Makes each pixel's tag: its key, whether it may move, and what ends a segment at it.
#include "lib/streak/internal.h"

#include "base/array.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1024, PART_PIXELS = 1 << 16, WHITE = 2 * UINT16_MAX }; // white's max + min

typedef struct {
    const pixsort_array *array;
    const SortOptions *options;
    const Paths *paths;
    Tags tags;
    size_t part_rows;
    uint32_t least_alpha;       // of a pixel that may move
    Tag reversal;               // to be xored with a key
    uint32_t darkest, lightest; // of max + min
    uint32_t fade_odds[256];    // of a break at each grey, in 2^-32
    Tag by_sum[511]; // an opaque 8-bit colour's, by its max + min, if grey or by lightness
} Making;

// `share` of `whole`, rounded up or down. The product's last bits are dropped first, so that 0.8 of
// 510 is 408 although no double is 0.8.
static uint32_t share_of(double share, uint32_t whole, bool up) {
    const int64_t one = 1 << 30;
    return (uint32_t)((llround(share * (double)(whole * one)) + (up ? one - 1 : 0)) / one);
}

uint32_t tags_edge_step(const Streaks *streaks) {
    if (streaks->break_edges) return MAX(share_of(streaks->break_edges, UINT8_MAX, true), 1);
    return streaks->break_map ? UINT8_MAX : NO_EDGES;
}

static inline uint32_t greatest(Rgba c) { return MAX(MAX(c.r, c.g), c.b); }
static inline uint32_t least(Rgba c) { return MIN(MIN(c.r, c.g), c.b); }

void streak_narrow_movable(const pixsort_array *array, const Streaks *streaks, uint8_t *movable) {
    const bool any = streaks_can_move(streaks);
    const uint32_t darkest = share_of(streaks->darkest, WHITE, true),
                   lightest = share_of(streaks->lightest, WHITE, false);
    for (size_t first = 0; first < array_cells(array); first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(array_cells(array) - first, CHUNK);
        array_read(array, first, count, colours);
        for (size_t i = 0; i < count; i++) {
            uint32_t sum = greatest(colours[i]) + least(colours[i]);
            movable[first + i] &= any && sum >= darkest && sum <= lightest;
        }
    }
}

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

// The key comes apart from `work`, so that a constant can choose it.
static inline Tag tag_of(const Making *work, Rgba colour, pixsort_key key, bool wide) {
    uint32_t sum = greatest(colour) + least(colour);
    bool loose = (sum >= work->darkest) & (sum <= work->lightest) & (colour.a >= work->least_alpha);
    return (key_of(colour, key, wide) ^ work->reversal) << TAG_KEY_SHIFT | loose * TAG_LOOSE |
           (sum >> 9 << TAG_LEVEL_SHIFT);
}

static inline void describe_by(const Making *work, const Rgba *colours, size_t count,
                               pixsort_key key, Tag *restrict tags) {
    if (work->array->sample_type == PIXSORT_U16)
        for (size_t i = 0; i < count; i++) tags[i] = tag_of(work, colours[i], key, true);
    else
        for (size_t i = 0; i < count; i++) tags[i] = tag_of(work, colours[i], key, false);
}

static void describe_any(const Making *work, size_t first, size_t count, Tag *tags) {
    const pixsort_key key = work->options->streaks->key;
    Rgba colours[CHUNK];
    array_read(work->array, first, count, colours);
    // Each branch is a loop with one key and no choice left in it.
    if (key == PIXSORT_KEY_HUE)
        describe_by(work, colours, count, PIXSORT_KEY_HUE, tags);
    else if (key == PIXSORT_KEY_SATURATION)
        describe_by(work, colours, count, PIXSORT_KEY_SATURATION, tags);
    else if (key == PIXSORT_KEY_INTENSITY)
        describe_by(work, colours, count, PIXSORT_KEY_INTENSITY, tags);
    else if (key == PIXSORT_KEY_MINIMUM)
        describe_by(work, colours, count, PIXSORT_KEY_MINIMUM, tags);
    else
        describe_by(work, colours, count, PIXSORT_KEY_LIGHTNESS, tags);
}

// The max + min of the three bytes from each of `count` on. Most straddle two pixels and go unused,
// but with no gaps between them they are found in vectors, which is quicker.
static void sum_extremes(const uint8_t *bytes, size_t count, uint16_t *restrict sums) {
    for (size_t i = 0; i < count; i++) {
        uint8_t high = MAX(bytes[i], bytes[i + 1]), low = MIN(bytes[i], bytes[i + 1]);
        high = MAX(high, bytes[i + 2]);
        low = MIN(low, bytes[i + 2]);
        sums[i] = high + low;
    }
}

// The usual case, 8-bit colour by lightness, where max + min settles all but alpha.
static inline void describe_usual(const Making *work, const uint8_t *bytes, size_t count,
                                  size_t channels, Tag *restrict tags) {
    const uint8_t least_alpha = (uint8_t)work->least_alpha;
    uint16_t sums[4 * CHUNK];
    sum_extremes(bytes, count * channels - 2, sums);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        Tag made = work->by_sum[sums[i * channels]];
        bool moves = channels == 3 || bytes[i * channels + 3] >= least_alpha;
        tags[i] = moves ? made : made & ~(Tag)TAG_LOOSE;
    }
}

// Here and below, `tags` are those of at most CHUNK pixels of one row.
static void describe(const Making *work, size_t x, size_t y, size_t count, Tag *restrict tags) {
    const pixsort_array *array = work->array;
    const uint8_t *bytes = array_row(array, y) + x * array_cell_bytes(array);
    const bool narrow = array_is_plain(array);
    const bool usual = narrow && work->options->streaks->key == PIXSORT_KEY_LIGHTNESS;
    if (usual && array->channels == 3)
        describe_usual(work, bytes, count, 3, tags);
    else if (usual && array->channels == 4)
        describe_usual(work, bytes, count, 4, tags);
    else if (narrow && array->channels == 1)
        for (size_t i = 0; i < count; i++) tags[i] = work->by_sum[2 * bytes[i]];
    else
        describe_any(work, y * array->width + x, count, tags);
}

static void take_levels(const Streaks *streaks, size_t first, size_t count, Tag *tags) {
    for (size_t i = 0; i < count; i++) {
        uint32_t level = streaks->break_map[first + i];
        if (!streaks->break_edges) level = level > INT8_MAX ? UINT8_MAX : 0;
        tags[i] = (tags[i] & ((1U << TAG_LEVEL_SHIFT) - 1)) | level << TAG_LEVEL_SHIFT;
    }
}

// Waves are bands that lie across the paths, with swaying borders.

enum { ONE = 1 << 12 };

static int64_t ease(int64_t t) { return t * t * (3 * ONE - 2 * t) / ONE / ONE; }
static int64_t blend(int64_t a, int64_t b, int64_t t) { return (a * (ONE - t) + b * t) / ONE; }

// Heights are drawn on a lattice, and this is the one between two of its rows.
static int64_t height_at(Random source, uint32_t column, uint32_t row, int64_t down) {
    return blend(chance_below(source, row << 16 | column, ONE),
                 chance_below(source, (row + 1) << 16 | column, ONE), down);
}

// Sets TAG_BAND in every other band, which are about `length` wide. Borders sway by up to a band,
// over two. The sway's slope then stays under 1, so none folds back.
static void mark_waves(const Paths *paths, uint32_t length, uint32_t first, uint32_t count,
                       Tag *tags) {
    const Random source = random_for(paths->seed, FOR_WAVES);
    const uint32_t pitch = 2 * length, width = (uint32_t)paths->width;
    for (uint32_t i = 0, x = first % width, y = first / width; i < count;) {
        uint32_t column = x / pitch;
        int64_t down = ease(y % pitch * ONE / pitch);
        int64_t left = height_at(source, column, y / pitch, down);
        int64_t right = height_at(source, column + 1, y / pitch, down);
        for (uint32_t k = x % pitch; k < pitch && i < count; k++, x++, i++) {
            int64_t sway = blend(left, right, ease(k * ONE / pitch));
            uint32_t phase = paths->kind->phase(paths, (int32_t)x, (int32_t)y, length);
            if ((phase + sway * PHASE_ONE / ONE) & PHASE_ONE) tags[i] |= TAG_BAND;
        }
    }
}

static void add_breaks(const Making *work, uint32_t first, uint32_t count, Tag *tags) {
    const Streaks *streaks = work->options->streaks;
    const uint8_t *movable = work->array->movable, *fade = work->options->fade;
    const uint64_t seed = work->options->seed;
    if (movable)
        for (size_t i = 0; i < count; i++) tags[i] &= movable[first + i] ? ~0U : ~(Tag)TAG_LOOSE;
    if (streaks->break_map) take_levels(streaks, first, count, tags);
    if (streaks->break_random) {
        Random source = random_for(seed, FOR_BREAKS);
        for (uint32_t i = 0; i < count; i++)
            tags[i] |= chance_below(source, first + i, streaks->break_random) ? 0 : TAG_BREAK;
    }
    if (fade) {
        Random source = random_for(seed, FOR_FADE);
        for (uint32_t i = 0; i < count; i++) {
            uint8_t grey = fade[first + i];
            tags[i] |= chance_at(source, first + i) < work->fade_odds[grey] ? TAG_BREAK : 0;
            tags[i] &= grey ? ~0U : ~(Tag)TAG_LOOSE;
        }
    }
    if (streaks->break_waves) mark_waves(work->paths, streaks->break_waves, first, count, tags);
}

static void keep(Tags kept, size_t first, size_t count, const Tag *tags) {
    if (kept.whole)
        memcpy(kept.whole + first, tags, count * sizeof *tags);
    else
        for (size_t i = 0; i < count; i++) kept.halves[first + i] = (uint16_t)tags[i];
}

static void make_part(void *context, size_t part) {
    const Making *work = context;
    const size_t width = work->array->width;
    const size_t end = MIN((part + 1) * work->part_rows, work->array->height);
    for (size_t y = part * work->part_rows; y < end; y++)
        for (size_t x = 0; x < width; x += CHUNK) {
            Tag tags[CHUNK];
            const size_t first = y * width + x, count = MIN(width - x, CHUNK);
            describe(work, x, y, count, tags);
            add_breaks(work, (uint32_t)first, (uint32_t)count, tags);
            keep(work->tags, first, count, tags);
        }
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

// Half a tag has 13 bits for its key, and none for a level.
static bool halves_suffice(const pixsort_array *array, const Streaks *streaks) {
    return array->sample_type == PIXSORT_U8 && streaks->key != PIXSORT_KEY_HUE &&
           streaks->key != PIXSORT_KEY_SATURATION && tags_edge_step(streaks) == NO_EDGES;
}

bool tags_make(Tags *tags, const pixsort_array *array, const SortOptions *options,
               const Paths *paths, Error *error) {
    const size_t count = array_cells(array) + 1;
    *tags = halves_suffice(array, options->streaks)
                ? (Tags){.halves = allocate(count, sizeof *tags->halves, error)}
                : (Tags){.whole = allocate(count, sizeof *tags->whole, error)};
    if (!tags->halves && !tags->whole) return false;
    Making work = {.array = array,
                   .options = options,
                   .paths = paths,
                   .tags = *tags,
                   .part_rows = divide_up(PART_PIXELS, array->width),
                   .least_alpha =
                       translucent_pixels_move(array, options->translucent) ? 1 : UINT16_MAX,
                   .reversal = options->reverse ? TAG_KEY : 0,
                   .darkest = share_of(options->streaks->darkest, WHITE, true),
                   .lightest = share_of(options->streaks->lightest, WHITE, false)};
    weigh_fade(&work);
    for (uint32_t sum = 0; sum < COUNT_OF(work.by_sum); sum++) {
        uint16_t low = sum / 2 * 257, high = (sum - sum / 2) * 257;
        work.by_sum[sum] =
            tag_of(&work, (Rgba){low, high, high, UINT16_MAX}, options->streaks->key, false);
    }
    parallel_for(divide_up(array->height, work.part_rows), make_part, &work);
    return true;
}

void tags_free(Tags *tags) {
    free(tags->whole);
    free(tags->halves);
}
