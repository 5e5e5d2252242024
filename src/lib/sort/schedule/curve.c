#include "lib/sort/keys.h"

#include "base/parallel.h"
#include "lib/sort/pyramid.h"
#include "lib/sort/schedule.h"

#include <stdlib.h>

enum { CHUNK = 1 << 16 };

// Spreads 16 bits to every second place.
static uint32_t spread_by_two(uint32_t v) {
    v = (v & 0xFF) | (v & 0xFF00) << 8;
    v = (v | v << 4) & 0x0F0F0F0F;
    v = (v | v << 2) & 0x33333333;
    return (v | v << 1) & 0x55555555;
}

// Spreads 10 bits to every third place.
static uint32_t spread_by_three(uint32_t v) {
    v = (v & 0xFF) | (v & 0x300) << 16;
    v = (v | v << 8) & 0x0300F00F;
    v = (v | v << 4) & 0x030C30C3;
    return (v | v << 2) & 0x09249249;
}

// Offsets of a third and two thirds stay out of step with the curve's cells at every scale.
static uint32_t code_of(const Keys *keys, CurveKind kind, uint32_t index, uint32_t place) {
    uint32_t offset = index * 0x5555, code = 0;
    if (kind == CURVE_OF_PLACES)
        return spread_by_two((place & 0xFFFF) + offset) << index % 2 |
               spread_by_two((place >> 16) + offset) << (index + 1) % 2;
    uint32_t target = keys->targets[place_cell(&keys->grid, place)];
    for (int c = 0; c < 3; c++)
        code |= spread_by_three(key_channel(target, c) + offset) << (index + (uint32_t)c) % 3;
    return code;
}

typedef struct {
    const Keys *keys;
    CurveKind kind;
    uint32_t index;
    Shuffle shuffle;
    const uint32_t *lut;
    Item *items;
    uint32_t *curve;
} Drawing;

static void code_chunk(void *context, size_t chunk) {
    const Drawing *work = context;
    uint32_t end = (uint32_t)MIN((chunk + 1) * CHUNK, work->keys->movable);
    for (uint32_t i = (uint32_t)chunk * CHUNK; i < end; i++) {
        // Equal targets left in row order would draw stripes across a picture's flat areas.
        uint32_t to = work->kind == CURVE_OF_TARGETS ? pairing_shuffled(&work->shuffle, i) : i;
        uint32_t place = work->lut[i];
        work->items[to] = (Item){code_of(work->keys, work->kind, work->index, place), place};
    }
}

static void list_chunk(void *context, size_t chunk) {
    const Drawing *work = context;
    size_t end = MIN((chunk + 1) * CHUNK, work->keys->movable);
    for (size_t i = chunk * CHUNK; i < end; i++) work->curve[i] = work->items[i].place;
}

bool curves_make(const Keys *keys, CurveKind kind, uint64_t seed, const uint32_t *lut,
                 uint32_t *curves, Error *error) {
    uint32_t count = keys->movable, bits = kind == CURVE_OF_TARGETS ? 3 * DIGIT_BITS : 32;
    Item *both = allocate(2 * (size_t)count, sizeof *both, error);
    bool ok = both != NULL;
    for (uint32_t index = 0; ok && index < CURVES; index++) {
        Random random = random_for(seed, UINT64_MAX - index);
        Drawing work = {keys, kind, index, pairing_shuffle(&random, count), lut, both, NULL};
        work.curve = curves + (size_t)index * count;
        parallel_for(divide_up(count, CHUNK), code_chunk, &work);
        for (uint32_t shift = 0; ok && shift < bits; shift += DIGIT_BITS) {
            Item *spare = work.items == both ? both + count : both;
            ok = order_stretches(work.items, spare, &(Stretch){0, count, shift}, 1, error);
            work.items = spare;
        }
        parallel_for(divide_up(count, CHUNK), list_chunk, &work);
    }
    free(both);
    return ok;
}
