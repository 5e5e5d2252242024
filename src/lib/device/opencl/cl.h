// OpenCL's header, for src/lib/device/opencl alone.
#pragma once

#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
