#include "base/base.h"

#include "images.h"

TEST(division_rounds_up) {
    for (uint64_t value = 0; value < 50; value++)
        for (uint64_t unit = 1; unit < 9; unit++)
            assert_in_range(divide_up(value, unit) * unit, value, value + unit - 1);
}

TEST(logarithms_round_up) {
    assert_int_equal(ceil_log2(0), 0);
    for (uint32_t bits = 0; bits < 64; bits++) {
        assert_int_equal(ceil_log2((uint64_t)1 << bits), bits);
        assert_int_equal(ceil_log2(((uint64_t)1 << bits) + 1), bits + 1);
    }
}

TEST(no_items_is_not_a_failure) {
    Error error;
    void *memory = allocate(0, 8, &error);
    assert_non_null(memory);
    free(memory);
}

TEST(an_overflowing_size_is_refused) {
    Error error;
    assert_null(allocate(SIZE_MAX / 2 + 2, 2, &error));
    assert_says(error.message, "out of memory");
}

int main(void) { return run_listed(NULL, NULL); }
