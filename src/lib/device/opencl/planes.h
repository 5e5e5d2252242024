// One grid's buffers on the device.
#pragma once

#include "lib/device/opencl/program.h"
#include "lib/sort/job.h"

typedef struct {
    OclBuffer *keys, *goals, *origins;
    OclBuffer *lists, *tallies;
    OclBuffer *moved;                 // the plane to which a mirror pass writes the keys
    OclBuffer *table, *boxes, *rings; // for windows made of boxes
    OclBuffer *guide;                 // if it pulls on this grid
    OclBuffer *items, *weights;       // vectors have these, and keep their rows' sums in `table`
    OclBuffer *steps;                 // for the solo kernel
} Planes;

size_t plane_bytes(const Grid *grid);
size_t integral_bytes(const Grid *grid);

// These return once they are done with the host's memory, and leave a failure of the device's to
// the queue. Whether or not they succeed, planes_free ends the planes.

// Puts the job's top level on the device.
bool planes_upload(Planes *planes, OclQueue *queue, const SortJob *job, Error *error);

// Makes the origins' buffer, in which `reaches` follow them, unless that is NULL.
void planes_make_origins(Planes *planes, OclQueue *queue, const Grid *grid,
                         const uint32_t *reaches);

// Sets each origin to its own place.
bool planes_reset_origins(const Planes *planes, OclQueue *queue, const Grid *grid, Error *error);

void planes_free(Planes *planes);
