// Paths along the picture's contours. field.c finds those, and strokes.c lays the paths.
#include "streak/paths/kinds.h"

#include "core/array.h"
#include "core/size.h"
#include "streak/paths/links.h"
#include "streak/paths/strokes.h"

#include <stdlib.h>

// A group is the paths that begin in one row.
static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    Field field;
    bool ok = field_find(&field, array, paths->side, error) &&
              (paths->links = allocate(array_cells(array), sizeof *paths->links, error));
    if (ok) strokes_lay(paths, &field);
    free(field.headings);
    paths->groups = (uint32_t)paths->height;
    return ok;
}

static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    const uint16_t *links = paths->links;
    const int32_t width = paths->width;
    const uint32_t longest = paths_longest(paths);
    uint32_t *places = walker->places;
    for (uint32_t first = group * width; first < (group + 1) * width; first++) {
        if (!(links[first] & LINK_FIRST)) continue;
        uint32_t count = 0;
        for (uint32_t place = first;;) {
            uint16_t link = links[places[count++] = place];
            if (link_ends(link) || count == longest) {
                walker->visit(walker, places, count, false);
                if (link_ends(link)) break;
                count = 0;
            }
            place += link_dy(link) * width + link_dx(link);
        }
    }
}

// Strokes run every way, so the bands simply lie aslant.
static uint32_t phase(const Paths *paths, int32_t x, int32_t y, uint32_t length) {
    (void)paths;
    return (uint32_t)(x + y) * PHASE_ONE / length;
}

const PathKind flow_paths = {make, walk, phase};
