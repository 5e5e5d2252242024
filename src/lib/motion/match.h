// Chooses who goes where. A sort trades like colours at random, which in motion is static, so the
// pixels of each shade are paired anew with the places where that shade ends.
#pragma once

#include "lib/motion/shades.h"
#include "lib/motion/travel.h"
#include "lib/motion/trip.h"

enum { ROLE_LEAVES = 1, ROLE_ARRIVES, ROLE_BOTH }; // what a traveller does at a place

enum { TIERS = 4, TIER_SHIFT = 30 };

typedef struct {
    Place *from, *to;                 // the trips, shade by shade
    uint32_t starts[SHADE_COUNT + 1]; // the last is the count of trips
    // Where two shades meet, the higher is seen. Above TIER_SHIFT is how much it stands out.
    uint32_t layers[SHADE_COUNT];
    uint8_t *roles; // of each place
} Match;

Match *match_create(const TravelPlan *plan, Error *error);
void match_free(Match *match); // accepts NULL
