// Bringing a scaled shape to an exact count of pixels, where that shows least.
#pragma once

#include "lib/cells/plane.h"

// `levels` has no gap between rows, and `count` or more pixels that are INSIDE. Afterward just
// `count` are above zero.
bool trim_to_count(const Plane *levels, size_t count, Error *error);
