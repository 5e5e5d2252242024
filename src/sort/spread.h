// How an image's colours are spread, from a sample of its movable keys.
#pragma once

#include "sort/keys.h"

typedef struct {
    int64_t c[3];
} Vector;

enum { EVENNESS_ONE = 256 };

typedef struct {
    Vector mean;
    Vector covariance[3]; // in sixteenths, so within ±2^23
    // E[d²]² / E[d⁴] for the distance d from the mean: about 0.8 for noise, 0.5 for a photograph,
    // and near 0 where a few pixels stand far from the rest.
    uint32_t evenness;
} Spread;

Spread spread_of(const Keys *keys);
