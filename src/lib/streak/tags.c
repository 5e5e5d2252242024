// Makes each pixel's tag: its key, whether it may move, and what ends a segment at it.
#include "lib/streak/internal.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { PART_PIXELS = 1 << 16, SUMS = 2 * UINT8_MAX + 1 };

typedef struct {
    const pixsort_array *array;
    const SortOptions *options;
    const Paths *paths;
    Tags tags;
    size_t part_rows;
    uint32_t least_alpha; // of a pixel that may move
    Tag reversal;         // to be xored with a key
    Threshold threshold;
    uint32_t fade_odds[256]; // of a break at each grey, in 2^-32
    Tag by_sum[SUMS];        // an opaque 8-bit colour's, by its max + min, if that settles it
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

// The same for luma, which in 16 bits has the quickest multiplies.
static void weigh_lumas(const uint8_t *bytes, size_t count, uint16_t *restrict keys) {
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint16_t)luma_times_256(bytes[i], bytes[i + 1], bytes[i + 2]) >> LUMA_SHIFT;
}

// The usual case: 8-bit colour by luma or lightness, within a threshold of lightness. Max + min
// then settles all but alpha and luma. The table's key is the sum, so xor trades one for the other.
static inline void describe_usual(const Making *work, const uint8_t *bytes, size_t count,
                                  size_t channels, Tag *restrict tags) {
    const uint8_t least_alpha = (uint8_t)work->least_alpha;
    const bool by_luma = work->options->streaks->key == PIXSORT_KEY_LUMA;
    uint16_t sums[4 * CHUNK], lumas[4 * CHUNK];
    sum_extremes(bytes, count * channels - 2, sums);
    if (by_luma) weigh_lumas(bytes, count * channels - 2, lumas);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const uint32_t sum = sums[i * channels];
        Tag made = work->by_sum[sum] ^ (by_luma ? (sum ^ lumas[i * channels]) << TAG_KEY_SHIFT : 0);
        bool moves = channels == 3 || bytes[i * channels + 3] >= least_alpha;
        tags[i] = moves ? made : made & ~(Tag)TAG_LOOSE;
    }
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

// Each sum is that of a grey, or of a colour half a level above one. In half levels, the luma of
// either is its sum.
static void tabulate_sums(Making *work) {
    Rgba colours[SUMS];
    for (uint32_t sum = 0; sum < SUMS; sum++) {
        uint16_t low = sum / 2 * 257, high = (sum - sum / 2) * 257;
        colours[sum] = (Rgba){low, high, high, UINT16_MAX};
    }
    describe_colours(work, colours, colours, SUMS, work->by_sum);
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
    tabulate_sums(&work);
    parallel_for(divide_up(array->height, work.part_rows), make_part, &work);
    return true;
}

void tags_free(Tags *tags) {
    free(tags->whole);
    free(tags->halves);
}
