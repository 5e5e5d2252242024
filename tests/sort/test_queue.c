// The built-in device's queue, with a unit that checks when and how it is run.
#include "base/parallel.h"
#include "check.h"
#include "kernels/builtin/unit.h"
#include "lib/device/builtin/queue.h"

#include <stdatomic.h>

enum { LAUNCHES = 1500, MOST_GROUPS = 40 }; // more launches than a queue holds

// Plain words, so that a launch which overlaps the one before is a race for a sanitizer to find.
static uint32_t runs[LAUNCHES][MOST_GROUPS];
static atomic_uint faults;

static uint32_t groups_of(uint32_t launch) { return 1 + launch * 7 % MOST_GROUPS; }

static int has_nothing(unsigned kernel, const void *const *arguments) {
    (void)kernel, (void)arguments;
    return false;
}

static int counts_runs(unsigned kernel, const void *const *arguments) {
    uint32_t launch = *(const uint32_t *)arguments[1];
    faults += kernel != launch % KERNEL_COUNT || pixsort_unit_groups() != groups_of(launch);
    for (uint32_t group = 0; launch && group < groups_of(launch - 1); group++)
        faults += runs[launch - 1][group] != 1;
    runs[launch][pixsort_unit_group()]++;
    return true;
}

// The team has `threads` in the first launches, and then `later`. The pool lends it `lent`.
static void check_order(uint32_t threads, uint32_t later, uint32_t lent) {
    memset(runs, 0, sizeof runs);
    parallel_set_threads(lent);
    Error error;
    Queue *queue = queue_create(&error);
    SUCCEED(queue);
    for (uint32_t launch = 0; launch < LAUNCHES; launch++) {
        DeviceKernels kernels = {has_nothing, counts_runs, launch < LAUNCHES / 2 ? threads : later};
        Near large = {0};
        queue_add(queue, &kernels, launch % KERNEL_COUNT,
                  (DeviceLaunch){"", groups_of(launch), 1,
                                 DEVICE_ARGS(DEVICE_ARG(large), DEVICE_ARG(launch))});
    }
    queue_run(queue);
    queue_free(queue);
    assert_int_equal(faults, 0);
    for (uint32_t launch = 0; launch < LAUNCHES; launch++)
        for (uint32_t group = 0; group < MOST_GROUPS; group++)
            assert_int_equal(runs[launch][group], group < groups_of(launch));
}

TEST(each_group_runs_once_after_the_launch_before) {
    check_order(1, 2, 2);
    check_order(7, 3, 7);
}

TEST(threads_that_never_come_hold_nobody_up) {
    check_order(PARALLEL_MAX_THREADS, 5, 1);
    check_order(PARALLEL_MAX_THREADS, 5, 3);
}

int main(void) { return run_listed(NULL, NULL); }
