// Guides, layouts, the clean finish and tiles, by what their pictures look like. Run it in data/.
#include "check.h"
#include "looks.h"

#include <math.h>

// One with a ladder and one without.
enum { LARGE, SMALL, PHOTOGRAPHS };
static pixsort_array photographs[PHOTOGRAPHS], free_sorts[PHOTOGRAPHS];

static pixsort_array cropped(const pixsort_array *array, uint32_t width, uint32_t height) {
    uint8_t *samples = zeroed((size_t)width * height, CHANNELS);
    for (size_t y = 0; y < height; y++)
        memcpy(samples + y * width * CHANNELS,
               (const uint8_t *)array->samples + ((y + 60) * array->width + 110) * CHANNELS,
               (size_t)width * CHANNELS);
    return array_of(samples, width, height);
}

static int set_up(void **state) {
    sorting_open(state);
    pixsort_array sample = picture("sample.png");
    photographs[LARGE] = cropped(&sample, 301, 330);
    photographs[SMALL] = picture("small.png");
    array_free(&sample);
    for (size_t i = 0; i < PHOTOGRAPHS; i++)
        free_sorts[i] = sorted(&photographs[i], (pixsort_options){0});
    return 0;
}

static int tear_down(void **state) {
    for (size_t i = 0; i < PHOTOGRAPHS; i++) {
        array_free(&photographs[i]);
        array_free(&free_sorts[i]);
    }
    return sorting_close(state);
}

// Three soft lights, white, red and blue, on a dark ground.
static pixsort_array lamps(uint32_t width, uint32_t height) {
    static const struct {
        double x, y, colour[CHANNELS];
    } LAMPS[] = {
        {0.5, 0.6, {230, 230, 230}}, {0.15, 0.2, {220, 80, 30}}, {0.85, 0.15, {60, 40, 160}}};
    uint8_t *samples = zeroed((size_t)width * height, CHANNELS), *sample = samples;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            for (int c = 0; c < CHANNELS; c++) {
                double light = 0;
                for (size_t i = 0; i < COUNT_OF(LAMPS); i++)
                    light += LAMPS[i].colour[c] * exp(-pow(hypot((double)x / width - LAMPS[i].x,
                                                                 (double)y / height - LAMPS[i].y) /
                                                               0.3,
                                                           3));
                *sample++ = (uint8_t)fmin(light, 255);
            }
        }
    }
    return array_of(samples, width, height);
}

TEST(a_guide_is_followed_and_the_sort_stays_smooth) {
    enum { SIGMA = 6 };
    for (size_t i = 0; i < PHOTOGRAPHS; i++) {
        const pixsort_array *photograph = &photographs[i];
        pixsort_array guide = lamps(photograph->width, photograph->height);
        pixsort_array matched =
            sorted(photograph, (pixsort_options){.mode = PIXSORT_MODE_TARGET,
                                                 .target = &guide,
                                                 .effort = PIXSORT_EFFORT_FAST});
        pixsort_array usual = sorted(photograph, (pixsort_options){.guide = &guide});
        pixsort_array bold = sorted(
            photograph, (pixsort_options){.guide = &guide, .has_strength = 1, .strength = 100});
        double unguided = difference_from_afar(&free_sorts[i], &guide, SIGMA);
        double share = (unguided - difference_from_afar(&usual, &guide, SIGMA)) /
                       (unguided - difference_from_afar(&matched, &guide, SIGMA));
        double roughness =
            distance_of(&usual, PIXSORT_SPACE_LAB) / distance_of(&free_sorts[i], PIXSORT_SPACE_LAB);
        CHECK(share >= 0.8 && roughness <= 1.4,
              "photograph %zu: %.3f of the way, at %.3f times the distance", i, share, roughness);
        assert_true(difference_from_afar(&bold, &matched, SIGMA) <
                    difference_from_afar(&usual, &matched, SIGMA));
        const pixsort_array all[] = {guide, matched, usual, bold};
        for (size_t k = 0; k < COUNT_OF(all); k++) array_free(&all[k]);
    }
}

