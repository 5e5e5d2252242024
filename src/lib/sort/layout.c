// Goals by formula, along the axes of the image's own colours: the opening, and the layouts.
#include "base/parallel.h"
#include "lib/sort/guide.h"

#include <stdlib.h>

Vec3 axis_along(Vec3 vector) {
    int64_t length = integer_sqrt((uint64_t)dot3(vector, vector)) + 1LL;
    for (int c = 0; c < 3; c++) vector.c[c] = vector.c[c] * AXIS_LENGTH / length;
    return vector;
}

// At right angles to `taken`, which may be zero, by power iteration. It is zero if the colours do
// not vary so, and chance decides which way it points.
static Vec3 axis_of_most_variance(const Moments *moments, Vec3 taken, Random *random) {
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
static Vec3 axis_of_lightness(pixsort_space space) {
    if (space != PIXSORT_SPACE_RGB) return (Vec3){{AXIS_LENGTH, 0, 0}};
    return axis_along(
        (Vec3){{luma_times_256(255, 0, 0), luma_times_256(0, 255, 0), luma_times_256(0, 0, 255)}});
}

// Takes a key's colour from one stress on lightness to another. A `from` of 0 changes nothing.
static Vec3 restressed(Vec3 colour, pixsort_space space, int32_t from, int32_t to) {
    Vec3 lightness = axis_of_lightness(space);
    Vec3 grey = space == PIXSORT_SPACE_RGB ? (Vec3){{1, 1, 1}} : (Vec3){{1, 0, 0}};
    int64_t added = from ? dot3(colour, lightness) * (to - from) / from : 0;
    for (int c = 0; c < 3; c++) colour.c[c] += added * grey.c[c] / dot3(lightness, grey);
    return colour;
}

void covariance_restress(Moments *moments, pixsort_space space, int32_t from, int32_t to) {
    // Its rows, and then its columns.
    for (int side = 0; side < 2; side++) {
        Vec3 rows[3];
        for (int i = 0; i < 3; i++) rows[i] = restressed(moments->covariance[i], space, from, to);
        for (int i = 0; i < 9; i++) moments->covariance[i % 3].c[i / 3] = rows[i / 3].c[i % 3];
    }
}

// At right angles to two axes that are at right angles themselves.
static Vec3 axis_across(Vec3 a, Vec3 b) {
    Vec3 across;
    for (int c = 0; c < 3; c++)
        across.c[c] = (a.c[(c + 1) % 3] * b.c[(c + 2) % 3] - a.c[(c + 2) % 3] * b.c[(c + 1) % 3]) /
                      AXIS_LENGTH;
    return across;
}

// Along that channel, and the same way round as `like`.
static Vec3 channel_axis(int channel, Vec3 like) {
    Vec3 axis = {0};
    axis.c[channel] = like.c[channel] < 0 ? -AXIS_LENGTH : AXIS_LENGTH;
    return axis;
}

void opening_goals(const Grid *grid, const Moments *moments, uint64_t seed, uint32_t *plane) {
    Random random = random_for(seed, 1ULL << 32);
    Vec3 first = axis_of_most_variance(moments, (Vec3){0}, &random);
    Vec3 second = axis_of_most_variance(moments, first, &random);
    // The first axis runs along the longer side, tilted so that a rare colour gathers in one
    // corner.
    bool upright =
        grid->height > grid->width || (grid->height == grid->width && random_below(&random, 2));
    int64_t tilt = random_below(&random, 2) ? 1 : -1, side = MAX(grid->width, grid->height);
    // At any angle to a gradient's own sides, the layout would keep a twist.
    if (moments->is_gradient) {
        first = channel_axis(moments->widest[0], first);
        second = channel_axis(moments->widest[1], second);
        tilt = 0;
    }
    Vec3 steps[2]; // for half a pixel along x and y, in 2^-24 keys; the side spans about 512
    for (int c = 0; c < 3; c++) {
        steps[upright].c[c] = (4 * first.c[c] - tilt * second.c[c]) * (1 << 20) / side;
        steps[!upright].c[c] = (4 * second.c[c] + tilt * first.c[c]) * (1 << 20) / side;
    }
    for (int32_t y = 0; y < grid->height; y++) {
        uint32_t *row = plane + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            uint32_t goal = 0;
            for (int c = 0; c < 3; c++) {
                int64_t value = (moments->mean.c[c] << 24) + steps[0].c[c] * (2 * x - grid->width) +
                                steps[1].c[c] * (2 * y - grid->height);
                goal |= key_bits(value >> 24, c);
            }
            row[x] = goal;
        }
    }
}

// A layout lays out one axis of colour, and two others more faintly, so that hues lie side by side
// and do not fold.

