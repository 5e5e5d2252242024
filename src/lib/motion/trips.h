// What the parts of travel share: who goes where, and how a frame is warped.
#pragma once

#include "lib/motion/motion.h"

typedef struct {
    uint16_t x, y;
} Place;

typedef struct {
    Place from, to;
} Trip;

enum { TIME_END = 1 << 16 }; // on the way, time runs from 0 to this

static inline uint32_t place_index(Place place, uint32_t width) {
    return place.y * width + place.x;
}

static inline Place place_at(uint32_t index, uint32_t width) {
    return (Place){(uint16_t)(index % width), (uint16_t)(index / width)};
}

static inline uint64_t trip_squared_length(Trip trip) {
    int64_t x = trip.to.x - trip.from.x, y = trip.to.y - trip.from.y;
    return (uint64_t)(x * x + y * y);
}

// Pixels of one shade may take each other's places.
// Shades are cubes along lightness and two axes of hue, each with a few bands of alpha. The side is
// a tenth of the picture's widest range, so that a dull picture has as many as a vivid one.
enum {
    SHADE_AXES = 3,
    SHADE_STEPS = 10,
    SHADE_SIDE = SHADE_STEPS + 1, // as a range need not begin where a cube does
    SHADE_ALPHAS = 4,
    SHADE_COUNT = SHADE_SIDE * SHADE_SIDE * SHADE_SIDE * SHADE_ALPHAS,
    NO_SHADE = SHADE_COUNT,
};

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

enum { WARP_CELLS = 16, WARP_KNOTS = WARP_CELLS + 1, CROWD_SAMPLES = 1 << 14 };

typedef struct {
    int64_t at[WARP_KNOTS][WARP_KNOTS];
} Density;

// A sample of the trips, which stands for all.
typedef struct {
    uint32_t width, height;
    Trip samples[CROWD_SAMPLES];
    uint32_t sample_count;
    int32_t strength; // in percent
    Density start, end;
} Crowd;

// Where each knot of the canvas goes in the frame, as a share of the side. The knots stay in order.
typedef struct {
    int32_t y[WARP_KNOTS], x[WARP_KNOTS][WARP_KNOTS];
} Warp;

void crowd_sample(Crowd *crowd, const TravelPlan *plan, const Match *match);
Warp crowd_warp(const Crowd *crowd, uint32_t time);

// Gives the row of the canvas that row `y` of a frame shows, and sets the column that each of its
// `width` pixels shows. With no strength, they are the frame's own.
uint32_t warp_row(const Warp *warp, uint32_t y, uint32_t width, uint32_t height, uint16_t *columns);
