// Scaling a plane of bytes whose outline, where it crosses INSIDE, is what matters.
#pragma once

#include "lib/cells/plane.h"

enum { INSIDE = 128 }; // this level and above

// If the plane has only 0 and 255, gives its staircases the greys of the slopes that they stand
// for, so that they enlarge as lines and curves. Corners stay sharp, and no pixel changes sides.
void outline_soften(const Plane *plane);

// A filter that overshoots would leave a nub wherever its ripple crossed INSIDE.
static inline bool outline_resize(const Plane *from, const Plane *to, Error *error) {
    return plane_resize(from, to, PLANE_OF_BYTES, FILTER_SOFT, error);
}
