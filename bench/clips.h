// The table of what --sequence gains and costs.
#pragma once

#include "bench/commands.h"

// A row for each shot of each photograph, and for a cut from it to the next. The frames are 1920 by
// 1080, less `shrink`.
bool clips_print(const CommandTables *tables, const pixsort_settings *device, uint32_t frames,
                 Error *error);
