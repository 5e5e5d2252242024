#include "base/maths.h"

#include <math.h>

// Rounding to a double, twice, leaves the guess right or one too large.
uint32_t integer_sqrt(uint64_t value) {
    uint64_t root = (uint64_t)sqrt((double)value);
    if (root > UINT32_MAX) return UINT32_MAX;
    return (uint32_t)(root - (root * root > value));
}

uint32_t integer_cbrt(uint64_t value) {
    uint64_t root = 0;
    for (uint64_t bit = 1U << 20; bit; bit /= 2)
        if ((root + bit) * (root + bit) * (root + bit) <= value) root += bit;
    return (uint32_t)root;
}

uint64_t integer_gcd(uint64_t a, uint64_t b) { return b ? integer_gcd(b, a % b) : a; }

// Squaring the mantissa doubles its logarithm, which brings the next bit before the point.
int64_t fixed_log2(uint32_t value) {
    int whole = 31 - __builtin_clz(value);
    uint64_t mantissa = (uint64_t)value << (31 - whole); // 1.31
    int64_t log = whole * LOG_ONE;
    for (int64_t bit = LOG_ONE / 2; bit; bit /= 2) {
        mantissa = mantissa * mantissa >> 31;
        if (mantissa >> 32) {
            log += bit;
            mantissa /= 2;
        }
    }
    return log;
}

// The series of e^x, for x below ln 2, where 12 terms reach the last of 31 bits.
uint64_t fixed_exp2(int64_t log) {
    const uint64_t one = 1ULL << 31, ln2 = 1488522236;
    uint64_t x = (uint64_t)(log % LOG_ONE) * ln2 / LOG_ONE, power = one;
    for (uint64_t term = 12; term; term--) power = one + power * x / one / term;
    return ((power << log / LOG_ONE) + one / 2) / one;
}

// The series of cos x, for up to a quarter turn, where 8 terms reach the last of 30 bits.
static int32_t cosine(int64_t millidegrees) {
    const int64_t one = UNIT_LENGTH, half_pi = 1686629713;
    if (millidegrees == QUARTER_TURN) return 0;
    int64_t x = half_pi * millidegrees / QUARTER_TURN, square = x * x / one, sum = one;
    for (int64_t n = 16; n; n -= 2) sum = one - sum * square / one / (n * (n - 1));
    return (int32_t)sum;
}

Direction direction_at(int64_t millidegrees) {
    const int64_t turn = 4LL * QUARTER_TURN, angle = (millidegrees % turn + turn) % turn;
    Direction unit = {cosine(angle % QUARTER_TURN), cosine(QUARTER_TURN - angle % QUARTER_TURN)};
    for (int64_t i = 0; i < angle / QUARTER_TURN; i++) unit = (Direction){-unit.y, unit.x};
    return unit;
}

// One product and one rounding, which IEEE 754 fixes.
Direction direction_of(double degrees) { return direction_at(llround(degrees * 1000)); }
