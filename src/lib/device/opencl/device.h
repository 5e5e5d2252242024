// The OpenCL devices of every platform, and what they can do.
#pragma once

#include "base/base.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { OCL_GPU, OCL_CPU, OCL_OTHER } OclKind;

typedef struct {
    void *id;
    OclKind kind;
    char name[256], platform[256];
    uint32_t compute_units;
    size_t max_group;
    uint64_t memory_bytes, max_allocation, local_bytes;
    bool has_khr_subgroups; // shuffle and ballot
    bool has_ptx;
    bool is_scalar; // it has no vector unit for one work-item: it runs work-items side by side
    bool is_pocl;
    uint32_t version;  // 12 for OpenCL 1.2, 30 for 3.0
    uint64_t identity; // a hash of all that names the device and its driver
} OclDevice;

enum { OCL_MAX_DEVICES = 64 };

typedef struct {
    OclDevice devices[OCL_MAX_DEVICES];
    uint32_t count;
    const char *gpu_hint, *cpu_hint; // how to get one more of that kind
} OclDevices;

// Fails if there is none.
bool ocl_find_devices(OclDevices *found, Error *error);
