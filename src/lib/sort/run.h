// A job on a device. buffers.c puts one grid there, launch.c turns its schedule into launches of
// kernels, and run.c takes a job down its pyramid with those.
#pragma once

#include "lib/device/device.h"
#include "lib/sort/job.h"

static inline size_t plane_bytes(const Grid *grid) { return grid_cells(grid) * sizeof(uint32_t); }

// Of the integral image, which has four words for each corner of a pixel.
static inline size_t integral_bytes(const Grid *grid) {
    return (size_t)(grid->width + 1) * (size_t)(grid->height + 1) * 4 * sizeof(uint32_t);
}

static inline size_t ring_points(const Grid *grid) {
    return (size_t)RING_POINTS(grid->width) * (size_t)RING_POINTS(grid->height);
}

// One grid's buffers.
typedef struct {
    DeviceBuffer *keys, *goals, *origins;
    DeviceBuffer *lists, *tallies;
    DeviceBuffer *moved;                    // the plane to which a mirror pass writes the keys
    DeviceBuffer *integral, *boxes, *rings; // for windows made of boxes
    DeviceBuffer *guide;                    // if it pulls on this grid
    DeviceBuffer *items, *weights; // vectors have these, and keep their rows' sums in `integral`
    DeviceBuffer *steps;           // for the solo kernel
} Planes;

typedef struct {
    Sorter *sorter;
    const Schedule *schedule;
    Grid grid;
    Program program;
    Planes planes;
    uint32_t axes;                 // of the vectors, if it sorts those
    uint32_t backward;             // the direction of the next mirror pass
    uint32_t tallies[TALLY_SLOTS]; // as last read
    uint64_t swaps;                // up to then
} Launcher;

// Builds the kernels of one of the job's levels, and makes the buffers that do not hold the grid
// itself. Whether or not this succeeds, launcher_free ends the launcher.
bool launcher_begin(Launcher *launcher, Sorter *sorter, const SortJob *job, uint32_t level,
                    Error *error);
void launcher_free(Launcher *launcher); // its buffers; `swaps` stays

// Waits for the device, and brings `swaps` up to date. The functions that do not wait leave a
// failure of the device's to the next that does.
bool launcher_finish(Launcher *launcher, Error *error);

// Makes the grid from the job's top level.
bool launcher_upload(Launcher *launcher, const SortJob *job, Error *error);

// Sets each origin to its own place.
bool launcher_reset_origins(const Launcher *launcher, Error *error);

// A copy of one of its planes, for the caller to free. It waits for the device.
uint32_t *launcher_read(const Launcher *launcher, DeviceBuffer *plane, Error *error);

// Makes the grid from a coarser one, whose cells each stand for four of `finer`, a plane. So is
// `reaches`, or NULL with no fade.
void launcher_expand(Launcher *launcher, const Launcher *coarser, const uint32_t *finer,
                     const uint32_t *reaches);

// Fills the keys and origins from the coarser grid's, and from `finer`, which is in the goals.
void launch_expand(Launcher *launcher, const Launcher *coarser);

// Works out every goal.
void launch_goals(Launcher *launcher, const Window *window);

// Swaps against the goals as they stand. A mirror pass works out its own totals.
void launch_swaps(Launcher *launcher, const Step *step);

// Enqueues the passes from `first` up to `stop`.
void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop);

// Launches each kernel with nothing to do. PoCL compiles a kernel only at its first launch, and
// this keeps that out of the time of the passes. It needs no grid.
void launch_idle(Launcher *launcher);

// A job on its way down its pyramid.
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
