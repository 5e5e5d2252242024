// Where a full sort is told to put its colours: by a picture, by a layout's formula, or else by the
// opening.
#pragma once

#include "lib/sort/pyramid.h"

enum { DETAIL_ONE = 256, BOLDNESS_ONE = 100 - PIXSORT_DEFAULT_STRENGTH, AXIS_LENGTH = 1 << 10 };

typedef struct {
    pixsort_layout layout; // PIXSORT_LAYOUT_AUTO for a picture
    pixsort_space space;
    double angle;
    bool reverse, wraps;
    uint64_t seed;
    uint32_t strength; // up to the default
    uint32_t boldness; // and what is left above it
    int32_t stress;    // as in KeySpec
    uint32_t turned;   // a bit for each of a layout's axes that is to point the other way
} GuideSpec;

// A plane of keys for each level, from the top down to the finest that is worth the memory.
typedef struct {
    uint32_t *planes[MAX_DEPTH + 1];
    uint32_t detail; // the longer side over the length of what is followed, in DETAIL_ONE
    Vec3 axes[3];    // those of a layout's colour axes that chance points one way; else zero
} Guide;

typedef struct {
    const pixsort_array *array, *picture; // a layout needs neither
    const Keys *keys;                     // of the array
    const Survey *survey;                 // of those
    uint32_t depth;                       // of the pyramid
} GuideInputs;

// A picture that is all one colour makes an empty guide. Whether or not this succeeds, guide_free
// ends the guide.
bool guide_make(Guide *guide, const GuideSpec *spec, const GuideInputs *inputs, Error *error);
void guide_free(Guide *guide);

// layout.c

// A clean finish's stress grows with the image, and would turn its axes of colour. So that a seed
// keeps its composition at any size, the covariance is that at this stress. With the least stress
// of 24, a greater one here would take it out of its bounds.
enum { AXES_STRESS = 32 };

void covariance_restress(Moments *moments, pixsort_space space, int32_t from, int32_t to);

// About AXIS_LENGTH long, or zero.
Vec3 axis_along(Vec3 vector);

// The colours that a guide asks for, before they are fitted to the image's keys. Only their
// differences count, so they may have any origin and any scale, within ±2^20.
typedef struct {
    uint32_t level;
    Grid grid;       // of that level
    Coordinates *at; // for each cell, in row order
} RawGuide;

// Fills `raw`, and the guide's `axes`.
bool layout_draw(const RawGuide *raw, Vec3 axes[3], const GuideSpec *spec,
                 const GuideInputs *inputs, Error *error);

// The goals of a full sort's first epochs: a gradient along the two main colour axes, which the
// seed turns and flips. The widest blur of shuffled pixels is almost flat, so left to itself chance
// picks the layout, and may fold it. This only tips the balance: later epochs reshape it freely.
void opening_goals(const Grid *grid, const Moments *moments, uint64_t seed, uint32_t *plane);

// bands.c

enum { BAND_SLICES = 64 }; // of an image, across the direction of its bands

typedef struct {
    Vec3 colour;    // about as large as a key's channels
    uint32_t slice; // of a place, which keeps it
} Sliced;

// Sorts the sample's colours along `axis`, which it bends to follow them. Gives the bent axis as a
// path from zero, with a step of AXIS_LENGTH for each slice.
void bands_trace(Vec3 path[BAND_SLICES + 1], Sliced *sample, uint32_t count, Vec3 axis);
