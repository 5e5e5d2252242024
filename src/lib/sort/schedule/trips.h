// What a fade and proximity add to a schedule: partners at every range, and the cost of a trip.
#pragma once

#include "base/maths.h"
#include "lib/engine.h"
#include "lib/sort/schedule.h"

// Whether short trips and long ones are both wanted in one sort.
static inline bool trips_vary(const Schedule *schedule) {
    return schedule->grid.has_fade || schedule->options.proximity;
}

// Bits for near_within, from `least` up to those of the longest trip allowed, all equally likely.
uint32_t bits_of_any_trip(const Grid *grid, Random *random, uint32_t least);

// The widest radius at which any place of a faded grid takes part, in RADIUS_UNITs.
uint32_t faded_radius(const Grid *grid);

// The least reach that takes part in an epoch, whose radius is so much `wider` than the last
// epoch's and whose goals a guide draws by `pull`.
uint32_t faded_least_reach(const Grid *grid, uint32_t wider, uint32_t pull);

// Sets the grid's weight for the squares of trips.
void trips_weigh(Grid *grid, const SortOptions *options, const Survey *survey);
