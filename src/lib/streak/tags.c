// Makes each pixel's tag: its key, whether it may move, and what ends a segment at it.
#include "lib/streak/internal.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { PART_PIXELS = 1 << 16, GREYS = UINT8_MAX + 1 };

typedef struct {
    const pixsort_array *array;
    const SortOptions *options;
    const Paths *paths;
    Tags tags;
    size_t part_rows;
    uint32_t least_alpha; // of a pixel that may move
    Tag reversal;         // to be xored with a key
    Threshold threshold;
    uint32_t fade_odds[GREYS]; // of a break at each, in 2^-32
    Tag by_grey[GREYS];        // an opaque 8-bit pixel's
} Making;

uint32_t tags_edge_step(const Streaks *streaks) {
    if (streaks->break_edges) return MAX(share_of(streaks->break_edges, UINT8_MAX, true), 1);
    return streaks->break_map ? UINT8_MAX : NO_EDGES;
}

// The picture that the keys are read from.
static const pixsort_array *keyed(const pixsort_array *array, const Streaks *streaks) {
    return streaks->key_picture ? streaks->key_picture : array;
}

static void describe_colours(const Making *work, const Rgba *colours, const Rgba *key_colours,
                             size_t count, Tag *restrict tags) {
    const Streaks *streaks = work->options->streaks;
    const uint32_t least_alpha = work->least_alpha;
    const Tag reversal = work->reversal;
    uint8_t within[CHUNK];
    threshold_test(work->threshold, colours, count, within);
    keys_find(key_colours, count, streaks->key,
              keyed(work->array, streaks)->sample_type == PIXSORT_U16, tags);
    for (size_t i = 0; i < count; i++)
        tags[i] = (tags[i] ^ reversal) << TAG_KEY_SHIFT |
                  (within[i] & (colours[i].a >= least_alpha)) * TAG_LOOSE;
    if (!streaks->break_edges) return;
    uint32_t sums[CHUNK];
    keys_find(colours, count, PIXSORT_KEY_LIGHTNESS, true, sums);
    for (size_t i = 0; i < count; i++) tags[i] |= sums[i] >> 9 << TAG_LEVEL_SHIFT;
}

static void describe_any(const Making *work, size_t first, size_t count, Tag *tags) {
    const pixsort_array *picture = work->options->streaks->key_picture;
    Rgba colours[CHUNK], others[CHUNK];
    array_read(work->array, first, count, colours);
    if (picture) array_read(picture, first, count, others);
    describe_colours(work, colours, picture ? others : colours, count, tags);
}

// The usual case: 8-bit colour by luma or lightness, within a threshold of lightness. With four
// bytes to a pixel and 16 bits to a number, the plainest vectors take eight at once.
static void describe_usual(const Making *work, const uint8_t *rgba, size_t count,
                           uint8_t least_alpha, Tag *restrict tags) {
    const bool by_luma = work->options->streaks->key == PIXSORT_KEY_LUMA;
    const int16_t first = (int16_t)divide_up(work->threshold.first, 257);
    const int16_t end = (int16_t)divide_up(work->threshold.end, 257);
    const uint16_t wraps = work->threshold.wraps;
    const Tag reversal = work->reversal << TAG_KEY_SHIFT;
    for (size_t i = 0; i < count; i++) {
        const uint8_t r = rgba[4 * i], g = rgba[4 * i + 1], b = rgba[4 * i + 2];
        uint8_t high = MAX(r, g), low = MIN(r, g);
        high = MAX(high, b);
        low = MIN(low, b);
        const int16_t sum = (int16_t)(high + low);
        const uint16_t key = by_luma ? (uint16_t)luma_times_256(r, g, b) >> LUMA_SHIFT : sum;
        const uint16_t within = (uint16_t)((sum >= first) + (sum < end) + wraps) >> 1;
        const uint16_t half =
            key << TAG_KEY_SHIFT | (within & (rgba[4 * i + 3] >= least_alpha)) * TAG_LOOSE;
        const uint16_t level = (uint16_t)(sum + (sum >> 8)) >> 1; // as from 257 times the sum
        tags[i] = (half ^ reversal) | (Tag)level << TAG_LEVEL_SHIFT;
    }
}

