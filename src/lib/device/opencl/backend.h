// The ways in which a work-group's lanes can share their keys.
#pragma once

#include "lib/device/opencl/queue.h"

const char *backend_name(pixsort_subgroups backend);

// Resolves PIXSORT_SUBGROUPS_AUTO, and refuses a back end that the device lacks.
bool backend_choose(const OclDevice *device, pixsort_subgroups *backend, Error *error);

// The build option that picks the version of OpenCL C.
const char *backend_language(const OclDevice *device, pixsort_subgroups backend);

// Finds the width of the hardware's subgroups.
bool backend_count_lanes(OclQueue *queue, const OclDevice *device, pixsort_subgroups backend,
                         uint32_t *lanes, Error *error);
