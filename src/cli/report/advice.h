// The library's messages name no flags, so the command adds the one that helps.
#pragma once

#include "base/base.h"

// Whether `status` is success. If not, it adds to the library's message in `error`.
bool succeeded(pixsort_status status, Error *error);
