// The state of a travel, and the two steps that make a frame of it.
#pragma once

#include "base/parallel.h"
#include "lib/motion/match.h"
#include "lib/motion/spread.h"
#include "lib/motion/travel.h"

// A mark is what a pixel leaves on the canvas: its depth, above its index among the pixels of both
// ends. Where several land the greatest stays, whatever their order. A place that none reached has
// depth 0, and holds 1 + the column of the nearest mark in its row, or 0 if the row has none.
typedef uint32_t Mark;

// A gap is better filled from the back, or whatever passes in front would drag a tail. So distances
// to a mark count from 1 to TIERS times, by its depth.
static inline uint32_t mark_reluctance(Mark mark) { return 1 + (mark >> TIER_SHIFT); }

typedef struct {
    Mark marks[2]; // of a traveller as it leaves, and as it arrives
} Guises;

// Rows are taken in groups. Travellers that leave one group for another are a bundle, and are never
// more than a group's height apart. So a thread that draws some rows can pass over most bundles.
enum { MAX_GROUPS = 256 };

struct Travel {
    uint32_t width, height, scale;
    Image ends;     // the samples of the start, and then those of the end
    uint8_t *roles; // as in Match
    bool outline_moves;

    Trip *trips; // bundle by bundle
    Guises *guises;
    uint32_t group_rows, groups;
    uint32_t bundles[MAX_GROUPS * MAX_GROUPS + 1]; // where each begins, at [from * groups + to]
    Spread spread;

    Mark least_mark; // a power of two, over every index and every column
    Mark *canvas;    // of the frame's size
    Image frame;
};

// Fills the canvas. `time` is over 0 and under TIME_END.
void splat_travellers(const Travel *travel, uint32_t time);

// Fills the frame from the canvas, which it does not read if `time` is 0 or TIME_END.
void develop_frame(const Travel *travel, uint32_t time);