TEST(no_strength_is_no_guide) {
    pixsort_array result = sorted(
        &photographs[SMALL], (pixsort_options){.layout = PIXSORT_LAYOUT_RADIAL, .has_strength = 1});
    assert_memory_equal(result.samples, free_sorts[SMALL].samples, cells_of(&result) * CHANNELS);
    array_free(&result);
}

// The colour under a guide's clear parts must not count, and a drawing of one colour must.
TEST(a_drawing_on_a_clear_ground_is_a_guide) {
    const pixsort_array *photograph = &photographs[SMALL];
    size_t cells = cells_of(photograph), side = photograph->width;
    uint8_t *drawing = zeroed(cells, 2);
    for (size_t i = 0; i < cells; i++)
        drawing[2 * i + 1] = i % side * 8 / side == 3 ? UINT8_MAX : 0;
    pixsort_array guide = array_of(drawing, photograph->width, photograph->height);
    guide.channels = 2;
    pixsort_array result = sorted(photograph, (pixsort_options){.guide = &guide});
    TrueColour *colours = colours_from_afar(&result, 0);
    size_t light = 0;
    for (size_t i = 0; i < cells; i++) light += drawing[2 * i + 1] && colours[i].c[0] > 10;
    assert_in_range(light, 0, cells / 8 / 10);
    for (size_t i = 0; i < cells; i++) drawing[2 * i] = drawing[2 * i + 1] ? 0 : (uint8_t)i;
    pixsort_array again = sorted(photograph, (pixsort_options){.guide = &guide});
    assert_memory_equal(again.samples, result.samples, cells * CHANNELS);
    free(colours);
    array_free(&again);
    array_free(&result);
    array_free(&guide);
}

// Of lightness with how far along the layout each cell lies.
static double correlation(const pixsort_array *array, const pixsort_options *options) {
    TrueColour *colours = colours_from_afar(array, 0);
    double turn = options->angle * acos(-1) / 180, n = (double)cells_of(array);
    double a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (uint32_t row = 0, i = 0; row < array->height; row++) {
        for (uint32_t column = 0; column < array->width; column++, i++) {
            double x = column - (array->width - 1) / 2.0, y = row - (array->height - 1) / 2.0;
            double along = options->layout == PIXSORT_LAYOUT_RADIAL ? hypot(x, y)
                                                                    : x * cos(turn) + y * sin(turn);
            double lightness = colours[i].c[0];
            a += along, b += lightness;
            aa += along * along, ab += along * lightness, bb += lightness * lightness;
        }
    }
    free(colours);
    return (n * ab - a * b) / sqrt((n * aa - a * a) * (n * bb - b * b));
}

TEST(a_guide_is_followed_along_the_longest_line) {
    pixsort_array line = array_of(photographs[LARGE].samples, PIXSORT_MAX_SIDE, 1);
    uint8_t *ramp = zeroed(line.width, 1);
    for (uint32_t x = 0; x < line.width; x++) ramp[x] = (uint8_t)(UINT8_MAX - x / 256);
    pixsort_array guide = array_of(ramp, line.width, 1);
    guide.channels = 1;
    pixsort_array result =
        sorted(&line, (pixsort_options){.guide = &guide, .effort = PIXSORT_EFFORT_FAST});
    assert_true(correlation(&result, &(pixsort_options){.angle = 180}) >= 0.85);
    array_free(&result);
    array_free(&guide);
}

