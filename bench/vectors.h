// The table of what it costs to lay out items of many channels.
#pragma once

#include "bench/commands.h"

// A row for each file that stands where the photographs would, or with none, for each of some made
// tables, which `shrink` makes shorter by its square.
bool vectors_print(const CommandTables *tables, const pixsort_settings *device, Error *error);
