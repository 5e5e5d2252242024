// A device's in-order queue, with its programs and buffers.
//
// Calls that enqueue or allocate report nothing. The queue keeps the first failure, skips what
// follows, and ocl_finish gives it back.
#pragma once

#include "lib/device/opencl/device.h"

typedef struct OclQueue OclQueue;
typedef struct OclProgram OclProgram;
typedef struct OclBuffer OclBuffer;

// `device` must outlive the queue.
OclQueue *ocl_queue_open(const OclDevice *device, Error *error);
void ocl_queue_close(OclQueue *queue);

// Waits for all that was enqueued, and clears any failure after reporting it.
bool ocl_finish(OclQueue *queue, Error *error);

OclProgram *ocl_build(OclQueue *queue, const char *source, const char *options, Error *error);
void ocl_program_free(OclProgram *program);

// The least of the limits that are below the work-group which their kernel requires, else SIZE_MAX.
size_t ocl_group_limit(const OclProgram *program);

// Filled from `contents`, or with zeros if that is NULL. `bytes` is a multiple of four.
OclBuffer *ocl_buffer(OclQueue *queue, size_t bytes, const void *contents);
void ocl_buffer_free(OclBuffer *buffer);

void ocl_copy(OclQueue *queue, OclBuffer *to, OclBuffer *from, size_t bytes);

// These two return once the host's memory is free to use.
void ocl_write_at(OclQueue *queue, OclBuffer *to, size_t offset, const void *from, size_t bytes);
void ocl_write(OclQueue *queue, OclBuffer *to, const void *from, size_t bytes);
void ocl_read(OclQueue *queue, void *to, OclBuffer *from, size_t bytes);

typedef struct {
    size_t size;
    const void *value;
} OclArgument;

// `variable` is a buffer pointer or any plain value.
#define OCL_ARG(variable)                                                                          \
    { sizeof(__typeof__(variable)), &(variable) }

typedef struct {
    const char *kernel;
    size_t groups, group_size;
    const OclArgument *arguments; // up to one of size zero
} OclLaunch;

void ocl_launch(OclQueue *queue, OclProgram *program, OclLaunch launch);

#define OCL_ARGS(...) ((const OclArgument[]){__VA_ARGS__, {0, NULL}})
