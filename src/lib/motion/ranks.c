// Orders colours by a balanced k-d split. Its axes are chosen once, so that lists which differ
// little come out in orders that differ little, and frames do not flicker.
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/motion/melt.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHANNELS = 4,
    FEW_ITEMS = 24, // are ordered by comparing every pair
    MANY_ITEMS = 1 << 12,
    MOST_BINS = 1 << 12,
    MOST_PIECES = 8,
    ALIKE_SHARE = 100, // a part is not split if it spans under this share of the whole's range
};

bool ranks_begin(Ranks *ranks, uint32_t count, Error *error) {
    *ranks = (Ranks){.count = count};
    return (ranks->items = allocate(count, sizeof *ranks->items, error)) &&
           (ranks->spare = allocate(count, sizeof *ranks->spare, error)) &&
           (ranks->keys = allocate(count, sizeof *ranks->keys, error)) &&
           (ranks->axes = allocate(count, sizeof *ranks->axes, error));
}

void ranks_free(Ranks *ranks) {
    free(ranks->items);
    free(ranks->spare);
    free(ranks->keys);
    free(ranks->axes);
}

// Of the channel that has the widest.
static int32_t range_of(const Ranked *items, uint32_t count) {
    int32_t widest = 0;
    for (size_t c = 0; c < CHANNELS; c++) {
        int32_t low = INT16_MAX, high = INT16_MIN;
        for (uint32_t i = 0; i < count; i++)
            low = MIN(low, items[i].tone.of[c]), high = MAX(high, items[i].tone.of[c]);
        widest = MAX(widest, high - low);
    }
    return widest;
}

// By power iteration, from the channel that varies most. The items are not all equal.
static ToneAxis main_axis(const Ranked *items, uint32_t count) {
    enum { ITERATIONS = 6 };
    int64_t sums[CHANNELS] = {0}, products[CHANNELS][CHANNELS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        int64_t offsets[CHANNELS];
        for (size_t c = 0; c < CHANNELS; c++)
            sums[c] += offsets[c] = items[i].tone.of[c] - items->tone.of[c];
        for (size_t c = 0; c < CHANNELS; c++)
            for (size_t d = 0; d < CHANNELS; d++) products[c][d] += offsets[c] * offsets[d];
    }
    double scatter[CHANNELS][CHANNELS], axis[CHANNELS] = {0};
    size_t widest = 0;
    for (size_t c = 0; c < CHANNELS; c++) {
        for (size_t d = 0; d < CHANNELS; d++)
            scatter[c][d] = (double)products[c][d] - (double)sums[c] * (double)sums[d] / count;
        if (scatter[c][c] > scatter[widest][widest]) widest = c;
    }
    axis[widest] = 1;
    for (int i = 0; i < ITERATIONS; i++) {
        double next[CHANNELS] = {0}, most = 0;
        for (size_t c = 0; c < CHANNELS; c++) {
            for (size_t d = 0; d < CHANNELS; d++) next[c] += scatter[c][d] * axis[d];
            most = MAX(most, fabs(next[c]));
        }
        for (size_t c = 0; c < CHANNELS; c++) axis[c] = next[c] / most;
    }
    ToneAxis rounded;
    for (size_t c = 0; c < CHANNELS; c++) rounded.of[c] = (int8_t)(axis[c] * INT8_MAX);
    return rounded;
}

static int32_t key_of(Tone tone, ToneAxis axis) {
    return tone.of[0] * axis.of[0] + tone.of[1] * axis.of[1] + tone.of[2] * axis.of[2] +
           tone.of[3] * axis.of[3];
}

static void order_few(const Ranked *from, Ranked *to, uint32_t count, ToneAxis axis) {
    int32_t keys[FEW_ITEMS];
    for (uint32_t i = 0; i < count; i++)
        keys[i] = key_of(from[i].tone, axis) * FEW_ITEMS + (int32_t)i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = 0;
        for (uint32_t j = 0; j < count; j++) before += keys[j] < keys[i];
        to[before] = from[i];
    }
}

// A stable counting sort, so the axes before this one break its ties.
static void order_many(const Ranked *from, Ranked *to, int32_t *keys, uint32_t count,
                       ToneAxis axis) {
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        int32_t key = keys[i] = key_of(from[i].tone, axis);
        low = MIN(low, key), high = MAX(high, key);
    }
    uint32_t next[MOST_BINS], bins = MIN(2 * count, MOST_BINS), shift = 0;
    while ((uint32_t)(high - low) >> shift >= bins) shift++;
    bins = ((uint32_t)(high - low) >> shift) + 1;
    memset(next, 0, bins * sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[(keys[i] - low) >> shift]++;
    for (uint32_t bin = 0, sum = 0; bin < bins; bin++) {
        uint32_t own = next[bin];
        next[bin] = sum;
        sum += own;
    }
    for (uint32_t i = 0; i < count; i++) to[next[(keys[i] - low) >> shift]++] = from[i];
}

typedef struct {
    const Ranks *ranks;
    int32_t alike; // a part of no greater range is not split; negative once the axes are chosen
    uint32_t first, count, round;
} Part;

// More pieces save rounds, but make thin slabs, whose edges show while the parts are large.
static uint32_t pieces_of(Part part) {
    if (part.round < 6 || part.count <= FEW_ITEMS) return 2;
    return part.round < 8 ? 4 : MOST_PIECES;
}

// Each round moves the items to the other list.
static void split(void *parts, size_t index) {
    const Part own = ((const Part *)parts)[index];
    const Ranks *ranks = own.ranks;
    Ranked *items = ranks->items + own.first, *spare = ranks->spare + own.first;
    Ranked *from = own.round % 2 ? spare : items, *to = own.round % 2 ? items : spare;
    uint32_t pieces = pieces_of(own);
    ToneAxis axis = {0};
    if (own.count > 1) {
        ToneAxis *kept = &ranks->axes[own.first + own.count / pieces];
        if (own.alike >= 0 && range_of(from, own.count) > own.alike)
            *kept = main_axis(from, own.count);
        axis = *kept;
    }
    if (!memcmp(&axis, &(ToneAxis){0}, sizeof axis)) {
        if (from != items) memcpy(items, from, own.count * sizeof *items);
        return;
    }
    if (own.count <= FEW_ITEMS)
        order_few(from, to, own.count, axis);
    else
        order_many(from, to, ranks->keys + own.first, own.count, axis);
    Part next[MOST_PIECES];
    for (uint64_t i = 0; i < pieces; i++) {
        uint32_t first = own.count * i / pieces, end = own.count * (i + 1) / pieces;
        next[i] = (Part){ranks, own.alike, own.first + first, end - first, own.round + 1};
    }
    if (own.count >= MANY_ITEMS)
        parallel_for(pieces, split, next);
    else
        for (size_t i = 0; i < pieces; i++) split(next, i);
}

void ranks_learn(Ranks *ranks) {
    int32_t alike = range_of(ranks->items, ranks->count) / ALIKE_SHARE;
    split(&(Part){ranks, alike, .count = ranks->count}, 0);
}

void ranks_order(Ranks *ranks) { split(&(Part){ranks, -1, .count = ranks->count}, 0); }
