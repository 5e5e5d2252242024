// Colour conversion, and the reported mean distance, against double precision.
#include "base/colour.h"
#include "base/maths.h"
#include "check.h"
#include "scene.h"
#include "spaces.h"

#include <math.h>

static double error_of(const ColourTables *tables, Rgba colour) {
    Coordinates point;
    colour_convert(tables, &colour, 1, &point);
    TrueColour got;
    for (int c = 0; c < 3; c++) got.c[c] = (double)point.c[c] / COLOUR_UNIT;
    return true_distance(got, true_colour(colour, tables->space));
}

static void check_space(pixsort_space space, double most_at_8_bits, double most_at_16_bits) {
    static ColourTables tables;
    colour_tables_fill(&tables, space);
    double worst = 0, worst_deep = 0;
    // Errors gather near black, so the steps are finest there. The last is 255.
    static const uint16_t VALUES[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,   9,   10,  11,  12,  14,
                                      17, 21, 24, 26, 33, 47, 64, 90, 127, 128, 180, 222, 254, 255};
    for (size_t r = 0; r < COUNT_OF(VALUES); r++)
        for (size_t g = 0; g < COUNT_OF(VALUES); g++)
            for (size_t b = 0; b < COUNT_OF(VALUES); b++)
                worst = fmax(worst, error_of(&tables, (Rgba){VALUES[r] * 257, VALUES[g] * 257,
                                                             VALUES[b] * 257, 0}));
    Random random = random_for(1, space);
    for (uint32_t grey = 0; grey <= UINT16_MAX; grey++) {
        uint16_t g = random_below(&random, grey + 1), b = random_below(&random, grey + 1);
        worst_deep = fmax(worst_deep, error_of(&tables, (Rgba){grey, grey, grey, 0}));
        worst_deep = fmax(worst_deep, error_of(&tables, (Rgba){grey, g, b, 0}));
    }
    print_message("largest error: %.4f at 8 bits, %.4f at 16\n", worst, worst_deep);
    assert_true(worst <= most_at_8_bits);
    assert_true(worst_deep <= most_at_16_bits);
}

// For an image that spans the space, a key's step is 0.25 in RGB, 0.2 in Lab and 0.1 in Oklab.
TEST(rgb_is_the_samples) { check_space(PIXSORT_SPACE_RGB, 0, 0.002); }
TEST(lab_is_within_a_quarter_of_a_key_step) { check_space(PIXSORT_SPACE_LAB, 0.05, 0.05); }
TEST(oklab_is_within_half_a_key_step) { check_space(PIXSORT_SPACE_OKLAB, 0.05, 0.05); }

TEST(lighter_greys_are_lighter) {
    static ColourTables tables;
    for (pixsort_space space = PIXSORT_SPACE_LAB; space <= PIXSORT_SPACE_RGB; space++) {
        colour_tables_fill(&tables, space);
        int32_t before = INT32_MIN;
        for (uint32_t grey = 0; grey <= UINT16_MAX; grey += 257) {
            Coordinates point;
            colour_convert(&tables, &(Rgba){grey, grey, grey, 0}, 1, &point);
            assert_true(point.c[0] > before);
            before = point.c[0];
        }
    }
}

static double true_mean_distance(const Image *image, pixsort_space space) {
    double sum = 0, edges = 0;
    for (size_t i = 0; i < image_pixels(image); i++) {
        size_t others[] = {(i + 1) % image->width ? i + 1 : SIZE_MAX, i + image->width};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            if (others[k] >= image_pixels(image)) continue;
            Rgba a, b;
            image_read(image, i, 1, &a);
            image_read(image, others[k], 1, &b);
            if (!a.a || !b.a) continue;
            sum += true_distance(true_colour(a, space), true_colour(b, space));
            edges++;
        }
    }
    return edges > 0 ? sum / edges : 0;
}

TEST(the_mean_distance_takes_each_visible_edge_once) {
    static const Recipe RECIPES[] = {
        {1, 1, PAINT_NOISE, COVER_ALL, 1},     {1, 40, PAINT_NOISE, COVER_ALL, 2},
        {513, 1, PAINT_NOISE, COVER_ALL, 3},   {9, 9, PAINT_NOISE, COVER_NONE, 4},
        {30, 21, PAINT_PHOTO, COVER_FIFTH, 5}, {33000, 3, PAINT_NOISE, COVER_HOLES, 6},
    };
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++) {
        Scene scene = scene_make(RECIPES[i]);
        pixsort_space space = (pixsort_space)(i % 3);
        double got, wanted = true_mean_distance(&scene.image, space);
        Error error;
        pixsort_array array = array_of(&scene.image);
        SUCCEED(sort_mean_distance(&array, space, &got, &error));
        CHECK(fabs(got - wanted) < 0.005, "scene %zu: %f, not %f", i, got, wanted);
        scene_free(&scene);
    }
}

int main(void) { return run_listed(NULL, NULL); }
