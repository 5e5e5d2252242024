#pragma once

#include "base/colour.h"
#include "lib/engine.h"
#include "lib/sort/keys.h"
#include "lib/sort/pyramid.h"

// Where a full sort is asked to put its colours: by a picture, or by a layout's formula.

// A plane of keys for each level, from the top down to the finest that is worth the memory.
typedef struct {
    uint32_t *planes[MAX_DEPTH + 1];
    uint32_t detail; // the longer side over the length of what is followed, in DETAIL_ONE
    Vec3 axes[3];    // those of a layout's colour axes that chance points one way; else zero
} Guide;

// 0 if there is neither a guide nor a layout to follow.
static inline uint32_t guide_strength(const SortOptions *options) {
    return options->has_strength               ? options->strength
           : options->guide || options->layout ? PIXSORT_DEFAULT_STRENGTH
                                               : 0;
}

// By how much the strength is above the default, up to BOLDNESS_ONE.
enum { BOLDNESS_ONE = 100 - PIXSORT_DEFAULT_STRENGTH };
static inline uint32_t guide_boldness(const SortOptions *options) {
    return MAX(options->strength, PIXSORT_DEFAULT_STRENGTH) - PIXSORT_DEFAULT_STRENGTH;
}

typedef struct {
    const pixsort_array *array; // a layout needs none
    const SortOptions *options; // with a strength above 0
    const Survey *survey;       // of the array
    uint32_t top;               // the number of the pyramid's top level
    uint32_t turned;            // a bit for each of those axes that is to point the other way
} GuideOrder;

// A picture that is all one colour makes an empty guide. Whether or not this succeeds, guide_free
// ends the guide.
bool guide_make(Guide *guide, const GuideOrder *order, Error *error);
void guide_free(Guide *guide);

// A wish is the colour that a cell of a guide asks for. Only the differences between wishes count,
// so they may have any origin and any scale, within ±2^20.

typedef struct {
    uint32_t level;
    Grid grid;       // of that level
    Coordinates *at; // for each cell, in row order
    Vec3 *axes;      // the guide's, for a layout to fill in
} Wishes;

void wishes_from_picture(const Wishes *wishes, const GuideOrder *order);
void wishes_from_layout(const Wishes *wishes, const GuideOrder *order);

bool wishes_sharpen(const Wishes *wishes, const SortOptions *options, Error *error);

// How finely a guide is followed.

// For Guide's `detail`. `plane` is the guide's finest, on `grid`.
uint32_t detail_of(const GuideOrder *order, const Grid *grid, const uint32_t *plane);
