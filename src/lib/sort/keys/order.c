#include "lib/sort/pyramid.h"

#include "base/base.h"
#include "base/parallel.h"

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
