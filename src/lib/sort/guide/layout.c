// A layout's wishes. Each lays out one axis of colour, and two others more faintly, so that hues
// lie side by side and do not fold.
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/sort/guide.h"
#include "lib/sort/keys.h"

#include <stdlib.h>

enum {
    ONE = 1 << 14, // of an amount, and of half the longer side
    TURN = 1 << 20,
    SINE_STEPS = 1000,
    WAVES = 3,
    BOUND_BITS = 7, // takes an amount of an axis down to what a wish may hold
};

// A place, from the centre.
typedef struct {
    int64_t x, y;
} Spot;

// Its phase goes round by x and y, in TURNs, for each ONE.
typedef struct {
    int64_t x, y, phase;
} Wave;

typedef struct {
    Wave waves[WAVES];
} Swell;

typedef struct {
    const SortOptions *options;
    const Grid *image, *grid;
    uint32_t halvings;
    Spot half; // the bottom right corner
    Vec3 axes[3];
    int64_t shares[3]; // of each axis, in 256ths
    Direction along;
    Swell swells[2], warps[2];
    int32_t sines[SINE_STEPS + 1];
    Coordinates *wishes;
} Drawing;

// How far `at` lies along a direction, where the image's farthest corner is at ONE.
static int64_t amount_along(Spot half, Spot at, Direction along) {
    return ONE * (at.x * along.x + at.y * along.y) /
           (half.x * abs(along.x) + half.y * abs(along.y));
}

static Vec3 linear_amounts(const Drawing *work, Spot at) {
    Direction across = {-work->along.y, work->along.x};
    return (Vec3){
        {amount_along(work->half, at, work->along), amount_along(work->half, at, across), 0}};
}

// The other two axes go round the centre, as on a colour wheel. Opposite hues would meet at a
// tile's edges, so there they fade out.
static Vec3 radial_amounts(const Drawing *work, Spot at) {
    Vec3 turned = linear_amounts(work, at);
    int64_t outward = MAX(ONE * llabs(at.x) / work->half.x, ONE * llabs(at.y) / work->half.y);
    for (int i = 0; i < 2 && work->options->edges == PIXSORT_EDGES_WRAP; i++)
        turned.c[i] = turned.c[i] * 2 * MAX(ONE - outward, 0) / ONE;
    return (Vec3){
        {2LL * integer_sqrt((uint64_t)(at.x * at.x + at.y * at.y)), turned.c[0], turned.c[1]}};
}

// Within ±ONE.
static int64_t swell_at(const Drawing *work, const Swell *swell, Spot at) {
    int64_t sum = 0;
    for (const Wave *wave = swell->waves; wave < swell->waves + WAVES; wave++) {
        uint64_t phase = (uint64_t)((wave->x * at.x + wave->y * at.y) / ONE + wave->phase);
        uint64_t step = phase % TURN * SINE_STEPS;
        const int32_t *sine = work->sines + step / TURN;
        sum += sine[0] + (sine[1] - sine[0]) * (int64_t)(step % TURN) / TURN;
    }
    return sum / WAVES;
}

// Waves that are looked up at a place which other waves have moved, so that they swirl.
static Vec3 random_amounts(const Drawing *work, Spot at) {
    Spot moved = {at.x + swell_at(work, &work->warps[0], at) / 2,
                  at.y + swell_at(work, &work->warps[1], at) / 2};
    return (Vec3){
        {swell_at(work, &work->swells[0], moved), swell_at(work, &work->swells[1], moved), 0}};
}

// A tile needs a whole number of turns across each side.
static int64_t whole_turns(int64_t rate, int64_t half_side) {
    int64_t each = (int64_t)TURN * ONE / (2 * half_side);
    return (rate + (rate < 0 ? -each : each) / 2) / each * each;
}

