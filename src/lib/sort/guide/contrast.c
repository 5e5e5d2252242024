// Sharpens a picture's wishes.
//
// A smooth sort would cross the outline of a flat shape with hardly a step, by putting middling
// colours on both sides. Wishes that overshoot there draw the extremes to it, so the shape shows.
#include "base/parallel.h"
#include "lib/sort/guide.h"

#include <stdlib.h>

enum { RADIUS_SHARE = 12, BLURS = 2 }; // the radius is that share of the longer side

typedef struct {
    const Coordinates *from;
    Coordinates *to;
    int64_t length, lines, radius;
} Blurring;

// Averages along one line, whose ends go on for ever, and writes it as a column.
static void blur_line(void *context, size_t line) {
    const Blurring *work = context;
    const Coordinates *from = work->from + (int64_t)line * work->length;
    int64_t radius = work->radius, last = work->length - 1, sums[3] = {0};
    int64_t share = (1LL << 24) / (2 * radius + 1);
    // Across a thin image, the radius is many times the line's length.
    int64_t within = MIN(radius, last);
    for (int c = 0; c < 3; c++) {
        sums[c] = radius * from[0].c[c] + (radius - within) * from[last].c[c];
        for (int64_t i = 0; i < within; i++) sums[c] += from[i].c[c];
    }
    for (int64_t i = 0; i <= last; i++) {
        for (int c = 0; c < 3; c++) {
            sums[c] += from[MIN(i + radius, last)].c[c];
            work->to[i * work->lines + (int64_t)line].c[c] = (int32_t)(sums[c] * share / (1 << 24));
            sums[c] -= from[MAX(i - radius, 0)].c[c];
        }
    }
}

bool wishes_sharpen(const Wishes *given, const SortOptions *options, Error *error) {
    const Grid *grid = &given->grid;
    Coordinates *wishes = given->at;
    size_t cells = grid_pixels(grid);
    Coordinates *blurred = allocate(2 * cells, sizeof *blurred, error);
    if (!blurred) return false;
    Coordinates *turned = blurred + cells;
    int64_t radius = grid_longer_side(grid) / RADIUS_SHARE;
    for (int i = 0; i < BLURS; i++) {
        parallel_for((size_t)grid->height, blur_line,
                     &(Blurring){i ? blurred : wishes, turned, grid->width, grid->height, radius});
        parallel_for((size_t)grid->width, blur_line,
                     &(Blurring){turned, blurred, grid->height, grid->width, radius});
    }
    // A strong pull shows outlines with less, and each overshoot is a departure from the guide.
    int64_t overshoot = 4LL * BOLDNESS_ONE - 3LL * guide_boldness(options); // in 16 * BOLDNESS_ONE
    for (size_t i = 0; i < cells; i++)
        for (int c = 0; c < 3; c++)
            wishes[i].c[c] +=
                (int32_t)((wishes[i].c[c] - blurred[i].c[c]) * overshoot / (16LL * BOLDNESS_ONE));
    free(blurred);
    return true;
}
