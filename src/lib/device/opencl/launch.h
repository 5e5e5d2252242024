// Enqueues the kernels that make up one grid's schedule.
#pragma once

#include "lib/device/opencl/planes.h"

typedef struct {
    OclQueue *queue;
    const Schedule *schedule;
    Grid grid;
    Program program;
    Planes planes;
    uint32_t axes;                 // of the vectors, if it sorts those
    uint32_t backward;             // the direction of the next mirror pass
    uint32_t tallies[TALLY_SLOTS]; // as last read
    uint64_t swaps;                // up to then
} Launcher;

// Builds the schedule's program, and makes the buffers that do not hold the grid itself. `is_image`
// is false for a coarser grid. Whether or not this succeeds, planes_free ends the launcher.
bool launcher_begin(Launcher *launcher, Sorter *sorter, const Schedule *schedule, bool is_image,
                    Error *error);

// Makes the grid from a coarser one, whose cells each stand for four of `home`, a plane. So is
// `reaches`, or NULL with no fade.
void launch_expand(Launcher *launcher, const Launcher *coarser, const uint32_t *home,
                   const uint32_t *reaches);

// Works out every goal.
void launch_goals(Launcher *launcher, const Window *window);

// Swaps against the goals as they stand. A mirror pass works out its own totals.
void launch_swaps(Launcher *launcher, const Step *step);

// Enqueues the passes from `first` up to `stop`.
void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop);

// Launches each kernel with nothing to do. PoCL compiles a kernel only at its first launch, and
// this keeps that out of the time of the passes. It needs no grid.
void launch_idle(Launcher *launcher);

// What those two do for vectors.
void launch_vector_passes(Launcher *launcher, uint32_t first, uint32_t stop);
void launch_vectors_idle(Launcher *launcher);

// Waits for the device, and brings `swaps` up to date.
bool launcher_finish(Launcher *launcher, Error *error);
