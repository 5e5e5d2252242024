// Arrangements between two others, for the frames that a sort's own passes would leap over. Each is
// a permutation, and no result depends on the count of threads.
#pragma once

#include "lib/motion/motion.h"

// A melt blends the two pictures, and gives each place the pixel of the same rank as its blend.
// Pixels go any distance, but one that is in the same place at both ends stays there.

static inline uint32_t origin_in(const uint32_t *origins, uint32_t place) {
    return origins ? origins[place] : place;
}

typedef struct Melt Melt;

// Both are origins in `image`, and a `start` of NULL is the image itself. Keeps no pointer to them.
Melt *melt_create(const Image *image, const uint32_t *start, const uint32_t *end, Error *error);
void melt_free(Melt *melt); // accepts NULL

// The origins once this share of the change is made. They last until the next call.
const uint32_t *melt_arrange(Melt *melt, uint32_t moment);

// A dissolve makes a share of the exchanges that turn one arrangement into the other.

typedef struct {
    const uint32_t *before, *after; // the first may be NULL, for the image itself
    size_t count;
    // Every pixel is then at one of its two places, so any reach holds. Otherwise a long cycle is
    // made bit by bit, and one of its pixels waits at a third place.
    bool keeps_cycles_whole;
} Dissolve;

// Origins, for the caller to free.
uint32_t *dissolve_arrange(const Dissolve *dissolve, uint32_t moment, Error *error);

// ranks.c: a k-d split of a list of colours, which puts any other list of that length in the same
// order. Like ranks then pair the two.

typedef struct {
    int16_t of[4];
} Tone;

typedef struct {
    Tone tone;
    uint32_t index;
} Ranked;

typedef struct {
    int8_t of[4];
} ToneAxis;

typedef struct {
    uint32_t count;
    Ranked *items; // the caller fills these, and finds them in order
    Ranked *spare;
    int32_t *keys;
    ToneAxis *axes; // of each part, at its first cut; zero if it is not split
} Ranks;

// Whether or not it succeeds, ranks_free ends it.
bool ranks_begin(Ranks *ranks, uint32_t count, Error *error);
void ranks_free(Ranks *ranks);

// The first chooses the split for these items, once. Both order them by it.
void ranks_learn(Ranks *ranks);
void ranks_order(Ranks *ranks);
