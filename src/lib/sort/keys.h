#pragma once

#include "base/base.h"
#include "base/colour.h"
#include "base/maths.h"
#include "kernels/types.h"
#include "lib/engine.h"
#include "lib/sort/grid.h"
#include "lib/sort/sort.h"

// Turns pixels into the sort keys that the device moves.

enum { SUPPLY_ONE = 128 };

typedef struct {
    Grid grid;
    uint32_t *keys;           // a plane
    uint32_t *targets;        // a plane of the target picture's keys, or NULL
    uint32_t movable, pinned; // counts of the visible pixels that may move, and that may not
    uint32_t supply;          // the share of the targets that the pixels have colours for
} Keys;

bool keys_make(Keys *keys, const pixsort_array *array, const SortOptions *options, Error *error);
void keys_free(Keys *keys);

static inline uint32_t key_shift(int channel) {
    return channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2;
}

static inline uint32_t key_channel(uint32_t key, int channel) {
    return key >> key_shift(channel) & KEY_MAX;
}

static inline uint32_t keys_squared_distance(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (int c = 0; c < 3; c++) {
        uint32_t difference = key_channel(a, c) - key_channel(b, c);
        sum += difference * difference;
    }
    return sum;
}

// Which pixels move.

// The opacity LUT: the places of the movable keys, in row order.
void opacity_lut_fill(const Grid *grid, const uint32_t *keys, uint32_t *lut);

// Whether so few pixels move, or they lie so thinly, that partners on the grid would be wasted.
bool opacity_is_sparse(const Grid *grid, const uint32_t *keys, uint32_t movable);

// Takes up to `most` places, evenly spread through the LUT. Returns how many.
uint32_t opacity_sample(const Grid *grid, const uint32_t *keys, uint32_t movable, uint32_t *places,
                        uint32_t most);

// The radius of the box in which a typical movable pixel finds six others that are present.
uint32_t opacity_spacing(const Grid *grid, const uint32_t *keys, uint32_t movable);

// What a schedule needs to know of an image. It is found once, mostly from a sample of the keys.

typedef struct {
    int64_t c[3];
} Vec3;

enum { EVENNESS_ONE = 256, DETAIL_ONE = 256, STIR_ONE = 1024 };

typedef struct {
    Vec3 mean;
    Vec3 covariance[3]; // in sixteenths, so within ±2^23
    // E[d²]² / E[d⁴] for the distance d from the mean: about 0.8 for noise, 0.5 for a photograph,
    // and near 0 where a few pixels stand far from the rest.
    uint32_t evenness;
    int widest[3];    // the channels, from the one that varies most
    bool is_gradient; // the colours fill a rectangle of two channels evenly
} Moments;

// Of all three channels, in sixteenths.
static inline uint64_t total_variance(const Moments *moments) {
    const Vec3 *covariance = moments->covariance;
    return (uint64_t)(covariance[0].c[0] + covariance[1].c[1] + covariance[2].c[2]);
}

typedef struct {
    Grid grid;
    uint32_t movable, pinned;
    bool sparse;      // see opacity_is_sparse
    uint32_t spacing; // see opacity_spacing; 0 unless it is sparse
    uint32_t supply;  // see Keys
    Moments moments;
    bool smooth; // neighbours are far more alike than two pixels at random, as in a photograph
    uint64_t target_variance; // as total_variance; 0 with no target
    bool is_coarse;           // its cells stand for blocks of pixels
    uint32_t guide_detail;    // see Guide; 0 if none pulls on this grid
    // If the layout comes from the frame before, the first radius over the longer side, in
    // STIR_ONE.
    uint32_t stir;
} Survey;

Survey survey_of(const Keys *keys);

// Directions among the keys. An axis is AXIS_LENGTH long.

enum { AXIS_LENGTH = 1 << 10 };

static inline int64_t dot3(Vec3 a, Vec3 b) {
    return a.c[0] * b.c[0] + a.c[1] * b.c[1] + a.c[2] * b.c[2];
}

// At right angles to `taken`, which may be zero. It is zero if the colours do not vary so, and
// chance decides which way it points.
Vec3 axis_of_most_variance(const Moments *moments, Vec3 taken, Random *random);

// From dark to light.
Vec3 axis_of_lightness(pixsort_space space);

// At right angles to two axes that are at right angles themselves.
Vec3 axis_across(Vec3 a, Vec3 b);

// Fits an image's colours into the ten bits of a key's channels.

typedef struct {
    Coordinates low, high;
} Range;

static inline void range_include(Range *range, Coordinates point) {
    for (int c = 0; c < 3; c++) {
        range->low.c[c] = MIN(range->low.c[c], point.c[c]);
        range->high.c[c] = MAX(range->high.c[c], point.c[c]);
    }
}

// A channel's range is cut into bins, each one key wide until the scale is zoomed.
enum { SCALE_BINS = KEY_MAX + 1 };

typedef struct {
    Range range;
    uint64_t factor; // bins for each unit of a coordinate, times 2^32
    bool zoomed;
    uint32_t starts[3][SCALE_BINS + 1]; // if so, the key at which each bin begins, times 2^16
} Scale;

// The range's longest side spans all the keys, and the other two are on the same scale.
void scale_fit(Scale *scale, Range range);

// Where nearly all of these colours lie in a few bins, as a depth map's do, it widens those bins at
// the cost of the others. The order within each channel stays.
void scale_zoom(Scale *scale, const Coordinates *sample, size_t count);

