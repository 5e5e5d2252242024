// Turns a picture or a layout into planes of keys that pull on a full sort's goals.
#include "lib/sort/guide.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 512 }; // a chunk holds whole cells of any level
enum { STRESS = 20 }; // the eye reads a shape by its lightness, more than by its hue

// Adds up colours by their alphas.
typedef struct {
    uint64_t r, g, b, weight;
} Blend;

static void blend_add(Blend *blend, Rgba colour, uint64_t weight) {
    *blend = (Blend){blend->r + colour.r * weight, blend->g + colour.g * weight,
                     blend->b + colour.b * weight, blend->weight + weight};
}

static Rgba blend_colour(Blend blend) {
    uint64_t weight = MAX(blend.weight, 1);
    return (Rgba){(uint16_t)(blend.r / weight), (uint16_t)(blend.g / weight),
                  (uint16_t)(blend.b / weight), UINT16_MAX};
}

static Rgba mean_colour(const pixsort_array *array) {
    enum { SAMPLES = 1 << 12 };
    Blend blend = {0};
    for (size_t i = 0; i < array_cells(array); i += array_cells(array) / SAMPLES | 1) {
        Rgba colour;
        array_read(array, i, 1, &colour);
        blend_add(&blend, colour, colour.a);
    }
    return blend_colour(blend);
}

typedef struct {
    const pixsort_array *picture;
    uint32_t halvings;
    Rgba ground; // the image's own mean, which attracts no colour more than another
    ColourTables tables;
    size_t columns;
    Coordinates *colours;
} Reading;

static void read_row(void *context, size_t row) {
    const Reading *work = context;
    size_t width = work->picture->width, top = row << work->halvings;
    size_t bottom = MIN((row + 1) << work->halvings, work->picture->height);
    for (size_t left = 0; left < width; left += CHUNK) {
        size_t count = MIN(width - left, CHUNK), cells = divide_up(count, 1U << work->halvings);
        Rgba colours[CHUNK];
        Blend blends[CHUNK] = {0};
        for (size_t y = top; y < bottom; y++) {
            array_read(work->picture, y * width + left, count, colours);
            for (size_t i = 0; i < count; i++) {
                Blend *blend = &blends[i >> work->halvings];
                blend_add(blend, colours[i], colours[i].a);
                if (colours[i].a < UINT16_MAX)
                    blend_add(blend, work->ground, UINT16_MAX - colours[i].a);
            }
        }
        for (size_t i = 0; i < cells; i++) colours[i] = blend_colour(blends[i]);
        Coordinates *points = work->colours + row * work->columns + (left >> work->halvings);
        colour_convert(&work->tables, colours, cells, points);
        colour_stress_lightness(work->tables.space, STRESS, points, cells);
    }
}

// The picture's colours, seen from as far as the grid's cells are large.
static void read_picture(const RawGuide *raw, const GuideSpec *spec, const GuideInputs *inputs) {
    Reading work = {inputs->picture, raw->level, mean_colour(inputs->array),
                    .columns = (size_t)raw->grid.width, .colours = raw->at};
    colour_tables_fill(&work.tables, spec->space);
    parallel_for((size_t)raw->grid.height, read_row, &work);
}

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

// A smooth sort would cross the outline of a flat shape with hardly a step, by putting middling
// colours on both sides. A guide that overshoots there draws the extremes to it, so the shape
// shows.
static bool sharpen(const RawGuide *raw, uint32_t boldness, Error *error) {
    enum { RADIUS_SHARE = 12, BLURS = 2 }; // the radius is that share of the longer side
    const Grid *grid = &raw->grid;
    Coordinates *colours = raw->at;
    size_t cells = grid_pixels(grid);
    Coordinates *blurred = allocate(2 * cells, sizeof *blurred, error);
    if (!blurred) return false;
    Coordinates *turned = blurred + cells;
    int64_t radius = grid_longer_side(grid) / RADIUS_SHARE;
    for (int i = 0; i < BLURS; i++) {
        parallel_for((size_t)grid->height, blur_line,
                     &(Blurring){i ? blurred : colours, turned, grid->width, grid->height, radius});
        parallel_for((size_t)grid->width, blur_line,
                     &(Blurring){turned, blurred, grid->height, grid->width, radius});
    }
    // A strong pull shows outlines with less, and each overshoot is a departure from the guide.
    int64_t overshoot = 4LL * BOLDNESS_ONE - 3LL * boldness; // in 16 * BOLDNESS_ONE
    for (size_t i = 0; i < cells; i++)
        for (int c = 0; c < 3; c++)
            colours[i].c[c] +=
                (int32_t)((colours[i].c[c] - blurred[i].c[c]) * overshoot / (16LL * BOLDNESS_ONE));
    free(blurred);
    return true;
}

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
static int64_t usual_log_detail(const GuideInputs *inputs, const Grid *grid,
                                const uint32_t *plane) {
    enum { DETAIL = 8, BUSY = 120, VARIANCE = 900, PIXELS = 1 << 18 };
    int64_t plainness = fixed_log2(BUSY) - log_within(busyness(grid, plane), BUSY / 6, BUSY * 2);
    return fixed_log2(DETAIL) + (plainness > 0 ? plainness / 4 : plainness * 3 / 4) +
           (fixed_log2(VARIANCE) -
            log_within(colour_variance(inputs->array), VARIANCE / 3, VARIANCE * 3)) /
               4 +
           (log_within(inputs->survey->movable, PIXELS / 16, PIXELS * 16) - fixed_log2(PIXELS)) / 6;
}

