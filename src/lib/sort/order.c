// Orders pixels by colour, and by cutting those orders shares them among bins or places.
#include "base/parallel.h"
#include "lib/sort/pyramid.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGITS = 1 << DIGIT_BITS,
    CHUNK = 1 << 17,        // items that one thread orders
    THREAD_SHARE = 1 << 14, // fewer pixels are left to one thread, with all their halves
    SAMPLES = 48,           // enough to tell a wide channel from a narrow one
    MOST_SAMPLES = 4096,
};

static inline uint32_t digit(Item item, uint32_t shift) { return (item.key >> shift) % DIGITS; }

static inline void count_digits(const Item *from, size_t count, uint32_t shift, uint32_t *counts) {
    for (const Item *end = from + count; from < end; from++) counts[digit(*from, shift)]++;
}

static inline void scatter(const Item *from, Item *to, size_t count, uint32_t shift,
                           uint32_t *starts) {
    for (const Item *end = from + count; from < end; from++)
        to[starts[digit(*from, shift)]++] = *from;
}

// Turns each chunk's counts of the digits from `low` to `high` into where those items will start.
static inline void add_up(uint32_t (*counts)[DIGITS], size_t chunks, uint32_t low, uint32_t high) {
    for (uint32_t value = low, start = 0; value <= high; value++) {
        for (size_t i = 0; i < chunks; i++) {
            uint32_t count = counts[i][value];
            counts[i][value] = start;
            start += count;
        }
    }
}

static void order_alone(const Item *from, Item *to, uint32_t count, uint32_t shift) {
    uint32_t starts[DIGITS], low = 0, high = DIGITS - 1;
    // A few items have only a few digits between them, and the other counts are not worth clearing.
    if (count < DIGITS) {
        low = high, high = 0;
        for (uint32_t i = 0; i < count; i++) {
            low = MIN(low, digit(from[i], shift));
            high = MAX(high, digit(from[i], shift));
        }
        if (low > high) return;
    }
    memset(starts + low, 0, (high - low + 1) * sizeof *starts);
    count_digits(from, count, shift, starts);
    add_up(&starts, 1, low, high);
    scatter(from, to, count, shift, starts);
}

typedef struct {
    const Item *from;
    Item *to;
    uint32_t count, shift;
    uint32_t (*starts)[DIGITS]; // for each chunk
} Ordering;

static void count_chunk(void *context, size_t chunk) {
    const Ordering *work = context;
    count_digits(work->from + chunk * CHUNK, MIN(work->count - chunk * CHUNK, CHUNK), work->shift,
                 work->starts[chunk]);
}

static void scatter_chunk(void *context, size_t chunk) {
    const Ordering *work = context;
    scatter(work->from + chunk * CHUNK, work->to, MIN(work->count - chunk * CHUNK, CHUNK),
            work->shift, work->starts[chunk]);
}

void order_items(const Item *from, Item *to, uint32_t count, uint32_t shift) {
    size_t chunks = divide_up(count, CHUNK);
    Ordering work = {from, to, count, shift,
                     chunks > 1 ? calloc(chunks, sizeof *work.starts) : NULL};
    if (!work.starts) { // one thread needs no memory, so ordering cannot fail
        order_alone(from, to, count, shift);
        return;
    }
    parallel_for(chunks, count_chunk, &work);
    add_up(work.starts, chunks, 0, DIGITS - 1);
    parallel_for(chunks, scatter_chunk, &work);
    free(work.starts);
}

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

static void for_both_halves(uint32_t pixels, ParallelBody *body, void *halves) {
    if (pixels > THREAD_SHARE)
        parallel_for(2, body, halves);
    else
        for (size_t i = 0; i < 2; i++) body(halves, i);
}

// Near the middle, and if it can be, not among equal bins: they want the same range of the channel.
static uint32_t cut_point(const Item *bins, uint32_t count, uint32_t shift) {
    for (uint32_t i = 0; i <= count / 5 * 2; i++) {
        uint32_t cut = i % 2 ? count / 2 + i / 2 + 1 : count / 2 - i / 2;
        if (digit(bins[cut - 1], shift) != digit(bins[cut], shift)) return cut;
    }
    return count / 2;
}

// What lies from `first` on, once the items have been ordered into their spare room.
static ItemList part_of(ItemList items, uint32_t first, uint32_t count) {
    return (ItemList){items.spare + first, items.at + first, count};
}

static void split_half(void *halves, size_t i) { split_among_bins((const Split *)halves + i); }

// A half has at most about 7/10 of the bins, so it recurses less than 50 deep.
void split_among_bins(const Split *split) {
    ItemList pixels = split->pixels, bins = split->bins;
    if (bins.count == 1) {
        split->take(split->context, bins.at->place, pixels);
        return;
    }
    uint32_t shift = widest_shift(pixels.at, pixels.count);
    order_items(pixels.at, pixels.spare, pixels.count, shift);
    order_items(bins.at, bins.spare, bins.count, shift);
    uint32_t cut = cut_point(bins.spare, bins.count, shift), lower = 0;
    for (uint32_t i = 0; i < cut; i++) lower += split->capacities[bins.spare[i].place];
    Split halves[] = {*split, *split};
    halves[0].pixels = part_of(pixels, 0, lower);
    halves[0].bins = part_of(bins, 0, cut);
    halves[1].pixels = part_of(pixels, lower, pixels.count - lower);
    halves[1].bins = part_of(bins, cut, bins.count - cut);
    for_both_halves(pixels.count, split_half, halves);
}

typedef struct {
    ItemList pixels, places;
    uint32_t orderings; // so far; each moves the items to their other room
} Match;

static bool are_equal(ItemList items) {
    for (uint32_t i = 1; i < items.count; i++)
        if (items.at[i].key != items.at[0].key) return false;
    return true;
}

static void order_match(const Match *match, uint32_t shift) {
    order_items(match->pixels.at, match->pixels.spare, match->pixels.count, shift);
    order_items(match->places.at, match->places.spare, match->places.count, shift);
}

static Match part_of_match(const Match *match, uint32_t first, uint32_t count) {
    return (Match){part_of(match->pixels, first, count), part_of(match->places, first, count),
                   match->orderings + 1};
}

// It halves the match, so it recurses less than 27 deep.
static void match_half(void *matches, size_t i) {
    enum { LEAST_ORDERINGS = 8, FEW = 8 }; // by then, so few pixels are alike enough for the passes
    const Match *match = (const Match *)matches + i;
    uint32_t count = match->pixels.count, lower = count / 2;
    if (match->orderings >= LEAST_ORDERINGS && (count <= FEW || are_equal(match->pixels))) {
        if (match->orderings % 2 == 0) return; // they lie where they began
        memcpy(match->pixels.spare, match->pixels.at, count * sizeof(Item));
        memcpy(match->places.spare, match->places.at, count * sizeof(Item));
        return;
    }
    order_match(match, widest_shift(match->pixels.at, count));
    Match halves[] = {part_of_match(match, 0, lower), part_of_match(match, lower, count - lower)};
    for_both_halves(count, match_half, halves);
}

void match_colours(Item *items, uint32_t count) {
    Item *spare = items + 2 * (size_t)count;
    Match match = {{items, spare, count}, {items + count, spare + count, count}, 0};
    // Where a cut falls among equals, both sides must break the tie alike.
    for (int c = 3; c--; match = part_of_match(&match, 0, count)) order_match(&match, key_shift(c));
    match_half(&match, 0);
}
