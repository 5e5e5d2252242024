// Launches that wait to be run, in order, by a team of threads.
#pragma once

#include "lib/device/device.h"

// A unit's function; see kernels/builtin/unit.h.
typedef int Unit(unsigned kernel, const void *const *arguments);

struct DeviceKernels {
    Unit *own, *rest; // the first is asked first
    uint32_t threads; // that a launch on this grid is worth
};

typedef struct Queue Queue;

Queue *queue_create(Error *error);
void queue_free(Queue *queue); // accepts NULL, and runs nothing

// Keeps a copy of the arguments. It may run this launch and those before it.
void queue_add(Queue *queue, const DeviceKernels *kernels, unsigned kernel, DeviceLaunch launch);

// Runs all that waits.
void queue_run(Queue *queue);
