// Orders items by colour, and by cutting those orders matches pixels with places.
#include "base/parallel.h"
#include "lib/sort/pyramid.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK = 1 << 17,        // items that one thread orders
    THREAD_SHARE = 1 << 12, // fewer pixels are left to one thread, with all their halves
    SAMPLES = 48,           // enough to tell a wide channel from a narrow one
    MOST_SAMPLES = 4096,
};

// The next two read a batch of digits before they store anything. Where a load may not pass a store
// whose address is still unknown, as in many virtual machines, that doubles their speed.
enum { BATCH = 8 };

static inline void count_digits(const Item *from, size_t count, uint32_t shift, uint32_t *counts) {
    for (; count >= BATCH; count -= BATCH, from += BATCH) {
        uint32_t digits[BATCH];
        for (size_t i = 0; i < BATCH; i++) digits[i] = item_digit(from[i], shift);
        for (size_t i = 0; i < BATCH; i++) counts[digits[i]]++;
    }
    for (size_t i = 0; i < count; i++) counts[item_digit(from[i], shift)]++;
}

static inline void scatter(const Item *from, Item *to, size_t count, uint32_t shift,
                           uint32_t *starts) {
    for (; count >= BATCH; count -= BATCH, from += BATCH) {
        uint32_t digits[BATCH], ranks[BATCH];
        for (size_t i = 0; i < BATCH; i++) digits[i] = item_digit(from[i], shift);
        for (size_t i = 0; i < BATCH; i++) ranks[i] = starts[digits[i]]++;
        for (size_t i = 0; i < BATCH; i++) to[ranks[i]] = from[i];
    }
    for (size_t i = 0; i < count; i++) to[starts[item_digit(from[i], shift)]++] = from[i];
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
    if (count <= BATCH) { // so few are quickest ranked by counting the lesser ones
        for (uint32_t i = 0; i < count; i++) {
            uint32_t rank = 0, own = item_digit(from[i], shift) * BATCH + i;
            for (uint32_t k = 0; k < count; k++)
                rank += item_digit(from[k], shift) * BATCH + k < own;
            to[rank] = from[i];
        }
        return;
    }
    uint32_t starts[DIGITS];
    int16_t low = 0, high = DIGITS - 1; // SSE2 has no wider minimum
    // A few items have only a few digits between them, and the other counts are not worth clearing.
    if (count < DIGITS) {
        low = high, high = 0;
        for (uint32_t i = 0; i < count; i++) {
            low = MIN(low, (int16_t)item_digit(from[i], shift));
            high = MAX(high, (int16_t)item_digit(from[i], shift));
        }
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

// The shift of the channel that varies most, judged by a sample.
static uint32_t widest_shift(const Item *items, uint32_t count) {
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

ItemList items_ordered(ItemList items, uint32_t shift) {
    order_items(items.at, items.spare, items.count, shift);
    return (ItemList){items.spare, items.at, items.count};
}

// Some of a split's items. A part's channel is noted at the rank where it is cut, which is no other
// part's.
typedef struct {
    ItemList items;
    uint8_t *shifts;    // for each item
    bool chooses;       // them, or else they are given
    uint32_t orderings; // so far; each moves the items to their other room
} Piece;

static bool are_equal(ItemList items) {
    for (uint32_t i = 1; i < items.count; i++)
        if (items.at[i].key != items.at[0].key) return false;
    return true;
}

enum { UNCUT = UINT8_MAX };

static uint32_t choose_shift(const Piece *piece) {
    enum { LEAST_ORDERINGS = 8, FEW = 8 }; // by then, so few pixels are alike enough for the passes
    ItemList items = piece->items;
    if (items.count < 2) return UNCUT;
    if (!piece->chooses) return piece->shifts[items.count / 2];
    bool is_done = piece->orderings >= LEAST_ORDERINGS && (items.count <= FEW || are_equal(items));
    return piece->shifts[items.count / 2] = is_done ? UNCUT : widest_shift(items.at, items.count);
}

// It halves the items, so it recurses less than 27 deep.
static void split_piece(void *pieces, size_t i) {
    Piece piece = ((const Piece *)pieces)[i];
    uint32_t count = piece.items.count, lower = count / 2, shift = choose_shift(&piece);
    if (shift == UNCUT) { // the items end in the room where they began
        if (piece.orderings % 2) memcpy(piece.items.spare, piece.items.at, count * sizeof(Item));
        return;
    }
    ItemList whole = items_ordered(piece.items, shift);
    Piece halves[] = {
        {items_part(whole, 0, lower), piece.shifts, piece.chooses, piece.orderings + 1},
        {items_part(whole, lower, count - lower), piece.shifts + lower, piece.chooses,
         piece.orderings + 1}};
    if (count > THREAD_SHARE)
        parallel_for(2, split_piece, halves);
    else
        for (size_t k = 0; k < 2; k++) split_piece(halves, k);
}

enum { KEY_ORDERINGS = 3 };

ItemList items_ordered_by_key(ItemList items) {
    for (int c = KEY_ORDERINGS; c--;) items = items_ordered(items, key_shift(c));
    return items;
}

// Where a cut falls among equals, both sides of a match must break the tie alike, so each is first
// ordered by its whole keys.

void match_split_pixels(ItemList pixels, uint8_t *shifts) {
    split_piece(&(Piece){items_ordered_by_key(pixels), shifts, true, KEY_ORDERINGS}, 0);
}

void match_split_places(ItemList places, uint8_t *shifts) {
    split_piece(&(Piece){items_ordered_by_key(places), shifts, false, KEY_ORDERINGS}, 0);
}

void match_colours(Item *items, uint32_t count) {
    Item *spare = items + 2 * (size_t)count;
    uint8_t *shifts = (uint8_t *)(spare + count);
    match_split_pixels((ItemList){items, spare, count}, shifts);
    match_split_places((ItemList){items + count, spare, count}, shifts);
}
