// The colours that a clean finish would leave as stains, and their gathering into corners.
#pragma once

#include "lib/sort/keys.h"

// rare.c

enum { MOST_RARE_COLOURS = 4 }; // one for each corner

typedef struct {
    uint32_t count;
    uint8_t *marks; // if any, for the caller to free: each pixel's rare colour from 1, or 0
} RareColours;

// Leaves out those that hold together by themselves, or that `guide` shows, unless it is NULL.
bool rare_find(RareColours *rare, const Keys *keys, const pixsort_array *array,
               const pixsort_array *guide, Error *error);

// gather.c

// One rare colour, where it was put.
typedef struct {
    Item *pixels;
    uint32_t count;
} Glow;

typedef struct {
    RareColours rare;
    Glow glows[MOST_RARE_COLOURS];
    uint32_t *sources; // if any are rare: for each pixel of the keys, its index in the image
} Gathering;

// A plane of the colours that the sort will be drawn toward, with so many halvings.
typedef struct {
    const uint32_t *plane;
    uint32_t level;
} Outlook;

// Moves the pixels of each rare colour into a corner of the movable ones, and makes them absent.
bool rare_gather(Gathering *gathering, Keys *keys, Outlook outlook, pixsort_space space,
                 Error *error);
// Lets them move again, from where they are.
void rare_release(Gathering *gathering, Keys *keys);
void gathering_free(Gathering *gathering);
