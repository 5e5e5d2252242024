// Where most of a column of numbers lies, judged from a sample in a way that outliers cannot sway.
#pragma once

#include <stdint.h>

enum { SPREAD_SAMPLE = 127 };

// Number `index` of a sample of `size`, which is spread through `count` items on no lattice.
uint32_t sample_item(uint32_t count, uint32_t index, uint32_t size);

typedef struct {
    double centre; // the median
    // How far from it the ordinary values go: about 1.6 deviations of a normal curve. Those at the
    // centre itself do not count, so that a column of mostly zeros has the width of the rest.
    double width;
    double share; // of the values that are off the centre
} Spread;

// It overwrites `values`. NaN is passed over, and with nothing else the result is zero.
Spread spread_of(double *values, uint32_t count);
