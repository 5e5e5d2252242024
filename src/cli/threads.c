#include "cli/threads.h"

#include "base/base.h"
#include "formats/write.h"
#include "system/system.h"

#include <stdatomic.h>
#include <string.h>

// As on Linux's main thread: an OpenCL runtime's compiler may run on any of these.
enum { THREAD_STACK_BYTES = 8 << 20 };

bool thread_start(pthread_t *thread, void *(*body)(void *), void *context, Error *error) {
    int failure = thread_create(thread, THREAD_STACK_BYTES, body, context);
    if (failure)
        error_set(error, "cannot start a thread: %s; raise the limits in ulimit -u and -v",
                  strerror(failure));
    return !failure;
}

void handoff_give(Handoff *handoff, void *item) {
    pthread_mutex_lock(&handoff->lock);
    handoff->item = item;
    pthread_cond_broadcast(&handoff->changed);
    while (handoff->item) pthread_cond_wait(&handoff->changed, &handoff->lock);
    pthread_mutex_unlock(&handoff->lock);
}

void *handoff_take(Handoff *handoff) {
    pthread_mutex_lock(&handoff->lock);
    while (!handoff->item && !handoff->closed) pthread_cond_wait(&handoff->changed, &handoff->lock);
    void *item = handoff->item;
    handoff->item = NULL;
    pthread_cond_broadcast(&handoff->changed);
    pthread_mutex_unlock(&handoff->lock);
    return item;
}

void handoff_close(Handoff *handoff) {
    pthread_mutex_lock(&handoff->lock);
    handoff->closed = true;
    pthread_cond_broadcast(&handoff->changed);
    pthread_mutex_unlock(&handoff->lock);
}

// timeout(1) signals the process and then its group: that echo is not a second Ctrl-C.
#define ECHO_SECONDS 0.1

static struct {
    void (*farewell)(void *context);
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t never;
    atomic_int number; // of the first signal; set under the lock
    int holds;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER, .never = PTHREAD_COND_INITIALIZER};

static _Noreturn void end(int number) {
    ffmpeg_end_all();
    trial_end_all();
    process_die_of(number);
}

// Call it with the lock held.
static void end_if_due(void) {
    if (!watch.number || watch.holds) return;
    watch.farewell(watch.context);
    end(watch.number);
}

static void *await_signal(void *unused) {
    (void)unused;
    int number = process_await_stop();
    double first = clock_seconds();
    pthread_mutex_lock(&watch.lock);
    watch.number = number;
    end_if_due();
    pthread_mutex_unlock(&watch.lock);
    do process_await_stop();
    while (clock_seconds() - first <= ECHO_SECONDS);
    end(number);
}

bool signals_start(void (*farewell)(void *context), void *context, Error *error) {
    watch.farewell = farewell;
    watch.context = context;
    process_claim_stops();
    pthread_t thread;
    if (!thread_start(&thread, await_signal, NULL, error)) return false;
    pthread_detach(thread);
    return true;
}

bool signals_caught(void) { return watch.number; }

void signals_hold(void) {
    pthread_mutex_lock(&watch.lock);
    while (watch.number) pthread_cond_wait(&watch.never, &watch.lock);
    watch.holds++;
    pthread_mutex_unlock(&watch.lock);
}

void signals_release(void) {
    pthread_mutex_lock(&watch.lock);
    watch.holds--;
    end_if_due();
    pthread_mutex_unlock(&watch.lock);
}
