#include "lib/streak/paths/kinds.h"

#include "base/array.h"
#include "base/base.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

static const PathKind *const kinds[] = {[PIXSORT_PATHS_LINES] = &line_paths,
                                        [PIXSORT_PATHS_CIRCLES] = &circle_paths,
                                        [PIXSORT_PATHS_RAYS] = &ray_paths,
                                        [PIXSORT_PATHS_FLOW] = &flow_paths};

bool paths_make(Paths *paths, const pixsort_array *array, const SortOptions *options,
                Error *error) {
    const Streaks *streaks = options->streaks;
    // Each is one product and one rounding, which IEEE 754 fixes.
    *paths = (Paths){.kind = streaks->paths,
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
    return kinds[paths->kind]->make(paths, array, error);
}

void paths_free(Paths *paths) {
    free(paths->bounds);
    tracks_free(&paths->tracks);
}

void paths_walk(const Paths *paths, uint32_t group, Walker *walker) {
    kinds[paths->kind]->walk(paths, group, walker);
}

uint32_t paths_phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    return kinds[paths->kind]->phase(paths, x, y, length);
}

bool lanes_make(Paths *paths, int32_t first, int32_t last, bool even, Error *error) {
    const int64_t one = 1LL << LANE_BITS;
    int64_t *bounds = paths->bounds = allocate((size_t)(last - first) + 2, sizeof *bounds, error);
    if (!bounds) return false;
    Random random = {0};
    for (*bounds = first * one; *bounds <= last * one; bounds++)
        bounds[1] = *bounds + one + (even ? 0 : random_below(&random, one / 2));
    paths->groups = (uint32_t)(bounds - paths->bounds);
    return true;
}
