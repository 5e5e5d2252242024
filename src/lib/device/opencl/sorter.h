// The inside of a Sorter.
#pragma once

#include "lib/device/opencl/backend.h"
#include "lib/device/opencl/tuning.h"
#include "lib/sort/sort.h"

enum { BUILD_OPTIONS_SIZE = 704, KEPT_PROGRAMS = 8 };

typedef struct {
    char options[BUILD_OPTIONS_SIZE];
    OclProgram *program;
} KeptProgram;

struct pixsort_context {
    pixsort_settings settings;
    OclDevice device;
    pixsort_subgroups backend;
    OclQueue *queue;                     // made at first use
    uint32_t device_lanes;               // found at first use
    KeptProgram programs[KEPT_PROGRAMS]; // from the one asked for last
    size_t builds;
    // Lets the tests and the benchmark try other shapes. May be NULL.
    void (*retune)(Tuning *tuning, const void *context);
    const void *retune_context;
};

// Makes the queue and finds the width of a subgroup, unless that is done.
bool sorter_start(Sorter *sorter, Error *error);
void sorter_stop(Sorter *sorter); // undoes that, and frees the programs

// A kernel may allow smaller work-groups than its device does. If one of these needs more than it
// allows, this lowers the device's `max_group` and returns true: tune and build again.
bool sorter_narrow_groups(Sorter *sorter, const OclProgram *kernels);

__attribute__((format(printf, 3, 4))) void sorter_say(const Sorter *sorter, pixsort_log_level level,
                                                      const char *format, ...);
#define sorter_log(sorter, ...) sorter_say((sorter), PIXSORT_LOG_DETAIL, __VA_ARGS__)
