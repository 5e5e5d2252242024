// Rays from the centre, outward. Each square about the centre has eight more pixels than the one
// inside it, so at each a young ray forks off in every eighth of the turn, and pushes those beyond
// it one pixel aside.
//
// A young ray sorted alone would begin dark among neighbours that are well on their way, and show
// as a scratch. So where a segment goes far along both branches, they share the pixels before the
// fork at random. That takes knowing the segments, so each is handed over as a path of its own.
#include "lib/streak/internal.h"

#include <stdlib.h>

// Every ray ends on the border, so there is a group for each pixel of that.
static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    (void)error;
    int32_t width = paths->width, height = paths->height;
    paths->groups = width * height - MAX(width - 2, 0) * MAX(height - 2, 0);
    return true;
}

static Direction border_pixel(const Paths *paths, int32_t index) {
    int32_t width = paths->width, inner = paths->height - 2;
    if (index < width) return (Direction){index, 0};
    if (index < 2 * width) return (Direction){index - width, paths->height - 1};
    if (width == 1) return (Direction){0, index - 1};
    index -= 2 * width;
    return index < inner ? (Direction){0, index + 1} : (Direction){width - 1, index - inner + 1};
}

// Of the turn. An axis belongs to the eighth on its positive side, and a diagonal to the flat one.
typedef struct {
    const Paths *paths;
    Walker *walker;
    Direction axis, side;
    uint32_t number;
} Eighth;

typedef struct {
    int32_t out, aside; // along the eighth's axis and its side
} Spot;

// The place, or the gap if it is outside.
static inline uint32_t locate(const Eighth *eighth, Spot spot) {
    const Paths *paths = eighth->paths;
    int32_t x = paths->centre_x + spot.out * eighth->axis.x + spot.aside * eighth->side.x;
    int32_t y = paths->centre_y + spot.out * eighth->axis.y + spot.aside * eighth->side.y;
    return paths_hold(paths, x, y) ? paths_place(paths, x, y) : path_gap(paths);
}

// How far aside the young ray begins on a square: from 1 to out - 1. The golden ratio spreads these
// evenly, which keeps all rays straight. Alone it would draw a sunflower, so a little chance is
// added.
static inline int32_t beginning(const Eighth *eighth, int32_t out) {
    uint32_t share = (uint32_t)out * 0x9E3779B9U + eighth->number * 0x6A09E667U;
    share += chance_at((Random){eighth->number}, out) >> ceil_log2(out) / 2;
    return 1 + (int32_t)((uint64_t)share * (uint32_t)MAX(out - 1, 0) >> 32);
}

static inline Spot onward(const Eighth *eighth, Spot spot) {
    return (Spot){spot.out + 1, spot.aside + (spot.aside >= beginning(eighth, spot.out + 1))};
}

// The pixel that a young ray forks from.
static inline Spot stem_of(Spot young) {
    return (Spot){young.out - 1, young.aside - young.out % 2};
}

// Whether the segment at `before` goes on into `spot`, and a quarter farther or out of the picture.
static bool goes_far(const Eighth *eighth, uint32_t before, Spot spot) {
    for (int32_t first = spot.out; spot.out <= first + first / 4; spot = onward(eighth, spot)) {
        uint32_t place = locate(eighth, spot);
        if (place == path_gap(eighth->paths)) return spot.out > first;
        if (!eighth->walker->joins(eighth->walker, before, place)) return false;
        before = place;
    }
    return true;
}

static bool shares(const Eighth *eighth, Spot young) {
    const Spot stem = stem_of(young);
    bool foreign = (!stem.aside && eighth->side.x + eighth->side.y < 0) ||
                   (stem.aside == stem.out && eighth->axis.y);
    return eighth->walker->may_skip && !foreign && stem.out > 0 &&
           goes_far(eighth, locate(eighth, stem), young) &&
           goes_far(eighth, locate(eighth, stem), onward(eighth, stem));
}

// Follows a segment inward from its end. Each fork passed adds a bit to its `lot`, and it takes the
// pixels that draw that lot. Returns whether its ray has more, which then end at `*end`.
static bool walk_segment(const Eighth *eighth, Spot *end) {
    enum { DRAWS = 1 << 20 };
    Walker *walker = eighth->walker;
    uint32_t *last = walker->places + eighth->paths->longest, *first = last;
    uint32_t lot = 0, bits = 0, place = locate(eighth, *end);
    bool more = true;
    for (Spot spot = *end; lot < DRAWS; spot = *end) {
        const uint32_t label = label_of(spot.out, spot.aside);
        if (!bits || (chance_below((Random){eighth->number}, label, DRAWS) & bits) == lot)
            *--first = place;
        const Spot young = {spot.out, beginning(eighth, spot.out)};
        const bool is_young = spot.aside == young.aside;
        *end = is_young ? stem_of(young)
                        : (Spot){spot.out - 1, spot.aside - (spot.aside > young.aside)};
        // The centre is the first pixel of the ray that goes right.
        uint32_t before =
            end->out >= (eighth->number > 0) ? locate(eighth, *end) : path_gap(eighth->paths);
        more = more && !is_young && before != path_gap(eighth->paths);
        if (!walker->joins(walker, before, place)) break;
        if (end->aside == stem_of(young).aside && shares(eighth, young)) {
            lot = 2 * lot + is_young;
            bits = 2 * bits + 1;
        } else if (is_young) {
            break;
        }
        place = before;
    }
    walker->visit(walker, first, (uint32_t)(last - first), false);
    return more;
}

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    const Direction border = border_pixel(paths, (int32_t)group);
    const int32_t dx = border.x - paths->centre_x, dy = border.y - paths->centre_y;
    const Direction x = {dx < 0 ? -1 : 1, 0}, y = {0, dy < 0 ? -1 : 1};
    const bool steep = abs(dy) > abs(dx);
    const Eighth eighth = {paths, walker, steep ? y : x, steep ? x : y,
                           4 * steep + 2 * (dy < 0) + (dx < 0)};
    Spot end = {MAX(abs(dx), abs(dy)), MIN(abs(dx), abs(dy))};
    if (locate(&eighth, onward(&eighth, end)) != path_gap(paths)) return;
    while (walk_segment(&eighth, &end)) continue;
}

static int64_t phase(const Paths *paths, int64_t x, int64_t y, uint32_t length) {
    (void)paths;
    return integer_sqrt(x * x + y * y) * PHASE_ONE / length;
}

const PathKind ray_paths = {make, walk, label_by_offset, phase};
