// Integer roots, logarithms and powers against their definitions and libm.
#include "base/maths.h"
#include "check.h"

#include <math.h>

TEST(square_roots_round_down) {
    assert_int_equal(integer_sqrt(0), 0);
    assert_int_equal(integer_sqrt(UINT64_MAX), UINT32_MAX);
    for (uint64_t root = 1; root <= UINT32_MAX; root += 1 + root / 1000) {
        assert_int_equal(integer_sqrt(root * root - 1), root - 1);
        assert_int_equal(integer_sqrt(root * root), root);
        assert_int_equal(integer_sqrt(root * root + 2 * root), root);
    }
}

TEST(cube_roots_round_down) {
    assert_int_equal(integer_cbrt(0), 0);
    assert_int_equal(integer_cbrt(INT64_MAX), (1 << 21) - 1);
    for (uint64_t root = 1; root < 1 << 21; root += 1 + root / 1000) {
        assert_int_equal(integer_cbrt(root * root * root - 1), root - 1);
        assert_int_equal(integer_cbrt(root * root * root), root);
    }
}

TEST(logarithms_are_right_to_their_last_bit_or_two) {
    for (uint64_t value = 1; value <= UINT32_MAX; value += 1 + value / 1000)
        CHECK(fabs((double)fixed_log2((uint32_t)value) - log2((double)value) * LOG_ONE) < 2,
              "log2(%u)", (uint32_t)value);
    assert_in_range(fixed_log2(UINT32_MAX), 32 * LOG_ONE - 2, 32 * LOG_ONE);
}

TEST(powers_are_right_to_nine_digits) {
    for (int64_t log = 32 * LOG_ONE - 1; log >= 0; log -= 9973) {
        double wanted = exp2((double)log / LOG_ONE);
        CHECK(fabs((double)fixed_exp2(log) - wanted) <= 0.5 + 2e-9 * wanted, "2^%f",
              (double)log / LOG_ONE);
    }
}

TEST(powers_of_two_are_exact) {
    for (int bit = 0; bit < 32; bit++) {
        assert_int_equal(fixed_log2(1U << bit), bit * LOG_ONE);
        assert_int_equal(fixed_exp2(bit * LOG_ONE), 1U << bit);
    }
}

TEST(a_radius_survives_the_round_trip) {
    for (uint32_t value = 1; value < 1 << 20; value += 1 + value / 1000)
        assert_int_equal(fixed_exp2(fixed_log2(value)), value);
}

TEST(directions_are_right_to_eight_digits_and_exact_along_the_axes) {
    for (int32_t thousandths = -720000; thousandths <= 720000; thousandths += 125) {
        double degrees = thousandths / 1000.0, radians = degrees * acos(-1) / 180;
        Direction unit = direction_of(degrees);
        double slack = thousandths % QUARTER_TURN ? 10 : 0.01;
        CHECK(fabs(unit.x - cos(radians) * UNIT_LENGTH) < slack &&
                  fabs(unit.y - sin(radians) * UNIT_LENGTH) < slack,
              "%g degrees give %d, %d", degrees, unit.x, unit.y);
    }
}

TEST(draws_for_consecutive_purposes_are_even) {
    enum { BOUND = 10, EACH = 10000 };
    uint32_t counts[BOUND] = {0};
    for (uint64_t purpose = 0; purpose < (uint64_t)BOUND * EACH; purpose++) {
        Random random = random_for(0, purpose);
        uint32_t drawn = random_below(&random, BOUND);
        CHECK(drawn < BOUND, "drew %u", drawn);
        counts[drawn]++;
    }
    for (size_t i = 0; i < BOUND; i++) assert_in_range(counts[i], EACH - 400, EACH + 400);
}

int main(void) { return run_listed(NULL, NULL); }
