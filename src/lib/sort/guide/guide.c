#include "lib/sort/guide.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <stdlib.h>
#include <string.h>

enum { GAIN_BITS = 24, SAMPLES = 1 << 14 };

// Turns wishes into keys.
typedef struct {
    const Grid *grid;
    const Coordinates *wishes;
    uint32_t *plane;
    int64_t gain;
    Vec3 offset; // both times 2^GAIN_BITS
} Fitting;

// Gives the wishes the mean and the spread of the image's own colours, as far as keys have room,
// so that a faint guide pulls as hard as a bold one.
static void fit(Fitting *work, const Moments *moments) {
    size_t cells = MAX(grid_pixels(work->grid), 1), step = cells / SAMPLES | 1;
    int64_t variance = 0, longest = 1; // the variance is in sixteenths, as the spread's is
    Range range = {work->wishes[0], work->wishes[0]};
    Vec3 mean;
    for (size_t i = 0; i < cells; i++) range_include(&range, work->wishes[i]);
    for (int c = 0; c < 3; c++) {
        int64_t sum = 0, squares = 0, count = 0;
        for (size_t i = 0; i < cells; i += step, count++) {
            sum += work->wishes[i].c[c];
            squares += (int64_t)work->wishes[i].c[c] * work->wishes[i].c[c];
        }
        mean.c[c] = sum / count;
        variance += 16 * MAX(squares / count - mean.c[c] * mean.c[c], 0);
        longest = MAX(longest, range.high.c[c] - range.low.c[c]);
    }
    const int64_t room = (int64_t)KEY_MAX << GAIN_BITS;
    work->gain = MIN(((integer_sqrt(total_variance(moments)) + 1LL) << GAIN_BITS) /
                         (integer_sqrt((uint64_t)variance) + 1LL),
                     room / longest);
    for (int c = 0; c < 3; c++) {
        int64_t centred = (moments->mean.c[c] << GAIN_BITS) - mean.c[c] * work->gain;
        work->offset.c[c] =
            MIN(MAX(centred, -range.low.c[c] * work->gain), room - range.high.c[c] * work->gain);
    }
}

static void fit_band(void *context, size_t band) {
    const Fitting *work = context;
    const Grid *grid = work->grid;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const Coordinates *wish = work->wishes + (size_t)y * (size_t)grid->width;
        uint32_t *row = work->plane + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            row[x] = KEY_PRESENT;
            for (int c = 0; c < 3; c++)
                row[x] |= (uint32_t)((wish[x].c[c] * work->gain + work->offset.c[c]) >> GAIN_BITS)
                          << key_shift(c);
        }
    }
}

static bool wish(const Wishes *wishes, const GuideOrder *order, Error *error) {
    (order->options->guide ? wishes_from_picture : wishes_from_layout)(wishes, order);
    return !order->options->guide || wishes_sharpen(wishes, order->options, error);
}

static bool are_all_alike(const Wishes *wishes) {
    return !memcmp(wishes->at, wishes->at + 1,
                   (grid_pixels(&wishes->grid) - 1) * sizeof *wishes->at);
}

static bool make_planes(Guide *guide, const Wishes *wishes, const GuideOrder *order, Error *error) {
    Grid grid = wishes->grid;
    uint32_t **plane = guide->planes + wishes->level;
    if (!(*plane = allocate(grid_cells(&grid), sizeof **plane, error))) return false;
    Fitting work = {&grid, wishes->at, .plane = *plane};
    fit(&work, &order->survey->moments);
    parallel_for(band_count(&grid), fit_band, &work);
    guide->detail = detail_of(order, &grid, *plane);
    for (; plane < guide->planes + order->top; plane++, grid = grid_halved(&grid, 1))
        if (!(plane[1] = plane_halve(&grid, *plane, error))) return false;
    return true;
}

bool guide_make(Guide *guide, const GuideOrder *order, Error *error) {
    enum { MOST_CELLS = 1 << 19 };
    *guide = (Guide){0};
    Wishes wishes = {0, order->survey->grid, NULL, guide->axes};
    Grid *grid = &wishes.grid;
    grid->border_key = 0; // dark edges are no part of a guide
    for (; wishes.level < order->top && grid_pixels(grid) > MOST_CELLS; wishes.level++)
        *grid = grid_halved(grid, 1);
    wishes.at = allocate(grid_pixels(grid), sizeof *wishes.at, error);
    bool ok = wishes.at && wish(&wishes, order, error) &&
              ((order->options->guide && are_all_alike(&wishes)) ||
               make_planes(guide, &wishes, order, error));
    free(wishes.at);
    return ok;
}

void guide_free(Guide *guide) {
    for (size_t i = 0; i < COUNT_OF(guide->planes); i++) free(guide->planes[i]);
}