enum {
    ONE = 1 << 14, // of an amount, and of half the longer side
    TURN = 1 << 20,
    SINE_STEPS = 1000,
    WAVES = 3,
    NO_STRESS = 16,
    BOUND_BITS = 7, // takes an amount of an axis down to what a raw guide may hold
};

// A place, from the centre.
typedef struct {
    int64_t x, y;
} Spot;

// Its phase goes round by x and y, in TURNs, for each ONE.
typedef struct {
    int64_t x, y, phase;
} Wave;

typedef Wave Swell[WAVES];

typedef struct {
    const GuideSpec *spec;
    const Grid *image, *grid;
    uint32_t halvings;
    Spot half; // the bottom right corner
    Vec3 axes[3];
    int64_t shares[3]; // of each axis, in 256ths
    Direction along;
    Vec3 path[BAND_SLICES + 1]; // for bands, what the first axis bends into
    Swell swells[2], warps[2];
    int32_t sines[SINE_STEPS + 1];
    Coordinates *colours;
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

// The other two axes go round the centre, as on a colour wheel. Opposite hues would meet at
// wrapped edges, so there they fade out.
static Vec3 radial_amounts(const Drawing *work, Spot at) {
    Vec3 turned = linear_amounts(work, at);
    int64_t outward = MAX(ONE * llabs(at.x) / work->half.x, ONE * llabs(at.y) / work->half.y);
    for (int i = 0; i < 2 && work->spec->wraps; i++)
        turned.c[i] = turned.c[i] * 2 * MAX(ONE - outward, 0) / ONE;
    return (Vec3){
        {2LL * integer_sqrt((uint64_t)(at.x * at.x + at.y * at.y)), turned.c[0], turned.c[1]}};
}

// Within ±ONE.
static int64_t swell_at(const Drawing *work, const Swell swell, Spot at) {
    int64_t sum = 0;
    for (const Wave *wave = swell; wave < swell + WAVES; wave++) {
        uint64_t phase = (uint64_t)((wave->x * at.x + wave->y * at.y) / ONE + wave->phase);
        uint64_t step = phase % TURN * SINE_STEPS;
        const int32_t *sine = work->sines + step / TURN;
        sum += sine[0] + (sine[1] - sine[0]) * (int64_t)(step % TURN) / TURN;
    }
    return sum / WAVES;
}

// Waves that are looked up at a place which other waves have moved, so that they swirl.
static Vec3 random_amounts(const Drawing *work, Spot at) {
    Spot moved = {at.x + swell_at(work, work->warps[0], at) / 2,
                  at.y + swell_at(work, work->warps[1], at) / 2};
    return (Vec3){
        {swell_at(work, work->swells[0], moved), swell_at(work, work->swells[1], moved), 0}};
}

// Wrapped edges need a whole number of turns across each side.
static int64_t whole_turns(int64_t rate, int64_t half_side) {
    int64_t each = (int64_t)TURN * ONE / (2 * half_side);
    return (rate + (rate < 0 ? -each : each) / 2) / each * each;
}

static void draw_swell(const Drawing *work, Random *random, Swell swell) {
    // From half a turn to one and a half across the longer side; wrapped edges need one at least.
    bool wraps = work->spec->wraps;
    uint32_t least = wraps ? TURN * 3 / 8 : TURN / 4;
    for (Wave *wave = swell; wave < swell + WAVES; wave++) {
        Direction along = direction_at(random_below(random, 4 * QUARTER_TURN));
        int64_t rate = least + random_below(random, TURN * 3 / 4 - least);
        *wave = (Wave){rate * along.x / UNIT_LENGTH, rate * along.y / UNIT_LENGTH,
                       random_below(random, TURN)};
        if (!wraps) continue;
        wave->x = whole_turns(wave->x, work->half.x);
        wave->y = whole_turns(wave->y, work->half.y);
    }
}

// Of a cell of the grid that has so many halvings.
static Spot spot_of(const Grid *image, int64_t x, int64_t y, uint32_t halvings) {
    int64_t side = grid_longer_side(image);
    return (Spot){(((2 * x + 1) << halvings) - image->width) * ONE / side,
                  (((2 * y + 1) << halvings) - image->height) * ONE / side};
}

enum { SLICE = 2 * ONE / BAND_SLICES }; // as an amount

static uint32_t slice_at(int64_t amount) {
    return (uint32_t)MIN(MAX((amount + ONE) / SLICE, 0), BAND_SLICES - 1);
}

// That amount of the first axis.
static Vec3 along_first_axis(const Drawing *work, int64_t amount) {
    Vec3 colour = work->axes[0];
    const Vec3 *path = work->path + slice_at(amount);
    int64_t past = amount + ONE - (path - work->path) * SLICE;
    for (int c = 0; c < 3; c++)
        colour.c[c] = work->spec->layout == PIXSORT_LAYOUT_BANDS
                          ? path[0].c[c] * (SLICE - past) + path[1].c[c] * past
                          : colour.c[c] * amount * work->shares[0] / 256;
    return colour;
}

static void draw_band(void *context, size_t band) {
    static Vec3 (*const amounts_of[])(const Drawing *,
                                      Spot) = {[PIXSORT_LAYOUT_LINEAR] = linear_amounts,
                                               [PIXSORT_LAYOUT_RADIAL] = radial_amounts,
                                               [PIXSORT_LAYOUT_RANDOM] = random_amounts,
                                               [PIXSORT_LAYOUT_BANDS] = linear_amounts};
    const Drawing *work = context;
    const Grid *grid = work->grid;
    Coordinates *colour = work->colours + (size_t)band_start(grid, band) * (size_t)grid->width;
    for (int64_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        for (int64_t x = 0; x < grid->width; x++, colour++) {
            Spot at = spot_of(work->image, x, y, work->halvings);
            Vec3 amounts = amounts_of[work->spec->layout](work, at);
            Vec3 first = along_first_axis(work, amounts.c[0]);
            for (int c = 0; c < 3; c++) {
                int64_t sum = 256 * first.c[c];
                for (int i = 1; i < 3; i++)
                    sum += amounts.c[i] * work->shares[i] * work->axes[i].c[c];
                colour->c[c] = (int32_t)(sum / (256 << BOUND_BITS));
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

// The bands are those of the colours as they look, though a clean finish stresses their lightness.
static bool trace_bands(Drawing *work, const Keys *keys, Error *error) {
    enum { SAMPLES = 4096 };
    const GuideSpec *spec = work->spec;
    Item *items = allocate(SAMPLES, sizeof *items, error);
    Sliced *sample = allocate(SAMPLES, sizeof *sample, error);
    bool ok = items && sample;
    uint32_t count = ok ? opacity_sample(keys, items, SAMPLES) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Spot at = spot_of(work->image, place_x(items[i].place), place_y(items[i].place), 0);
        sample[i] =
            (Sliced){restressed(key_colour(items[i].key), spec->space, spec->stress, NO_STRESS),
                     slice_at(amount_along(work->half, at, work->along))};
    }
    Vec3 axis = work->axes[0];
    if ((dot3(axis, axis_of_lightness(spec->space)) < 0) != (work->shares[0] < 0))
        for (int c = 0; c < 3; c++) axis.c[c] *= -1;
    if (ok) bands_trace(work->path, sample, count, axis);
    free(sample);
    free(items);
    return ok;
}

bool layout_draw(const RawGuide *raw, Vec3 axes[3], const GuideSpec *spec,
                 const GuideInputs *inputs, Error *error) {
    bool is_random = spec->layout == PIXSORT_LAYOUT_RANDOM;
    bool is_bands = spec->layout == PIXSORT_LAYOUT_BANDS;
    bool by_lightness = !is_random && !is_bands;
    Moments moments = inputs->survey->moments;
    if (is_bands && spec->stress)
        covariance_restress(&moments, spec->space, AXES_STRESS, NO_STRESS);
    Random random = random_for(spec->seed, 1ULL << 33);
    Drawing work = {spec, &inputs->survey->grid, &raw->grid, raw->level, .colours = raw->at};
    int64_t side = grid_longer_side(work.image);
    work.half = (Spot){MAX((int64_t)ONE * work.image->width / side, 1),
                       MAX((int64_t)ONE * work.image->height / side, 1)};
    work.axes[0] = by_lightness ? axis_of_lightness(spec->space)
                                : axis_of_most_variance(&moments, (Vec3){0}, &random);
    work.axes[1] = axis_of_most_variance(&moments, work.axes[0], &random);
    work.axes[2] = axis_across(work.axes[0], work.axes[1]);
    work.shares[0] = spec->reverse ? -256 : 256;
    work.shares[1] = work.shares[2] = is_random ? 128 : is_bands ? 18 : 36;
    for (int i = by_lightness; i < 3; i++) {
        axes[i] = work.axes[i];
        if (spec->turned >> i & 1) work.shares[i] *= -1;
    }
    work.along = spec->layout == PIXSORT_LAYOUT_LINEAR || is_bands
                     ? linear_direction(work.image, spec->angle)
                     : direction_at(random_below(&random, 4 * QUARTER_TURN));
    if (is_bands && !trace_bands(&work, inputs->keys, error)) return false;
    for (int i = 0; is_random && i < 2; i++) {
        draw_swell(&work, &random, work.swells[i]);
        draw_swell(&work, &random, work.warps[i]);
    }
    for (int64_t i = 0; is_random && i <= SINE_STEPS; i++)
        work.sines[i] = direction_at(i * 4 * QUARTER_TURN / SINE_STEPS).y / (UNIT_LENGTH / ONE);
    parallel_for(band_count(work.grid), draw_band, &work);
    return true;
}
