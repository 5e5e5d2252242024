#include "cli/batch/signals.h"

#include "base/base.h"
#include "cli/batch/thread.h"
#include "formats/write.h"
#include "system/system.h"

#include <stdatomic.h>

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
