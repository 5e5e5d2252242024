// A stable sort of one segment, by the method that suits its length and its range of keys.
#include "lib/streak/internal.h"

#include <string.h>

enum { FEW_BITS = 5, FEW = 1 << FEW_BITS, VECTOR = 8, MAX_DIGIT_BITS = 11 };
_Static_assert((int)FEW <= (int)SEGMENT_SLACK, "ranking reads whole vectors");

// A tag's rank is the count of those less than it. That is n² comparisons, but in vectors, and
// with no branch to guess wrongly.
static inline void rank(const Tag *tags, const uint32_t *places, uint32_t count, uint32_t room,
                        uint32_t *origins) {
    int32_t items[FEW], ranks[FEW];
    for (uint32_t i = 0; i < room; i++) {
        items[i] = tag_key(tags[i]) << FEW_BITS | i;
        ranks[i] = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < room; j++) ranks[j] += items[i] < items[j];
    for (uint32_t i = 0; i < count; i++) origins[ranks[i]] = places[i];
}

// A counting sort. A smooth picture repeats a key, and each use of a counter then waits for the
// last. So the two halves have counters of their own, and take turns. The second has any odd tag.
static void count_keys(const Tag *tags, const uint32_t *places, uint32_t count, uint32_t low,
                       uint32_t range, uint32_t *origins) {
    uint32_t next[1 << MAX_DIGIT_BITS][2];
    const size_t half = count / 2, last = tag_key(tags[count - 1]) - low;
    memset(next, 0, range * sizeof *next);
    for (size_t i = 0; i < half; i++) {
        next[tag_key(tags[i]) - low][0]++;
        next[tag_key(tags[half + i]) - low][1]++;
    }
    next[last][1] += count % 2;
    for (uint32_t key = 0, sum = 0; key < range; key++) {
        uint32_t early = next[key][0], late = next[key][1];
        next[key][0] = sum;
        next[key][1] = sum + early;
        sum += early + late;
    }
    for (size_t i = 0; i < half; i++) {
        origins[next[tag_key(tags[i]) - low][0]++] = places[i];
        origins[next[tag_key(tags[half + i]) - low][1]++] = places[half + i];
    }
    if (count % 2) origins[next[last][1]] = places[count - 1];
}

static void deal(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift,
                 uint32_t digits) {
    uint32_t next[1 << MAX_DIGIT_BITS];
    memset(next, 0, digits * sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[from[i] >> shift & (digits - 1)]++;
    for (uint32_t digit = 0, sum = 0; digit < digits; digit++) {
        uint32_t own = next[digit];
        next[digit] = sum;
        sum += own;
    }
    for (uint32_t i = 0; i < count; i++) to[next[from[i] >> shift & (digits - 1)]++] = from[i];
}

// A radix sort over the segment's own range of keys, with at most 16 digits to a tag.
static void sort_many(const Tag *tags, const uint32_t *places, uint32_t count, uint64_t *spare,
                      uint32_t *origins) {
    int32_t low = TAG_KEY, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, (int32_t)tag_key(tags[i]));
        high = MAX(high, (int32_t)tag_key(tags[i]));
    }
    uint32_t range = high - low + 1, bits = ceil_log2(range);
    uint32_t rounds = divide_up(bits, MIN(ceil_log2(count) + 3, MAX_DIGIT_BITS));
    if (rounds <= 1) {
        count_keys(tags, places, count, low, range, origins);
        return;
    }
    uint64_t *items = spare, *other = spare + count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (uint64_t)(tag_key(tags[i]) - low) << 32 | places[i];
    for (uint32_t shift = 0, each = divide_up(bits, rounds); shift < bits; shift += each) {
        uint64_t *dealt = other;
        deal(items, dealt, count, 32 + shift, 1U << each);
        other = items;
        items = dealt;
    }
    for (uint32_t i = 0; i < count; i++) origins[i] = (uint32_t)items[i];
}

void order_segment(const Tag *tags, const uint32_t *places, uint32_t count, uint64_t *spare,
                   uint32_t *origins) {
    if (count <= VECTOR)
        rank(tags, places, count, VECTOR, origins);
    else if (count <= FEW / 2)
        rank(tags, places, count, FEW / 2, origins);
    else if (count <= FEW)
        rank(tags, places, count, FEW, origins);
    else
        sort_many(tags, places, count, spare, origins);
}
