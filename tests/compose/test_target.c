#include "compose/target.h"

#include "images.h"

#include <math.h>

static Image cover(const Image *picture, uint32_t width, uint32_t height) {
    Image target;
    Error error;
    REQUIRE(target_frame(picture, (Canvas){width, height, FRAMING_CROP}, &target, &error));
    assert_true(target.width == width && target.height == height);
    assert_true(target.colour == COLOUR_RGB && target.depth == MAX(picture->depth, 8));
    return target;
}

TEST(at_its_own_size_a_picture_is_only_laid_on_black) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image picture = random_image(9, 7, formats[f], f), target = cover(&picture, 9, 7);
        for (size_t i = 0; i < image_pixels(&target); i++) {
            Rgba colour = colour_at(&picture, i, 0);
            const double channels[] = {colour.r, colour.g, colour.b};
            Rgba got = colour_at(&target, i, 0);
            const double samples[] = {got.r, got.g, got.b}, level = target.depth == 16 ? 1 : 257;
            for (size_t c = 0; c < 3; c++) {
                double miss = (samples[c] - channels[c] * colour.a / 65535) / level;
                assert_true(miss > -.501 && miss < .501);
            }
        }
        image_free(&picture);
        image_free(&target);
    }
}

TEST(the_middle_is_kept_and_the_ends_are_cut) {
    for (int tall = 0; tall < 2; tall++) {
        Image picture = blank_image(tall ? 20 : 60, tall ? 60 : 20, COLOUR_GREY, 8);
        for (size_t i = 0; i < image_pixels(&picture); i++)
            picture.samples[i] = (tall ? i / 20 : i % 60) / 20 == 1 ? 200 : 0;
        for (uint32_t side = 1; side < 50; side += 6) {
            Image target = cover(&picture, side, side);
            for (size_t i = 0; i < 3 * image_pixels(&target); i++)
                assert_int_equal(target.samples[i], 200);
            image_free(&target);
        }
        image_free(&picture);
    }
}

TEST(shrinking_averages_fine_detail) {
    Image picture = blank_image(201, 201, COLOUR_GREY, 1);
    for (size_t i = 0; i < image_pixels(&picture); i++) picture.samples[i] = i % 2;
    Image target = cover(&picture, 13, 13);
    for (size_t i = 0; i < 3 * image_pixels(&target); i++)
        assert_in_range(target.samples[i], 120, 135);
    image_free(&picture);
    image_free(&target);
}

static void assert_ramp_survives(uint32_t from_width, uint32_t from_height, uint32_t width,
                                 uint32_t height) {
    Image picture = blank_image(from_width, from_height, COLOUR_GREY, 8);
    for (size_t i = 0; i < image_pixels(&picture); i++)
        picture.samples[i] = 50 + i % from_width * 100 / from_width;
    Image target = cover(&picture, width, height);
    for (size_t i = 0; i < image_pixels(&target); i++) {
        assert_in_range(target.samples[3 * i], 42, 158); // a cubic filter overshoots a little
        if (i % width) assert_true(target.samples[3 * i] + 2 >= target.samples[3 * i - 3]);
    }
    image_free(&picture);
    image_free(&target);
}

TEST(any_size_covers_any_other) {
    Random random = {5};
    for (int round = 0; round < 400; round++) {
        uint32_t sides[4];
        for (size_t i = 0; i < 4; i++)
            sides[i] = 1 + random_below(&random, 2U << random_below(&random, 7));
        assert_ramp_survives(sides[0], sides[1], sides[2], sides[3]);
    }
    assert_ramp_survives(1, 1, 65535, 1);
    assert_ramp_survives(1, 1, 1, 65535);
    assert_ramp_survives(65535, 1, 1, 65535);
    assert_ramp_survives(65535, 2, 20, 1);
    assert_ramp_survives(9001, 2, 4000, 1);
    assert_ramp_survives(40003, 1, 65535, 2);
}

static double catmull_rom(size_t from, double from_side, size_t to, double to_side) {
    double t = fabs((from + .5) / from_side - (to + .5) / to_side) * fmin(from_side, to_side);
    return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : t < 2 ? ((2.5 - .5 * t) * t - 4) * t + 2 : 0;
}

TEST(scaling_is_within_a_level_of_the_exact_filter) {
    enum { SIDE = 20 };
    Image picture = random_image(SIDE, SIDE, (Format){.colour = COLOUR_RGB, .depth = 8}, 1);
    // Away from black and white, so that no overshoot is clipped between the two axes.
    for (size_t i = 0; i < 3 * SIDE * SIDE; i++) picture.samples[i] = 64 + picture.samples[i] / 2;
    for (uint32_t side = 1; side < 50; side += 6) {
        Image target = cover(&picture, side, side);
        for (size_t i = 0; i < 3 * image_pixels(&target); i++) {
            double sum = 0, total = 0;
            for (size_t j = 0; j < image_pixels(&picture); j++) {
                double weight = catmull_rom(j % SIDE, SIDE, i / 3 % side, side) *
                                catmull_rom(j / SIDE, SIDE, i / 3 / side, side);
                sum += weight * picture.samples[3 * j + i % 3];
                total += weight;
            }
            assert_true(fabs(target.samples[i] - sum / total) < 1.2);
        }
        image_free(&target);
    }
    image_free(&picture);
}

// Passing in the gcc, clang and -march=native builds shows that they scale alike.
TEST(every_build_gives_the_same_bytes) {
    Image picture = random_image(700, 500, (Format){.colour = COLOUR_RGB, .depth = 8}, 1);
    uint32_t hash = 0;
    for (uint32_t side = 333; side < 1000; side += 444) {
        Image target = cover(&picture, side, side);
        for (size_t i = 0; i < 3 * image_pixels(&target); i++) hash = hash * 31 + target.samples[i];
        image_free(&target);
    }
    image_free(&picture);
    assert_int_equal(hash, 0xe72cad51);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_its_own_size_a_picture_is_only_laid_on_black),
        cmocka_unit_test(the_middle_is_kept_and_the_ends_are_cut),
        cmocka_unit_test(shrinking_averages_fine_detail),
        cmocka_unit_test(any_size_covers_any_other),
        cmocka_unit_test(scaling_is_within_a_level_of_the_exact_filter),
        cmocka_unit_test(every_build_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
