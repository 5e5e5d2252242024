// Paths of any shape. Each is a track, kept as a byte for each step, and the specks that follow its
// pixels. Walking one reads memory in order, which links from pixel to pixel would not.
#pragma once

#include "base/base.h"
#include "base/maths.h"

#include <stddef.h>

enum { TRACK_REACH = 7 }; // of a step, along either axis

typedef struct {
    uint32_t place; // of its first pixel
    uint32_t step;  // the index of its first step
} Track;

typedef struct {
    int32_t width;
    uint32_t count, step_count, speck_count;
    Track *list;
    uint8_t *steps;     // a step of nothing ends a track
    uint8_t *leads;     // a bit a pixel: whether it has any followers. This fits in a cache
    uint8_t *followers; // four bits a pixel: which of its neighbours do
} Tracks;

static inline bool bit_at(const uint8_t *bits, uint32_t i) { return bits[i / 8] >> i % 8 & 1; }
static inline void bit_flip(uint8_t *bits, uint32_t i) { bits[i / 8] ^= 1 << i % 8; }

bool tracks_open(Tracks *tracks, int32_t width, int32_t height, Error *error);
void tracks_free(Tracks *tracks); // accepts zeroed ones

void tracks_add(Tracks *tracks, const Direction *pixels, size_t count);

// Puts a pixel on the path of its neighbour, which lies one step along an axis, `toward` it.
void tracks_add_speck(Tracks *tracks, Direction speck, Direction toward);

// Lists one path's places, and returns how many.
uint32_t tracks_walk(const Tracks *tracks, uint32_t index, uint32_t *places);
