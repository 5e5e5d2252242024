// A sort's grids, from the coarsest rung down to rung 0, the image itself. Only a full sort has
// more than one. Its passes are counted by their work: four on one rung are one on the next finer.
#pragma once

#include "lib/engine.h"
#include "lib/sort/guide/guide.h"
#include "lib/sort/ladder/blocks.h"
#include "lib/sort/schedule/schedule.h"

typedef struct {
    Schedule schedule;
    uint32_t first, end; // the sort's passes that stand for this rung's; there may be none
} Rung;

typedef struct {
    uint32_t depth; // the number of the top rung
    Rung rungs[MAX_DEPTH + 1];
} Ladder;

// `image` and `top` are the same survey if `depth` is 0.
void ladder_plan(Ladder *ladder, const SortOptions *options, uint32_t depth, const Survey *image,
                 const Survey *top, const Guide *guide);

static inline uint32_t ladder_passes(const Ladder *ladder) { return ladder->rungs[0].end; }

// The rung's own passes that are made once the sort has made `passes`, which is not 0.
uint32_t rung_passes_by(const Rung *rung, uint32_t passes);
