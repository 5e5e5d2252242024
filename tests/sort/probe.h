// Builds and runs the kernels of probes.cl.
#pragma once

#include "lib/device/opencl/opencl.h"

typedef struct {
    Sorter *sorter;
    Tuning tuning; // may be changed before probe_build
    DeviceKernels *program;
} Probe;

Probe probe_open(pixsort_subgroups backend);
void probe_build(Probe *probe);
void probe_close(Probe *probe);

// Runs at least `items` work-items, and then reads `bytes` of `result` into `to`.
void probe_run(const Probe *probe, const char *kernel, size_t items,
               const DeviceArgument *arguments, DeviceBuffer *result, void *to, size_t bytes);
