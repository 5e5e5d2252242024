// Parallel lines. The picture is mirrored and transposed until they run rightward and at most 45°
// down. A line is then the pixels whose `across - slope * along` falls in its lane.
#include "lib/streak/paths/kinds.h"

#include "base/base.h"

#include <stdlib.h>

static const int64_t ONE = 1LL << LANE_BITS;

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

static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    (void)array;
    const Slant slant = slant_of(paths);
    int32_t drop = (int32_t)divide_up(slant.slope * (slant.along.length - 1), ONE);
    return lanes_make(paths, -drop, (int32_t)slant.across.length - 1, slant.slope % ONE == 0,
                      error);
}

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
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

static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    // Measured from the corner where the lines begin, so that it is never negative.
    const Direction d = paths->direction;
    int64_t along = (int64_t)d.x * (d.x < 0 ? x - paths->width : x) +
                    (int64_t)d.y * (d.y < 0 ? y - paths->height : y);
    return (uint32_t)(along / (UNIT_LENGTH / PHASE_ONE)) / length;
}

const PathKind line_paths = {make, walk, phase};
