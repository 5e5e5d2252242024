#include "lib/sort/keys/axes.h"

#include "base/image.h"
#include "base/maths.h"

static Vector axis_along(Vector vector) {
    int64_t length = integer_sqrt((uint64_t)vector_dot(vector, vector)) + 1LL;
    for (int c = 0; c < 3; c++) vector.c[c] = vector.c[c] * AXIS_LENGTH / length;
    return vector;
}

// By power iteration.
Vector axis_of_most_variance(const Spread *spread, Vector taken, Random *random) {
    enum { STEPS = 24 };
    Vector axis;
    for (int c = 0; c < 3; c++)
        axis.c[c] = (int64_t)random_below(random, 2 * AXIS_LENGTH) - AXIS_LENGTH;
    for (int step = 0; step < STEPS; step++) {
        Vector next;
        for (int c = 0; c < 3; c++) next.c[c] = vector_dot(spread->covariance[c], axis) / 16;
        int64_t along = vector_dot(next, taken) / AXIS_LENGTH;
        for (int c = 0; c < 3; c++) next.c[c] -= along * taken.c[c] / AXIS_LENGTH;
        axis = axis_along(next);
    }
    return axis;
}

// It is the first channel, but in RGB it is a mixture.
Vector axis_of_lightness(pixsort_space space) {
    if (space != PIXSORT_SPACE_RGB) return (Vector){{AXIS_LENGTH, 0, 0}};
    return axis_along((Vector){
        {luma_times_256(255, 0, 0), luma_times_256(0, 255, 0), luma_times_256(0, 0, 255)}});
}

Vector axis_across(Vector a, Vector b) {
    Vector across;
    for (int c = 0; c < 3; c++)
        across.c[c] = (a.c[(c + 1) % 3] * b.c[(c + 2) % 3] - a.c[(c + 2) % 3] * b.c[(c + 1) % 3]) /
                      AXIS_LENGTH;
    return across;
}
