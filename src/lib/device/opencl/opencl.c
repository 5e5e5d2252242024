// The OpenCL device: one context and one in-order queue, with their programs and buffers.
#include "lib/device/opencl/opencl.h"

#include "base/parallel.h"
#include "system/runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char builtins_source[];

// Every status passes through here. `action` completes "could not ...".
__attribute__((format(printf, 4, 5))) static bool succeeded(const Sorter *sorter, cl_int status,
                                                            Error *error, const char *action, ...) {
    if (status == CL_SUCCESS) return true;
    char deed[400], cache[PATH_BYTES];
    va_list arguments;
    va_start(arguments, action);
    (void)vsnprintf(deed, sizeof deed, action, arguments);
    va_end(arguments);
    bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                  status == CL_INVALID_BUFFER_SIZE;
    bool blames_cache =
        status == CL_BUILD_PROGRAM_FAILURE && sorter->device.is_pocl && runtime_cache_path(cache);
    const char *remedy = memory ? "it is out of memory, so use a smaller image or another device"
                         : blames_cache ? "PoCL's cache may be damaged, so delete the folder "
                                        : "try another device, or update its driver";
    return FAIL_AS(error, memory ? PIXSORT_TOO_LARGE : PIXSORT_DEVICE_FAILED,
                   "%s could not %s (OpenCL status %d); %s%s", sorter->device.name, deed, status,
                   remedy, blames_cache ? cache : "");
}

void opencl_free_kernels(DeviceKernels *kernels) {
    if (!kernels) return;
    for (cl_uint i = 0; i < kernels->count; i++) cl.ReleaseKernel(kernels->kernels[i]);
    if (kernels->program) cl.ReleaseProgram(kernels->program);
    free(kernels);
}

// A GPU's driver is slow to give out memory and to take it back, and a clip asks for the same sizes
// in every frame. So buffers that are freed are kept, up to this many bytes.
static size_t most_spare_bytes(const Sorter *sorter) {
    enum { MOST = 1 << 30, SHARE = 32 };
    return sorter->device.kind == DEVICE_CPU ? 0 : MIN(sorter->device.memory_bytes / SHARE, MOST);
}

static cl_mem take_spare(Opencl *own, size_t index) {
    KeptBuffer *spare = own->spares + index, taken = *spare;
    memmove(spare, spare + 1, (--own->spare_count - index) * sizeof *spare);
    own->spare_bytes -= taken.bytes;
    return taken.memory;
}

static void release_spares(Opencl *own) {
    while (own->spare_count) cl.ReleaseMemObject(take_spare(own, 0));
}

static void close_device(Sorter *sorter) {
    Opencl *own = opencl_of(sorter);
    if (!own || opencl_is_inherited()) return;
    for (size_t i = 0; i < KEPT_PROGRAMS; i++) opencl_free_kernels(own->programs[i].kernels);
    release_spares(own);
    if (own->queue) cl.ReleaseCommandQueue(own->queue);
    if (own->context) cl.ReleaseContext(own->context);
    free(own);
}

static bool start_queue(Sorter *sorter, Error *error) {
    Opencl *own = opencl_of(sorter);
    if (own->queue) return true;
    cl_device_id id = sorter->device.id;
    cl_int status = CL_SUCCESS;
    runtime_enter();
    if (!own->context) own->context = cl.CreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (own->context) own->queue = cl.CreateCommandQueue(own->context, id, 0, &status);
    runtime_leave();
    return succeeded(sorter, status, error, "start");
}

