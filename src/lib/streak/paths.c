// Makes the paths. Lines and circles are here, as both follow lanes; the other kinds have a file
// each.
#include "base/array.h"
#include "lib/streak/internal.h"

#include <math.h>
#include <stdlib.h>

enum { LANE_BITS = UNIT_BITS };

static const int64_t ONE = 1LL << LANE_BITS;

// Lanes of one width would step from row to row in unison, which shows as moiré, so unless they are
// `even` they are from 1 to 1.5 pixels wide at random. Those on either side of number 0 mirror each
// other.
static int64_t lane_width(int32_t number, bool even) {
    return ONE + (even ? 0 : chance_below((Random){0}, abs(number), ONE / 2));
}

// Makes a lane for each group, from that of this number, which begins at `low`, to past the pixel
// `last`. Lane i is from bounds[i] to bounds[i + 1]. Those and `low` are in 2^-LANE_BITS.
static bool make_lanes(Paths *paths, int32_t number, int64_t low, int64_t last, bool even,
                       Error *error) {
    int64_t *bounds = paths->bounds = allocate(last - low / ONE + 3, sizeof *bounds, error);
    if (!bounds) return false;
    for (*bounds = low; *bounds <= last * ONE; bounds++)
        bounds[1] = *bounds + lane_width(number++, even);
    paths->groups = (uint32_t)(bounds - paths->bounds);
    return true;
}

void label_by_offset(const Paths *paths, const uint32_t *places, size_t count, uint32_t *labels) {
    const uint32_t width = paths->width, centre = label_of(paths->centre_x, paths->centre_y);
    for (size_t i = 0; i < count; i++)
        labels[i] = label_of(places[i] % width, places[i] / width) - centre;
}

// Parallel lines. The picture is mirrored and transposed until they run rightward and at most 45°
// down. A line is then the pixels whose `across - slope * along` falls in its lane. Lanes are
// numbered from the centre, so as the angle changes, the same lines turn about that.

typedef struct {
    int64_t length, step; // in pixels, and from one place to the next
    int64_t centre;
} Axis;

typedef struct {
    Axis along, across;
    int64_t corner; // the place where both are 0
    int64_t slope;  // from 0 to ONE
    bool steep;     // it was transposed
} Slant;

static Axis axis_of(int32_t length, int32_t step, int32_t centre, bool mirrored) {
    return mirrored ? (Axis){length, -step, length - 1 - centre} : (Axis){length, step, centre};
}

static Slant slant_of(const Paths *paths) {
    const Direction d = paths->direction;
    Axis x = axis_of(paths->width, 1, paths->centre_x, d.x < 0);
    Axis y = axis_of(paths->height, paths->width, paths->centre_y, d.y < 0);
    int64_t corner =
        paths_place(paths, d.x < 0 ? paths->width - 1 : 0, d.y < 0 ? paths->height - 1 : 0);
    return abs(d.x) >= abs(d.y) ? (Slant){x, y, corner, abs(d.y) * ONE / abs(d.x), false}
                                : (Slant){y, x, corner, abs(d.x) * ONE / abs(d.y), true};
}

// What the centre has for `across - slope * along`.
static int64_t pivot_of(Slant slant) {
    return slant.across.centre * ONE - slant.slope * slant.along.centre;
}

// A line's label where `along` is 0; it rises by one with that. It is made of how far the line is
// to the right of the centre, and how far it has to go to pass it. Neither jumps where mirroring or
// transposing sets in, and an even lane agrees with the uneven one that holds it.
static uint32_t label_line(const Paths *paths, Slant slant, uint32_t group) {
    const int64_t low = paths->bounds[group] - pivot_of(slant);
    const int64_t high = paths->bounds[group + 1] - pivot_of(slant);
    const int64_t aside = low > 0 ? low / ONE + 1 : high < 0 ? high / ONE - 1 : 0;
    // The lead is whole along an axis and in halves along a diagonal, so it is rounded at neither.
    const int64_t rate = slant.slope * ONE / (ONE + slant.slope * slant.slope / ONE);
    const int64_t lead = divide_down(aside * rate + ONE / 4, ONE);
    const bool flipped = (slant.along.step < 0) ^ (slant.across.step < 0) ^ slant.steep;
    return label_of(lead - slant.along.centre, flipped ? -aside : aside);
}

// Strips, one pixel wide from the first bound on, find a pixel's lane. Each meets at most two.
struct Strip {
    int64_t bound;      // where the second begins
    uint32_t labels[2]; // as from label_line
};

