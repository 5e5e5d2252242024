// Source text in, a built OpenCL program out. For src/lib/device/opencl alone.
#pragma once

#include "lib/device/opencl/device.h"
#include "system/opencl.h"

typedef struct {
    cl_context context;
    const OclDevice *device;
    bool has_compiled; // and not just found its programs in a cache
} OclCompiler;

cl_program ocl_compile(OclCompiler *compiler, const char *source, const char *options,
                       Error *error);
