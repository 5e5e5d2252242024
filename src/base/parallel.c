// A loop's caller posts it in a list and works through it, and idle workers join in. The caller
// never waits for a worker to start or wake, so a short loop costs little, and a loop ends even if
// no thread can be had. Workers are started when there is work for them, and end when there has
// been none for a while, so a host is left with no thread of ours.
#include "base/parallel.h"

#include "base/base.h"
#include "system/system.h"

#include <stdatomic.h>

enum { IDLE_SECONDS = 2 };
enum { STACK_BYTES = 2 << 20 }; // a body's 1 MiB, and the thread-local data that glibc puts there

typedef struct Loop Loop;
struct Loop {
    atomic_size_t next; // index
    size_t count;
    ParallelBody *body;
    void *context;
    const Loop *outer; // the loop whose body began this one
    Loop *older;       // in the pool's list
    size_t helpers;    // threads that are in it, besides its caller
};

typedef struct {
    pthread_mutex_t lock;   // of the rest, and of each loop's `older` and `helpers`
    pthread_cond_t posted;  // wakes workers
    pthread_cond_t changed; // wakes callers: a loop has lost its last helper, or has an inner one
    Loop *loops;            // the newest first
    size_t workers, busy;
    size_t most_busy; // set by the latest loop
} Pool;

#define EMPTY_POOL                                                                                 \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER,                     \
        .changed = PTHREAD_COND_INITIALIZER                                                        \
    }

static Pool pool = EMPTY_POOL;
static _Atomic uint32_t chosen_threads;
static _Thread_local const Loop *current;

void parallel_set_threads(uint32_t count) { chosen_threads = count; }

uint32_t parallel_threads(void) {
    size_t count = chosen_threads;
    if (!count) count = usable_cores();
    return (uint32_t)MIN(count, PARALLEL_MAX_THREADS);
}

static void work(Loop *loop) {
    const Loop *before = current;
    current = loop;
    for (size_t i = loop->next++; i < loop->count; i = loop->next++) loop->body(loop->context, i);
    current = before;
}

// With the lock held, works on a loop that has indices left, and is nested in `within` unless that
// is NULL. False if there is none.
static bool help(const Loop *within) {
    for (Loop *loop = pool.loops; loop; loop = loop->older) {
        const Loop *outer = loop->outer;
        while (outer && outer != within) outer = outer->outer;
        if (outer != within || loop->next >= loop->count) continue;
        loop->helpers++;
        pthread_mutex_unlock(&pool.lock);
        work(loop);
        pthread_mutex_lock(&pool.lock);
        if (!--loop->helpers) pthread_cond_broadcast(&pool.changed);
        return true;
    }
    return false;
}

static void *serve(void *unused) {
    (void)unused;
    pthread_mutex_lock(&pool.lock);
    for (bool timed_out = false;;) {
        pool.busy++;
        bool helped = pool.busy <= pool.most_busy && help(NULL);
        pool.busy--;
        if (!helped && timed_out) break;
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += IDLE_SECONDS;
        timed_out = !helped && pthread_cond_timedwait(&pool.posted, &pool.lock, &until) != 0;
    }
    pool.workers--;
    pthread_mutex_unlock(&pool.lock);
    return NULL;
}

// A forked child has none of the other threads, one of which may have held the lock.
static void empty_pool(void) { pool = (Pool)EMPTY_POOL; }
static void watch_forks(void) { thread_on_fork(empty_pool); }

static void post(Loop *loop, size_t threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&pool.lock);
    loop->older = pool.loops;
    pool.loops = loop;
    pool.most_busy = threads - 1;
    size_t wanted = MIN(pool.busy + loop->count - 1, pool.most_busy);
    size_t waking = MIN(wanted, pool.workers) - MIN(wanted, pool.busy);
    size_t starting = wanted - MIN(wanted, pool.workers);
    pool.workers += starting;
    pthread_mutex_unlock(&pool.lock);

    if (loop->outer) pthread_cond_broadcast(&pool.changed);
    for (; waking; waking--) pthread_cond_signal(&pool.posted);
    while (starting && thread_start_background(STACK_BYTES, serve) == 0) starting--;
    if (!starting) return;
    pthread_mutex_lock(&pool.lock);
    pool.workers -= starting;
    pthread_mutex_unlock(&pool.lock);
}

// While the helpers finish, the caller joins in the loops that they begin. Anybody else's loop
// could keep it for long, or need a lock that it holds.
static void withdraw(Loop *loop) {
    pthread_mutex_lock(&pool.lock);
    Loop **link = &pool.loops;
    while (*link != loop) link = &(*link)->older;
    *link = loop->older;
    while (loop->helpers)
        if (!help(loop)) pthread_cond_wait(&pool.changed, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void parallel_for(size_t count, ParallelBody *body, void *context) {
    Loop loop = {.count = count, .body = body, .context = context, .outer = current};
    size_t threads = count > 1 ? parallel_threads() : 1;
    if (threads > 1) post(&loop, threads);
    work(&loop);
    if (threads > 1) withdraw(&loop);
}
