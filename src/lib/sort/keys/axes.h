// Directions among the keys. An axis is AXIS_LENGTH long.
#pragma once

#include "base/maths.h"
#include "lib/sort/keys/survey.h"

enum { AXIS_LENGTH = 1 << 10 };

static inline int64_t vector_dot(Vector a, Vector b) {
    return a.c[0] * b.c[0] + a.c[1] * b.c[1] + a.c[2] * b.c[2];
}

// At right angles to `taken`, which may be zero. It is zero if the colours do not vary so, and
// chance decides which way it points.
Vector axis_of_most_variance(const Spread *spread, Vector taken, Random *random);

// From dark to light.
Vector axis_of_lightness(pixsort_space space);

// At right angles to two axes that are at right angles themselves.
Vector axis_across(Vector a, Vector b);
