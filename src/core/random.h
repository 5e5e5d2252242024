// Random numbers that depend only on the seed and on what they are for.
#pragma once

#include <stdint.h>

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
