// How well a picture is sorted, whichever program wrote it.
#include "bench/bench.h"

#include "base/maths.h"
#include "formats/read.h"
#include "tests/reference/assignment.h"

#include <math.h>
#include <stdlib.h>

pixsort_array array_copy(const Image *image, Error *error) {
    Rgba *colours = allocate(image_pixels(image), sizeof *colours, error);
    if (colours) image_read(image, 0, image_pixels(image), colours);
    return (pixsort_array){sizeof(pixsort_array),      colours,
                           .width = image->width,      .height = image->height,
                           .sample_type = PIXSORT_U16, .channels = 4};
}

bool score_distance(const Image *image, pixsort_space space, double *distance, Error *error) {
    pixsort_array array = array_copy(image, error);
    bool ok = array.samples && pixsort_distance(&array, space, distance, error) == PIXSORT_OK;
    free((void *)array.samples);
    return ok;
}

// Distance Preservation Quality (Barthel, Hezel, Jung and Schall, 2023), with p = 16, in 8-bit RGB.
//
// Let D(k) be the mean distance in colour from a pixel to its k nearest on the grid, taking the
// more alike first among those equally near, and D the mean between all pairs. The gain at k is
// max(1 - D(k) / D, 0). DPQ is the p-norm of the gains for every k, over that of an ideal in which
// the k nearest are the k most alike. It is at most 1, and higher is better ordered.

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

bool score_file(const char *path, size_t dpq_pixels, Score *score, Error *error) {
    Picture picture = {0};
    const Image *image = &picture.image;
    score->dpq = NAN;
    Error cause;
    if (!input_read(path, &picture, &cause)) return FAIL(error, "%s: %s", path, cause.message);
    bool ok = score_distance(image, PIXSORT_SPACE_LAB, &score->lab, error) &&
              score_distance(image, PIXSORT_SPACE_RGB, &score->rgb, error) &&
              (image_pixels(image) > dpq_pixels || dpq16(image, &score->dpq, error));
    picture_free(&picture);
    return ok;
}

static int32_t squared_distance(const uint8_t *a, const uint8_t *b) {
    int32_t sum = 0;
    for (int c = 0; c < 3; c++) sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

static bool cost_over_least(const Image *result, const Image *target, double *ratio, Error *error) {
    size_t count = image_pixels(result);
    int32_t *costs = allocate(count * count, sizeof *costs, error);
    if (!costs) return false;
    double cost = 0;
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++)
            costs[from * count + to] =
                squared_distance(result->samples + 3 * from, target->samples + 3 * to);
        cost += costs[from * count + from];
    }
    *ratio = cost / (double)least_assignment(costs, count);
    free(costs);
    return true;
}

bool score_against_best(const char *path, const char *target_path, double *ratio, Error *error) {
    Picture result = {0}, target = {0};
    bool ok = input_read(path, &result, error) && input_read(target_path, &target, error) &&
              cost_over_least(&result.image, &target.image, ratio, error);
    picture_free(&result);
    picture_free(&target);
    return ok;
}
