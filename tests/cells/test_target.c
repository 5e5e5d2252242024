#include "lib/cells/framing.h"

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

TEST(sixteen_bits_survive_scaling) {
    Image picture = blank_image(64, 2, COLOUR_GREY, 16), framed[2];
    for (size_t i = 0; i < 128; i++) sample_put(picture.samples, i, true, 65280 + i % 64 * 4);
    Error error;
    SUCCEED(target_frame(&picture, (Canvas){128, 5, FRAMING_STRETCH}, &framed[0], &error));
    SUCCEED(target_frame_guide(&picture, (Canvas){128, 5, FRAMING_PAD}, &framed[1], &error));
    for (size_t k = 0; k < 2; k++) {
        for (size_t x = 4; x < 124; x++)
            assert_in_range(colour_at(&framed[k], x, 2).g, 65278 + 2 * x, 65280 + 2 * x);
        image_free(&framed[k]);
    }
    image_free(&picture);
}

TEST(bars_have_the_mean_of_their_edge_or_ask_for_nothing) {
    static const uint8_t greys[] = {10, 100, 30, 200};
    Image picture = blank_image(2, 2, COLOUR_GREY, 8), target, guide;
    memcpy(picture.samples, greys, sizeof greys);
    for (int tall = 0; tall < 2; tall++) {
        Canvas canvas = {tall ? 2 : 7, tall ? 7 : 2, FRAMING_PAD};
        Error error;
        SUCCEED(target_frame(&picture, canvas, &target, &error));
        SUCCEED(target_frame_guide(&picture, canvas, &guide, &error));
        const uint8_t wanted[2][14] = {
            {20, 20, 10, 100, 150, 150, 150, 20, 20, 30, 200, 150, 150, 150},
            {55, 55, 55, 55, 10, 100, 30, 200, 115, 115, 115, 115, 115, 115}};
        for (size_t i = 0; i < 14; i++) {
            assert_int_equal(target.samples[3 * i], wanted[tall][i]);
            bool shown = memchr(greys, wanted[tall][i], sizeof greys);
            assert_true(
                same_colour(colour_at(&guide, i, 0), shown ? colour_at(&target, i, 0) : (Rgba){0}));
        }
        image_free(&target);
        image_free(&guide);
    }
    image_free(&picture);
}

TEST(a_guide_of_the_right_size_is_taken_exactly) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image picture = random_image(9, 7, formats[f], f), guide;
        Error error;
        SUCCEED(target_frame_guide(&picture, (Canvas){9, 7, FRAMING_PAD}, &guide, &error));
        for (size_t i = 0; i < image_pixels(&picture); i++)
            assert_true(same_colour(colour_at(&guide, i, 0), colour_at(&picture, i, 0)));
        image_free(&picture);
        image_free(&guide);
    }
}

TEST(the_clear_ground_of_a_sketch_tints_nothing) {
    static const uint8_t ground[] = {0, 255, 0, 0}, blob[] = {200, 0, 100, 255};
    Image sketch = blank_image(5, 5, COLOUR_RGBA, 8), guide;
    for (size_t i = 0; i < 25; i++) memcpy(sketch.samples + 4 * i, i == 12 ? blob : ground, 4);
    Error error;
    SUCCEED(target_frame_guide(&sketch, (Canvas){55, 55, FRAMING_CROP}, &guide, &error));
    assert_true(!colour_at(&guide, 8, 8).a && colour_at(&guide, 27, 27).a > 32768);
    for (size_t i = 0; i < image_pixels(&guide); i++) {
        Rgba colour = colour_at(&guide, i, 0);
        if (colour.a >= 256) assert_true(abs(colour.r - 200 * 257) < 257 && !colour.g);
    }
    image_free(&sketch);
    image_free(&guide);
}

TEST(any_format_is_framed_in_any_way) {
    Random random = {7};
    for (uint32_t round = 0; round < 9 * FORMAT_COUNT; round++) {
        uint32_t sides[4];
        for (size_t i = 0; i < 4; i++)
            sides[i] = 1 + random_below(&random, 2U << random_below(&random, 5));
        Image picture = random_image(sides[0], sides[1], formats[round % FORMAT_COUNT], round),
              target, guide;
        size_t bytes = image_pixel_bytes(&picture);
        for (size_t i = 1; i < image_pixels(&picture); i++)
            memcpy(picture.samples + i * bytes, picture.samples, bytes);
        Canvas canvas = {sides[2], sides[3], round % 3};
        Error error;
        SUCCEED(target_frame(&picture, canvas, &target, &error));
        SUCCEED(target_frame_guide(&picture, canvas, &guide, &error));
        Rgba plain = colour_at(&picture, 0, 0);
        assert_int_equal(colour_at(&guide, (canvas.width - 1) / 2, (canvas.height - 1) / 2).a,
                         plain.a);
        for (size_t i = 0; i < image_pixels(&target); i++)
            assert_true(fabs(colour_at(&target, i, 0).r - plain.r / 65535. * plain.a) < 129);
        image_free(&picture);
        image_free(&target);
        image_free(&guide);
    }
}

int main(void) { return run_listed(NULL, NULL); }
