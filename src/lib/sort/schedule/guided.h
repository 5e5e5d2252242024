// What a guide or a layout changes in a shrinking radius.
#pragma once

#include "lib/sort/schedule.h"

// The logarithm of the widest radius to use, in RADIUS_UNITs.
int64_t guided_log_radius(const Schedule *schedule);

// How far an epoch's goals are drawn toward the guide, in PULL_ONE. It is 0 with no guide.
uint32_t guided_pull(const Schedule *schedule, uint64_t radius);
