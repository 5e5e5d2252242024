// The sorter, started on a thread of its own so that its start-up overlaps decoding.
#pragma once

#include "base/base.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum { STAGE_CLOSED, STAGE_OPENED, STAGE_READY } DeviceStage;

typedef struct {
    pixsort_settings options;
    pixsort_options sort;   // of the first task,
    uint32_t width, height; // and its size
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool started;
    atomic_bool closing; // so that a file refused at once does not wait for a compile
    DeviceStage stage;
    pixsort_context *sorter; // NULL if opening failed
    Error error;
} Device;

void device_init(Device *device, const pixsort_settings *options);

// Begins to open and warm the sorter for such a sort, unless that has been begun.
bool device_start(Device *device, const pixsort_options *sort, uint32_t width, uint32_t height,
                  Error *error);

// These wait, after device_start, until the sorter can answer questions, or until it can run.
// NULL means that no image can be sorted.
const pixsort_context *device_opened(Device *device, Error *error);
pixsort_context *device_ready(Device *device, Error *error);

void device_close(Device *device);
