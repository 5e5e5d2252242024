// Source text in, a built OpenCL program out. For src/lib/device/opencl alone.
#pragma once

#include "lib/device/opencl/cl.h"
#include "lib/device/opencl/device.h"

typedef struct {
    cl_context context;
    const OclDevice *device;
} OclCompiler;

cl_program ocl_compile(OclCompiler *compiler, const char *source, const char *options,
                       Error *error);
