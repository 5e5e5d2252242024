#include "base/parallel.h"
#include "system/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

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

// Waits until as many threads as `wanted` are in the loop at once.
typedef struct {
    atomic_int arrived, late, open_to_signals;
    int wanted;
} Meeting;

static void meet(void *context, size_t index) {
    (void)index;
    Meeting *meeting = context;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    meeting->open_to_signals += !sigismember(&blocked, SIGINT);
    meeting->arrived++;
    for (double start = clock_seconds(); meeting->arrived < meeting->wanted; usleep(100)) {
        if (clock_seconds() - start < 20) continue;
        meeting->late++;
        return;
    }
}

// Whether that many threads share a loop, of which only the caller takes signals.
static bool threads_meet(int count) {
    Meeting meeting = {.wanted = count};
    parallel_for((size_t)count, meet, &meeting);
    return !meeting.late && meeting.open_to_signals == 1;
}

static void count_thread(void *context, size_t index) {
    (void)index;
    static _Thread_local const void *counted_in;
    if (counted_in != context) ++*(atomic_int *)context;
    counted_in = context;
    usleep(100);
}

TEST(the_count_of_threads_can_be_set) {
    parallel_set_threads(5);
    assert_true(threads_meet(5));
    static atomic_int seen[2];
    parallel_for(200, count_thread, &seen[0]);
    parallel_for(200, count_thread, &seen[0]);
    assert_in_range(seen[0], 1, 5); // the same ones serve each loop
    parallel_set_threads(1);
    parallel_for(200, count_thread, &seen[1]);
    assert_int_equal(seen[1], 1);
    parallel_set_threads(UINT32_MAX);
    assert_int_equal(parallel_threads(), 64);
    parallel_set_threads(0);
    assert_int_equal(parallel_threads(), MIN(usable_cores(), 64));
}

typedef struct {
    Meeting outer, inner;
    pthread_t caller;
} Nest;

static void nest_in_worker(void *context, size_t index) {
    Nest *nest = context;
    meet(&nest->outer, index);
    if (!pthread_equal(pthread_self(), nest->caller)) parallel_for(2, meet, &nest->inner);
}

TEST(a_waiting_caller_helps_with_inner_loops) {
    parallel_set_threads(2);
    Nest nest = {.outer.wanted = 2, .inner.wanted = 2, .caller = pthread_self()};
    parallel_for(2, nest_in_worker, &nest);
    assert_int_equal(nest.inner.arrived, 2);
    assert_int_equal(nest.outer.late + nest.inner.late, 0);
}

enum { CALLERS = 4, ROUNDS = 500 };

// The counts are plain, so that ThreadSanitizer sees whether a loop's end orders them.
static void add_one(void *context, size_t index) { ((int *)context)[index]++; }
static void add_row(void *context, size_t row) {
    parallel_for(8, add_one, (int *)context + 8 * row);
}

static void *call_often(void *counts) {
    for (int round = 0; round < ROUNDS; round++) parallel_for(8, add_row, counts);
    return NULL;
}

TEST(loops_can_come_from_several_threads) {
    parallel_set_threads(4);
    pthread_t callers[CALLERS];
    int counts[CALLERS][64] = {0};
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, call_often, counts[i]), 0);
    for (size_t i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
    for (size_t i = 0; i < CALLERS; i++)
        for (size_t k = 0; k < 64; k++) assert_int_equal(counts[i][k], ROUNDS);
}

TEST(a_forked_child_starts_threads_of_its_own) {
#ifdef __SANITIZE_THREAD__
    skip(); // ThreadSanitizer allows the child of a threaded program none
#endif
    parallel_set_threads(3);
    assert_true(threads_meet(3));
    pid_t child = fork();
    if (!child) _exit(!threads_meet(3));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static pthread_key_t farewell;
static atomic_int ended;

static void count_end(void *unused) {
    (void)unused;
    ended++;
}

static void ask_for_farewell(void *meeting, size_t index) {
    meet(meeting, index);
    pthread_setspecific(farewell, meeting);
}

TEST(idle_workers_end_and_others_start) {
    parallel_set_threads(3);
    assert_int_equal(pthread_key_create(&farewell, count_end), 0);
    parallel_for(3, ask_for_farewell, &(Meeting){.wanted = 3});
    for (double start = clock_seconds(); ended < 2; usleep(10000))
        assert_true(clock_seconds() - start < 20);
    assert_true(threads_meet(3));
}

int main(void) {
    parallel_set_threads(5); // so that the tests mean the same on any machine
    return run_listed(NULL, NULL);
}
