#include "bench/score.h"

#include "base/base.h"
#include "bench/dpq.h"
#include "formats/read.h"
#include "lib/cells/layout.h"
#include "tests/reference/assignment.h"

#include <math.h>
#include <stdlib.h>

bool score_file(const char *path, size_t dpq_pixels, Score *score, Error *error) {
    Picture picture = {0};
    View view = {0};
    score->dpq = NAN;
    Error cause;
    if (!input_read(path, &picture, &cause)) return FAIL(error, "%s: %s", path, cause.message);
    bool ok =
        view_open(&picture.image, &view, error) &&
        pixsort_distance(&view.array, PIXSORT_SPACE_LAB, &score->lab, error) == PIXSORT_OK &&
        pixsort_distance(&view.array, PIXSORT_SPACE_RGB, &score->rgb, error) == PIXSORT_OK &&
        (image_pixels(&picture.image) > dpq_pixels || dpq16(&picture.image, &score->dpq, error));
    view_close(&view);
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
