// What the parts of streaks share.
#pragma once

#include "base/image.h"
#include "base/maths.h"
#include "lib/streak/streak.h"

static inline int64_t divide_down(int64_t value, int64_t by) {
    return value / by - (value % by < 0);
}

// Chances depend on the seed and a label alone, so that they hold still through a video. A pixel's
// label says where it is among the paths, so that its chances go along when those turn or shift.

typedef enum {
    FOR_BREAKS,
    FOR_FADE,
    FOR_UNSORTED,
    FOR_WAVES,
    FOR_RINGS,
    FOR_STROKES,
    FOR_CUTS
} Purpose;

// Any two pairs of small numbers get different labels.
static inline uint32_t label_of(int64_t along, int64_t across) {
    return (uint32_t)along + (uint32_t)across * 0x9E3779B9U;
}

static inline uint32_t chance_at(Random source, uint32_t label) {
    source.state += label * 0xD1B54A32D192ED03U;
    return (uint32_t)(random_next(&source) >> 32);
}

// From 0 to bound - 1.
static inline uint32_t chance_below(Random source, uint32_t label, uint32_t bound) {
    return (uint32_t)((uint64_t)chance_at(source, label) * bound >> 32);
}

// The paths that streaks follow. Each pixel lies on exactly one.

typedef struct PathKind PathKind;
typedef struct Strip Strip;
typedef struct Tracks Tracks;

typedef struct {
    const PathKind *kind;
    int32_t width, height;
    uint32_t side; // of a square of the same area
    uint64_t seed;
    uint32_t groups;            // a path or several each; near numbers lie near one another
    uint32_t longest;           // no path has more places
    Direction direction;        // of lines
    int32_t centre_x, centre_y; // it may lie outside for circles and rays; else the middle
    int64_t *bounds;            // of lines and circles: see make_lanes
    Strip *strips;              // of lines
    Tracks *tracks;             // of flow
    FlowMemory *memory;         // likewise, while the paths are made
} Paths;

bool paths_make(Paths *paths, const pixsort_array *array, const SortOptions *options, Error *error);
void paths_free(Paths *paths); // accepts a zeroed one

// A place is an index in row order, or this, where a path leaves the picture to come back later.
static inline uint32_t path_gap(const Paths *paths) {
    return (uint32_t)paths->width * (uint32_t)paths->height;
}

typedef struct Walker {
    uint32_t *places; // room for the longest path
    // Takes a path, which lies somewhere in that room. A closed one lies at its start.
    void (*visit)(struct Walker *walker, uint32_t *places, uint32_t count, bool closed);
    // Whether a segment can go from one place, which may be the gap, on into another.
    bool (*joins)(const struct Walker *walker, uint32_t before, uint32_t place);
    bool may_skip; // a path may pass over many pixels, as no length is promised
} Walker;

enum { PHASE_ONE = 1 << 12 };

struct PathKind {
    // Sets `groups`, and whatever else is this kind's own. Only flow looks at the picture.
    bool (*make)(Paths *paths, const pixsort_array *array, Error *error);
    void (*walk)(const Paths *paths, uint32_t group, Walker *walker);
    // `labels` may be `places`, which has no gap.
    void (*label)(const Paths *paths, const uint32_t *places, size_t count, uint32_t *labels);
    // It changes by PHASE_ONE in about `length` pixels along a path, and little across one. `x` and
    // `y` are from the centre, where `length` changes nothing, so that waves spread from there.
    int64_t (*phase)(const Paths *paths, int64_t x, int64_t y, uint32_t length);
};

extern const PathKind ray_paths, flow_paths;

// Labels each pixel by its offset from the centre.
void label_by_offset(const Paths *paths, const uint32_t *places, size_t count, uint32_t *labels);

void tracks_free(Tracks *tracks); // accepts NULL

static inline bool paths_hold(const Paths *paths, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)paths->width && (uint32_t)y < (uint32_t)paths->height;
}

static inline uint32_t paths_place(const Paths *paths, int32_t x, int32_t y) {
    return (uint32_t)y * (uint32_t)paths->width + (uint32_t)x;
}

// Which way the picture's contours run, on a coarse grid.

enum { HEADING_ONE = 1 << 12 };

