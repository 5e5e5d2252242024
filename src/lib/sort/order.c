// Orders pixels by colour, and by cutting those orders shares them among bins or places.
#include "base/parallel.h"
#include "lib/sort/pyramid.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = 1 << DIGIT_BITS, CHUNK = 1 << 17 };

static inline uint32_t digit(Item item, uint32_t shift) { return (item.key >> shift) % DIGITS; }

static inline void count_digits(const Item *from, Stretch stretch, uint32_t *counts) {
    for (const Item *item = from + stretch.first, *end = item + stretch.count; item < end; item++)
        counts[digit(*item, stretch.shift)]++;
}

static inline void scatter(const Item *from, Item *to, Stretch stretch, uint32_t *starts) {
    for (const Item *item = from + stretch.first, *end = item + stretch.count; item < end; item++)
        to[starts[digit(*item, stretch.shift)]++] = *item;
}

void order_stretch(const Item *from, Item *to, Stretch stretch) {
    uint32_t starts[DIGITS], low = 0, high = DIGITS - 1;
    // A few items have only a few digits between them, and the other counts are not worth clearing.
    if (stretch.count < DIGITS) {
        low = high, high = 0;
        for (uint32_t i = 0; i < stretch.count; i++) {
            low = MIN(low, digit(from[stretch.first + i], stretch.shift));
            high = MAX(high, digit(from[stretch.first + i], stretch.shift));
        }
        if (low > high) return;
    }
    memset(starts + low, 0, (high - low + 1) * sizeof *starts);
    count_digits(from, stretch, starts);
    for (uint32_t value = low, start = stretch.first; value <= high; value++) {
        uint32_t count = starts[value];
        starts[value] = start;
        start += count;
    }
    scatter(from, to, stretch, starts);
}

typedef struct {
    Stretch part;
    uint32_t starts[DIGITS];
} Chunk;

typedef struct {
    const Item *from;
    Item *to;
    Chunk *chunks;
} Ordering;

static void count_chunk(void *context, size_t index) {
    const Ordering *work = context;
    count_digits(work->from, work->chunks[index].part, work->chunks[index].starts);
}

static void scatter_chunk(void *context, size_t index) {
    const Ordering *work = context;
    scatter(work->from, work->to, work->chunks[index].part, work->chunks[index].starts);
}

bool order_stretches(const Item *from, Item *to, const Stretch *stretches, size_t count,
                     Error *error) {
    size_t chunks = 0;
    for (size_t i = 0; i < count; i++) chunks += divide_up(stretches[i].count, CHUNK);
    Ordering work = {from, to, allocate(chunks, sizeof *work.chunks, error)};
    if (!work.chunks) return false;
    Chunk *chunk = work.chunks;
    for (const Stretch *whole = stretches; whole < stretches + count; whole++)
        for (uint32_t done = 0; done < whole->count; done += CHUNK)
            chunk++->part =
                (Stretch){whole->first + done, MIN(whole->count - done, CHUNK), whole->shift};
    parallel_for(chunks, count_chunk, &work);
    chunk = work.chunks;
    for (const Stretch *whole = stretches; whole < stretches + count; whole++) {
        size_t parts = divide_up(whole->count, CHUNK);
        for (uint32_t value = 0, start = whole->first; value < DIGITS; value++) {
            for (size_t i = 0; i < parts; i++) {
                uint32_t found = chunk[i].starts[value];
                chunk[i].starts[value] = start;
                start += found;
            }
        }
        chunk += parts;
    }
    parallel_for(chunks, scatter_chunk, &work);
    free(work.chunks);
    return true;
}

enum {
    SAMPLES = 48, // enough to tell a wide channel from a narrow one
    MOST_SAMPLES = 4096,
    THREAD_SHARE = 1 << 16, // a part with fewer pixels is left to one thread
};

uint32_t widest_shift(const Item *items, uint32_t count) {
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
    part.pixels.shift = widest_shift(pixels + first, part.pixels.count);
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
        pixels->shift = widest_shift(work->pixels + pixels->first, pixels->count);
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

enum {
    // So many cuts are made with every core, and then each part is left to one. With the three
    // channels they make an even count of orderings, after which the items lie where they began.
    SHARED_CUTS = 5,
    PARTS = 1 << SHARED_CUTS,
    FEW = 8, // pixels so alike that the passes can order them
};

typedef struct {
    Item *items, *spare;
    uint32_t count;
    Stretch parts[PARTS]; // of the pixels
} Matching;

static Stretch half_of(Stretch whole, bool upper) {
    uint32_t lower = whole.count / 2;
    return upper ? (Stretch){whole.first + lower, whole.count - lower, 0}
                 : (Stretch){whole.first, lower, 0};
}

static Stretch places_of(const Matching *work, Stretch pixels) {
    return (Stretch){pixels.first + work->count, pixels.count, pixels.shift};
}

static bool are_equal(const Item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (items[i].key != items[0].key) return false;
    return true;
}

// It halves the part, so it recurses less than 27 deep.
static void match_part(const Matching *work, Stretch part, Item *from, Item *to) {
    Stretch places = places_of(work, part);
    if (part.count <= FEW || are_equal(from + part.first, part.count)) {
        if (from == work->items) return;
        memcpy(to + part.first, from + part.first, part.count * sizeof *to);
        memcpy(to + places.first, from + places.first, part.count * sizeof *to);
        return;
    }
    places.shift = part.shift = widest_shift(from + part.first, part.count);
    order_stretch(from, to, part);
    order_stretch(from, to, places);
    match_part(work, half_of(part, false), to, from);
    match_part(work, half_of(part, true), to, from);
}

static void finish_match(void *context, size_t index) {
    const Matching *work = context;
    match_part(work, work->parts[index], work->items, work->spare);
}

// Orders the first `count` parts, and their places, each by its shift.
static bool order_parts(Matching *work, size_t count, Error *error) {
    Stretch stretches[PARTS];
    for (size_t i = 0; i < count; i++) {
        stretches[2 * i] = work->parts[i];
        stretches[2 * i + 1] = places_of(work, work->parts[i]);
    }
    Item *from = work->items;
    work->items = work->spare;
    work->spare = from;
    return order_stretches(from, work->items, stretches, 2 * count, error);
}

bool match_colours(Item *items, uint32_t count, Error *error) {
    Matching work = {items, items + 2 * (size_t)count, count, {{0, count, 0}}};
    // Where a cut falls among equals, both sides must break the tie alike.
    for (int c = 3; c--;) {
        work.parts[0].shift = key_shift(c);
        if (!order_parts(&work, 1, error)) return false;
    }
    for (size_t parts = 1; parts < PARTS; parts *= 2) {
        for (Stretch *part = work.parts; part < work.parts + parts; part++)
            part->shift = widest_shift(work.items + part->first, part->count);
        if (!order_parts(&work, parts, error)) return false;
        for (size_t i = 2 * parts; i--;) work.parts[i] = half_of(work.parts[i / 2], i % 2);
    }
    parallel_for(PARTS, finish_match, &work);
    return true;
}