// Quotes the first line of the build's log that tells of an error.
static void explain_build(const Sorter *sorter, cl_program program, cl_int status, Error *error) {
    size_t size = 0;
    (void)cl.GetProgramBuildInfo(program, sorter->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1, error);
    if (!log) return;
    (void)cl.GetProgramBuildInfo(program, sorter->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = strstr(log, "error");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    succeeded(sorter, status, error, "compile the kernels: %.*s", (int)strcspn(line, "\n"), line);
    free(log);
}

static cl_program build_texts(const Sorter *sorter, cl_uint count, const char **texts,
                              const char *options, Error *error) {
    cl_int status = CL_SUCCESS;
    runtime_enter();
    cl_program program =
        cl.CreateProgramWithSource(opencl_of(sorter)->context, count, texts, NULL, &status);
    if (program) status = cl.BuildProgram(program, 0, NULL, options, NULL, NULL);
    runtime_leave();
    if (status == CL_SUCCESS) return program;
    explain_build(sorter, program, status, error);
    if (program) cl.ReleaseProgram(program);
    return NULL;
}

// On PoCL, defining the guard of clang's opencl-c.h skips it, which is most of a cached build's
// time. PoCL keeps the other declarations apart from version 3 on, and builtins.cl has only OpenCL
// C 1.2's.
static cl_program build_lean(const Sorter *sorter, const char *source, const char *options) {
    char lean[2048];
    Error ignored; // the full build follows, and reports
    if (!sorter->device.is_pocl || sorter->device.version < 30 ||
        !strstr(options, "-cl-std=CL1.2") ||
        snprintf(lean, sizeof lean, "%s -D _OPENCL_H_", options) >= (int)sizeof lean)
        return NULL;
    return build_texts(sorter, 2, (const char *[]){builtins_source, source}, lean, &ignored);
}

static cl_int load_kernels(DeviceKernels *all, cl_device_id id) {
    cl_uint count = 0;
    cl_int status = cl.CreateKernelsInProgram(all->program, MAX_KERNELS, all->kernels, &count);
    if (status == CL_SUCCESS) all->count = count;
    all->group_limit = SIZE_MAX;
    for (cl_uint i = 0; i < all->count && status == CL_SUCCESS; i++) {
        cl_kernel kernel = all->kernels[i];
        size_t limit = 0, required[3] = {0};
        (void)cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                        NULL);
        (void)cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                        sizeof required, required, NULL);
        if (limit && limit < required[0]) all->group_limit = MIN(all->group_limit, limit);
        status = cl.GetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, KERNEL_NAME_SIZE, all->names[i],
                                  NULL);
    }
    return status;
}

DeviceKernels *opencl_compile(Sorter *sorter, const char *source, const char *options,
                              Error *error) {
    enum { POCL_LIBRARY_BYTES = 96 << 20 }; // its built-in functions, which a compile reads
    if (!start_queue(sorter, error)) return NULL;
    if (sorter->device.is_pocl && !runtime_has_room(POCL_LIBRARY_BYTES)) {
        error_set_as(error, PIXSORT_NO_MEMORY,
                     "too little memory is left to compile the kernels; raise the limit on this "
                     "process, or use a smaller image");
        return NULL;
    }
    DeviceKernels *kernels = allocate(1, sizeof *kernels, error);
    if (!kernels) return NULL;
    kernels->program = build_lean(sorter, source, options);
    if (!kernels->program) kernels->program = build_texts(sorter, 1, &source, options, error);
    if (kernels->program &&
        succeeded(sorter, load_kernels(kernels, sorter->device.id), error, "load the kernels"))
        return kernels;
    opencl_free_kernels(kernels);
    return NULL;
}

static bool write_buffer(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from,
                         size_t bytes, Error *error) {
    cl_int status = cl.EnqueueWriteBuffer(opencl_of(sorter)->queue, (cl_mem)to, CL_TRUE, offset,
                                          bytes, from, 0, NULL, NULL);
    return succeeded(sorter, status, error, "take the image");
}

enum { TOUCHED_BYTES = 1 << 21 };

static void touch_part(void *memory, size_t part) {
    memset((char *)memory + part * TOUCHED_BYTES, 0, TOUCHED_BYTES);
}

static bool read_buffer(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes, Error *error) {
    // A driver would fault the pages in one by one, which takes longer than its copying.
    parallel_for(bytes / TOUCHED_BYTES, touch_part, to);
    cl_int status = cl.EnqueueReadBuffer(opencl_of(sorter)->queue, (cl_mem)from, CL_TRUE, 0, bytes,
                                         to, 0, NULL, NULL);
    return succeeded(sorter, status, error, "give back the result");
}

static bool copy_buffer(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes,
                        Error *error) {
    cl_int status = cl.EnqueueCopyBuffer(opencl_of(sorter)->queue, (cl_mem)from, (cl_mem)to, 0, 0,
                                         bytes, 0, NULL, NULL);
    return succeeded(sorter, status, error, "copy memory");
}

