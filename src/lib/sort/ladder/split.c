#include "lib/sort/pyramid.h"

#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 48, // enough to tell a wide channel from a narrow one
    MOST_SAMPLES = 4096,
    THREAD_SHARE = 1 << 16, // a part with fewer pixels is left to one thread
};

uint32_t split_widest_shift(const Item *items, uint32_t count) {
    // A part of many thousand pixels shapes the picture, and is worth a closer look.
    uint32_t step = count / MAX(SAMPLES, MIN(count >> 6, MOST_SAMPLES)) | 1;
    uint64_t taken = 0, sums[3] = {0}, squares[3] = {0}, most = 0;
    for (uint32_t i = 0; i < count; i += step, taken++) {
        for (int c = 0; c < 3; c++) {
            uint64_t value = key_channel(items[i].key, c);
            sums[c] += value;
            squares[c] += value * value;
        }
    }
    int widest = 0;
    for (int c = 0; c < 3; c++) {
        uint64_t variance = taken * squares[c] - sums[c] * sums[c];
        widest = variance > most ? c : widest;
        most = MAX(most, variance);
    }
    return key_shift(widest);
}

void split_order(const Item *items, Item *ordered, uint32_t count) {
    order_stretch(items, ordered, (Stretch){0, count, split_widest_shift(items, count)});
}

typedef struct {
    Stretch pixels, bins;
} Part;

typedef struct {
    const Split *split;
    Item *spare_bins;
    Item *pixels, *spare; // as they stand for `parts`
    Part *parts;
} Splitting;

// Near the middle, and if it can be, not among equal bins: they want the same range of the channel.
static uint32_t cut_point(const Item *bins, Stretch order) {
    for (uint32_t i = 0; i <= order.count / 5 * 2; i++) {
        uint32_t cut = i % 2 ? order.count / 2 + i / 2 + 1 : order.count / 2 - i / 2;
        if ((bins[cut - 1].key ^ bins[cut].key) >> order.shift & KEY_MAX) return cut;
    }
    return order.count / 2;
}

// The part's pixels must be in order by their shift.
static void halve(const Splitting *work, Part part, Part halves[2]) {
    const Split *split = work->split;
    part.bins.shift = part.pixels.shift;
    order_stretch(split->bins, work->spare_bins, part.bins);
    Item *bins = split->bins + part.bins.first;
    memcpy(bins, work->spare_bins + part.bins.first, part.bins.count * sizeof *bins);
    uint32_t lower = cut_point(bins, part.bins), pixels = 0;
    for (uint32_t i = 0; i < lower; i++) pixels += split->capacities[bins[i].place];
    halves[0] = (Part){{part.pixels.first, pixels, 0}, {part.bins.first, lower, 0}};
    halves[1] = (Part){{part.pixels.first + pixels, part.pixels.count - pixels, 0},
                       {part.bins.first + lower, part.bins.count - lower, 0}};
}

// A half has at most about 7/10 of the bins, so it recurses less than 50 deep.
static void split_part(const Splitting *work, Part part, Item *pixels, Item *spare) {
    const Split *split = work->split;
    uint32_t first = part.pixels.first;
    if (part.bins.count == 1) {
        split->take(split->context, split->bins[part.bins.first].place, pixels + first,
                    spare + first);
        return;
    }
    Part halves[2];
    part.pixels.shift = split_widest_shift(pixels + first, part.pixels.count);
    order_stretch(pixels, spare, part.pixels);
    halve(work, part, halves);
    split_part(work, halves[0], spare, pixels);
    split_part(work, halves[1], spare, pixels);
}

static void finish_part(void *context, size_t index) {
    const Splitting *work = context;
    split_part(work, work->parts[index], work->pixels, work->spare);
}

// Halves all of `count` parts at once, as there are too few of them to give each thread its own.
static bool halve_all(Splitting *work, size_t count, Stretch *stretches, Error *error) {
    for (size_t i = 0; i < count; i++) {
        Stretch *pixels = &work->parts[i].pixels;
        pixels->shift = split_widest_shift(work->pixels + pixels->first, pixels->count);
        stretches[i] = *pixels;
    }
    Item *ordered = work->spare;
    if (!order_stretches(work->pixels, ordered, stretches, count, error)) return false;
    work->spare = work->pixels;
    work->pixels = ordered;
    for (size_t i = count; i--;) halve(work, work->parts[i], work->parts + 2 * i);
    return true;
}

static bool is_worth_halving(const Part *parts, size_t count) {
    bool large = false;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].bins.count < 2) return false;
        large |= parts[i].pixels.count > THREAD_SHARE;
    }
    return large;
}

bool split_among_bins(const Split *split, Error *error) {
    enum { MOST_PARTS = 64 };
    Part parts[MOST_PARTS] = {{{0, split->count, 0}, {0, split->bin_count, 0}}};
    Stretch stretches[MOST_PARTS];
    Splitting work = {split, allocate(split->bin_count, sizeof(Item), error), split->pixels,
                      split->spare, parts};
    bool ok = work.spare_bins != NULL;
    size_t count = 1;
    for (; ok && count < MOST_PARTS && is_worth_halving(parts, count); count *= 2)
        ok = halve_all(&work, count, stretches, error);
    if (ok) parallel_for(count, finish_part, &work);
    free(work.spare_bins);
    return ok;
}
