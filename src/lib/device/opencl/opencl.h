// What the files of the OpenCL device share.
#pragma once

#include "lib/device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

// All that pixsort calls, without the "cl" that starts each name. OpenCL 1.2 has them.
// clang-format off
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)                          \
    X(CreateContext) X(ReleaseContext) X(CreateCommandQueue) X(ReleaseCommandQueue)                \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram)            \
    X(CreateKernelsInProgram) X(GetKernelInfo) X(GetKernelWorkGroupInfo) X(ReleaseKernel)          \
    X(CreateBuffer) X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueCopyBuffer)                \
    X(EnqueueFillBuffer) X(GetMemObjectInfo) X(ReleaseMemObject)                                   \
    X(SetKernelArg) X(EnqueueNDRangeKernel) X(Finish) X(ReleaseEvent)
// clang-format on

#define OPENCL_POINTER(name) __typeof__(cl##name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    OPENCL_FUNCTIONS(OPENCL_POINTER)
} OpenclFunctions;

// For use once opencl_load has given true, as it has if a device was listed.
extern OpenclFunctions cl;
bool opencl_load(void);

// A runtime's threads do not live through a fork, so any call of it in the child could hang. The
// second comes before a use of OpenCL, and fails in a child that was forked after one.
bool opencl_is_inherited(void);
bool opencl_claim(Error *error);

enum { MAX_KERNELS = 64, KERNEL_NAME_SIZE = 64, BUILD_OPTIONS_SIZE = 704, KEPT_PROGRAMS = 8 };

struct DeviceKernels {
    cl_program program;
    cl_uint count;
    cl_kernel kernels[MAX_KERNELS];
    char names[MAX_KERNELS][KERNEL_NAME_SIZE];
    // The least of the kernels' limits that are below the work-group they require, else SIZE_MAX.
    size_t group_limit;
};

typedef struct {
    char options[BUILD_OPTIONS_SIZE];
    DeviceKernels *kernels;
} KeptProgram;

enum { KEPT_BUFFERS = 48 };

typedef struct {
    cl_mem memory;
    size_t bytes;
} KeptBuffer;

// A sorter's `own`.
typedef struct {
    cl_context context; // these two are made at the first compile
    cl_command_queue queue;
    uint32_t lanes;                      // of the hardware's subgroups; found at the first build
    KeptProgram programs[KEPT_PROGRAMS]; // from the one asked for last
    KeptBuffer spares[KEPT_BUFFERS];     // from the one freed first
    size_t spare_count, spare_bytes;
} Opencl;

static inline Opencl *opencl_of(const Sorter *sorter) { return sorter->own; }

// For any OpenCL C. Buffers may be made from then on.
DeviceKernels *opencl_compile(Sorter *sorter, const char *source, const char *options,
                              Error *error);
void opencl_free_kernels(DeviceKernels *kernels); // accepts NULL

// These three are as in DeviceOps.
bool opencl_list(DeviceList *found, Error *error);
bool opencl_open(Sorter *sorter, bool is_last, Error *error);
bool opencl_build(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error);

// Their parts, which the tests need too.

// Resolves PIXSORT_SUBGROUPS_AUTO, and refuses a back end that the device lacks.
bool backend_choose(const DeviceInfo *device, pixsort_subgroups *backend, Error *error);

// Sets the sorter's `lanes`, unless that is done.
bool opencl_count_lanes(Sorter *sorter, Error *error);

Tuning tuning_for(const DeviceInfo *device, pixsort_subgroups backend, uint32_t device_lanes,
                  uint32_t tile);

// Brings a tuning within the device's limits, and works out the numbers that follow from others.
void tuning_settle(Tuning *tuning, const DeviceInfo *device);

// The build options that follow from it.
void tuning_describe(const Tuning *tuning, const DeviceInfo *device, char *text, size_t size);
