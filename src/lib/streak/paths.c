// Makes the paths. Lines and circles are here, as both follow lanes; the other kinds have a file
// each.
#include "base/array.h"
#include "lib/streak/internal.h"

#include <math.h>
#include <stdlib.h>

enum { LANE_BITS = UNIT_BITS };

static const int64_t ONE = 1LL << LANE_BITS;

// Cuts the span from `first` to past `last`, in pixels, into a lane for each group. Lane i is from
// bounds[i] to bounds[i + 1], in 2^-LANE_BITS. Lanes of one width would step from row to row in
// unison, which shows as moiré, so unless they are `even` they are from 1 to 1.5 wide at random.
static bool make_lanes(Paths *paths, int32_t first, int32_t last, bool even, Error *error) {
    int64_t *bounds = paths->bounds = allocate((size_t)(last - first) + 2, sizeof *bounds, error);
    if (!bounds) return false;
    Random random = {0};
    for (*bounds = first * ONE; *bounds <= last * ONE; bounds++)
        bounds[1] = *bounds + ONE + (even ? 0 : random_below(&random, ONE / 2));
    paths->groups = (uint32_t)(bounds - paths->bounds);
    return true;
}

// Parallel lines. The picture is mirrored and transposed until they run rightward and at most 45°
// down. A line is then the pixels whose `across - slope * along` falls in its lane.

typedef struct {
    int64_t length, step; // in pixels, and from one place to the next
} Axis;

typedef struct {
    Axis along, across;
    int64_t corner; // the place where both are 0
    int64_t slope;  // from 0 to ONE
} Slant;

static Slant slant_of(const Paths *paths) {
    const Direction d = paths->direction;
    Axis x = {paths->width, d.x < 0 ? -1 : 1};
    Axis y = {paths->height, d.y < 0 ? -paths->width : paths->width};
    int64_t corner =
        paths_place(paths, d.x < 0 ? paths->width - 1 : 0, d.y < 0 ? paths->height - 1 : 0);
    return abs(d.x) >= abs(d.y) ? (Slant){x, y, corner, abs(d.y) * ONE / abs(d.x)}
                                : (Slant){y, x, corner, abs(d.x) * ONE / abs(d.y)};
}

static bool make_lines(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    const Slant slant = slant_of(paths);
    int32_t drop = (int32_t)divide_up(slant.slope * (slant.along.length - 1), ONE);
    return make_lanes(paths, -drop, (int32_t)slant.across.length - 1, slant.slope % ONE == 0,
                      error);
}

static void walk_lines(const Paths *paths, uint32_t group, Walker *walker) {
    const Slant slant = slant_of(paths);
    const int64_t low = paths->bounds[group], high = paths->bounds[group + 1];
    const int64_t bottom = (slant.across.length - 1) * ONE;
    // The stretch in which the lane meets the picture.
    int64_t first = 0, end = slant.along.length;
    if (slant.slope) {
        first = high > 0 ? 0 : -high / slant.slope + 1;
        end = MIN(end, (bottom - low) / slant.slope + 1);
    }
    uint32_t *places = walker->places;
    int64_t count = 0;
    int64_t place = slant.corner + first * slant.along.step;
    if (!slant.slope) {
        place += group * slant.across.step;
        for (; count < end; count++, place += slant.along.step) places[count] = (uint32_t)place;
    } else {
        // `top` is the lane's upper bound, rounded up by the shift.
        int64_t top = low + first * slant.slope + ONE - 1;
        for (int64_t along = first; along < end; along++) {
            int64_t from = MAX(top, 0) >> LANE_BITS;
            int64_t to = MIN((top + high - low) >> LANE_BITS, slant.across.length);
            // A lane holds one or two pixels here, with no pattern that a branch could learn.
            places[count] = (uint32_t)(place + from * slant.across.step);
            places[count + 1] = places[count] + (uint32_t)slant.across.step;
            count += to - from;
            top += slant.slope;
            place += slant.along.step;
        }
    }
    walker->visit(walker, places, (uint32_t)count, false);
}

static uint32_t phase_on_lines(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    // Measured from the corner where the lines begin, so that it is never negative.
    const Direction d = paths->direction;
    int64_t along = (int64_t)d.x * (d.x < 0 ? x - paths->width : x) +
                    (int64_t)d.y * (d.y < 0 ? y - paths->height : y);
    return (uint32_t)(along / (UNIT_LENGTH / PHASE_ONE)) / length;
}

static const PathKind line_paths = {make_lines, walk_lines, phase_on_lines};

// Rings about the centre, clockwise. A ring is the pixels whose distance falls in its lane.

typedef struct {
    int64_t first, last;
} Span;

// The offsets from `centre` that lie in a side of this length, when counted in this direction.
static Span offsets(int32_t centre, int32_t length, int32_t sign) {
    return sign > 0 ? (Span){-centre, length - 1 - centre} : (Span){centre - length + 1, centre};
}

static int64_t square(int64_t value) { return value * value; }

static bool make_circles(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    Span x = offsets(paths->centre_x, paths->width, 1);
    Span y = offsets(paths->centre_y, paths->height, 1);
    int64_t farthest = square(MAX(-x.first, x.last)) + square(MAX(-y.first, y.last));
    return make_lanes(paths, 1, (int32_t)integer_sqrt(farthest) + 1, false, error);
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

static void walk_circles(const Paths *paths, uint32_t group, Walker *walker) {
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
static uint32_t phase_on_circles(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    int64_t dx = x - paths->centre_x, dy = y - paths->centre_y, sum = llabs(dx) + llabs(dy);
    int64_t half_turn = (int64_t)MAX(paths->side / length, 1) * PHASE_ONE;
    int64_t turned = half_turn * (sum - dx) / MAX(2 * sum, 1);
    return (uint32_t)(dy < 0 ? 2 * half_turn - turned : turned);
}

static const PathKind circle_paths = {make_circles, walk_circles, phase_on_circles};

static const PathKind *const kinds[] = {[PIXSORT_PATHS_LINES] = &line_paths,
                                        [PIXSORT_PATHS_CIRCLES] = &circle_paths,
                                        [PIXSORT_PATHS_RAYS] = &ray_paths,
                                        [PIXSORT_PATHS_FLOW] = &flow_paths};

bool paths_make(Paths *paths, const pixsort_array *array, const SortOptions *options,
                Error *error) {
    const Streaks *streaks = options->streaks;
    // Each is one product and one rounding, which IEEE 754 fixes.
    *paths = (Paths){.kind = kinds[streaks->paths],
                     .width = (int32_t)array->width,
                     .height = (int32_t)array->height,
                     .side = integer_sqrt(array_cells(array)),
                     .seed = options->seed,
                     .direction = direction_of(options->angle),
                     .centre_x = (int32_t)lround(streaks->centre_x * (array->width - 1)),
                     .centre_y = (int32_t)lround(streaks->centre_y * (array->height - 1))};
    // A ring has 4 gaps, and at most 6 pixels to a row where it is steep or a column where it is
    // not.
    paths->longest = 6 * (array->width + array->height) + 5;
    return paths->kind->make(paths, array, error);
}

void paths_free(Paths *paths) {
    free(paths->bounds);
    tracks_free(paths->tracks);
}
