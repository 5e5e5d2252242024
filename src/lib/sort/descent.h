// A job on a device, on its way down its pyramid.
#pragma once

#include "lib/device/opencl/launch.h"

typedef struct {
    const SortJob *job;
    Launcher levels[MAX_DEPTH + 1];
    uint32_t level;   // the one in hand
    uint32_t passes;  // of the whole sort, so far
    Pyramid assigned; // if the job has none of its own
} Descent;

// Builds and warms the kernels, and puts the top level on the device. Whether or not this succeeds,
// descent_end ends it.
bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error);
void descent_end(Descent *descent);

// Makes the sort's passes up to `stop`, and waits for them.
bool descent_advance(Descent *descent, uint32_t stop, Error *error);

// Makes the next finer level from the one in hand, which keeps its planes.
bool descent_step_down(Descent *descent, Error *error);

uint64_t descent_swaps(const Descent *descent);

// The arrangement so far, as a checked permutation.
bool descent_read(const Descent *descent, uint32_t *origins, Error *error);
