// How the work is shaped for a device. None of it changes a result.
#pragma once

#include "lib/device/opencl/device.h"
#include "pixsort.h"

typedef struct {
    pixsort_subgroups backend;                // never PIXSORT_SUBGROUPS_AUTO
    uint32_t lanes;                           // of a subgroup
    uint32_t device_lanes;                    // of the hardware's, which may hold several
    uint32_t span;                            // 1, or 8 for explicit vectors
    uint32_t tile;                            // 0 for none
    uint32_t group, column_group, solo_group; // work-items in each kind of work-group
    uint32_t most_groups;                     // in a launch that shares out tasks
    uint32_t solo_pixels;                     // the largest image that one work-group sorts alone
    uint32_t strip_group;                     // of the small disc's kernels
    uint32_t totals_width, totals_lines;      // the pixels that a work-group takes in each kernel
    uint32_t mirror_width, mirror_lines;      // the lines divide MIRROR_BAND
    uint32_t mirror_columns;                  // that each lane takes: 1 or 2
    uint32_t mirror_apron;                    // lanes at each end of a subgroup that only share
    uint64_t sized_work; // pixels times passes that repay compiling the size in
    uint32_t blur_width, blur_height;
} Tuning;

Tuning tuning_for(const OclDevice *device, pixsort_subgroups backend, uint32_t device_lanes,
                  uint32_t tile);

// Brings a tuning within the device's limits, and works out the numbers that follow from others.
void tuning_settle(Tuning *tuning, const OclDevice *device, uint32_t radius);
