// Mends a copy of the items, so that outliers and missing values do not decide the layout.
#pragma once

#include "base/base.h"
#include "base/spread.h"

typedef struct {
    double least, most; // of the values that are known, or zero if none is
    Spread spread;
    double unit; // by which a value is judged to be an outlier; 0 if none is
} Extent;

typedef struct {
    double *values; // an item after another; NaN is a missing value
    Extent *extents;
    uint32_t count, channels;
    bool is_scaled; // each channel will be, so that no two can be compared as they stand
} Items;

// Sets each channel's unit, and tells whether any has outliers. It reads no values.
bool outliers_find(const Items *items);

// Brings each channel's outliers near its other values, in their order, and updates its extent.
bool outliers_draw_in(const Items *items, Error *error);

// Gives an item the missing values of the one that is most like it in the rest.
bool missing_fill(const Items *items, Error *error);
