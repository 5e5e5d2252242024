// The exact solver that judges --target, against trying every assignment.
#include "assignment.h"
#include "base/maths.h"
#include "check.h"

enum { MOST = 10 };

// least[set] is the cheapest way to give the first rows that set of columns.
static int64_t least_by_subsets(const int32_t *costs, size_t count) {
    int64_t least[1 << MOST] = {0};
    for (uint32_t set = 1; set < 1U << count; set++) {
        size_t row = (size_t)__builtin_popcount(set) - 1;
        least[set] = INT64_MAX;
        for (size_t i = 0; i < count; i++)
            if (set >> i & 1)
                least[set] = MIN(least[set], least[set ^ 1U << i] + costs[row * count + i]);
    }
    return least[(1U << count) - 1];
}

TEST(the_solver_finds_the_least_sum) {
    Random random = {1};
    for (size_t turn = 0; turn < 500; turn++) {
        int32_t costs[MOST * MOST];
        size_t count = 1 + turn % MOST;
        for (size_t i = 0; i < COUNT_OF(costs); i++)
            costs[i] = (int32_t)random_below(&random, turn % 3 ? 200000 : 4);
        assert_int_equal(least_assignment(costs, count), least_by_subsets(costs, count));
    }
}

int main(void) { return run_listed(NULL, NULL); }
