#include "bench/bench.h"
#include "images.h"

#include <math.h>

static Image greys(uint32_t width, uint32_t height, const uint8_t *values) {
    Image image = blank_image(width, height, COLOUR_GREY, 8);
    memcpy(image.samples, values, image_pixels(&image));
    return image;
}

// Frees the image.
static double quality_of(Image image) {
    double quality;
    Error error;
    SUCCEED(dpq16(&image, &quality, &error));
    image_free(&image);
    return quality;
}

static void assert_near(double value, double wanted, double tolerance) {
    CHECK(fabs(value - wanted) <= tolerance, "%f is not %f", value, wanted);
}

// Red and green rise by 4 along the axes, so the nearest on the grid are the most alike.
static Image gradient(uint32_t side) {
    Image image = blank_image(side, side, COLOUR_RGB, 8);
    for (size_t i = 0; i < image_pixels(&image); i++) {
        image.samples[3 * i] = (uint8_t)(i % side * 4);
        image.samples[3 * i + 1] = (uint8_t)(i / side * 4);
    }
    return image;
}

TEST(a_gradient_is_perfect_whether_counted_or_sampled) {
    assert_near(quality_of(gradient(20)), 1, 1e-9);
    assert_near(quality_of(gradient(33)), 1, 1e-9);
}

// The mean of all pairs is 20, and only k = 1 gains. On the grid, the nearest are 10, 10 (which
// wins its tie with 30) and 30 away, for a gain of 1/6. The most alike are 10, 10 and 20, for 1/3.
TEST(three_greys_worked_by_hand) {
    assert_near(quality_of(greys(3, 1, (uint8_t[]){10, 0, 30})), 0.5, 1e-9);
    assert_near(quality_of(greys(1, 3, (uint8_t[]){30, 0, 10})), 0.5, 1e-9);
}

// The mean of all pairs is 20. The nearest on the grid are all 12 away, as are the most alike. The
// second nearest are 36, 24, 24 and 12 away, and the second most alike 24, 12, 24 and 12.
TEST(gains_are_joined_by_their_sixteenth_powers) {
    Image image = greys(4, 1, (uint8_t[]){0, 12, 36, 24});
    double actual = hypot(pow(1 - 12.0 / 20, 8), pow(1 - 18.0 / 20, 8));
    double ideal = hypot(pow(1 - 12.0 / 20, 8), pow(1 - 15.0 / 20, 8));
    assert_near(quality_of(image), pow(actual / ideal, 1.0 / 8), 1e-12);
}

TEST(transparent_pixels_count_for_nothing) {
    Image image = greys(5, 1, (uint8_t[]){200, 10, 0, 30, 200});
    image.has_clear_colour = true;
    image.clear_colour[0] = 200;
    assert_near(quality_of(image), 0.5, 1e-9);
}

TEST(noise_is_far_from_ordered) {
    Format rgb = {.colour = COLOUR_RGB, .depth = 8};
    assert_in_range(100 * quality_of(random_image(20, 20, rgb, 1)), 25, 60);
}

TEST(one_colour_has_no_quality) {
    assert_true(isnan(quality_of(greys(1, 1, (uint8_t[]){7}))));
    assert_true(isnan(quality_of(greys(2, 2, (uint8_t[]){7, 7, 7, 7}))));
}

int main(void) { return run_listed(NULL, NULL); }
