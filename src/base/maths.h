// Arithmetic and random numbers that are the same on every system.
#pragma once

#include <math.h>
#include <stdint.h>

// From IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
static inline double double_of_half(uint16_t bits) {
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 31) return fraction ? NAN : INFINITY;
    uint64_t units = exponent ? (1024ULL + fraction) << (exponent - 1) : fraction;
    return (double)units * (bits >> 15 ? -0x1p-24 : 0x1p-24);
}

// Roots, logarithms, powers and angles in integers. One last bit from libm would change a picture.

// Both round down.
uint32_t integer_sqrt(uint64_t value);
uint32_t integer_cbrt(uint64_t value); // value < 2^63

uint64_t integer_gcd(uint64_t a, uint64_t b);

#define LOG_ONE (1LL << 24) // logarithms are fixed-point, in this unit

int64_t fixed_log2(uint32_t value); // value > 0
uint64_t fixed_exp2(int64_t log);   // rounded; 0 <= log < 32 * LOG_ONE

enum { UNIT_BITS = 30, UNIT_LENGTH = 1 << UNIT_BITS, QUARTER_TURN = 90000 };

// A vector of UNIT_LENGTH.
typedef struct {
    int32_t x, y;
} Direction;

// 0 is along x, and QUARTER_TURN along y. Both are exact, as is any turn between them.
Direction direction_at(int64_t millidegrees);

// The same, to the nearest thousandth of a degree. `degrees` is within ±2^40.
Direction direction_of(double degrees);

// Random numbers that depend only on the seed and on what they are for.

typedef struct {
    uint64_t state;
} Random;

// SplitMix64. Any value is a good state.
static inline uint64_t random_next(Random *random) {
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

static inline Random random_for(uint64_t seed, uint64_t purpose) {
    Random random = {seed};
    random.state = random_next(&random) ^ purpose;
    return (Random){random_next(&random)};
}

// From 0 to bound - 1. The chances differ by up to bound / 2^32 of themselves.
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

// The same from all 64 bits, for where that would show: it is 3% at a bound of 2^27.
static inline uint32_t random_evenly_below(Random *random, uint32_t bound) {
    uint64_t bits = random_next(random);
    return (uint32_t)(((bits >> 32) * bound + ((bits & UINT32_MAX) * bound >> 32)) >> 32);
}
