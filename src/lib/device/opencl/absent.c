// Stands in for the rest of this folder on a system that can load no OpenCL runtime.
#include "lib/device/device.h"

static bool list_devices(DeviceList *found, Error *error) {
    found->gpu_hint = found->cpu_hint = "install the pixsort command";
    return FAIL_AS(error, PIXSORT_NO_RUNTIME, "WebAssembly has no OpenCL");
}

const DeviceOps opencl_ops = {.list = list_devices};
