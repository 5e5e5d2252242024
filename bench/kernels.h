// Tables of how fast each back end, tile setting and kernel is on one device.
#pragma once

#include "base/base.h"

// The fields are the options of the same names.
typedef struct {
    pixsort_settings device;
    const char *path; // the image, or NULL for noise
    uint32_t side, radius, iters, efforts;
    bool quick;
    const char *baseline, *tune;
} KernelTables;

bool kernels_print(const KernelTables *tables, Error *error);
