// Roots, logarithms, powers and angles in integers. One last bit from libm would change a picture.
#pragma once

#include <stdint.h>

// Both round down.
uint32_t integer_sqrt(uint64_t value);
uint32_t integer_cbrt(uint64_t value); // value < 2^63

uint32_t integer_gcd(uint32_t a, uint32_t b);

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
