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
    DeviceBuffer *integral, *boxes, *rings; // for windows made of boxes
    DeviceBuffer *guide;                    // if it pulls on this grid
    DeviceBuffer *items, *weights; // vectors have these, and keep their rows' sums in `integral`
    // If the grid is packed: for each cell, the place in the image that it stands for.
    DeviceBuffer *homes;
    DeviceBuffer *steps; // for the solo kernel
} Planes;

typedef struct {
    Sorter *sorter;
    const Schedule *schedule;
    Grid grid;
    Program program;
    Planes planes;
    uint32_t axes;                 // of the vectors, if it sorts those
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

// Sets each cell of a plane to its own place.
void launch_numbering(Launcher *launcher, DeviceBuffer *plane);

// Makes the grid from a coarser one, whose cells each stand for four of `finer`, a plane that it
// takes over. `reaches` is a plane too, or NULL with no fade.
void launcher_expand(Launcher *launcher, const Launcher *coarser, DeviceBuffer *finer,
                     const uint32_t *reaches);

// For a kernel that shares out its tasks over however many work-items there are.
void launch_tasks(Launcher *launcher, const char *kernel, uint64_t tasks,
                  const DeviceArgument *arguments);

// For one that gives each task to a team; see kernels/ordering/team.cl.
void launch_teams(Launcher *launcher, const char *kernel, uint64_t tasks,
                  const DeviceArgument *arguments);

// Fills the keys and origins from the coarser grid's, and from `finer`, which is in the goals.
void launch_expand(Launcher *launcher, const Launcher *coarser);

// Works out every goal.
void launch_goals(Launcher *launcher, const Window *window);

// Swaps against the goals as they stand. Resident tiles keep totals of their own.
void launch_swaps(Launcher *launcher, const Scheduled *next);

// Enqueues the passes from `first` up to `stop`.
void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop);

// Launches each kernel with nothing to do. PoCL compiles a kernel only at its first launch, and
// this keeps that out of the time of the passes. It needs no grid.
void launch_idle(Launcher *launcher);

// lists.c

// A list of items on the device, with as much spare room after it.
typedef struct {
    Launcher *launcher;
    uint32_t count;
    DeviceBuffer *items, *parts, *counts;
} DeviceItems;

DeviceItems items_make(Launcher *launcher, uint32_t count, uint32_t most_parts);
void items_free(DeviceItems *list);

// Orders the first so many of its parts, as they stand on the device.
void launch_ordering(const DeviceItems *list, uint32_t parts);

// The host's copy of a part that has been ordered.
static inline Part part_ordered(Part part) {
    if (part.shift == part.ordered_by) return part;
    return (Part){part.spare, part.at, part.count, .ordered_by = part.shift};
}

// Makes the lists from the job's opacity LUT, and packs the goals if the schedule says so.
void launcher_make_lists(Launcher *launcher, const SortJob *job);

// Replaces one of a packed grid's planes by its packed form.
void launcher_pack(Launcher *launcher, DeviceBuffer **plane);

// split.c

// Level 0 is the image's pixels, and each level above has a cell for four of the one below. A whole
// block can then move as one cell, with its mean as its key.
typedef struct {
    DeviceBuffer *planes[MAX_DEPTH + 1];
    DeviceBuffer *sources; // as a job's, or NULL if each pixel is where it came
    bool is_built;
} Pyramid;

// In the next two, `image` is the launcher of level 0, and the pyramid begins as one plane: the
// job's keys. Whether or not they succeed, pyramid_free ends it.

// Gives each of the blocks in `top`, a plane, the mean of an equal share of a sample of the pixels.
bool pyramid_sample(const Pyramid *pyramid, Launcher *image, const SortJob *job, DeviceBuffer *top,
                    Error *error);

// Makes the planes. If the plan assigns the pixels, every aligned block of any size then holds like
// colours, and each block those near its own in `colours`, a plane of the top level. If that is
// NULL, the blocks come in no useful order.
bool pyramid_build(Pyramid *pyramid, Launcher *image, const SortJob *job, const uint32_t *colours,
                   Error *error);

void pyramid_free(Pyramid *pyramid, Sorter *sorter);

// As launch_idle, for these kernels.
void launch_idle_split(Launcher *image);

// run.c

// A job on its way down its pyramid.
typedef struct {
    const SortJob *job;
    Launcher levels[MAX_DEPTH + 1];
    uint32_t level;  // the one in hand
    uint32_t passes; // of the whole sort, so far
    Pyramid pyramid;
} Descent;

// Builds and warms the kernels, and puts the job's keys on the device. Whether or not this
// succeeds, descent_end ends it.
bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error);
void descent_end(Descent *descent);

// Gives the top level its colours, where a split finds them. The first advance does this.
bool descent_fill_top(Descent *descent, Error *error);

// Makes the sort's passes up to `stop`, and waits for them.
bool descent_advance(Descent *descent, uint32_t stop, Error *error);

// Makes the next finer level from the one in hand, which keeps its planes.
bool descent_step_down(Descent *descent, Error *error);

uint64_t descent_swaps(const Descent *descent);

// The arrangement so far, as a checked permutation.
bool descent_read(Descent *descent, uint32_t *origins, Error *error);
