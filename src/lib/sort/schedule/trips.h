// What a fade and proximity add to a schedule: partners at every range, and the cost of a trip.
#pragma once

#include "base/maths.h"
#include "lib/engine.h"
#include "lib/sort/schedule/schedule.h"

// Whether short trips and long ones are both wanted in one sort.
static inline bool trips_vary(const Schedule *schedule) {
    return schedule->frame.has_fade || schedule->options.proximity;
}

// Bits for near_within, from `least` up to those of the longest trip allowed, all equally likely.
uint32_t bits_of_any_trip(const Frame *frame, Random *random, uint32_t least);

// The widest radius at which any place of a faded frame takes part, in RADIUS_UNITs.
uint32_t faded_radius(const Frame *frame);

// The least reach that takes part in a level, whose radius is so much `wider` than the last level's
// and whose aims a guide draws by `pull`.
uint32_t faded_least_reach(const Frame *frame, uint32_t wider, uint32_t pull);

// Sets the frame's weight for the squares of trips.
void trips_weigh(Frame *frame, const SortOptions *options, const Survey *survey);
