// Rings about the centre, clockwise. A ring is the pixels whose distance falls in its lane.
#include "lib/streak/paths/kinds.h"

#include "base/base.h"

#include <stdlib.h>

typedef struct {
    int64_t first, last;
} Span;

// The offsets from `centre` that lie in a side of this length, when counted in this direction.
static Span offsets(int32_t centre, int32_t length, int32_t sign) {
    return sign > 0 ? (Span){-centre, length - 1 - centre} : (Span){centre - length + 1, centre};
}

static int64_t square(int64_t value) { return value * value; }

static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    Span x = offsets(paths->centre_x, paths->width, 1);
    Span y = offsets(paths->centre_y, paths->height, 1);
    int64_t farthest = square(MAX(-x.first, x.last)) + square(MAX(-y.first, y.last));
    return lanes_make(paths, 1, (int32_t)integer_sqrt(farthest) + 1, false, error);
}

// The least whole squared distance that reaches this bound. 12 bits of its fraction count.
static int64_t squared_bound(int64_t bound) {
    return (int64_t)divide_up(square(bound >> (LANE_BITS - 12)), 1 << 24);
}

// The greatest n with n² below `limit`, or -1.
static int64_t root_below(int64_t limit) {
    return limit > 0 ? (int64_t)integer_sqrt(limit - 1) : -1;
}

// Adds an eighth of the ring, from an axis to the diagonal on one side of it: the pixels whose
// squared distance is in `ring`. It holds the diagonal or else the axis.
static uint32_t *add_eighth(const Paths *paths, Direction axis, Direction side, bool diagonal,
                            Span ring, uint32_t *places) {
    Span x = offsets(paths->centre_x, paths->width, axis.x + side.x);
    Span y = offsets(paths->centre_y, paths->height, axis.y + side.y);
    Span outs = axis.x ? x : y, asides = axis.x ? y : x;
    if (outs.last < 1) return places;
    int64_t aside =
        MAX(MAX(asides.first, diagonal), root_below(ring.first - square(outs.last)) + 1);
    for (int64_t top = MIN(outs.last, root_below(ring.last + 1 - square(aside)));
         aside <= asides.last; aside++) {
        int64_t least = MAX(outs.first, aside + !diagonal);
        while (top >= least && square(top) + square(aside) > ring.last) top--;
        if (top < least) break;
        for (int64_t out = top; out >= least && square(out) + square(aside) >= ring.first; out--)
            *places++ =
                paths_place(paths, (int32_t)(paths->centre_x + out * axis.x + aside * side.x),
                            (int32_t)(paths->centre_y + out * axis.y + aside * side.y));
    }
    return places;
}

static uint32_t *add_quarter(const Paths *paths, Direction axis, Span ring, uint32_t *places) {
    const Direction next = {-axis.y, axis.x};
    uint32_t *middle = add_eighth(paths, axis, next, false, ring, places);
    uint32_t *end = add_eighth(paths, next, axis, true, ring, middle);
    for (uint32_t *back = end; back - middle > 1; middle++) { // the second was found backward
        uint32_t place = *--back;
        *back = *middle;
        *middle = place;
    }
    return end;
}

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    static const Direction axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const Span ring = {squared_bound(paths->bounds[group]),
                       squared_bound(paths->bounds[group + 1]) - 1};
    const int32_t radius = (int32_t)root_below(ring.first) + 1;
    const int32_t x = paths->centre_x, y = paths->centre_y;
    uint32_t *end = walker->places;
    if (!group && paths_hold(paths, x, y)) *end++ = paths_place(paths, x, y);
    for (const Direction *axis = axes; axis < axes + COUNT_OF(axes); axis++) {
        // A quarter with both its ends in the picture lies wholly in it.
        if (!paths_hold(paths, x + axis->x * radius, y + axis->y * radius))
            *end++ = path_gap(paths);
        end = add_quarter(paths, *axis, ring, end);
    }
    walker->visit(walker, walker->places, (uint32_t)(end - walker->places), true);
}

// An even number of sectors, which are `length` wide at a third of the side from the centre. The
// angle is measured along a diamond, which is never 5° out.
static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    int64_t dx = x - paths->centre_x, dy = y - paths->centre_y, sum = llabs(dx) + llabs(dy);
    int64_t half_turn = (int64_t)MAX(paths->side / length, 1) * PHASE_ONE;
    int64_t turned = half_turn * (sum - dx) / MAX(2 * sum, 1);
    return (uint32_t)(dy < 0 ? 2 * half_turn - turned : turned);
}

const PathKind circle_paths = {make, walk, phase};
