// What every folder uses: errors, sizes, memory, the clock and a hash.
#pragma once

#include "pixsort.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

// The reason for a failure, carried up to the one place that prints it.

typedef pixsort_error Error;

__attribute__((format(printf, 3, 4))) void error_set_as(Error *error, pixsort_status status,
                                                        const char *format, ...);

#define error_set(error, ...) error_set_as((error), PIXSORT_INVALID, __VA_ARGS__)

// These set the message and yield false, so that a caller can `return FAIL(error, ...)`.
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)
#define FAIL_AS(error, status, ...) (error_set_as((error), (status), __VA_ARGS__), false)

// Sizes that cannot overflow, and allocation by them.

// Each evaluates an argument twice. Some system headers define them too, to the same effect.
#undef MIN
#undef MAX
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Zeroed memory for `count` items, or NULL and a message. A count of zero is valid.
void *allocate(size_t count, size_t item_size, Error *error);

static inline uint64_t divide_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit;
}

// The least `bits` for which 2^bits >= value.
static inline uint32_t ceil_log2(uint64_t value) {
    return value <= 1 ? 0 : 64 - (uint32_t)__builtin_clzll(value - 1);
}

// For qsort and bsearch.
static inline int compare_uint64(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Seconds on a clock that never steps back.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// FNV-1a, for naming things by their contents.

#define HASH_START 0xCBF29CE484222325U

// The closing zero counts, so that moving a letter from one text to the next changes the hash.
static inline uint64_t hash_text(uint64_t hash, const char *text) {
    do hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    while (*text++);
    return hash;
}
