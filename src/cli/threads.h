// What runs beside the stages of a batch: the device's start, and the watch for signals.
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

// The device, started on a thread of its own so that its start-up overlaps decoding.

typedef enum { STAGE_CLOSED, STAGE_OPENED, STAGE_READY } DeviceStage;

typedef struct {
    pixsort_settings options;
    pixsort_recipe *recipe; // of the first task,
    pixsort_array like;     // and its inputs
    size_t count;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool started;
    atomic_bool closing; // so that a file refused at once does not wait for a compile
    DeviceStage stage;
    pixsort_context *context; // NULL if opening failed
    Error error;
} Device;

void device_init(Device *device, const pixsort_settings *options);

// Begins to open and warm the device for such a sort, unless that has been begun.
bool device_start(Device *device, const pixsort_recipe *recipe, const pixsort_array *like,
                  size_t count, Error *error);

// These wait, after device_start, until the device can answer questions, or until it can run.
// NULL means that no image can be sorted.
const pixsort_context *device_opened(Device *device, Error *error);
pixsort_context *device_ready(Device *device, Error *error);

void device_close(Device *device);

// Whether `status` is success. If not, it adds the flag that helps to the library's message.
bool succeeded(pixsort_status status, Error *error);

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
