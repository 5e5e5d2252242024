// What the files of the OpenCL device share. Its functions are those of DeviceOps.
#pragma once

#include "lib/device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

enum { BUILD_OPTIONS_SIZE = 704, KEPT_PROGRAMS = 8 };

typedef struct {
    char options[BUILD_OPTIONS_SIZE];
    DeviceKernels *kernels;
    size_t group_limit;
} KeptProgram;

// A sorter's `own`.
typedef struct {
    cl_context context; // these two are made at the first compile
    cl_command_queue queue;
    uint32_t lanes;                      // of the hardware's subgroups; found at the first build
    KeptProgram programs[KEPT_PROGRAMS]; // from the one asked for last
} Opencl;

static inline Opencl *opencl_of(const Sorter *sorter) { return sorter->own; }

bool opencl_list(DeviceList *found, Error *error);

bool opencl_build(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error);

// The parts of opencl_build, which the tests' own kernels need too.

// Sets the sorter's `lanes`, unless that is done.
bool opencl_count_lanes(Sorter *sorter, Error *error);

Tuning tuning_for(const DeviceInfo *device, pixsort_subgroups backend, uint32_t device_lanes,
                  uint32_t tile);

// Brings a tuning within the device's limits, and works out the numbers that follow from others.
void tuning_settle(Tuning *tuning, const DeviceInfo *device, uint32_t radius);

// The build options that follow from it.
void tuning_describe(const Tuning *tuning, const DeviceInfo *device, char *text, size_t size);
