// What the host makes of an array before the first pass: the keys that the device moves, their
// corrections, and the survey that the planner goes by.
#pragma once

#include "base/colour.h"
#include "lib/sort/grid.h"

// keys.c

typedef struct {
    Grid grid;
    pixsort_space space;
    pixsort_translucent translucent;
    bool mixes;            // a mean of keys must be the colour that their pixels have from afar
    bool dark_edges;       // the border and the holes count as black
    bool has_checksum;     // in the keys
    int32_t stress;        // on lightness, in sixteenths, up to 96; 0 for none
    pixsort_metric metric; // for numbers,
    pixsort_scale scale;   // which heed only these two and the grid
} KeySpec;

typedef struct {
    Coordinates low, high;
} ColourBounds;

static inline void bounds_include(ColourBounds *bounds, Coordinates point) {
    for (int c = 0; c < 3; c++) {
        bounds->low.c[c] = MIN(bounds->low.c[c], point.c[c]);
        bounds->high.c[c] = MAX(bounds->high.c[c], point.c[c]);
    }
}

// How colours became keys. The longest side of the bounds spans all the keys.
typedef struct {
    ColourBounds bounds;
    uint64_t factor; // keys for each unit of a coordinate, times 2^32
    bool zoomed;     // the keys were then spread unevenly, toward where most colours lie
} KeyScale;

enum { COVERAGE_ONE = 128, COVERAGE_BITS = 5, COVERAGE_BINS = 1 << 3 * COVERAGE_BITS };

// The share of the targets that the movable pixels can meet, in COVERAGE_ONE. It is all of it if
// the target is the same pixels in any order.
typedef struct {
    uint32_t overall;
    uint8_t of_bin[COVERAGE_BINS];
} Coverage;

typedef struct {
    Grid grid;
    uint32_t *keys;           // a plane
    uint32_t *targets;        // a plane of the target picture's keys, or NULL
    uint32_t movable, pinned; // counts of the visible pixels that may move, and that may not
    Coverage *coverage;       // once it is measured
    KeyScale scale;
    uint64_t checksum; // the sum of the movable pixels' colour_hash, which is the same in any order
} Keys;

static inline uint64_t colour_hash(Rgba colour) {
    return random_next(&(Random){(uint64_t)colour.r << 32 | (uint64_t)colour.g << 16 | colour.b});
}

// In 256ths of a key. It is the first channel, but in RGB it is a mixture.
static inline uint32_t key_lightness(uint32_t key, pixsort_space space) {
    if (space != PIXSORT_SPACE_RGB) return 256 * key_channel(key, 0);
    return luma_times_256(key_channel(key, 0), key_channel(key, 1), key_channel(key, 2));
}

// `target` may be NULL. Whether or not this succeeds, keys_free ends the keys.
bool keys_make(Keys *keys, const pixsort_array *array, const pixsort_array *target,
               const KeySpec *spec, Error *error);
void keys_free(Keys *keys);

// A place takes part in sorting at a radius only if its reach is so many times that. Wider goals
// would draw pixels to the end of their reach, and strand them there as specks.
enum { FADE_RADII = 6 };

// From this reach on, a place is as good as free: it strands nothing, and takes part at any radius.
static inline uint32_t free_reach(const Grid *grid) { return grid_longer_side(grid) * 3 / 4; }

// Turns a fade's greys into a plane of reaches, for the caller to free. White stands for the grid's
// reach, which becomes the plane's greatest.
uint32_t *fade_reaches(const uint8_t *fade, Grid *grid, Error *error);

// The same for the next coarser grid. Four cells that move as one stay within the reach of each.
uint32_t *reaches_halve(const Grid *grid, const uint32_t *reaches, Error *error);

// vectors.c

typedef struct {
    uint32_t axes;               // a multiple of CHUNK_AXES; 0 for an array of colours
    int16_t *items;              // a vector for each cell in row order, and zero in an empty one
    int16_t *targets;            // likewise, or NULL
    int64_t variances[MAX_AXES]; // along the main axes, in a sample
    double seconds;              // that making them took
} Vectors;

