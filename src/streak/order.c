#include "streak/order.h"

#include "core/size.h"

#include <string.h>

enum { FEW_BITS = 5, FEW = 1 << FEW_BITS, VECTOR = 8, MAX_DIGIT_BITS = 11 };

// A cell's rank is the count of those less than it. That is n² comparisons, but in vectors, and
// with no branch to guess wrongly.
static inline void rank(const Cell *cells, const uint32_t *places, uint32_t count, uint32_t room,
                        uint32_t *origins) {
    int32_t items[FEW] = {0}, ranks[FEW] = {0};
    for (uint32_t i = 0; i < count; i++) items[i] = (cells[i] & CELL_KEY) << FEW_BITS | i;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < room; j++) ranks[j] += items[i] < items[j];
    for (uint32_t i = 0; i < count; i++) origins[places[ranks[i]]] = places[i];
}

// Turns the count of each digit into where its first item goes.
static void accumulate(uint32_t *counts, uint32_t digits) {
    for (uint32_t digit = 0, sum = 0; digit < digits; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = sum;
        sum += count;
    }
}

static void count_once(const Cell *cells, const uint32_t *places, uint32_t count, uint32_t low,
                       uint32_t range, uint32_t *origins) {
    uint32_t next[1 << MAX_DIGIT_BITS];
    memset(next, 0, range * sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[(cells[i] & CELL_KEY) - low]++;
    accumulate(next, range);
    for (uint32_t i = 0; i < count; i++)
        origins[places[next[(cells[i] & CELL_KEY) - low]++]] = places[i];
}

static void deal(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift,
                 uint32_t digits) {
    uint32_t next[1 << MAX_DIGIT_BITS];
    memset(next, 0, digits * sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[from[i] >> shift & (digits - 1)]++;
    accumulate(next, digits);
    for (uint32_t i = 0; i < count; i++) to[next[from[i] >> shift & (digits - 1)]++] = from[i];
}

// A radix sort over the segment's own range of keys, with at most 16 digits to a cell.
static void sort_many(const Cell *cells, const uint32_t *places, uint32_t count, uint64_t *spare,
                      uint32_t *origins) {
    int32_t low = CELL_KEY, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, (int32_t)(cells[i] & CELL_KEY));
        high = MAX(high, (int32_t)(cells[i] & CELL_KEY));
    }
    uint32_t range = high - low + 1, bits = ceil_log2(range);
    uint32_t rounds = divide_up(bits, MIN(ceil_log2(count) + 3, MAX_DIGIT_BITS));
    if (rounds <= 1) {
        count_once(cells, places, count, low, range, origins);
        return;
    }
    uint64_t *items = spare, *other = spare + count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (uint64_t)((cells[i] & CELL_KEY) - low) << 32 | places[i];
    for (uint32_t shift = 0, each = divide_up(bits, rounds); shift < bits; shift += each) {
        uint64_t *dealt = other;
        deal(items, dealt, count, 32 + shift, 1U << each);
        other = items;
        items = dealt;
    }
    for (uint32_t i = 0; i < count; i++) origins[places[i]] = (uint32_t)items[i];
}

void order_segment(const Cell *cells, const uint32_t *places, uint32_t count, uint64_t *spare,
                   uint32_t *origins) {
    if (count <= VECTOR)
        rank(cells, places, count, VECTOR, origins);
    else if (count <= FEW / 2)
        rank(cells, places, count, FEW / 2, origins);
    else if (count <= FEW)
        rank(cells, places, count, FEW, origins);
    else
        sort_many(cells, places, count, spare, origins);
}
