#include "sort/curve.h"

#include "core/random.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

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
    uint32_t target = keys->targets[place_cell(&keys->frame, place)];
    for (int c = 0; c < 3; c++)
        code |= spread_by_three(key_channel(target, c) + offset) << (index + (uint32_t)c) % 3;
    return code;
}

// Stable, by one digit of the codes.
static void radix_step(const uint32_t *codes, const uint32_t *places, size_t count, int shift,
                       uint32_t *codes_to, uint32_t *places_to) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(codes[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) {
        uint32_t to = starts[(codes[i] >> shift) % DIGITS]++;
        codes_to[to] = codes[i];
        places_to[to] = places[i];
    }
}

bool curve_sort(const Keys *keys, CurveKind kind, uint64_t seed, uint32_t index, uint32_t *places,
                Error *error) {
    size_t count = keys->movable;
    uint32_t *codes = allocate(3 * count, sizeof *codes, error);
    if (!codes) return false;
    uint32_t *spare_codes = codes + count, *spare_places = spare_codes + count;
    // Equal targets left in row order would draw stripes across a picture's flat areas.
    Random random = random_for(seed, UINT64_MAX - index);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = places[i];
        uint32_t to = kind == CURVE_OF_TARGETS ? random_below(&random, i + 1) : i;
        codes[i] = codes[to];
        places[i] = places[to];
        codes[to] = code_of(keys, kind, index, place);
        places[to] = place;
    }
    for (int shift = 0; shift < 32; shift += 2 * DIGIT_BITS) {
        radix_step(codes, places, count, shift, spare_codes, spare_places);
        radix_step(spare_codes, spare_places, count, shift + DIGIT_BITS, codes, places);
    }
    free(codes);
    return true;
}