typedef struct {
    int32_t columns, rows;
    int32_t pitch;       // a cell's side, in pixels
    Direction *headings; // of length HEADING_ONE; a heading and its opposite mean the same
} Field;

// Gradients are measured between patches, so many to a cell along either axis.
enum { PATCHES_A_CELL = 3 };

typedef struct {
    int32_t sums[3]; // then means, in 12 bits
    int32_t count;   // of visible pixels
} Mean;

typedef struct {
    const pixsort_array *array;
    int32_t columns, rows, pitch; // of the patches
    Mean *means;
} Survey;

// Takes a frame's own field, and gives the cells that have not changed their earlier headings.
bool flow_memory_hold(FlowMemory *memory, const Survey *survey, const Field *field, Error *error);

// `side` is that of a square of the array's area. The caller frees `headings`, failure or not.
// `memory` may be NULL.
bool field_find(Field *field, const pixsort_array *array, uint32_t side, FlowMemory *memory,
                Error *error);

// The heading at a pixel, which may lie outside: of the two, the one nearer to `before`.
Direction field_heading(const Field *field, int32_t x, int32_t y, Direction before);

// Keys and thresholds.

enum {
    CHUNK = 1024,   // the most colours that are worked on at once
    LUMA_SHIFT = 7, // leaves half levels, as lightness has; finer looks much alike, and is slower
};

// `share` of `whole`, rounded up or down. The product's last bits are dropped first, so that 0.8 of
// 510 is 408 although no double is 0.8.
static inline uint32_t share_of(double share, uint32_t whole, bool up) {
    const int64_t one = 1 << 30;
    return (uint32_t)((llround(share * (double)(whole * one)) + (up ? one - 1 : 0)) / one);
}

// Unless they are `wide`, the keys are those of the samples' high bytes.
void keys_find(const Rgba *colours, size_t count, pixsort_key key, bool wide, uint32_t *keys);

// It takes the wide keys from `first` to before `end`, and if it `wraps`, by way of the top and 0.
typedef struct {
    pixsort_key key;
    uint32_t first, end;
    bool wraps;
} Threshold;

bool threshold_find(Threshold *threshold, const pixsort_array *array, const Streaks *streaks,
                    Error *error);
void threshold_test(Threshold threshold, const Rgba *colours, size_t count, uint8_t *within);

// A tag is all that cutting and sorting need to know of a pixel, in one word.

typedef uint32_t Tag;

enum {
    TAG_LOOSE = 1,           // it may move, and is within the threshold
    TAG_BREAK = 2,           // by chance, a segment cannot go on into it
    TAG_BAND = 4,            // which of two alternating waves it is in
    TAG_KEY_SHIFT = 3,       // the least key goes first, reversed or not
    TAG_KEY = (1 << 21) - 1, // once shifted down
    TAG_LEVEL_SHIFT = 24,    // above that, the byte in which edges are looked for
};

static inline uint32_t tag_key(Tag tag) { return tag >> TAG_KEY_SHIFT & TAG_KEY; }

// One for each pixel, then one for path_gap(), which is not loose. Fresh memory costs more than the
// sort, so where the upper halves would tell nothing, only the lower are kept.
typedef struct {
    Tag *whole; // it has one or the other
    uint16_t *halves;
} Tags;

static inline Tag tags_at(Tags tags, uint32_t place) {
    return tags.whole ? tags.whole[place] : tags.halves[place];
}

bool tags_make(Tags *tags, const pixsort_array *array, const SortOptions *options,
               const Paths *paths, Error *error);
void tags_free(Tags *tags); // accepts zeroed ones

enum { NO_EDGES = UINT8_MAX + 1 }; // a step that no two levels make

// The least step between two tags' levels that ends a segment.
uint32_t tags_edge_step(const Streaks *streaks);

// Whether these leave any segment to sort, whatever the picture.
static inline bool streaks_can_move(const Streaks *streaks) {
    return streaks->max_length != 1 && streaks->unsorted != 100;
}

enum { SEGMENT_SLACK = 32 }; // tags past a segment's end that may be read, to no effect

// A stable sort of one segment. Sets origins[i] to the place of the tag that is i-th by key. All
// three arrays are the segment's own, and `spare` has room for twice `count`.
void order_segment(const Tag *tags, const uint32_t *places, uint32_t count, uint64_t *spare,
                   uint32_t *origins);
