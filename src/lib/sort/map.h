// What is done for vectors around the passes: following a map of the items, and keeping an input
// that is in order already.
#pragma once

#include "lib/engine.h"
#include "lib/sort/keys.h"

// map.c

enum { MAP_AXES = 2, MAP_LEVELS = 1 << 15, MAP_DETAIL_ONE = 16 };

// A point is a word, with a level across in its upper half, and one down in its lower.
static inline uint32_t map_level(uint32_t point, int axis) {
    return axis ? point & 0xFFFF : point >> 16;
}

// A map gives each item a point in a plane, and says that the layout should look like that.
typedef enum {
    MAP_NONE,
    MAP_OF_GUIDE,
    MAP_OF_COLUMNS, // the table's own two
    MAP_OF_PLANE,   // its two main axes, if it has no others and evenly fills a rectangle of them
} MapSource;

typedef struct {
    MapSource source;
    // The longer side over the length of what is followed: an item goes about so far from its place
    // on the map to be with its like. With 0, the map is only where the items start.
    uint32_t detail; // in MAP_DETAIL_ONE
} MapSpec;

// A way to mirror a grid: a cell's x and y trade places, and then each may count from the far end.
typedef struct {
    bool transposes, flips[2];
} Mirror;

typedef struct {
    MapSpec spec;
    uint32_t *points; // for each cell in row order; NULL if the items turn out to have no map
    bool is_even;     // they are the items' own, and are spread as evenly as the places are
    Mirror upright;   // brings the array as it came nearest to the map
} Map;

// `guide` may be NULL. Whether or not this succeeds, the caller frees the points.
bool map_make(Map *map, const pixsort_array *array, const pixsort_array *guide,
              const Vectors *vectors, const Keys *keys, const KeySpec *spec, Error *error);

// assign.c

typedef struct {
    uint32_t *places;
    uint64_t *items; // a point, and below it the index of a cell, which breaks ties
    uint32_t count;
} Split;

// Reorders both, so that each item is by its place, with a balanced k-d split. The places are cut
// between two whole rows or columns, and each side gets as many items, so a lattice comes out
// exact.
void map_split(Split split);

// Moves the vectors to the places that the map gives them, and makes it their first two axes.
// `*sources` gets the index that each came from, for the caller to free. The keys stay, as only
// their flags count from here on.
bool map_assign(const Map *map, uint32_t most_axes, Vectors *vectors, const Keys *keys,
                uint32_t **sources, Error *error);

// auction.c

// Improves the `sources` of an assignment.
bool map_auction(const Map *map, const Keys *keys, uint32_t *sources, Error *error);

// ordered.c

// What a result is compared with.
typedef struct {
    pixsort_array array;    // a copy of the input; it has no samples if any result will be smoother
    Mirror mirror;          // for if that is kept
    uint32_t reach;         // how far an item may end from where it began
    const Vectors *wrapped; // the input's, if the edges wrap; else NULL
    // The sources of an even map, which the passes may fail to better; or NULL.
    const uint32_t *assigned;
} Ordered;

// Whether the vectors may be in some order as they stand.
bool ordered_seems(const Vectors *vectors, const Keys *keys);

// It copies only once. Whether or not this succeeds, ordered_free ends it.
bool ordered_copy(Ordered *ordered, const pixsort_array *array, const Keys *keys, Error *error);
void ordered_free(Ordered *ordered);

// Leaves an arrangement in `result` that is no rougher than the copy, unless it mends seams.
bool ordered_keep(const Ordered *ordered, const Keys *keys, const KeySpec *spec, SortResult *result,
                  Error *error);