static Swell random_swell(const Drawing *work, Random *random) {
    // From half a turn to one and a half across the longer side; a tile has room for one at least.
    bool tiles = work->options->edges == PIXSORT_EDGES_WRAP;
    uint32_t least = tiles ? TURN * 3 / 8 : TURN / 4;
    Swell swell;
    for (Wave *wave = swell.waves; wave < swell.waves + WAVES; wave++) {
        Direction along = direction_at(random_below(random, 4 * QUARTER_TURN));
        int64_t rate = least + random_below(random, TURN * 3 / 4 - least);
        *wave = (Wave){rate * along.x / UNIT_LENGTH, rate * along.y / UNIT_LENGTH,
                       random_below(random, TURN)};
        if (!tiles) continue;
        wave->x = whole_turns(wave->x, work->half.x);
        wave->y = whole_turns(wave->y, work->half.y);
    }
    return swell;
}

static void draw_band(void *context, size_t band) {
    static Vec3 (*const amounts_of[])(const Drawing *,
                                      Spot) = {[PIXSORT_LAYOUT_LINEAR] = linear_amounts,
                                               [PIXSORT_LAYOUT_RADIAL] = radial_amounts,
                                               [PIXSORT_LAYOUT_RANDOM] = random_amounts};
    const Drawing *work = context;
    const Grid *image = work->image, *grid = work->grid;
    int64_t side = grid_longer_side(image);
    Coordinates *wish = work->wishes + (size_t)band_start(grid, band) * (size_t)grid->width;
    for (int64_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        for (int64_t x = 0; x < grid->width; x++, wish++) {
            Spot at = {(((2 * x + 1) << work->halvings) - image->width) * ONE / side,
                       (((2 * y + 1) << work->halvings) - image->height) * ONE / side};
            Vec3 amounts = amounts_of[work->options->layout](work, at);
            for (int c = 0; c < 3; c++) {
                int64_t sum = 0;
                for (int i = 0; i < 3; i++)
                    sum += amounts.c[i] * work->shares[i] * work->axes[i].c[c];
                wish->c[c] = (int32_t)(sum / (256 << BOUND_BITS));
            }
        }
    }
}

// A single line has no room across it, so there 0 and 90 degrees alike run from its start.
static Direction linear_direction(const Grid *image, double angle) {
    Direction along = direction_of(angle);
    if (image->width == 1) return (Direction){0, along.y ? along.y : along.x};
    if (image->height == 1) return (Direction){along.x ? along.x : along.y, 0};
    return along;
}

void wishes_from_layout(const Wishes *wishes, const GuideOrder *order) {
    const SortOptions *options = order->options;
    const Moments *moments = &order->survey->moments;
    Random random = random_for(options->seed, 1ULL << 33);
    Drawing work = {options, &order->survey->grid, &wishes->grid, wishes->level,
                    .wishes = wishes->at};
    int64_t side = grid_longer_side(work.image);
    work.half = (Spot){MAX((int64_t)ONE * work.image->width / side, 1),
                       MAX((int64_t)ONE * work.image->height / side, 1)};
    bool is_random = options->layout == PIXSORT_LAYOUT_RANDOM;
    work.axes[0] = is_random ? axis_of_most_variance(moments, (Vec3){0}, &random)
                             : axis_of_lightness(options->space);
    work.axes[1] = axis_of_most_variance(moments, work.axes[0], &random);
    work.axes[2] = axis_across(work.axes[0], work.axes[1]);
    work.shares[0] = options->reverse ? -256 : 256;
    work.shares[1] = work.shares[2] = is_random ? 128 : 36;
    for (int i = !is_random; i < 3; i++) {
        wishes->axes[i] = work.axes[i];
        if (order->turned >> i & 1) work.shares[i] *= -1;
    }
    work.along = options->layout == PIXSORT_LAYOUT_LINEAR
                     ? linear_direction(work.image, options->angle)
                     : direction_at(random_below(&random, 4 * QUARTER_TURN));
    for (int i = 0; is_random && i < 2; i++) {
        work.swells[i] = random_swell(&work, &random);
        work.warps[i] = random_swell(&work, &random);
    }
    for (int64_t i = 0; is_random && i <= SINE_STEPS; i++)
        work.sines[i] = direction_at(i * 4 * QUARTER_TURN / SINE_STEPS).y / (UNIT_LENGTH / ONE);
    parallel_for(band_count(work.grid), draw_band, &work);
}