// Apple's driver breaks unless the fill is asked for an event, as GROMACS found in its issue 4852.
static bool clear_buffer(Sorter *sorter, DeviceBuffer *buffer, size_t bytes, Error *error) {
    cl_uint zero = 0;
    cl_event filled = NULL;
    cl_int status = cl.EnqueueFillBuffer(opencl_of(sorter)->queue, (cl_mem)buffer, &zero,
                                         sizeof zero, 0, bytes, 0, NULL, &filled);
    if (filled) cl.ReleaseEvent(filled);
    return succeeded(sorter, status, error, "clear memory");
}

// The queue is in order, so the next user of a spare waits for its last.
static void free_buffer(Sorter *sorter, DeviceBuffer *buffer) {
    Opencl *own = opencl_of(sorter);
    KeptBuffer spare = {(cl_mem)buffer, SIZE_MAX};
    size_t most = most_spare_bytes(sorter);
    (void)cl.GetMemObjectInfo(spare.memory, CL_MEM_SIZE, sizeof spare.bytes, &spare.bytes, NULL);
    if (spare.bytes > most) {
        cl.ReleaseMemObject(spare.memory);
        return;
    }
    while (own->spare_count == KEPT_BUFFERS || own->spare_bytes > most - spare.bytes)
        cl.ReleaseMemObject(take_spare(own, 0));
    own->spares[own->spare_count++] = spare;
    own->spare_bytes += spare.bytes;
}

static cl_mem get_memory(Sorter *sorter, size_t bytes, cl_int *status) {
    Opencl *own = opencl_of(sorter);
    for (size_t i = own->spare_count; i--;)
        if (own->spares[i].bytes == bytes) return take_spare(own, i);
    // A sort with a buffer as large may need all of the device's memory.
    if (bytes > most_spare_bytes(sorter)) release_spares(own);
    bool on_host = sorter->device.kind == DEVICE_CPU;
    // Otherwise PoCL allocates at first use, where it aborts if it cannot.
    cl_mem_flags flags = CL_MEM_READ_WRITE | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    if (!on_host || runtime_has_room(bytes))
        return cl.CreateBuffer(own->context, flags, bytes, NULL, status);
    *status = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

static DeviceBuffer *make_buffer(Sorter *sorter, size_t bytes, const void *contents, Error *error) {
    cl_int status = CL_SUCCESS;
    // OpenCL has no empty buffers.
    DeviceBuffer *buffer = (DeviceBuffer *)get_memory(sorter, bytes ? bytes : 4, &status);
    if (!succeeded(sorter, status, error, "allocate memory") || !bytes) return buffer;
    if (contents ? write_buffer(sorter, buffer, 0, contents, bytes, error)
                 : clear_buffer(sorter, buffer, bytes, error))
        return buffer;
    cl.ReleaseMemObject((cl_mem)buffer);
    return NULL;
}

static bool launch_kernel(Sorter *sorter, DeviceKernels *all, DeviceLaunch launch, Error *error) {
    cl_kernel kernel = NULL;
    for (cl_uint i = 0; !kernel && i < all->count; i++)
        if (strcmp(all->names[i], launch.kernel) == 0) kernel = all->kernels[i];
    cl_int status = kernel ? CL_SUCCESS : CL_INVALID_KERNEL_NAME;
    for (cl_uint i = 0; status == CL_SUCCESS && launch.arguments[i].size; i++)
        status = cl.SetKernelArg(kernel, i, launch.arguments[i].size, launch.arguments[i].value);
    size_t items = launch.groups * launch.group_size;
    if (status == CL_SUCCESS)
        status = cl.EnqueueNDRangeKernel(opencl_of(sorter)->queue, kernel, 1, NULL, &items,
                                         &launch.group_size, 0, NULL, NULL);
    return succeeded(sorter, status, error, "run the kernel %s", launch.kernel);
}

static bool finish(Sorter *sorter, Error *error) {
    cl_command_queue queue = opencl_of(sorter)->queue;
    return !queue || opencl_is_inherited() ||
           succeeded(sorter, cl.Finish(queue), error, "finish its work");
}

const DeviceOps opencl_ops = {
    .list = opencl_list,
    .open = opencl_open,
    .close = close_device,
    .build = opencl_build,
    .make_buffer = make_buffer,
    .free_buffer = free_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .copy = copy_buffer,
    .launch = launch_kernel,
    .finish = finish,
};
