// Starting a batch's threads, and passing items between them.
#pragma once

#include "base/base.h"
#include "system/system.h"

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