TEST(a_layout_runs_from_dark_to_light) {
    enum { LINEAR = PIXSORT_LAYOUT_LINEAR, RADIAL = PIXSORT_LAYOUT_RADIAL };
    static const struct {
        size_t photograph;
        uint32_t width; // the cells are laid out anew, if it is not 0
        pixsort_options options;
    } CASES[] = {
        {LARGE, 0, {.layout = LINEAR, .angle = -112.5}},
        {LARGE, 0, {.layout = RADIAL, .finish = PIXSORT_FINISH_CLEAN}},
        {SMALL, 0, {.layout = LINEAR, .space = PIXSORT_SPACE_RGB, .edges = PIXSORT_EDGES_DARK}},
        {SMALL, 0, {.layout = RADIAL, .reverse = 1, .space = PIXSORT_SPACE_OKLAB}},
        {SMALL, 512, {.layout = LINEAR, .angle = 90}},
        {SMALL, 1, {.layout = LINEAR, .angle = 90, .reverse = 1, .effort = PIXSORT_EFFORT_FAST}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        pixsort_array array = photographs[CASES[i].photograph];
        if (CASES[i].width)
            array = array_of(array.samples, CASES[i].width,
                             (uint32_t)cells_of(&array) / CASES[i].width);
        pixsort_array result = sorted(&array, CASES[i].options);
        double found = correlation(&result, &CASES[i].options);
        CHECK((CASES[i].options.reverse ? -found : found) >= 0.85, "case %zu: %.3f", i, found);
        array_free(&result);
    }
}

// The variance of the mean colours of thin slices across the direction, over that of the colours.
// Only the cells that `counted` marks count, unless it is NULL.
static double share_along(const pixsort_array *array, double angle, const uint8_t *counted) {
    enum { SLICES = 64 };
    TrueColour *colours = colours_from_afar(array, 0), sums[SLICES + 1] = {0}; // the last is of all
    double counts[SLICES + 1] = {0}, squares = 0, between = 0;
    double dx = cos(angle * acos(-1) / 180), dy = sin(angle * acos(-1) / 180);
    double length = fabs(dx) * array->width + fabs(dy) * array->height;
    for (uint32_t y = 0, i = 0; y < array->height; y++) {
        for (uint32_t x = 0; x < array->width; x++, i++) {
            if (counted && !counted[i]) continue;
            double along =
                (x + 0.5 - array->width / 2.0) * dx + (y + 0.5 - array->height / 2.0) * dy;
            size_t slice = (size_t)((along / length + 0.5) * SLICES);
            counts[slice]++, counts[SLICES]++;
            for (int c = 0; c < 3; c++) {
                sums[slice].c[c] += colours[i].c[c], sums[SLICES].c[c] += colours[i].c[c];
                squares += pow(colours[i].c[c], 2);
            }
        }
    }
    free(colours);
    for (size_t i = 0; i < SLICES; i++)
        between += pow(true_distance(sums[i], (TrueColour){0}), 2) / fmax(counts[i], 1);
    double level = pow(true_distance(sums[SLICES], (TrueColour){0}), 2) / counts[SLICES];
    return (between - level) / (squares - level);
}

// Sand and sky, each in up to 131 shades. They differ in hue, and the sand is a little darker.
static pixsort_array dunes(uint32_t width, uint32_t height, uint32_t shades) {
    static const uint8_t COLOURS[2][CHANNELS] = {{110, 60, 0}, {35, 85, 125}};
    uint8_t *samples = zeroed((size_t)width * height, CHANNELS);
    for (size_t i = 0; i < (size_t)width * height * CHANNELS; i++)
        samples[i] =
            (uint8_t)(COLOURS[i / CHANNELS % 2][i % CHANNELS] + i / CHANNELS * 37 % shades);
    return array_of(samples, width, height);
}

TEST(bands_go_by_hue_where_that_differs_most_and_begin_at_the_darker_end) {
    static const struct {
        uint32_t width, height;
        pixsort_options options;
    } CASES[] = {
        {120, 80, {.angle = 90}},
        {120, 80, {.angle = 90, .reverse = 1, .space = PIXSORT_SPACE_OKLAB, .seed = 1}},
        {80, 120, {.angle = 200, .space = PIXSORT_SPACE_RGB, .finish = PIXSORT_FINISH_CLEAN}},
        {640, 420, {.angle = 90, .finish = PIXSORT_FINISH_CLEAN, .seed = 2}},
        {1, 200, {.angle = 90, .seed = 3}},
        {200, 1, {.reverse = 1}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        pixsort_options options = CASES[i].options;
        options.layout = PIXSORT_LAYOUT_BANDS;
        options.effort = PIXSORT_EFFORT_FAST;
        pixsort_array array = dunes(CASES[i].width, CASES[i].height, 61),
                      result = sorted(&array, options);
        double share = share_along(&result, options.angle, NULL);
        double rise = correlation(&result, &options) * (options.reverse ? -1 : 1);
        CHECK(share >= 0.9 && rise >= 0.2, "case %zu: %.3f of the variance, rising by %.3f", i,
              share, rise);
        array_free(&result);
        array_free(&array);
    }
}

// Its straight main axis holds under 0.6 of the variance.
TEST(bands_bend_their_axis_to_hold_most_of_a_photograph_and_heed_the_strength) {
    pixsort_array array = photographs[SMALL];
    uint8_t *mask = zeroed(cells_of(&array), 1);
    for (size_t i = 0; i < cells_of(&array); i++) mask[i] = i % array.width < i / array.width;
    for (int i = 0; i < 3; i++) {
        pixsort_options options = {.layout = PIXSORT_LAYOUT_BANDS,
                                   .angle = 35.0 * i,
                                   .finish = i == 1 ? PIXSORT_FINISH_CLEAN : 0};
        array.movable = i == 2 ? mask : NULL;
        pixsort_array usual = sorted(&array, options);
        options.has_strength = 1, options.strength = 10;
        pixsort_array weak = sorted(&array, options);
        double share = share_along(&usual, options.angle, array.movable);
        CHECK(share >= (options.finish ? 0.7 : 0.8) &&
                  share > share_along(&weak, options.angle, array.movable),
              "case %d: %.3f of the variance", i, share);
        array_free(&usual);
        array_free(&weak);
    }
    free(mask);
}

// Each cell is the mean of a square of that side.
static pixsort_array shrunk(const pixsort_array *array, uint32_t side) {
    size_t width = array->width / side, height = array->height / side;
    const uint8_t *from = array->samples;
    uint8_t *samples = zeroed(width * height, CHANNELS);
    for (size_t i = 0; i < width * height * CHANNELS; i++) {
        size_t x = i / CHANNELS % width * side, y = i / CHANNELS / width * side, sum = 0;
        for (size_t k = 0; k < (size_t)side * side; k++)
            sum += from[((y + k / side) * array->width + x + k % side) * CHANNELS + i % CHANNELS];
        samples[i] = (uint8_t)(sum / side / side);
    }
    return array_of(samples, (uint32_t)width, (uint32_t)height);
}

// Each cell becomes a square of that side.
static pixsort_array enlarged(const pixsort_array *array, uint32_t side) {
    size_t width = (size_t)array->width * side, height = (size_t)array->height * side;
    const uint8_t *from = array->samples;
    uint8_t *samples = zeroed(width * height, CHANNELS);
    for (size_t i = 0; i < width * height; i++)
        memcpy(samples + i * CHANNELS,
               from + (i / width / side * array->width + i % width / side) * CHANNELS, CHANNELS);
    return array_of(samples, (uint32_t)width, (uint32_t)height);
}

static pixsort_array thumbnail_of_sort(const pixsort_array *array, pixsort_options options) {
    enum { WIDTH = 40 };
    options.effort = PIXSORT_EFFORT_FAST;
    pixsort_array result = sorted(array, options),
                  thumbnail = shrunk(&result, array->width / WIDTH);
    array_free(&result);
    return thumbnail;
}

static double difference_after(const pixsort_array *seen, const pixsort_array *array,
                               pixsort_options options) {
    pixsort_array thumbnail = thumbnail_of_sort(array, options);
    double difference = difference_from_afar(seen, &thumbnail, 1);
    array_free(&thumbnail);
    return difference;
}

TEST(a_seed_keeps_its_composition_from_400_pixels_to_1200) {
    enum { CLEAN = PIXSORT_FINISH_CLEAN, RANDOM = PIXSORT_LAYOUT_RANDOM };
    enum { PHOTOGRAPH, DUNES }; // whose main axis would turn if lightness counted for more
    static const struct {
        size_t picture;
        pixsort_options options;
    } CASES[] = {
        {PHOTOGRAPH, {.seed = 1}},
        {PHOTOGRAPH, {.seed = 2, .finish = CLEAN}},
        {PHOTOGRAPH, {.seed = 3, .layout = RANDOM}},
        {DUNES, {.seed = 4, .layout = RANDOM, .finish = CLEAN}},
        {DUNES, {.seed = 5, .layout = PIXSORT_LAYOUT_BANDS, .angle = 90}},
    };
    pixsort_array sample = picture("sample.png");
    const pixsort_array previews[] = {cropped(&sample, 400, 240), dunes(400, 240, 131)};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const pixsort_array *preview = &previews[CASES[i].picture];
        pixsort_options options = CASES[i].options;
        pixsort_array print = enlarged(preview, 3), seen = thumbnail_of_sort(preview, options);
        double by_size = difference_after(&seen, &print, options), by_seed = 0;
        // Without a layout there are only eight openings, so one other seed may well be alike.
        for (int k = 0; k < 3; k++) {
            options.seed++;
            by_seed = fmax(by_seed, difference_after(&seen, preview, options));
        }
        CHECK(by_size < 5 && (by_seed > 15 || options.layout == PIXSORT_LAYOUT_BANDS),
              "case %zu: %.1f by the size, and %.1f by the seed", i, by_size, by_seed);
        array_free(&seen);
        array_free(&print);
    }
    for (size_t i = 0; i < COUNT_OF(previews); i++) array_free(&previews[i]);
    array_free(&sample);
}

// As a palette's colours lie. Without a layout, a line runs from dark to light.
TEST(a_line_takes_a_layout_that_points_across_it) {
    enum { LINEAR = PIXSORT_LAYOUT_LINEAR, LENGTH = 64, SEEDS = 3 };
    static const struct {
        uint32_t width;
        double found_angle;
        pixsort_options options;
    } CASES[] = {
        {1, 90, {.layout = LINEAR}},
        {1, 270, {.layout = LINEAR, .angle = 180}},
        {LENGTH, 0, {.layout = LINEAR, .angle = 90}},
        {LENGTH, 180, {.layout = LINEAR, .angle = 90, .reverse = 1}},
        {1, 90, {.finish = PIXSORT_FINISH_CLEAN}},
    };
    uint8_t greys[LENGTH * CHANNELS];
    for (size_t i = 0; i < sizeof greys; i++) greys[i] = (uint8_t)(i / CHANNELS * 101);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        pixsort_array line = array_of(greys, CASES[i].width, LENGTH / CASES[i].width);
        pixsort_options options = CASES[i].options;
        options.effort = PIXSORT_EFFORT_FAST;
        for (; options.seed < SEEDS; options.seed++) {
            pixsort_array result = sorted(&line, options);
            double found = correlation(&result, &(pixsort_options){.angle = CASES[i].found_angle});
            CHECK(found >= 0.85, "case %zu: %.3f", i, found);
            array_free(&result);
        }
    }
}

