// Tables of what whole pixsort commands cost, and how well they sort.
#pragma once

#include "base/base.h"

#include <stddef.h>

// The fields are the options of the same names.
typedef struct {
    const char *cases, *program, *against, *baseline; // the last two may be NULL
    bool has_device;
    uint32_t device, repeats, shrink;
    char *const *photographs;
    size_t photograph_count;
} CommandTables;

bool commands_print(const CommandTables *tables, Error *error);
