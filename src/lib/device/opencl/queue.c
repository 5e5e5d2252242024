#include "lib/device/opencl/queue.h"

#include "base/base.h"
#include "lib/device/opencl/compile.h"
#include "lib/device/opencl/status.h"
#include "system/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 64, KERNEL_NAME_SIZE = 64 };

struct OclQueue {
    const OclDevice *device;
    cl_context context;
    cl_command_queue commands;
    OclCompiler compiler;
    bool failed;
    Error failure;
};

struct OclProgram {
    cl_program handle;
    cl_uint count;
    cl_kernel kernels[MAX_KERNELS];
    char names[MAX_KERNELS][KERNEL_NAME_SIZE];
    size_t group_limit;
};

// Keeps the first failure. Returns whether all is still well.
static bool check(OclQueue *queue, cl_int status, const char *action) {
    if (status != CL_SUCCESS && !queue->failed) {
        ocl_explain(&queue->failure, queue->device->name, action, status);
        queue->failed = true;
    }
    return !queue->failed;
}

#define ATTEMPT(queue, action, call) ((void)((queue)->failed || check(queue, call, action)))

OclQueue *ocl_queue_open(const OclDevice *device, Error *error) {
    OclQueue *queue = allocate(1, sizeof *queue, error);
    if (!queue) return NULL;
    cl_device_id id = device->id;
    cl_int status = CL_SUCCESS;
    queue->device = device;
    runtime_enter();
    queue->context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (queue->context) queue->commands = clCreateCommandQueue(queue->context, id, 0, &status);
    runtime_leave();
    queue->compiler = (OclCompiler){.context = queue->context, .device = device};
    if (queue->commands) return queue;
    ocl_explain(error, device->name, "start", status);
    ocl_queue_close(queue);
    return NULL;
}

void ocl_queue_close(OclQueue *queue) {
    if (!queue) return;
    if (queue->commands) clReleaseCommandQueue(queue->commands);
    if (queue->context) clReleaseContext(queue->context);
    free(queue);
}

bool ocl_finish(OclQueue *queue, Error *error) {
    if (check(queue, clFinish(queue->commands), "finish its work")) return true;
    *error = queue->failure;
    queue->failed = false;
    return false;
}

static cl_int make_kernels(OclProgram *program, cl_device_id id) {
    cl_uint count = 0;
    cl_int status =
        clCreateKernelsInProgram(program->handle, MAX_KERNELS, program->kernels, &count);
    if (status == CL_SUCCESS) program->count = count;
    program->group_limit = SIZE_MAX;
    for (cl_uint i = 0; i < program->count && status == CL_SUCCESS; i++) {
        cl_kernel kernel = program->kernels[i];
        size_t limit = 0, required[3] = {0};
        (void)clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                       NULL);
        (void)clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof required, required, NULL);
        if (limit && limit < required[0]) program->group_limit = MIN(program->group_limit, limit);
        status = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, KERNEL_NAME_SIZE,
                                 program->names[i], NULL);
    }
    return status;
}

size_t ocl_group_limit(const OclProgram *program) { return program->group_limit; }

OclProgram *ocl_build(OclQueue *queue, const char *source, const char *options, Error *error) {
    OclProgram *program = allocate(1, sizeof *program, error);
    if (!program) return NULL;
    const OclDevice *device = queue->device;
    if ((program->handle = ocl_compile(&queue->compiler, source, options, error))) {
        cl_int status = make_kernels(program, device->id);
        if (status == CL_SUCCESS) return program;
        ocl_explain(error, device->name, "load the kernels", status);
    }
    ocl_program_free(program);
    return NULL;
}

void ocl_program_free(OclProgram *program) {
    if (!program) return;
    for (cl_uint i = 0; i < program->count; i++) clReleaseKernel(program->kernels[i]);
    if (program->handle) clReleaseProgram(program->handle);
    free(program);
}

// Apple's driver breaks unless the fill is asked for an event, as GROMACS found in its issue 4852.
static void fill_with_zeros(OclQueue *queue, OclBuffer *buffer, size_t bytes) {
    cl_uint zero = 0;
    cl_event filled = NULL;
    ATTEMPT(queue, "clear memory",
            clEnqueueFillBuffer(queue->commands, (cl_mem)buffer, &zero, sizeof zero, 0, bytes, 0,
                                NULL, &filled));
    if (filled) clReleaseEvent(filled);
}

OclBuffer *ocl_buffer(OclQueue *queue, size_t bytes, const void *contents) {
    bool on_host = queue->device->kind == OCL_CPU;
    cl_int status = on_host && !runtime_has_room(bytes) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    if (!check(queue, status, "allocate memory")) return NULL;
    // Otherwise PoCL allocates at first use, where it aborts if it cannot.
    cl_mem_flags flags = CL_MEM_READ_WRITE | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    // OpenCL has no empty buffers.
    OclBuffer *buffer =
        (OclBuffer *)clCreateBuffer(queue->context, flags, bytes ? bytes : 4, NULL, &status);
    if (!check(queue, status, "allocate memory") || !bytes) return buffer;
    if (contents)
        ocl_write(queue, buffer, contents, bytes);
    else
        fill_with_zeros(queue, buffer, bytes);
    return buffer;
}

void ocl_buffer_free(OclBuffer *buffer) {
    if (buffer) clReleaseMemObject((cl_mem)buffer);
}

void ocl_copy(OclQueue *queue, OclBuffer *to, OclBuffer *from, size_t bytes) {
    ATTEMPT(
        queue, "copy memory",
        clEnqueueCopyBuffer(queue->commands, (cl_mem)from, (cl_mem)to, 0, 0, bytes, 0, NULL, NULL));
}

void ocl_write_at(OclQueue *queue, OclBuffer *to, size_t offset, const void *from, size_t bytes) {
    ATTEMPT(queue, "take the image",
            clEnqueueWriteBuffer(queue->commands, (cl_mem)to, CL_TRUE, offset, bytes, from, 0, NULL,
                                 NULL));
}

void ocl_write(OclQueue *queue, OclBuffer *to, const void *from, size_t bytes) {
    ocl_write_at(queue, to, 0, from, bytes);
}

void ocl_read(OclQueue *queue, void *to, OclBuffer *from, size_t bytes) {
    ATTEMPT(
        queue, "give back the result",
        clEnqueueReadBuffer(queue->commands, (cl_mem)from, CL_TRUE, 0, bytes, to, 0, NULL, NULL));
}

static cl_kernel find_kernel(const OclProgram *program, const char *name) {
    for (cl_uint i = 0; i < program->count; i++)
        if (strcmp(program->names[i], name) == 0) return program->kernels[i];
    return NULL;
}

void ocl_launch(OclQueue *queue, OclProgram *program, OclLaunch launch) {
    if (queue->failed || !launch.groups) return;
    cl_kernel kernel = find_kernel(program, launch.kernel);
    cl_int status = kernel ? CL_SUCCESS : CL_INVALID_KERNEL_NAME;
    for (cl_uint i = 0; status == CL_SUCCESS && launch.arguments[i].size; i++)
        status = clSetKernelArg(kernel, i, launch.arguments[i].size, launch.arguments[i].value);
    size_t items = launch.groups * launch.group_size;
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(queue->commands, kernel, 1, NULL, &items,
                                        &launch.group_size, 0, NULL, NULL);
    if (status == CL_SUCCESS) return;
    char action[64];
    (void)snprintf(action, sizeof action, "run the kernel %s", launch.kernel);
    check(queue, status, action);
}
