// Preloaded, it lists each platform's first device a second time, as a GPU called Pretender.
// PRETEND gives that GPU a fault, and PRETEND_DRIVER its driver's version.
//
//   old          It has OpenCL 1.1.
//   no-compiler  Every build fails.
//   no-kernels   Only the sorting kernels fail to build.
//   wrong        The last word of whatever is read back is off by one.
//   narrow       No kernel takes more than 8 work-items in a group, though the device would.
//   small        It has 1 MiB of memory.
//   full         It claims plenty, but makes no buffer of 64 KiB or more.
//   rusticl      Not a GPU's fault: the platform is Mesa's, with no driver enabled.
#include "lib/device/opencl/opencl.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LOADER dlopen("libOpenCL.so.1", RTLD_NOW)
#define NEXT(function) (__extension__(__typeof__(function) *) dlsym(LOADER, #function))
#define PRETENDER ((cl_device_id)(void *)&original)

enum { NARROW = 8 };

static cl_device_id original;
static bool in_use; // by the latest context

static bool pretends(const char *fault) {
    const char *given = getenv("PRETEND");
    return given && strcmp(given, fault) == 0;
}

static cl_device_id real(cl_device_id device) { return device == PRETENDER ? original : device; }

static cl_int give_text(const char *text, size_t size, void *value) {
    if (size <= strlen(text)) return CL_INVALID_VALUE;
    memcpy(value, text, strlen(text) + 1);
    return CL_SUCCESS;
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void *value,
                         size_t *used) {
    if (what == CL_PLATFORM_NAME && pretends("rusticl")) return give_text("rusticl", size, value);
    return NEXT(clGetPlatformInfo)(platform, what, size, value, used);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count) {
    if (pretends("rusticl")) return CL_DEVICE_NOT_FOUND;
    cl_int status = NEXT(clGetDeviceIDs)(platform, type, room, devices, count);
    if (status != CL_SUCCESS || !devices || !count || *count >= room) return status;
    original = devices[0];
    devices[(*count)++] = PRETENDER;
    return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *used) {
    cl_int status = NEXT(clGetDeviceInfo)(real(device), what, size, value, used);
    if (device != PRETENDER) return status;
    const char *driver = getenv("PRETEND_DRIVER");
    if (what == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_GLOBAL_MEM_SIZE && pretends("small")) *(cl_ulong *)value = 1 << 20;
    if (what == CL_DEVICE_NAME) return give_text("Pretender", size, value);
    if (what == CL_DRIVER_VERSION && driver) return give_text(driver, size, value);
    if (what == CL_DEVICE_VERSION && pretends("old")) return give_text("OpenCL 1.1 ", size, value);
    return status;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *user, cl_int *status) {
    in_use = devices[0] == PRETENDER;
    return NEXT(clCreateContext)(properties, count, in_use ? &original : devices, notify, user,
                                 status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status) {
    return NEXT(clCreateCommandQueue)(context, real(device), properties, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status) {
    if (!in_use || !pretends("full") || size < 1 << 16)
        return NEXT(clCreateBuffer)(context, flags, size, host, status);
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *user) {
    if (in_use &&
        (pretends("no-compiler") || (pretends("no-kernels") && strstr(options, "BACKEND"))))
        return CL_BUILD_PROGRAM_FAILURE;
    return NEXT(clBuildProgram)(program, count, devices, options, notify, user);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             size_t size, void *value, size_t *used) {
    return NEXT(clGetProgramBuildInfo)(program, real(device), what, size, value, used);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t size, void *value,
                                size_t *used) {
    cl_int status = NEXT(clGetKernelWorkGroupInfo)(kernel, real(device), what, size, value, used);
    if (in_use && pretends("narrow") && what == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = NARROW;
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint waits, const cl_event *wait, cl_event *event) {
    if (in_use && pretends("narrow") && *group > NARROW) return CL_INVALID_WORK_GROUP_SIZE;
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits,
                                        wait, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *wait,
                           cl_event *event) {
    cl_int status =
        NEXT(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, to, waits, wait, event);
    if (in_use && pretends("wrong")) ((cl_uint *)to)[size / sizeof(cl_uint) - 1]++;
    return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
