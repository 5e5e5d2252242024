// Keeps the travellers spread over the picture. On straight paths they crowd into the middle, and
// at half time over half of the places are empty. So each frame is warped smoothly, first down and
// then across, until its density is that of the two ends.
#include "lib/motion/trips.h"

#include "base/maths.h"

enum {
    CELL_ONE = 1 << 20, // places on the grid of knots are in this part of a cell
    GRID_END = WARP_CELLS * CELL_ONE,
    WEIGHT_ONE = 256,   // of a sample, along each axis
    FLOOR_SHARE = 64,   // of the mean density, which is added everywhere so that none is zero
    BLUR_PASSES = 4,    // without which one row slides against the next, and edges zigzag
    LONG_TRIP = 8,      // a trip is long if it is over this part of the width and height together
    FEW_PERCENT = 20,   // with so few long trips there is no warp: an object crosses undistorted
    MANY_PERCENT = 50,  // and with so many it is whole
    FEW_SAMPLES = 1024, // fewer count as so many, as the squares of a small grid would be bent
};

// Where a trip has got to along a side, on the grid.
static uint32_t grid_position(uint16_t from, uint16_t to, uint32_t time, uint32_t side) {
    uint32_t position = from * (TIME_END - time) + to * time + TIME_END / 2;
    return position / side * (GRID_END / TIME_END);
}

// Each sample is shared among the four knots around it. The whole is under 2^33.
static Density density_at(const Crowd *crowd, uint32_t time) {
    Density density = {0};
    for (const Trip *trip = crowd->samples; trip < crowd->samples + crowd->sample_count; trip++) {
        uint32_t x = grid_position(trip->from.x, trip->to.x, time, crowd->width);
        uint32_t y = grid_position(trip->from.y, trip->to.y, time, crowd->height);
        int64_t right = x % CELL_ONE / (CELL_ONE / WEIGHT_ONE), left = WEIGHT_ONE - right;
        int64_t below = y % CELL_ONE / (CELL_ONE / WEIGHT_ONE), above = WEIGHT_ONE - below;
        int64_t *upper = &density.at[y / CELL_ONE][x / CELL_ONE];
        int64_t *lower = &density.at[y / CELL_ONE + 1][x / CELL_ONE];
        upper[0] += above * left, upper[1] += above * right;
        lower[0] += below * left, lower[1] += below * right;
    }
    int64_t least = 1 + (int64_t)crowd->sample_count * WEIGHT_ONE * WEIGHT_ONE /
                            ((int64_t)WARP_CELLS * WARP_CELLS * FLOOR_SHARE);
    for (size_t y = 0; y < WARP_KNOTS; y++)
        for (size_t x = 0; x < WARP_KNOTS; x++) {
            // A knot on a border gathers from one side only.
            int borders = (x % WARP_CELLS == 0) + (y % WARP_CELLS == 0);
            density.at[y][x] = (density.at[y][x] << borders) + least;
        }
    return density;
}

static void blur_down(Density *density) {
    for (int pass = 0; pass < BLUR_PASSES; pass++) {
        Density old = *density;
        for (size_t y = 0; y < WARP_KNOTS; y++) {
            const int64_t *above = old.at[y ? y - 1 : 1];
            const int64_t *below = old.at[y < WARP_CELLS ? y + 1 : y - 1];
            for (size_t x = 0; x < WARP_KNOTS; x++)
                density->at[y][x] = (above[x] + 2 * old.at[y][x] + below[x]) / 4;
        }
    }
}

// The sum up to each knot.
typedef struct {
    int64_t at[WARP_KNOTS];
} Running;

static Running running_sum(const int64_t *line) {
    Running sum = {0};
    for (size_t i = 0; i < WARP_CELLS; i++) sum.at[i + 1] = sum.at[i] + line[i] + line[i + 1];
    return sum;
}

static Running running_down(const Density *density) {
    int64_t rows[WARP_KNOTS];
    for (size_t y = 0; y < WARP_KNOTS; y++) rows[y] = running_sum(density->at[y]).at[WARP_CELLS];
    return running_sum(rows);
}

// The place on the grid that has as great a share of `wanted` before it as `knot` has of `now`.
static int64_t destination(const Running *now, const Running *wanted, size_t knot) {
    enum { WHOLE = 1 << 24 };
    int64_t sum = now->at[knot] * WHOLE / now->at[WARP_CELLS] * wanted->at[WARP_CELLS] / WHOLE;
    size_t cell = 0;
    while (cell + 1 < WARP_CELLS && wanted->at[cell + 1] <= sum) cell++;
    return (int64_t)cell * CELL_ONE +
           (sum - wanted->at[cell]) * CELL_ONE / (wanted->at[cell + 1] - wanted->at[cell]);
}

