// What the parts of travel share.
#pragma once

#include <stdint.h>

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
