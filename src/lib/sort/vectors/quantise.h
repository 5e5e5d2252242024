// Turns items of any numbers into points of 16-bit integers, within VECTOR_LENGTH of zero.
//
// Each float here comes from one exactly rounded operation, in a fixed order, and the build forbids
// fusing them. So every machine finds the same points.
#pragma once

#include "lib/engine.h"
#include "lib/sort/vectors/mend.h"
#include "lib/sort/vectors/numbers.h"

enum { MOST_PARTS = 32 }; // into which threads divide the items

typedef struct {
    double low, range, mean, deviation; // ((value - low) / range - mean) / deviation is scaled
    double centre;                      // of the values once they are scaled and meet the metric
} Channel;

// The items are the array's cells that have values, and then the target's.
typedef struct {
    const pixsort_array *arrays[2];
    const SortOptions *options;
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
bool quantiser_make(Quantiser *quantiser, const pixsort_array *array, const SortOptions *options,
                    Error *error);
void quantiser_free(Quantiser *quantiser);

// Threads may call this at once, each for a part of its own.
void quantise(const Quantiser *quantiser, size_t part, uint32_t item, int16_t *point);

static inline uint32_t quantiser_part_start(const Quantiser *quantiser, size_t part) {
    return (uint32_t)((uint64_t)quantiser->count * part / quantiser->parts);
}
