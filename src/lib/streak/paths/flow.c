// Paths along the picture's contours. field.c finds those, and strokes.c lays the paths.
#include "lib/streak/paths/kinds.h"

#include "base/base.h"
#include "lib/streak/paths/strokes.h"

#include <stdlib.h>

static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    Field field;
    bool ok = field_find(&field, array, paths->side, error) &&
              tracks_open(&paths->tracks, paths->width, paths->height, error) &&
              strokes_lay(paths, &field, error);
    free(field.headings);
    paths->groups = paths->tracks.count;
    paths->longest = LONGEST_STROKE + paths->tracks.speck_count;
    return ok;
}

// Whether a segment could go straight from one place to another, through those between.
static bool bridges(const Paths *paths, const Walker *walker, int32_t from, int32_t to) {
    const int32_t width = paths->width;
    const int32_t dx = to % width - from % width, dy = to / width - from / width;
    const int32_t steps = MAX(abs(dx), abs(dy));
    for (int32_t i = 1, before = from; steps > 1 && i <= steps; i++) {
        int32_t place = from + dy * i / steps * width + dx * i / steps;
        if (!walker->joins(walker, before, place)) return false;
        before = place;
    }
    return true;
}

// A bristle hops over other strokes' pixels, but must not carry a segment over a thin wall.
static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    const int32_t width = paths->width;
    uint32_t *places = walker->places, count = tracks_walk(&paths->tracks, group, places),
             first = 0;
    for (uint32_t i = 1; i < count; i++) {
        int32_t apart = abs((int32_t)(places[i] - places[i - 1]));
        bool adjoins = (apart == 1) | (abs(apart - width) <= 1); // unless a hop can span a row
        if ((adjoins && width > 2 * TRACK_REACH) ||
            bridges(paths, walker, places[i - 1], places[i]))
            continue;
        walker->visit(walker, places + first, i - first, false);
        first = i;
    }
    walker->visit(walker, places + first, count - first, false);
}

// Strokes run every way, so the bands simply lie aslant.
static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    (void)paths;
    return (uint32_t)(x + y) * PHASE_ONE / length;
}

const PathKind flow_paths = {make, walk, phase};
