// Builds the kernels for a kind of job, once for each set of defines.
#pragma once

#include "lib/device/opencl/sorter.h"
#include "lib/engine.h"
#include "lib/sort/keys/layout.h"

enum { SOLO_STEPS = 1024 }; // ITERATIONS, where one work-group sorts alone

typedef struct {
    OclProgram *kernels; // the sorter's; it lasts until KEPT_PROGRAMS others are asked for
    Tuning tuning;
    bool solo;
} Program;

extern const char kernel_source[], vector_source[];

typedef struct {
    const SortOptions *options;
    Frame frame;
    bool is_image; // a coarser grid's size is never compiled in
    bool mirrors;  // the program has mirror passes or near ones: compiling both would take longer
} Need;

bool program_get(Sorter *sorter, Need need, Program *program, Error *error);

// The build options that follow from the device and its tuning.
void program_describe_tuning(const Sorter *sorter, const Tuning *tuning, char *text, size_t size);
