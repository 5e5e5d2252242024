#include "lib/sort/guide.h"

#include "base/array.h"
#include "base/colour.h"
#include "base/maths.h"

// How busy a plane is: the mean step between cells a STEPS-th of its side apart, over the keys'
// mean distance from their middle, in 256ths. A photograph has about 150, and a sketch 35.
static uint32_t busyness(const Grid *grid, const uint32_t *plane) {
    enum { STEPS = 64 };
    int32_t step = (int32_t)divide_up(grid_longer_side(grid), STEPS);
    Mean mean = {0};
    for (int32_t y = 0; y < grid->height; y += step)
        for (int32_t x = 0; x < grid->width; x += step)
            mean_add(&mean, plane[grid_cell(grid, x, y)]);
    uint64_t steps = 0, spread = 1;
    for (int32_t y = 0; y < grid->height; y += step) {
        for (int32_t x = 0; x < grid->width; x += step) {
            uint32_t key = plane[grid_cell(grid, x, y)];
            uint32_t left = plane[grid_cell(grid, MAX(x - step, 0), y)];
            uint32_t above = plane[grid_cell(grid, x, MAX(y - step, 0))];
            steps +=
                integer_sqrt(keys_squared_distance(key, left) + keys_squared_distance(key, above));
            spread += integer_sqrt(keys_squared_distance(key, mean_key(&mean)));
        }
    }
    return (uint32_t)(256 * steps * grid_longer_side(grid) / (spread * (uint64_t)step * STEPS));
}

// The variance of the image's colours, in CIELAB's units. Keys are scaled, and so cannot tell.
static uint32_t colour_variance(const pixsort_array *array) {
    enum { SAMPLES = 1 << 11 };
    ColourTables tables;
    colour_tables_fill(&tables, PIXSORT_SPACE_LAB);
    int64_t count = 0, sums[3] = {0}, squares = 0;
    for (size_t i = 0; i < array_cells(array); i += array_cells(array) / SAMPLES | 1) {
        Rgba colour;
        Coordinates point;
        array_read(array, i, 1, &colour);
        if (!colour.a) continue;
        colour_convert(&tables, &colour, 1, &point);
        for (int c = 0; c < 3; c++) {
            sums[c] += point.c[c];
            squares += (int64_t)point.c[c] * point.c[c];
        }
        count++;
    }
    count = MAX(count, 1);
    for (int c = 0; c < 3; c++) squares -= sums[c] * sums[c] / count;
    return (uint32_t)(squares / count / COLOUR_UNIT / COLOUR_UNIT);
}

static int64_t log_within(uint32_t value, uint32_t least, uint32_t most) {
    return fixed_log2(MIN(MAX(value, least), most));
}

// The logarithm of the detail at the default strength. An outline costs more smoothness where the
// colours lie far apart, and in a small image; a busy guide has more of them. These powers keep
// the distance under about 1.4 times the free sort's, and leave a greater strength something to
// add.
static int64_t usual_log_detail(const GuideOrder *order, const Grid *grid, const uint32_t *plane) {
    enum { LAYOUT_DETAIL = 48, DETAIL = 8, BUSY = 120, VARIANCE = 900, PIXELS = 1 << 18 };
    if (order->options->layout) return fixed_log2(LAYOUT_DETAIL);
    int64_t plainness = fixed_log2(BUSY) - log_within(busyness(grid, plane), BUSY / 6, BUSY * 2);
    return fixed_log2(DETAIL) + (plainness > 0 ? plainness / 4 : plainness * 3 / 4) +
           (fixed_log2(VARIANCE) -
            log_within(colour_variance(order->array), VARIANCE / 3, VARIANCE * 3)) /
               4 +
           (log_within(order->survey->movable, PIXELS / 16, PIXELS * 16) - fixed_log2(PIXELS)) / 6;
}

uint32_t detail_of(const GuideOrder *order, const Grid *grid, const uint32_t *plane) {
    enum { BOLD_OCTAVES = 3 };
    enum { MOST_DETAIL = 80 }; // past this, it would trace the ripples that scaling leaves at edges
    uint32_t strength = MIN(guide_strength(order->options), PIXSORT_DEFAULT_STRENGTH);
    int64_t log = usual_log_detail(order, grid, plane) * strength / PIXSORT_DEFAULT_STRENGTH +
                  BOLD_OCTAVES * LOG_ONE * guide_boldness(order->options) / BOLDNESS_ONE;
    return (uint32_t)fixed_exp2(MIN(log, fixed_log2(MOST_DETAIL)) + fixed_log2(DETAIL_ONE));
}