// Not even a flip or a turn of one comes near another.
TEST(each_seed_has_a_random_layout_of_its_own) {
    enum { SEEDS = 4, SYMMETRIES = 8 };
    TrueColour *colours[SEEDS];
    size_t side = photographs[SMALL].width;
    for (size_t seed = 0; seed < SEEDS; seed++) {
        pixsort_array result =
            sorted(&photographs[SMALL], (pixsort_options){.layout = PIXSORT_LAYOUT_RANDOM,
                                                          .seed = seed,
                                                          .effort = PIXSORT_EFFORT_FAST});
        colours[seed] = colours_from_afar(&result, 2);
        array_free(&result);
        for (size_t pair = 0; pair < seed * SYMMETRIES; pair++) {
            double sum = 0;
            for (size_t i = 0; i < side * side; i++) {
                size_t x = pair & 1 ? side - 1 - i % side : i % side,
                       y = pair & 2 ? side - 1 - i / side : i / side;
                sum += true_distance(
                    colours[seed][i],
                    colours[pair / SYMMETRIES][pair & 4 ? x * side + y : y * side + x]);
            }
            CHECK(sum > 20.0 * (double)(side * side), "seeds %zu and %zu are alike", seed,
                  pair / SYMMETRIES);
        }
    }
    for (size_t seed = 0; seed < SEEDS; seed++) free(colours[seed]);
}