// Each pixel's fourth byte is the next one's red, which a least alpha of 0 passes over.
static void describe_rgb(const Making *work, const uint8_t *rgb, size_t count, Tag *tags) {
    uint8_t rgba[4 * CHUNK];
#pragma GCC unroll 4
    for (size_t i = 0; i < count - 1; i++) memcpy(rgba + 4 * i, rgb + 3 * i, 4);
    memcpy(rgba + 4 * (count - 1), rgb + 3 * (count - 1), 3);
    rgba[4 * count - 1] = 0;
    describe_usual(work, rgba, count, 0, tags);
}

// Here and below, `tags` are those of at most CHUNK pixels of one row.
static void describe(const Making *work, size_t x, size_t y, size_t count, Tag *restrict tags) {
    const pixsort_array *array = work->array;
    const uint8_t *bytes = array_row(array, y) + x * array_cell_bytes(array);
    const Streaks *streaks = work->options->streaks;
    const bool narrow = array_is_plain(array) && !streaks->key_picture;
    const bool usual = narrow && work->threshold.key == PIXSORT_KEY_LIGHTNESS &&
                       (streaks->key == PIXSORT_KEY_LUMA || streaks->key == PIXSORT_KEY_LIGHTNESS);
    if (usual && array->channels == 3)
        describe_rgb(work, bytes, count, tags);
    else if (usual && array->channels == 4)
        describe_usual(work, bytes, count, (uint8_t)work->least_alpha, tags);
    else if (narrow && array->channels == 1)
        for (size_t i = 0; i < count; i++) tags[i] = work->by_grey[bytes[i]];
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
static int64_t height_at(Random source, int32_t column, int32_t row, int64_t down) {
    return blend(chance_below(source, label_of(column, row), ONE),
                 chance_below(source, label_of(column, row + 1), ONE), down);
}

// Sets TAG_BAND in every other band, which are about `length` wide. Borders sway by up to a band,
// over two. The sway's slope then stays under 1, so none folds back.
static void mark_waves(const Paths *paths, uint32_t length, uint32_t first, uint32_t count,
                       Tag *tags) {
    const Random source = random_for(paths->seed, FOR_WAVES);
    const int32_t pitch = 2 * (int32_t)length, y = (int32_t)first / paths->width - paths->centre_y;
    const int32_t row = (int32_t)divide_down(y, pitch);
    const int64_t down = ease((y - row * pitch) * ONE / pitch);
    int32_t x = (int32_t)first % paths->width - paths->centre_x;
    for (uint32_t i = 0; i < count;) {
        const int32_t column = (int32_t)divide_down(x, pitch);
        const int64_t left = height_at(source, column, row, down);
        const int64_t right = height_at(source, column + 1, row, down);
        for (int32_t k = x - column * pitch; k < pitch && i < count; k++, x++, i++) {
            int64_t sway = blend(left, right, ease(k * ONE / pitch));
            int64_t phase = paths->kind->phase(paths, x, y, length);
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
    uint32_t labels[CHUNK];
    if (streaks->break_random || fade) {
        for (uint32_t i = 0; i < count; i++) labels[i] = first + i;
        work->paths->kind->label(work->paths, labels, count, labels);
    }
    if (streaks->break_random) {
        Random source = random_for(seed, FOR_BREAKS);
        for (uint32_t i = 0; i < count; i++)
            tags[i] |= chance_below(source, labels[i], streaks->break_random) ? 0 : TAG_BREAK;
    }
    if (fade) {
        Random source = random_for(seed, FOR_FADE);
        for (uint32_t i = 0; i < count; i++) {
            uint8_t grey = fade[first + i];
            tags[i] |= chance_at(source, labels[i]) < work->fade_odds[grey] ? TAG_BREAK : 0;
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

static void tabulate_greys(Making *work) {
    Rgba greys[GREYS];
    for (uint32_t i = 0; i < GREYS; i++) greys[i] = (Rgba){i * 257, i * 257, i * 257, UINT16_MAX};
    describe_colours(work, greys, greys, GREYS, work->by_grey);
}

// Half a tag has 13 bits for its key, and none for a level.
static bool halves_suffice(const pixsort_array *array, const Streaks *streaks) {
    return keyed(array, streaks)->sample_type == PIXSORT_U8 && streaks->key != PIXSORT_KEY_HUE &&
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
                   .reversal = options->reverse ? TAG_KEY : 0};
    if (!threshold_find(&work.threshold, array, options->streaks, error)) return false;
    weigh_fade(&work);
    tabulate_greys(&work);
    parallel_for(divide_up(array->height, work.part_rows), make_part, &work);
    return true;
}

void tags_free(Tags *tags) {
    free(tags->whole);
    free(tags->halves);
}
