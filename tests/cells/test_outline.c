// Lettering as a fitted shape and as a scaled mask, judged against its geometry.
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"

#include "images.h"

#include <math.h>

typedef enum { INK_GREY, INK_DIM, INK_ALPHA, INK_HARD, INK_COUNT } Ink;

// The word "IO" on a canvas 2 wide and 1 high. Negative inside.
static double beyond_outline(double x, double y) {
    double stem = fmax(fabs(x - .41) - .13, fabs(y - .5) - .37);
    return fmin(stem, fabs(hypot(x - 1.3, y - .5) - .3) - .1);
}

static Image lettering(uint32_t height, Ink ink) {
    Image image = blank_image(2 * height, height, COLOUR_GREY_ALPHA, 8);
    for (size_t y = 0, i = 0; y < height; y++)
        for (size_t x = 0; x < image.width; x++, i += 2) {
            double beyond = height * beyond_outline((x + .5) / height, (y + .5) / height);
            double cover = ink == INK_HARD ? beyond < 0 : fmin(fmax(.5 - beyond, 0), 1);
            image.samples[i + (ink != INK_ALPHA)] = ink == INK_ALPHA ? 0 : 255;
            image.samples[i + (ink == INK_ALPHA)] = lround(cover * (ink == INK_DIM ? 230 : 255));
        }
    return image;
}

typedef struct {
    uint8_t *inside;
    int width, height;
} Drawing;

static int is_inside(Drawing drawing, int x, int y) {
    return drawing.inside[y * drawing.width + x];
}

// `slack` is in pixels of the drawing.
static void assert_true_to_the_letters(Drawing drawing, double slack) {
    for (int y = 0; y < drawing.height; y++)
        for (int x = 0; x < drawing.width; x++) {
            double u = 2 * (x + .5) / drawing.width, v = (y + .5) / drawing.height;
            double beyond = drawing.height * beyond_outline(u, v);
            bool rounded = u < .7 && fabs(fabs(v - .5) - .37) < .06; // the stem's corners
            double miss = is_inside(drawing, x, y) ? beyond : -beyond;
            CHECK(rounded || miss < slack, "%d,%d of %d rows is %.2f out", x, y, drawing.height,
                  miss);
        }
}

static void assert_no_nubs(Drawing drawing) {
    for (int y = 1; y < drawing.height - 1; y++)
        for (int x = 1; x < drawing.width - 1; x++)
            CHECK(!is_inside(drawing, x, y) ||
                      is_inside(drawing, x - 1, y) + is_inside(drawing, x + 1, y) +
                              is_inside(drawing, x, y - 1) + is_inside(drawing, x, y + 1) >
                          1,
                  "a nub at %d,%d of %d rows", x, y, drawing.height);
}

static int count_steps_in_stem(Drawing drawing) {
    int steps = 0;
    for (int y = drawing.height / 4; y < drawing.height * 3 / 4; y++)
        for (int x = 0; x < drawing.width / 3; x++)
            steps += is_inside(drawing, x, y) != is_inside(drawing, x, y + 1);
    return steps;
}

static Drawing fit(const Image *shape, uint32_t rows) {
    Image image = blank_image(97, rows, COLOUR_GREY, 8), poured;
    Error error;
    SUCCEED(shape_pour(&image, shape, true, &poured, &error));
    Drawing drawing = {zeroed(image_pixels(&poured), 1), poured.width, poured.height};
    size_t count = 0;
    for (size_t i = 0; i < image_pixels(&poured); i++)
        count += drawing.inside[i] = colour_at(&poured, i, 0).a > 0;
    assert_int_equal(count, image_pixels(&image));
    image_free(&image);
    image_free(&poured);
    return drawing;
}

// In pixels of the picture drawn. A hard edge says only which side of its pixel's centre it runs.
static double slack_of(Ink ink) { return ink == INK_HARD ? .5 : .15; }

