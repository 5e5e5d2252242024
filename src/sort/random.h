// Random numbers that depend only on the seed and on what they are for.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// SplitMix64.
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

static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}