static inline uint32_t vectors_most_axes(uint32_t channels) {
    return MIN((uint32_t)divide_up(channels, CHUNK_AXES) * CHUNK_AXES, MAX_AXES);
}

// For an array of numbers. It also makes keys, whose three channels are the main axes: the survey,
// the opening and the curves go by those. Whether or not this succeeds, the caller frees both.
bool vectors_make(Vectors *vectors, Keys *keys, const pixsort_array *array,
                  const pixsort_array *target, const KeySpec *spec, Error *error);
void vectors_free(Vectors *vectors);

// Along all but the first so many of the main axes.
static inline int64_t vectors_variance_past(const Vectors *vectors, uint32_t axes) {
    int64_t sum = 0;
    for (uint32_t axis = axes; axis < MAX_AXES; axis++) sum += vectors->variances[axis];
    return sum;
}

// Whether they are much like colours in that.
bool vectors_have_few_axes(const Vectors *vectors);

// The per cent of the variance that their first two axes hold.
uint32_t vectors_plane_percent(const Vectors *vectors);

// Fills zeroed vectors of this many axes from a plane of such keys.
void vectors_from_keys(const Grid *grid, const uint32_t *keys, uint32_t axes, int16_t *vectors);

// target.c and seams.c, whose openings say what each correction is for

bool coverage_measure(Keys *keys, Error *error);
void tint_move_to_shadows(Keys *keys, pixsort_space space);
bool flats_calm(Keys *keys, pixsort_space space, uint64_t seed, Error *error); // needs the coverage

// Moves the keys, and sets `*sources` to the index that each pixel came from, for the caller to
// free. A picture that has no seam stays as it is, and `*sources` is then NULL.
bool seams_stir(Keys *keys, uint64_t seed, uint32_t **sources, Error *error);

// survey.c

// The opacity LUT: the places of the movable keys, in row order.
void opacity_lut_fill(const Keys *keys, uint32_t *lut);

// The same as indices, for the caller to free. There must be some.
uint32_t *movable_indices(const Keys *keys, Error *error);

// Takes up to `most` keys with their places, evenly spread through the LUT. Returns how many.
uint32_t opacity_sample(const Keys *keys, Item *sample, uint32_t most);

// The radius of the box in which a typical movable pixel finds six others that are present.
uint32_t opacity_spacing(const Keys *keys);

typedef struct {
    int64_t c[3];
} Vec3;

static inline int64_t dot3(Vec3 a, Vec3 b) {
    return a.c[0] * b.c[0] + a.c[1] * b.c[1] + a.c[2] * b.c[2];
}

static inline Vec3 key_colour(uint32_t key) {
    return (Vec3){{key_channel(key, 0), key_channel(key, 1), key_channel(key, 2)}};
}

enum { EVENNESS_ONE = 256 };

typedef struct {
    Vec3 mean;
    Vec3 covariance[3]; // in sixteenths, so within ±2^23; see AXES_STRESS
    uint64_t variance;  // of all three channels, likewise
    // E[d²]² / E[d⁴] for the distance d from the mean: about 0.8 for noise, 0.5 for a photograph,
    // and near 0 where a few pixels stand far from the rest.
    uint32_t evenness;
    int widest[3];    // the channels, from the one that varies most
    bool is_gradient; // the colours fill a rectangle of two channels evenly
} Moments;

// What the planner needs to know of a grid's keys. It comes mostly from a sample.
typedef struct {
    Grid grid;
    uint32_t movable, pinned; // as in Keys
    uint32_t coverage;        // overall, or 0 with no target
    bool porous;      // the movable pixels lie so thinly that partners on the grid would be wasted
    bool sparse;      // that, or under half the pixels move
    uint32_t spacing; // if so, as opacity_spacing finds it; else 0
    Moments moments;
    bool smooth; // neighbours are far more alike than two pixels at random, as in a photograph
    uint64_t target_variance; // as the moments'; 0 with no target
} Survey;

Survey survey_of(const Keys *keys);
