// Paths along the picture's contours. field.c finds those, and strokes.c lays the paths.
#include "streak/paths/kinds.h"

#include "core/array.h"
#include "core/size.h"
#include "streak/paths/links.h"
#include "streak/paths/strokes.h"

#include <stdlib.h>

// There is room for a path a pixel, but most of those pages are never touched.
static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    Field field;
    bool ok = field_find(&field, array, paths->side, error) &&
              (paths->links = allocate(array_cells(array), sizeof *paths->links, error)) &&
              (paths->firsts = allocate(array_cells(array), sizeof *paths->firsts, error));
    if (ok) strokes_lay(paths, &field);
    free(field.headings);
    return ok;
}

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    const uint16_t *links = paths->links;
    const int32_t width = paths->width;
    const uint32_t longest = paths_longest(paths);
    uint32_t *places = walker->places, place = paths->firsts[group];
    for (bool ended = false; !ended;) {
        uint32_t count = 0;
        while (!ended && count < longest) {
            uint16_t link = links[places[count++] = place];
            ended = link_ends(link);
            place += link_dy(link) * width + link_dx(link);
        }
        walker->visit(walker, places, count, false);
    }
}

// Strokes run every way, so the bands simply lie aslant.
static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    (void)paths;
    return (uint32_t)(x + y) * PHASE_ONE / length;
}

const PathKind flow_paths = {make, walk, phase};
