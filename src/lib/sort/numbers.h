// Turns an array of numbers into points of 16-bit integers, for vectors.c to project.
//
// Each float here comes from one exactly rounded operation, in a fixed order, and the build forbids
// fusing them. So every machine finds the same points.
#pragma once

#include "base/array.h"
#include "base/spread.h"
#include "lib/sort/keys.h"
#include "lib/sort/sort.h"

// numbers.c

// Whether a cell holds an item that has a value. One that is all NaN counts as an empty cell.
bool numbers_are_in(const pixsort_array *array, size_t cell);

// Those of such a cell, as they were given.
const uint8_t *numbers_samples(const pixsort_array *array, size_t cell);

// Writes a double for each channel of such a cell. Returns whether all are finite.
bool numbers_read(const pixsort_array *array, size_t cell, double *values);

// The Euclidean length, which no square overflows or underflows on the way to.
double numbers_length(const double *values, size_t count);

// mend.c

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

// quantise.c

typedef struct {
    double low, range, mean, deviation; // ((value - low) / range - mean) / deviation is scaled
    double centre;                      // of the values once they are scaled and meet the metric
} Channel;

// The items are the array's cells that have values, and then the target's.
typedef struct {
    const pixsort_array *arrays[2];
    const KeySpec *spec;
    uint32_t count, channels, parts;
    uint32_t *cells; // each item's; the target's count on from the array's last
    Channel *of_channel;
    // For each channel, all ones, or else the bits that rounding to a float keeps. NULL if the
    // values are as they would be after that.
    uint64_t *kept_bits;
    double *mended;  // the items' values, if any was missing or an outlier; else NULL
    double *rows;    // a row of channels for each part to work in
    double *lengths; // each item's distance from the centre
    bool is_huge;    // the values are shrunk first, or their differences could overflow
    double bulk;     // items farther than this from the centre are drawn in
    double farthest;
} Quantiser;

// Fails on an infinity. Whether or not it succeeds, quantiser_free ends it.
bool quantiser_make(Quantiser *quantiser, const pixsort_array *array, const pixsort_array *target,
                    const KeySpec *spec, Error *error);
void quantiser_free(Quantiser *quantiser);

// The point is within VECTOR_LENGTH of zero. Threads may call this at once, each for its own part.
void quantise(const Quantiser *quantiser, size_t part, uint32_t item, int16_t *point);

// Which of the arrays holds an item, and its cell there.
static inline size_t quantiser_locate(const Quantiser *quantiser, uint32_t item, size_t *cell) {
    size_t cells = array_cells(quantiser->arrays[0]), which = quantiser->cells[item] >= cells;
    *cell = quantiser->cells[item] - which * cells;
    return which;
}

static inline uint32_t quantiser_part_start(const Quantiser *quantiser, size_t part) {
    return (uint32_t)((uint64_t)quantiser->count * part / quantiser->parts);
}
