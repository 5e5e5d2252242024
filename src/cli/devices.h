// Which device sorts each file, and its start.
//
// With no --device, files go to the built-in device until a GPU would save more time than its
// driver takes to start. So the choice follows from the sizes, the options and the cores alone.
#pragma once

#include "cli/threads.h"

typedef enum { STAGE_CLOSED, STAGE_OPENED, STAGE_READY } DeviceStage;

// The main device is the one that was asked for, or else a GPU if one works. It starts on a thread
// of its own, so that this overlaps decoding.
typedef enum { DEVICE_MAIN, DEVICE_BUILTIN } DeviceChoice;

typedef struct {
    pixsort_settings settings;
    pthread_mutex_t lock; // of `stage` and `builtin`
    pthread_cond_t changed;
    pixsort_context *builtin; // NULL until a file needs it
    double forgone;           // seconds that a GPU would have saved on the files so far

    pixsort_recipe *recipe; // of the main device's first task,
    pixsort_array like;     // and its inputs
    size_t count;
    pthread_t thread;
    bool started;
    atomic_bool closing; // so that a file refused at once does not wait for a compile
    DeviceStage stage;
    pixsort_context *main; // NULL if opening failed
    Error error;
} Devices;

// The settings must have a log.
void devices_init(Devices *devices, const pixsort_settings *settings);

// Chooses for such a sort, which `more` files are known to follow. It begins to open and warm the
// main device, the first time that it takes it. One thread makes all these calls.
bool devices_choose(Devices *devices, const pixsort_recipe *recipe, const pixsort_array *like,
                    size_t count, size_t more, DeviceChoice *choice, Error *error);

// Waits until the chosen device can answer questions, or until it can run. NULL means that no image
// can be sorted.
pixsort_context *devices_await(Devices *devices, DeviceChoice choice, DeviceStage stage,
                               Error *error);

// If the error is that a GPU which nobody asked for has no room, it says so and chooses again.
bool devices_fall_back(Devices *devices, DeviceChoice *choice, const Error *error);

void devices_close(Devices *devices);

// Whether `status` is success. If not, it adds the flag that helps to the library's message.
bool succeeded(pixsort_status status, Error *error);
