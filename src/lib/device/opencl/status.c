#include "lib/device/opencl/status.h"

#include "lib/device/opencl/cl.h"

void ocl_explain(Error *error, const char *device, const char *action, int status) {
    bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                  status == CL_INVALID_BUFFER_SIZE;
    error_set_as(error, memory ? PIXSORT_TOO_LARGE : PIXSORT_DEVICE_FAILED,
                 "%s could not %s (OpenCL status %d); %s", device, action, status,
                 memory ? "it is out of memory, so use a smaller image or another device"
                        : "try another device, or update its driver");
}
