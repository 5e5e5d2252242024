#include "bench/dpq.h"

#include "base/base.h"
#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

enum { POWER = 16, COLOUR_BITS = 18 }; // the bits hold a squared distance, up to 3 * 255^2

typedef struct {
    int32_t x, y, r, g, b;
} Point;

static size_t find_points(const Image *image, Point *points) {
    size_t count = 0;
    for (size_t i = 0; i < image_pixels(image); i++) {
        Rgba colour;
        image_read(image, i, 1, &colour);
        if (colour.a)
            points[count++] = (Point){(int32_t)(i % image->width), (int32_t)(i / image->width),
                                      colour.r >> 8, colour.g >> 8, colour.b >> 8};
    }
    return count;
}

static uint64_t squared(int64_t value) { return (uint64_t)(value * value); }

static int compare_ranks(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Adds to sums[k] the distance in colour from `centre` to its kth nearest, the 0th being itself.
static void add_distances(const Point *points, size_t count, Point centre, bool on_grid,
                          uint64_t *ranks, double *sums) {
    for (size_t i = 0; i < count; i++) {
        Point p = points[i];
        uint64_t place = on_grid ? squared(p.x - centre.x) + squared(p.y - centre.y) : 0;
        ranks[i] = place << COLOUR_BITS |
                   (squared(p.r - centre.r) + squared(p.g - centre.g) + squared(p.b - centre.b));
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t k = 0; k < count; k++) sums[k] += sqrt((double)(ranks[k] % (1U << COLOUR_BITS)));
}

static double norm_of_gains(const double *sums, size_t count) {
    double all = 0, nearest = 0, powers = 0;
    for (size_t k = 1; k < count; k++) all += sums[k];
    for (size_t k = 1; k < count; k++) {
        nearest += sums[k];
        powers += pow(fmax(1 - nearest / (double)k / (all / (double)(count - 1)), 0), POWER);
    }
    return pow(powers, 1.0 / POWER);
}

// Draws the samples, no two the same, to the front.
static void draw_samples(Point *points, size_t count) {
    Random random = {0};
    for (size_t i = 0; i < DPQ_SAMPLES; i++) {
        size_t other = i + random_evenly_below(&random, (uint32_t)(count - i));
        Point held = points[i];
        points[i] = points[other];
        points[other] = held;
    }
}

bool dpq16(const Image *image, double *quality, Error *error) {
    size_t most = image_pixels(image);
    Point *points = allocate(most, sizeof *points, error);
    uint64_t *ranks = allocate(most, sizeof *ranks, error);
    double *actual = allocate(most, sizeof *actual, error);
    double *ideal = allocate(most, sizeof *ideal, error);
    bool ok = points && ranks && actual && ideal;
    if (ok) {
        size_t count = find_points(image, points);
        size_t centres = count > DPQ_EXACT_PIXELS ? DPQ_SAMPLES : count;
        if (centres < count) draw_samples(points, count);
        for (size_t i = 0; i < centres; i++) {
            add_distances(points, count, points[i], true, ranks, actual);
            add_distances(points, count, points[i], false, ranks, ideal);
        }
        double best = norm_of_gains(ideal, count);
        *quality = best > 0 ? norm_of_gains(actual, count) / best : NAN;
    }
    free(points);
    free(ranks);
    free(actual);
    free(ideal);
    return ok;
}
