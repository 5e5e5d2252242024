// The keys that pixels are ordered by, and the threshold, which chooses pixels by one of them.
#include "lib/streak/internal.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { HUE_BITS = 18, SATURATION_BITS = 20 }; // of a sixth of the turn, and of the whole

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
    return fraction(sixths, MAX(chroma, 1), wide, HUE_BITS);
}

static inline uint32_t saturation_of(Rgba c, bool wide) {
    uint32_t sum = greatest(c) + least(c);
    uint32_t room = MIN(sum, 2 * (wide ? UINT16_MAX : UINT8_MAX) - sum);
    return fraction(greatest(c) - least(c), MAX(room, 1), wide, SATURATION_BITS);
}

// Each use is a loop with no choice left in it.
#define FOR_EACH(key_of_c)                                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        const Rgba c = {colours[i].r >> drop, colours[i].g >> drop, colours[i].b >> drop, 0};      \
        keys[i] = (key_of_c);                                                                      \
    }                                                                                              \
    break

void keys_find(const Rgba *colours, size_t count, pixsort_key key, bool wide,
               uint32_t *restrict keys) {
    const int drop = wide ? 0 : 8;
    // clang-format off
    switch (key) {
    case PIXSORT_KEY_LIGHTNESS:  FOR_EACH(greatest(c) + least(c));
    case PIXSORT_KEY_HUE:        FOR_EACH(hue_of(c, wide));
    case PIXSORT_KEY_SATURATION: FOR_EACH(saturation_of(c, wide));
    case PIXSORT_KEY_INTENSITY:  FOR_EACH((uint32_t)c.r + c.g + c.b);
    case PIXSORT_KEY_MINIMUM:    FOR_EACH(least(c));
    case PIXSORT_KEY_LUMA:       FOR_EACH(luma_times_256(c.r, c.g, c.b) >> LUMA_SHIFT);
    case PIXSORT_KEY_RED:        FOR_EACH(c.r);
    case PIXSORT_KEY_GREEN:      FOR_EACH(c.g);
    case PIXSORT_KEY_BLUE:       FOR_EACH(c.b);
    case PIXSORT_KEY_VALUE:      FOR_EACH(greatest(c));
    case PIXSORT_KEY_CHROMA:     FOR_EACH(greatest(c) - least(c));
    }
    // clang-format on
}

// The wide key that a threshold calls 1.
static uint32_t top_of(pixsort_key key) {
    switch (key) {
    case PIXSORT_KEY_HUE:
        return 6 << HUE_BITS;
    case PIXSORT_KEY_SATURATION:
        return 1 << SATURATION_BITS;
    default: {
        uint32_t top;
        const Rgba fullest = {UINT16_MAX, key == PIXSORT_KEY_CHROMA ? 0 : UINT16_MAX, UINT16_MAX,
                              0};
        keys_find(&fullest, 1, key, true, &top);
        return top;
    }
    }
}

// The hue of a colour with less chroma is mostly noise, and the eye calls it grey.
enum { LEAST_CHROMA = UINT16_MAX / 10 };

static inline bool has_key(Rgba colour, pixsort_key key) {
    return (key != PIXSORT_KEY_HUE) | (greatest(colour) - least(colour) >= LEAST_CHROMA);
}

// How many visible pixels have each key, and then how many in all. NULL on failure.
static uint32_t *count_keys(const pixsort_array *array, pixsort_key key, Error *error) {
    const uint32_t all = top_of(key) + 1;
    uint32_t *counts = allocate(all + 1, sizeof *counts, error), total = 0;
    if (!counts) return NULL;
    for (size_t first = 0; first < array_cells(array); first += CHUNK) {
        Rgba colours[CHUNK];
        uint32_t keys[CHUNK];
        const size_t count = MIN(array_cells(array) - first, CHUNK);
        array_read(array, first, count, colours);
        keys_find(colours, count, key, true, keys);
        for (size_t i = 0; i < count; i++) {
            const bool counted = colours[i].a && has_key(colours[i], key);
            counts[keys[i]] += counted;
            total += counted;
        }
    }
    counts[all] = total;
    return counts;
}

bool streak_histogram(const pixsort_array *array, pixsort_key key, uint32_t *steps, Error *error) {
    const uint32_t top = top_of(key);
    uint32_t *counts = count_keys(array, key, error);
    if (!counts) return false;
    memset(steps, 0, PIXSORT_HISTOGRAM_STEPS * sizeof *steps);
    for (uint32_t value = 0; value <= top; value++) // under 2^21
        steps[value * PIXSORT_HISTOGRAM_STEPS / (top + 1)] += counts[value];
    free(counts);
    return true;
}

// Pixels with equal keys are taken or left together, by the middle of their ranks. A mask is not
// heeded, so that it only uncovers the streaks that the whole picture would have.
static bool find_percentiles(Threshold *threshold, const pixsort_array *array,
                             const Streaks *streaks, Error *error) {
    const uint32_t top = top_of(threshold->key);
    uint32_t *counts = count_keys(array, threshold->key, error);
    if (!counts) return false;
    const uint32_t halves = 2 * counts[top + 1]; // ranks are in these
    const uint32_t first = share_of(streaks->darkest, halves, true);
    const uint32_t last = share_of(streaks->lightest, halves, false);
    threshold->first = threshold->end = 0;
    for (uint32_t key = 0, below = 0; key <= top; below += counts[key++]) {
        threshold->first += 2 * below + counts[key] < first;
        threshold->end += 2 * below + counts[key] <= last;
    }
    free(counts);
    return true;
}

bool threshold_find(Threshold *threshold, const pixsort_array *array, const Streaks *streaks,
                    Error *error) {
    // The whole range takes every pixel, even one that has no hue.
    const bool is_whole = streaks->darkest == 0 && streaks->lightest == 1;
    const pixsort_key key = is_whole ? PIXSORT_KEY_LIGHTNESS : streaks->threshold_key;
    // These keys are rounded down, so the least one within must be too.
    const bool is_fraction = key == PIXSORT_KEY_HUE || key == PIXSORT_KEY_SATURATION;
    *threshold = (Threshold){key, share_of(streaks->darkest, top_of(key), !is_fraction),
                             share_of(streaks->lightest, top_of(key), false) + 1,
                             streaks->darkest > streaks->lightest};
    return is_whole || !streaks->by_rank || find_percentiles(threshold, array, streaks, error);
}

void threshold_test(Threshold threshold, const Rgba *colours, size_t count,
                    uint8_t *restrict within) {
    uint32_t keys[CHUNK];
    keys_find(colours, count, threshold.key, true, keys);
    for (size_t i = 0; i < count; i++)
        within[i] = (keys[i] >= threshold.first) + (keys[i] < threshold.end) + threshold.wraps > 1;
    if (threshold.key == PIXSORT_KEY_HUE)
        for (size_t i = 0; i < count; i++) within[i] &= has_key(colours[i], PIXSORT_KEY_HUE);
}

bool streak_narrow_movable(const pixsort_array *array, const Streaks *streaks, uint8_t *movable,
                           Error *error) {
    Threshold threshold;
    if (!threshold_find(&threshold, array, streaks, error)) return false;
    const bool any = streaks_can_move(streaks);
    for (size_t first = 0; first < array_cells(array); first += CHUNK) {
        Rgba colours[CHUNK];
        uint8_t within[CHUNK];
        const size_t count = MIN(array_cells(array) - first, CHUNK);
        array_read(array, first, count, colours);
        threshold_test(threshold, colours, count, within);
        for (size_t i = 0; i < count; i++) movable[first + i] &= any & within[i];
    }
    return true;
}