static bool make_strips(Paths *paths, Slant slant, Error *error) {
    const int64_t *bounds = paths->bounds;
    const size_t count = divide_up(bounds[paths->groups] - bounds[0], ONE);
    if (!(paths->strips = allocate(count, sizeof *paths->strips, error))) return false;
    for (uint32_t i = 0, group = 0; i < count; i++) {
        group += bounds[0] + i * ONE >= bounds[group + 1];
        paths->strips[i] = (Strip){bounds[group + 1],
                                   {label_line(paths, slant, group),
                                    label_line(paths, slant, MIN(group + 1, paths->groups - 1))}};
    }
    return true;
}

static bool make_lines(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    const Slant slant = slant_of(paths);
    const bool even = slant.slope % ONE == 0;
    int32_t number = 0;
    int64_t low = pivot_of(slant) - lane_width(0, even) / 2;
    while (low > -slant.slope * (slant.along.length - 1)) low -= lane_width(--number, even);
    return make_lanes(paths, number, low, slant.across.length - 1, even, error) &&
           make_strips(paths, slant, error);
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

static void label_lines(const Paths *paths, const uint32_t *places, size_t count,
                        uint32_t *labels) {
    const Slant slant = slant_of(paths);
    const Direction d = paths->direction;
    const uint32_t width = paths->width, height = paths->height;
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = places[i] % width, row = places[i] / width;
        const uint32_t x = d.x < 0 ? width - 1 - column : column;
        const uint32_t y = d.y < 0 ? height - 1 - row : row;
        const uint32_t along = slant.steep ? y : x, across = slant.steep ? x : y;
        const int64_t offset = across * ONE - slant.slope * along;
        const Strip *strip = paths->strips + ((offset - paths->bounds[0]) >> LANE_BITS);
        labels[i] = strip->labels[offset >= strip->bound] + along;
    }
}

static int64_t phase_on_lines(const Paths *paths, int64_t x, int64_t y, uint32_t length) {
    return (paths->direction.x * x + paths->direction.y * y) / (UNIT_LENGTH / PHASE_ONE) / length;
}

static const PathKind line_paths = {make_lines, walk_lines, label_lines, phase_on_lines};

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
    return make_lanes(paths, 0, ONE, integer_sqrt(farthest) + 1, false, error);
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

// Sectors, which are `length` wide at a third of the side from the centre. The angle is measured
// along a diamond, which is never 5° out. It rises over one half of the turn and falls over the
// other, so that there need be no whole number of them.
static int64_t phase_on_circles(const Paths *paths, int64_t x, int64_t y, uint32_t length) {
    return x * PHASE_ONE * MAX(paths->side, length) / (MAX(2 * (llabs(x) + llabs(y)), 1) * length);
}

static const PathKind circle_paths = {make_circles, walk_circles, label_by_offset,
                                      phase_on_circles};

static const PathKind *const kinds[] = {[PIXSORT_PATHS_LINES] = &line_paths,
                                        [PIXSORT_PATHS_CIRCLES] = &circle_paths,
                                        [PIXSORT_PATHS_RAYS] = &ray_paths,
                                        [PIXSORT_PATHS_FLOW] = &flow_paths};

bool paths_make(Paths *paths, const pixsort_array *array, const SortOptions *options,
                Error *error) {
    const Streaks *streaks = options->streaks;
    const bool is_round =
        streaks->paths == PIXSORT_PATHS_CIRCLES || streaks->paths == PIXSORT_PATHS_RAYS;
    const double x = is_round ? streaks->centre_x : 0.5, y = is_round ? streaks->centre_y : 0.5;
    // Each is one product and one rounding, which IEEE 754 fixes.
    *paths = (Paths){.kind = kinds[streaks->paths],
                     .width = (int32_t)array->width,
                     .height = (int32_t)array->height,
                     .side = integer_sqrt(array_cells(array)),
                     .seed = options->seed,
                     .memory = streaks->memory,
                     .direction = direction_of(options->angle),
                     .centre_x = (int32_t)lround(x * (array->width - 1)),
                     .centre_y = (int32_t)lround(y * (array->height - 1))};
    // A ring has 4 gaps, and at most 6 pixels to a row where it is steep or a column where it is
    // not.
    paths->longest = 6 * (array->width + array->height) + 5;
    return paths->kind->make(paths, array, error);
}

void paths_free(Paths *paths) {
    free(paths->bounds);
    free(paths->strips);
    tracks_free(paths->tracks);
}
