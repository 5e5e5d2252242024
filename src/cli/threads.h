// The threads of a batch, and the watch for signals that runs beside them.
#pragma once

#include "base/base.h"
#include "system/system.h"

#include <pthread.h>
#include <stdatomic.h>

// Starting a batch's threads, and passing items between them.

bool thread_start(pthread_t *thread, void *(*body)(void *), void *context, Error *error);

// It has no queue: the giver waits for the taker.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void *item;
    bool closed;
} Handoff;

#define HANDOFF_INIT                                                                               \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER }

void handoff_give(Handoff *handoff, void *item);

// NULL once the giver has closed it.
void *handoff_take(Handoff *handoff);
void handoff_close(Handoff *handoff);

// Ctrl-C, SIGTERM and SIGHUP.
//
// One thread collects them. The process dies of the first once nothing holds it back, or when a
// second comes. So a read that blocks, or a compile, needs no way to be cancelled.

// Call it before any other thread starts. `farewell` runs just before a first signal's exit.
// A closed pipe and a file size limit become write errors from here on.
bool signals_start(void (*farewell)(void *context), void *context, Error *error);

bool signals_caught(void);

// Delays the exit until a matching release, from any thread. If a signal has come already, it never
// returns, and neither does the last release.
void signals_hold(void);
void signals_release(void);
