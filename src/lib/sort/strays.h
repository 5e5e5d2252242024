// A pass offers each pixel a few partners at random. So the last pixels of a colour to be far from
// where the target wants it may never meet the last places that lack it, and they show as specks.
#pragma once

#include "lib/sort/job.h"

// Matches the worst-served places with each other's pixels, and makes each swap that lessens the
// cost. The job must have no fade.
bool strays_send_home(const SortJob *job, uint32_t *origins, Error *error);