typedef struct {
    double spots; // the share of cells whose hue, from afar, stands out from its surround's
    double grain; // the mean step in lightness
} Finish;

static Finish finish_of(const pixsort_array *array) {
    double scale = array->width / 160.0;
    TrueColour *close = colours_from_afar(array, 0),
               *seen = colours_from_afar(array, fmax(scale / 2, 1));
    TrueColour *surround = colours_from_afar(array, fmax(scale, 1) * 2);
    Finish finish = {0};
    for (size_t i = array->width; i < cells_of(array); i++) {
        finish.spots +=
            hypot(seen[i].c[1] - surround[i].c[1], seen[i].c[2] - surround[i].c[2]) > 1.5;
        finish.grain += fabs(close[i].c[0] - close[i - array->width].c[0]);
    }
    free(close);
    free(seen);
    free(surround);
    return finish;
}

TEST(a_clean_finish_has_few_spots_and_little_grain) {
    // Real outlines count as spots here too, and a small picture has more of them.
    static const double MOST_SPOTS[] = {[LARGE] = 0.55, [SMALL] = 0.75};
    for (size_t i = 0; i < PHOTOGRAPHS; i++) {
        pixsort_array result =
            sorted(&photographs[i], (pixsort_options){.finish = PIXSORT_FINISH_CLEAN});
        Finish clean = finish_of(&result), smooth = finish_of(&free_sorts[i]);
        CHECK(clean.spots <= MOST_SPOTS[i] * smooth.spots && clean.grain <= 2 * smooth.grain,
              "photograph %zu: %.3f of the spots, and %.3f times the grain", i,
              clean.spots / smooth.spots, clean.grain / smooth.grain);
        array_free(&result);
    }
}

