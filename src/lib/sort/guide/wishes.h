// A wish is the colour that a cell of a guide asks for. Only the differences between wishes count,
// so they may have any origin and any scale, within ±2^20.
#pragma once

#include "base/colour.h"
#include "lib/engine.h"
#include "lib/sort/guide/guide.h"

typedef struct {
    uint32_t rung;
    Frame grid;      // of that rung
    Coordinates *at; // for each cell, in row order
    Vector *axes;    // the guide's, for a layout to fill in
} Wishes;

void wishes_from_picture(const Wishes *wishes, const GuideOrder *order);
void wishes_from_layout(const Wishes *wishes, const GuideOrder *order);

bool wishes_sharpen(const Wishes *wishes, const SortOptions *options, Error *error);
