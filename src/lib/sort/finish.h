// What a sort promises, beyond what its passes are sure to give.
#pragma once

#include "lib/sort/job.h"

// After a full sort, the image comes back as it was if the passes made it rougher, and a single
// line runs from dark to light. After one toward a target, strays are sent home.
bool finish_sort(const SortJob *job, SortResult *result, Error *error);