TEST(fitted_lettering_has_no_nubs_or_steps) {
    static const uint32_t heights[] = {30, 200};
    for (size_t k = 0; k < COUNT_OF(heights); k++)
        for (Ink ink = 0; ink < INK_COUNT; ink++) {
            Image shape = lettering(heights[k], ink);
            for (uint32_t rows = 40 + 7 * ink; rows < 160; rows += 43) {
                Drawing drawing = fit(&shape, rows);
                assert_true_to_the_letters(drawing,
                                           1 + slack_of(ink) * drawing.height / heights[k]);
                assert_no_nubs(drawing);
                assert_int_equal(count_steps_in_stem(drawing), 0);
                free(drawing.inside);
            }
            image_free(&shape);
        }
}

TEST(faint_lettering_is_not_lost_beside_an_opaque_speck) {
    Image shape = lettering(30, INK_ALPHA);
    for (size_t i = 0; i < image_pixels(&shape); i++) shape.samples[2 * i + 1] /= 4;
    shape.samples[2 * (15 * 60 + 12) + 1] = 255;
    Drawing drawing = fit(&shape, 50);
    assert_true_to_the_letters(drawing, 1.5);
    free(drawing.inside);
    image_free(&shape);
}

// With little curve to take them from, the pixels to spare must come off an edge.
TEST(a_fitted_rectangle_with_cut_corners_has_no_hole_or_notch) {
    Image shape = blank_image(30, 20, COLOUR_GREY, 1);
    for (size_t margin = 0; margin < 4; margin += 3)
        for (uint32_t rows = 43; rows < 60; rows += 2) {
            for (size_t i = 0; i < image_pixels(&shape); i++) {
                size_t x = MIN(i % 30, 29 - i % 30), y = MIN(i / 30, 19 - i / 30);
                shape.samples[i] = MIN(x, y) >= margin && x + y > 2 * margin;
            }
            Drawing drawing = fit(&shape, rows);
            assert_no_nubs(drawing);
            for (int y = 0; y < drawing.height; y++) {
                int runs = is_inside(drawing, 0, y);
                for (int x = 1; x < drawing.width; x++)
                    runs += is_inside(drawing, x, y) > is_inside(drawing, x - 1, y);
                assert_in_range(runs, 0, 1);
            }
            free(drawing.inside);
        }
    image_free(&shape);
}

TEST(an_enlarged_mask_has_a_smooth_outline) {
    static const Ink inks[] = {INK_GREY, INK_HARD};
    for (size_t k = 0; k < COUNT_OF(inks); k++) {
        Image mask = lettering(30, inks[k]);
        Error error;
        Drawing drawing = {mask_movable(&mask, (Canvas){600, 300, FRAMING_CROP}, false, &error),
                           600, 300};
        SUCCEED(drawing.inside);
        assert_true_to_the_letters(drawing, 10 * slack_of(inks[k]));
        free(drawing.inside);
        image_free(&mask);
    }
}

TEST(a_hard_slope_enlarges_as_a_line) {
    Image mask = blank_image(48, 12, COLOUR_GREY, 1);
    for (size_t i = 0; i < image_pixels(&mask); i++) mask.samples[i] = i / 48 < 3 + i % 48 / 8;
    Error error;
    Drawing drawing = {mask_movable(&mask, (Canvas){480, 120, FRAMING_CROP}, false, &error), 480,
                       120};
    SUCCEED(drawing.inside);
    for (int x = 60; x < 420; x++) {
        int depth = 0;
        for (int y = 0; y < 120; y++) depth += is_inside(drawing, x, y);
        assert_true(fabs(depth - (25 + x / 8.)) < 1.5); // as stairs it would be 5 out
    }
    free(drawing.inside);
    image_free(&mask);
}

TEST(softening_moves_no_pixel_across_the_outline) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        Image image = random_image(1 + seed % 11, 1 + seed % 7,
                                   (Format){.colour = COLOUR_GREY, .depth = 1}, seed);
        uint8_t levels[11 * 7];
        for (size_t i = 0; i < image_pixels(&image); i++) levels[i] = image.samples[i] * 255;
        outline_soften(&(Plane){levels, image.width, image.height, image.width});
        for (size_t i = 0; i < image_pixels(&image); i++)
            assert_int_equal(levels[i] >= INSIDE, image.samples[i]);
        image_free(&image);
    }
}

int main(void) { return run_listed(NULL, NULL); }
