// What each mode supplies to a schedule, and the pieces that they share.
#pragma once

#include "base/maths.h"
#include "lib/engine.h"
#include "lib/sort/schedule.h"

typedef struct {
    // Sets the passes, the clique's rounds and whatever else is the mode's own.
    void (*plan)(Schedule *schedule, const Survey *survey);
    // The whole of the seeking step that begins at `pass`.
    Scheduled (*step)(const Schedule *schedule, Random *random, uint32_t pass);
} Mode;

extern const Mode FIXED_MODE, SHRINKING_MODE, TARGET_MODE;

// Adds dithering to a plain plan toward a picture. Returns whether it has a use for plain passes,
// which does not depend on the count of passes.
bool dithering_plan(Schedule *schedule, const Survey *survey);
Step dithering_step(const Schedule *schedule, Random *random, uint32_t pass);

// Whether the reach is so short that most partners from anywhere would be out of it.
static inline bool is_tethered(const SortOptions *options, const Grid *grid) {
    return options->has_reach && grid->reach < grid_longer_side(grid) / 2;
}

enum { SMALL_PIXELS = 1 << 17 };

// The logarithm of the widest radius that is of any use, and of the finest.
int64_t widest_log_radius(const Schedule *schedule);
int64_t finest_log_radius(void);

// The options' passes, or those that the effort spends on a radius that shrinks by this logarithm.
// A tiny image gets `tiny_times` more work than usual.
uint32_t passes_wanted(const Schedule *schedule, int64_t span, uint32_t tiny_times);

// A short run spends fewer rounds on each clique, to have enough of them.
uint32_t rounds_for(uint32_t passes, int64_t span);

// Cliques about 2^bits pixels across.
Near near_within(const Schedule *schedule, Random *random, uint32_t bits);

// Falls from `heat` to nothing over the first three fifths of `count` passes.
uint32_t cooled(uint32_t heat, uint64_t pass, uint64_t count);
