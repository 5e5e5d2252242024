// The steps of a shrinking radius. Each epoch works out the goals once, and cools toward them.
#pragma once

#include "base/maths.h"
#include "lib/sort/schedule.h"

static inline uint32_t cliques_of(const Schedule *schedule) {
    return (uint32_t)divide_up(schedule->seeking_passes, schedule->clique_rounds);
}

// A Mode's `step`.
Scheduled epochs_step(const Schedule *schedule, Random *random, uint32_t pass);
