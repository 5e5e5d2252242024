// Builds the kernels for a kind of job, once for each set of defines.
#pragma once

#include "lib/device/opencl/sorter.h"
#include "lib/sort/schedule.h"

enum { SOLO_STEPS = 1024 }; // ITERATIONS, where one work-group sorts alone

typedef struct {
    OclProgram *kernels; // the sorter's; it lasts until KEPT_PROGRAMS others are asked for
    Tuning tuning;
    bool solo;
} Program;

extern const char kernel_source[], vector_source[];

// `is_image` is false for a coarser grid, whose size is never compiled in.
bool program_get(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                 Error *error);

// Refuses a sort that the device has no room for.
bool sorter_holds(const Sorter *sorter, const KernelSpec *spec, Error *error);
bool sorter_build(Sorter *sorter, const KernelSpec *spec, Error *error);

// The build options that follow from the device and its tuning.
void program_describe_tuning(const Sorter *sorter, const Tuning *tuning, char *text, size_t size);