static int64_t blend(int64_t a, int64_t b, int64_t share, int64_t whole) {
    return (a * (whole - share) + b * share) / whole;
}

static int32_t temper(const Crowd *crowd, int64_t place, size_t knot) {
    return (int32_t)blend((int64_t)knot * CELL_ONE, place, crowd->strength, 100);
}

Warp crowd_warp(const Crowd *crowd, uint32_t time) {
    Warp warp;
    Density now = density_at(crowd, time), wanted;
    for (size_t y = 0; y < WARP_KNOTS; y++)
        for (size_t x = 0; x < WARP_KNOTS; x++)
            wanted.at[y][x] = blend(crowd->start.at[y][x], crowd->end.at[y][x], time, TIME_END);
    Running now_down = running_down(&now), wanted_down = running_down(&wanted);
    blur_down(&now);
    blur_down(&wanted);
    for (size_t y = 0; y < WARP_KNOTS; y++) {
        int64_t place = destination(&now_down, &wanted_down, y), row[WARP_KNOTS];
        warp.y[y] = temper(crowd, place, y);
        int64_t cell = MIN(place / CELL_ONE, WARP_CELLS - 1);
        for (size_t x = 0; x < WARP_KNOTS; x++)
            row[x] = blend(wanted.at[cell][x], wanted.at[cell + 1][x], place - cell * CELL_ONE,
                           CELL_ONE);
        Running now_across = running_sum(now.at[y]), wanted_across = running_sum(row);
        for (size_t x = 0; x < WARP_KNOTS; x++)
            warp.x[y][x] = temper(crowd, destination(&now_across, &wanted_across, x), x);
    }
    return warp;
}

// The middle of a pixel, on the grid.
static int64_t middle_of(uint32_t pixel, uint32_t side) {
    return (2 * (int64_t)pixel + 1) * GRID_END / (2 * (int64_t)side);
}

// The place on the canvas's grid that `cell`, with its knots at `knots`, takes to `place`.
static int64_t source_of(int64_t place, const int32_t *knots, size_t cell) {
    return (int64_t)cell * CELL_ONE +
           (place - knots[cell]) * CELL_ONE / (knots[cell + 1] - knots[cell]);
}

uint32_t warp_row(const Warp *warp, uint32_t y, uint32_t width, uint32_t height,
                  uint16_t *columns) {
    size_t band = 0;
    while (warp->y[band + 1] <= middle_of(y, height)) band++;
    int64_t row = source_of(middle_of(y, height), warp->y, band);
    int32_t knots[WARP_KNOTS];
    for (size_t i = 0; i < WARP_KNOTS; i++)
        knots[i] = (int32_t)blend(warp->x[band][i], warp->x[band + 1][i], row % CELL_ONE, CELL_ONE);
    for (uint32_t cell = 0, x = 0; cell < WARP_CELLS && x < width; cell++) {
        if (knots[cell + 1] <= middle_of(x, width)) continue;
        // In 1/GRID_END of a column.
        int64_t column = source_of(middle_of(x, width), knots, cell) * width;
        int64_t stride = (int64_t)GRID_END * CELL_ONE / (knots[cell + 1] - knots[cell]);
        uint32_t end = ((int64_t)knots[cell + 1] * width + GRID_END / 2) / GRID_END;
        for (; x < end; x++, column += stride)
            columns[x] = (uint16_t)MIN((uint64_t)column / GRID_END, width - 1);
    }
    return (uint32_t)(row * height / GRID_END);
}

void crowd_sample(Crowd *crowd, const TravelPlan *plan, const Match *match) {
    const size_t count = match->starts[SHADE_COUNT];
    crowd->width = plan->end->width;
    crowd->height = plan->end->height;
    uint32_t samples = crowd->sample_count = MIN(count, CROWD_SAMPLES), long_trips = 0;
    uint64_t limit = (crowd->width + crowd->height) / LONG_TRIP;
    Random random = {0};
    for (uint64_t i = 0; i < samples; i++) {
        uint32_t first = count * i / samples, end = count * (i + 1) / samples;
        uint32_t chosen = first + random_below(&random, end - first);
        crowd->samples[i] = (Trip){match->from[chosen], match->to[chosen]};
        long_trips += trip_squared_length(crowd->samples[i]) > limit * limit;
    }
    int percent = (int)(100 * long_trips / MAX(samples, FEW_SAMPLES));
    crowd->strength = (MIN(MAX(percent, FEW_PERCENT), MANY_PERCENT) - FEW_PERCENT) * 100 /
                      (MANY_PERCENT - FEW_PERCENT);
    crowd->start = density_at(crowd, 0);
    crowd->end = density_at(crowd, TIME_END);
}
