// A seeded stream of random numbers that is the same in every build.
#pragma once

#include <stdint.h>

// SplitMix64. Any value is a good state.
static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

// From 0 to bound - 1. For a bound up to 2^27 the bias is under 2^-37.
static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    uint64_t bits = random_next(state);
    return ((bits >> 32) * bound + ((bits & UINT32_MAX) * bound >> 32)) >> 32;
}
