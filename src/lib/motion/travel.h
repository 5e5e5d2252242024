// Draws the frames in which each pixel glides from its place in one arrangement to its place in
// another. Every drawn pixel is a copy of one of theirs. All is in integers, and no result depends
// on the count of threads. docs/method.md has the method.
#pragma once

#include "base/image.h"

typedef struct {
    // Of one size and format. `start` has no colour on the move that `end` lacks.
    const Image *start, *end;
    // A byte a place, which is zero where the pixel stays and hides those that pass. With NULL,
    // every visible pixel travels, and the outline of `start` turns into that of `end`.
    const uint8_t *movable;
    const uint32_t *origins; // of `end` in `start`, if they are known
    bool keeps_trips;        // take the trips that `origins` gives, and seek no shorter ones
    uint32_t scale;          // of the frames, as scale_check_size allows
} TravelPlan;

typedef struct Travel Travel;

// Keeps no pointer to the plan or to what it names.
Travel *travel_create(const TravelPlan *plan, Error *error);
void travel_free(Travel *travel); // accepts NULL

// The frame lasts until the next call. Moment 0 is exactly the start, and MOMENT_END the end.
const Image *travel_draw(Travel *travel, uint32_t moment);
