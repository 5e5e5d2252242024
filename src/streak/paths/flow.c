// Paths along the picture's contours. field.c finds those, and strokes.c lays the paths.
#include "streak/paths/kinds.h"

#include "streak/paths/strokes.h"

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

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    uint32_t count = tracks_walk(&paths->tracks, group, walker->places);
    walker->visit(walker, walker->places, count, false);
}

// Strokes run every way, so the bands simply lie aslant.
static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    (void)paths;
    return (uint32_t)(x + y) * PHASE_ONE / length;
}

const PathKind flow_paths = {make, walk, phase};
