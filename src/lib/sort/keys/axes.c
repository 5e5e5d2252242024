#include "lib/sort/keys.h"

#include "base/image.h"
#include "base/maths.h"

static Vec3 axis_along(Vec3 vector) {
    int64_t length = integer_sqrt((uint64_t)dot3(vector, vector)) + 1LL;
    for (int c = 0; c < 3; c++) vector.c[c] = vector.c[c] * AXIS_LENGTH / length;
    return vector;
}

// By power iteration.
Vec3 axis_of_most_variance(const Moments *moments, Vec3 taken, Random *random) {
    enum { STEPS = 24 };
    Vec3 axis;
    for (int c = 0; c < 3; c++)
        axis.c[c] = (int64_t)random_below(random, 2 * AXIS_LENGTH) - AXIS_LENGTH;
    for (int step = 0; step < STEPS; step++) {
        Vec3 next;
        for (int c = 0; c < 3; c++) next.c[c] = dot3(moments->covariance[c], axis) / 16;
        int64_t along = dot3(next, taken) / AXIS_LENGTH;
        for (int c = 0; c < 3; c++) next.c[c] -= along * taken.c[c] / AXIS_LENGTH;
        axis = axis_along(next);
    }
    return axis;
}

// It is the first channel, but in RGB it is a mixture.
Vec3 axis_of_lightness(pixsort_space space) {
    if (space != PIXSORT_SPACE_RGB) return (Vec3){{AXIS_LENGTH, 0, 0}};
    return axis_along(
        (Vec3){{luma_times_256(255, 0, 0), luma_times_256(0, 255, 0), luma_times_256(0, 0, 255)}});
}

Vec3 axis_across(Vec3 a, Vec3 b) {
    Vec3 across;
    for (int c = 0; c < 3; c++)
        across.c[c] = (a.c[(c + 1) % 3] * b.c[(c + 2) % 3] - a.c[(c + 2) % 3] * b.c[(c + 1) % 3]) /
                      AXIS_LENGTH;
    return across;
}