// `plane` is the guide's finest, on `grid`.
static uint32_t detail_of(const GuideSpec *spec, const GuideInputs *inputs, const Grid *grid,
                          const uint32_t *plane) {
    enum { LAYOUT_DETAIL = 48, BOLD_OCTAVES = 3 };
    enum { MOST_DETAIL = 80 }; // past this, it would trace the ripples that scaling leaves at edges
    int64_t usual =
        spec->layout ? fixed_log2(LAYOUT_DETAIL) : usual_log_detail(inputs, grid, plane);
    int64_t log = usual * spec->strength / PIXSORT_DEFAULT_STRENGTH +
                  BOLD_OCTAVES * LOG_ONE * spec->boldness / BOLDNESS_ONE;
    return (uint32_t)fixed_exp2(MIN(log, fixed_log2(MOST_DETAIL)) + fixed_log2(DETAIL_ONE));
}

enum { GAIN_BITS = 24 };

// Turns a raw guide into keys.
typedef struct {
    const Grid *grid;
    const Coordinates *colours;
    uint32_t *plane;
    int64_t gain;
    Vec3 offset; // both times 2^GAIN_BITS
} Fitting;

// Gives the guide the mean and the variance of the image's own colours, as far as keys have room,
// so that a faint guide pulls as hard as a bold one.
static void fit(Fitting *work, const Moments *moments) {
    enum { SAMPLES = 1 << 14 };
    size_t cells = MAX(grid_pixels(work->grid), 1), step = cells / SAMPLES | 1;
    int64_t variance = 0, longest = 1; // the variance is in sixteenths, as the moments' is
    ColourBounds bounds = {work->colours[0], work->colours[0]};
    Vec3 mean;
    for (size_t i = 0; i < cells; i++) bounds_include(&bounds, work->colours[i]);
    for (int c = 0; c < 3; c++) {
        int64_t sum = 0, squares = 0, count = 0;
        for (size_t i = 0; i < cells; i += step, count++) {
            sum += work->colours[i].c[c];
            squares += (int64_t)work->colours[i].c[c] * work->colours[i].c[c];
        }
        mean.c[c] = sum / count;
        variance += 16 * MAX(squares / count - mean.c[c] * mean.c[c], 0);
        longest = MAX(longest, bounds.high.c[c] - bounds.low.c[c]);
    }
    const int64_t room = (int64_t)KEY_MAX << GAIN_BITS;
    work->gain = MIN(((integer_sqrt(moments->variance) + 1LL) << GAIN_BITS) /
                         (integer_sqrt((uint64_t)variance) + 1LL),
                     room / longest);
    for (int c = 0; c < 3; c++) {
        int64_t centred = (moments->mean.c[c] << GAIN_BITS) - mean.c[c] * work->gain;
        work->offset.c[c] =
            MIN(MAX(centred, -bounds.low.c[c] * work->gain), room - bounds.high.c[c] * work->gain);
    }
}

static void fit_band(void *context, size_t band) {
    const Fitting *work = context;
    const Grid *grid = work->grid;
    for (int32_t y = band_start(grid, band); y < band_start(grid, band + 1); y++) {
        const Coordinates *colour = work->colours + (size_t)y * (size_t)grid->width;
        uint32_t *row = work->plane + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            row[x] = KEY_PRESENT;
            for (int c = 0; c < 3; c++)
                row[x] |= (uint32_t)((colour[x].c[c] * work->gain + work->offset.c[c]) >> GAIN_BITS)
                          << key_shift(c);
        }
    }
}

static bool make_planes(Guide *guide, const RawGuide *raw, const GuideSpec *spec,
                        const GuideInputs *inputs, Error *error) {
    const Grid *grid = &raw->grid;
    uint32_t *plane = guide->planes[raw->level] = plane_allocate(grid, error);
    if (!plane) return false;
    Fitting work = {grid, raw->at, .plane = plane};
    fit(&work, &inputs->survey->moments);
    parallel_for(band_count(grid), fit_band, &work);
    guide->detail = detail_of(spec, inputs, grid, plane);
    return planes_halve(grid, guide->planes + raw->level, inputs->depth - raw->level, error);
}

bool guide_make(Guide *guide, const GuideSpec *spec, const GuideInputs *inputs, Error *error) {
    enum { MOST_CELLS = 1 << 19 };
    *guide = (Guide){0};
    RawGuide raw = {.grid = inputs->survey->grid};
    raw.grid.border_key = 0; // dark edges are no part of a guide
    for (; raw.level < inputs->depth && grid_pixels(&raw.grid) > MOST_CELLS; raw.level++)
        raw.grid = grid_halved(&raw.grid, 1);
    size_t cells = grid_pixels(&raw.grid);
    if (!(raw.at = allocate(cells, sizeof *raw.at, error))) return false;
    bool ok = true, is_flat = false;
    if (spec->layout) {
        ok = layout_draw(&raw, guide->axes, spec, inputs, error);
    } else {
        read_picture(&raw, spec, inputs);
        ok = sharpen(&raw, spec->boldness, error);
        is_flat = !memcmp(raw.at, raw.at + 1, (cells - 1) * sizeof *raw.at);
    }
    ok = ok && (is_flat || make_planes(guide, &raw, spec, inputs, error));
    free(raw.at);
    return ok;
}

void guide_free(Guide *guide) {
    for (size_t i = 0; i < COUNT_OF(guide->planes); i++) free(guide->planes[i]);
}
