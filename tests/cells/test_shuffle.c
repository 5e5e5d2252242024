#include "lib/cells/layout.h"

#include "images.h"

enum { COUNT = 300 };

TEST(only_movable_pixels_trade_places) {
    Random random = {1};
    for (size_t count = 0; count <= COUNT; count++) {
        uint8_t movable[COUNT], seen[COUNT] = {0};
        for (size_t i = 0; i < COUNT; i++) movable[i] = random_below(&random, 3) < count % 4;
        Error error;
        uint32_t *origins = shuffle_origins(movable, count, count, &error);
        REQUIRE(origins);
        for (size_t i = 0; i < count; i++) {
            REQUIRE(origins[i] < count);
            assert_false(seen[origins[i]]++);
            assert_true(movable[i] ? movable[origins[i]] : origins[i] == i);
        }
        free(origins);
    }
}

TEST(every_order_is_as_likely) {
    static const uint8_t movable[] = {1, 1, 1, 1};
    uint32_t tally[256] = {0};
    for (uint64_t seed = 0; seed < 24000; seed++) {
        Error error;
        uint32_t *origins = shuffle_origins(movable, 4, seed, &error);
        REQUIRE(origins);
        tally[origins[0] << 6 | origins[1] << 4 | origins[2] << 2 | origins[3]]++;
        free(origins);
    }
    int orders = 0, squares = 0;
    for (size_t i = 0; i < COUNT_OF(tally); i++) {
        if (!tally[i]) continue;
        orders++;
        squares += ((int)tally[i] - 1000) * ((int)tally[i] - 1000);
    }
    assert_int_equal(orders, 24);
    assert_in_range(squares / 1000, 7, 50); // chi-squared of 23 degrees: the middle 99.8%
}

TEST(the_seed_decides) {
    uint8_t movable[COUNT];
    memset(movable, 1, sizeof movable);
    static const uint64_t seeds[] = {7, 7, 7 + ((uint64_t)1 << 40)};
    uint32_t origins[3][COUNT];
    for (size_t i = 0; i < 3; i++) {
        Error error;
        uint32_t *shuffled = shuffle_origins(movable, COUNT, seeds[i], &error);
        REQUIRE(shuffled);
        memcpy(origins[i], shuffled, sizeof origins[i]);
        free(shuffled);
    }
    assert_memory_equal(origins[0], origins[1], sizeof origins[0]);
    assert_memory_not_equal(origins[0], origins[2], sizeof origins[0]);
}

int main(void) { return run_listed(NULL, NULL); }
