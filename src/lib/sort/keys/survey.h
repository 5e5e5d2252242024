// What a schedule needs to know of an image. It is found once, mostly from a sample of the keys.
#pragma once

#include "lib/sort/keys/keys.h"

typedef struct {
    int64_t c[3];
} Vector;

enum { EVENNESS_ONE = 256, DETAIL_ONE = 256, STIR_ONE = 1024 };

typedef struct {
    Vector mean;
    Vector covariance[3]; // in sixteenths, so within ±2^23
    // E[d²]² / E[d⁴] for the distance d from the mean: about 0.8 for noise, 0.5 for a photograph,
    // and near 0 where a few pixels stand far from the rest.
    uint32_t evenness;
    int widest[3];    // the channels, from the one that varies most
    bool is_gradient; // the colours fill a rectangle of two channels evenly
} Spread;

// Of all three channels, in sixteenths.
static inline uint64_t spread_variance(const Spread *spread) {
    const Vector *covariance = spread->covariance;
    return (uint64_t)(covariance[0].c[0] + covariance[1].c[1] + covariance[2].c[2]);
}

typedef struct {
    Frame frame;
    uint32_t movable, pinned;
    bool sparse;      // see opacity_is_sparse
    uint32_t spacing; // see opacity_spacing; 0 unless it is sparse
    uint32_t supply;  // see Keys
    Spread spread;
    bool smooth; // neighbours are far more alike than two pixels at random, as in a photograph
    uint64_t target_variance; // as spread_variance; 0 with no target
    bool is_coarse;           // its cells stand for blocks of pixels
    uint32_t guide_detail;    // see Guide; 0 if none pulls on this grid
    // If the layout comes from the frame before, the first radius over the longer side, in
    // STIR_ONE.
    uint32_t stir;
} Survey;

Survey survey_of(const Keys *keys);
