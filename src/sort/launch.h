// Enqueues the kernels that make up a schedule's steps.
#pragma once

#include "sort/planes.h"

typedef struct {
    OclQueue *queue;
    const Schedule *schedule;
    Frame frame;
    Program program;
    Planes planes;
    uint32_t backward; // the direction of the next mirror pass
} Launcher;

// Builds the job's program and puts its input on the device, with a plane of host memory as
// scratch. Whether or not this succeeds, planes_free ends the launcher.
bool launcher_begin(Launcher *launcher, Sorter *sorter, const SortJob *job, uint32_t *scratch,
                    Error *error);

// Works out every target, with the small disc or with the given window of boxes.
void launch_targets(Launcher *launcher, uint32_t window);

// Swaps against the targets as they stand. A mirror pass works out its own totals.
void launch_swaps(Launcher *launcher, const Step *step);

// Launches each kernel with nothing to do. PoCL compiles a kernel only at its first launch, and
// this keeps that out of the time of the passes.
void launch_idle(Launcher *launcher);

// Enqueues the passes from `first` up to `stop`.
void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop);