// The greatest mean step between two lines, of those at the edges and beside them, over the mean of
// all.
static double seam_of(const pixsort_array *array) {
    enum { BESIDE = 3 };
    TrueColour *colours = colours_from_afar(array, 0);
    size_t width = array->width, height = array->height;
    double *steps = zeroed(width + height, sizeof *steps), all = 0, worst = 0;
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width, y = i / width;
        double across = true_distance(colours[i], colours[y * width + (x + 1) % width]);
        double down = true_distance(colours[i], colours[(y + 1) % height * width + x]);
        steps[(x + BESIDE + 1) % width] += across / (double)height;
        steps[width + (y + BESIDE + 1) % height] += down / (double)width;
        all += (across + down) / 2 / (double)(width * height);
    }
    for (size_t i = 0; i <= 2UL * BESIDE; i++)
        worst = fmax(worst, fmax(steps[i], steps[width + i]));
    free(steps);
    free(colours);
    return worst / all;
}

TEST(a_melted_tile_has_no_seam_and_one_that_tiles_is_not_stirred) {
    pixsort_options melt = {
        .mode = PIXSORT_MODE_RANGE, .radius = 6, .last_radius = 1, .edges = PIXSORT_EDGES_WRAP};
    assert_true(seam_of(&photographs[LARGE]) > 6);
    pixsort_array tile = sorted(&photographs[LARGE], melt);
    CHECK(seam_of(&tile) < 2.5, "the seam has %.2f times the mean step", seam_of(&tile));
    melt.radius = 1;
    pixsort_array again = sorted(&tile, melt);
    assert_true(difference_from_afar(&tile, &again, 2) < 1);
    array_free(&again);
    array_free(&tile);
}

TEST(a_radial_tile_has_no_seam) {
    pixsort_array tile =
        sorted(&photographs[SMALL], (pixsort_options){.layout = PIXSORT_LAYOUT_RADIAL,
                                                      .edges = PIXSORT_EDGES_WRAP,
                                                      .effort = PIXSORT_EFFORT_FAST});
    CHECK(seam_of(&tile) < 3.5, "the seam has %.2f times the mean step", seam_of(&tile));
    array_free(&tile);
}

int main(void) { return run_listed(set_up, tear_down); }
