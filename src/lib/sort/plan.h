#pragma once

#include "lib/engine.h"
#include "lib/sort/guide.h"
#include "lib/sort/pyramid.h"
#include "lib/sort/schedule.h"

// A sort's grids, from the coarsest level down to level 0, the image itself. Only a full sort has
// more than one. Its passes are counted by their work: four on one level are one on the next finer.

typedef struct {
    Schedule schedule;
    uint32_t first, end; // the sort's passes that stand for this level's; there may be none
} Level;

typedef struct {
    uint64_t seed;
    bool holds;     // a reach of 0 keeps every pixel where it is
    uint32_t depth; // the number of the top level
    Level levels[MAX_DEPTH + 1];
} Plan;

// `image` and `top` are the same survey if `depth` is 0.
void plan_schedules(Plan *plan, const SortOptions *options, uint32_t depth, const Survey *image,
                    const Survey *top, const Guide *guide);

static inline uint32_t plan_passes(const Plan *plan) { return plan->levels[0].end; }

// The level's own passes that are made once the sort has made `passes`, which is not 0.
uint32_t level_passes_by(const Level *level, uint32_t passes);