// In bins, times 2^32.
static inline uint64_t scale_position(const Scale *scale, Coordinates point, int channel) {
    return (uint64_t)(point.c[channel] - scale->range.low.c[channel]) * scale->factor;
}

static inline uint32_t scale_channel(const Scale *scale, Coordinates point, int channel) {
    uint64_t at = scale_position(scale, point, channel);
    if (scale->zoomed) {
        const uint32_t *bin = scale->starts[channel] + (at >> 32);
        at = ((uint64_t)bin[0] << 16) + ((bin[1] - bin[0]) * (at & UINT32_MAX) >> 16);
    }
    return (uint32_t)((at + (1U << 31)) >> 32);
}

static inline uint32_t scale_key(const Scale *scale, Coordinates point) {
    return scale_channel(scale, point, 0) << KEY_SHIFT_0 |
           scale_channel(scale, point, 1) << KEY_SHIFT_1 |
           scale_channel(scale, point, 2) << KEY_SHIFT_2;
}

// How well the movable pixels supply the colours that the target wants of them.

enum { SUPPLY_BITS = 5, SUPPLY_BINS = 1 << 3 * SUPPLY_BITS };

// Both are shares of SUPPLY_ONE, and are all of it if the target is the same pixels in any order.
typedef struct {
    uint32_t overall;
    uint8_t of_bin[SUPPLY_BINS];
} Supply;

static inline uint32_t supply_bin(uint32_t key) {
    uint32_t bin = 0;
    for (int c = 0; c < 3; c++)
        bin = bin << SUPPLY_BITS | key_channel(key, c) / ((KEY_MAX + 1) >> SUPPLY_BITS);
    return bin;
}

// Some pixel must be movable.
bool supply_find(Supply *supply, const Keys *keys, Error *error);

// A dithered picture has its pixels' mean colour, whatever the target's. So a warm target comes out
// cooler on the whole, and all that can be chosen is where.

// Takes from the targets as much of their colour cast as the pixels lack, mostly in the shadows.
// Some pixel must be movable.
void cast_move_to_shadows(Keys *keys, const ColourTables *tables, const Scale *scale);

// Where a target wants more of a colour than there is, that area is filled from a wide range of
// pixels, in the order of its own differences however faint. In a flat sky those are a JPEG's
// blocks and the steps of rounding, which would show as blotches and bands.

// Replaces such differences in the targets by a grain that has no pattern. The scale is not zoomed.
bool flats_calm(Keys *keys, const Supply *supply, const Scale *scale, pixsort_space space,
                uint64_t seed, Error *error);

// Turns a fade's greys into planes of reaches, which kernels/types.h describes.

// A place takes part in sorting at a radius only if its reach is so many times that. Wider goals
// would draw pixels to the end of their reach, and strand them there as specks.
enum { FADE_RADII = 6 };

// From this reach on, a place is as good as free: it strands nothing, and takes part at any radius.
static inline uint32_t free_reach(const Grid *grid) { return grid_longer_side(grid) * 3 / 4; }

// Whether any of the grid's cells is darker than white.
bool fade_limits(const uint8_t *fade, const Grid *grid);

// For the caller to free. White stands for the grid's reach, which becomes the plane's greatest.
uint32_t *fade_reaches(const uint8_t *fade, Grid *grid, Error *error);

// A plane of the grid's next coarser grid, for the caller to free. Four cells that move as one
// stay within the reach of each.
uint32_t *reaches_halve(const Grid *grid, const uint32_t *reaches, Error *error);

// Hides the seams where a picture's opposite edges meet.
//
// A small radius keeps any long edge as it finds it, and so would keep a seam. Eddies along the
// seam wind its two sides into each other, until it is an outline like any other, and seldom at the
// edge.

// Moves the keys, and sets `*sources` to the index that each pixel came from, for the caller to
// free. A picture that tiles already stays as it is, and `*sources` is then NULL.
bool seams_stir(Keys *keys, uint64_t seed, uint32_t **sources, Error *error);

// Turns what the device has done into a permutation of the image, and checks it.

typedef struct {
    uint32_t level;          // a cell of its grid stands for a block of side 2^level
    const uint32_t *places;  // a plane of that grid: where each cell began; NULL if none has moved
    const uint32_t *sources; // those of the pyramid that the cells began in, if any
} Arrangement;

// Fails unless the result is a permutation that leaves the pixels that may not move where they
// were.
bool origins_find(const Keys *keys, Arrangement arrangement, uint32_t *origins, Error *error);

// The arrangement that the image came in.
void origins_reset(const Grid *grid, uint32_t *origins);

// The goals of a full sort's first epoch: a gradient along the image's two main colour axes.
//
// The widest blur of shuffled pixels is almost flat, so left to itself, chance picks the layout,
// and may fold it. The gradient only tips the balance; the epochs that follow reshape it freely.

// Writes a goal for each pixel of `plane`. The seed turns and flips the gradient.
void opening_goals(const Grid *grid, const Moments *moments, uint64_t seed, uint32_t *plane);

// Lists of the movable pixels in which close ranks make good partners.

typedef enum {
    CURVE_NONE,
    CURVE_OF_PLACES,  // for sparse images: close ranks are close in the image
    CURVE_OF_TARGETS, // toward a picture: close ranks want similar colours
} CurveKind;

// A Z-order curve has seams. Each of these is offset differently, so their seams seldom coincide.
enum { CURVES = 3 };

// Writes the curves one after another. `lut` is the opacity LUT, and may lie where the last one
// goes.
bool curves_make(const Keys *keys, CurveKind kind, uint64_t seed, const uint32_t *lut,
                 uint32_t *curves, Error *error);
