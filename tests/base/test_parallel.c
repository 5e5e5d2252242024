#include "base/parallel.h"
#include "system/thread.h"

#include <stdatomic.h>

#include "images.h"

enum { MOST = 5000 };

static void count_call(void *context, size_t index) { ((atomic_int *)context)[index]++; }

TEST(each_index_is_visited_once) {
    static const size_t counts[] = {0, 1, 2, 3, 17, MOST - 1};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        atomic_int calls[MOST];
        for (size_t i = 0; i < MOST; i++) atomic_init(&calls[i], 0);
        parallel_for(counts[k], count_call, calls);
        for (size_t i = 0; i < MOST; i++) assert_int_equal(calls[i], i < counts[k]);
    }
}

static void count_row(void *context, size_t row) {
    parallel_for(8, count_call, (atomic_int *)context + 8 * row);
}

TEST(loops_can_nest) {
    atomic_int calls[64];
    for (size_t i = 0; i < 64; i++) atomic_init(&calls[i], 0);
    parallel_for(8, count_row, calls);
    for (size_t i = 0; i < 64; i++) assert_int_equal(calls[i], 1);
}

// Slow enough that every thread gets a turn. Each page is touched from the top down, so that an
// overflow meets the guard page.
static void fill_stack(void *context, size_t index) {
    volatile char room[900 << 10];
    for (size_t i = sizeof room; i--;) room[i] = 1;
    ((atomic_int *)context)[index] += room[index];
}

TEST(a_body_has_a_large_stack) {
    atomic_int calls[64];
    for (size_t i = 0; i < 64; i++) atomic_init(&calls[i], 0);
    parallel_for(64, fill_stack, calls);
    for (size_t i = 0; i < 64; i++) assert_int_equal(calls[i], 1);
}

// Counts a thread's first call, and is slow enough that every thread gets a turn.
static void count_thread(void *context, size_t index) {
    static _Thread_local bool counted;
    atomic_int *calls = context;
    fill_stack(calls + 1, index);
    calls[0] += !counted;
    counted = true;
}

TEST(a_team_keeps_its_threads_from_loop_to_loop) {
    enum { LOOPS = 40, LONGEST = 5 };
    Error error;
    Team *team = team_create(&error);
    assert_non_null(team);
    atomic_int calls[1 + LONGEST];
    atomic_init(&calls[0], 0);
    for (size_t loop = 0; loop < LOOPS; loop++) {
        size_t count = loop % (LONGEST + 1);
        for (size_t i = 0; i < LONGEST; i++) calls[1 + i] = 0;
        team_for(team, count, count_thread, calls);
        for (size_t i = 0; i < LONGEST; i++) assert_int_equal(calls[1 + i], i < count);
    }
    team_free(team);
    assert_in_range(calls[0], 1, usable_cores());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_is_visited_once),
        cmocka_unit_test(loops_can_nest),
        cmocka_unit_test(a_body_has_a_large_stack),
        cmocka_unit_test(a_team_keeps_its_threads_from_loop_to_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
