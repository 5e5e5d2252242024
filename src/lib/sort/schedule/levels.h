// The steps of a shrinking radius. Each level works out the aims once, and cools toward them.
#pragma once

#include "base/maths.h"
#include "lib/sort/schedule/schedule.h"

static inline uint32_t cliques_of(const Schedule *schedule) {
    return (uint32_t)divide_up(schedule->seeking_passes, schedule->clique_rounds);
}

// A Mode's `step`.
Scheduled levels_step(const Schedule *schedule, Random *random, uint32_t pass);
