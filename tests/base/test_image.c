#include "base/image.h"

#include "images.h"

TEST(the_size_limits_are_exact) {
    Error error;
    assert_true(image_check_size(65535, 2048, &error));
    assert_true(image_check_size(16384, 8192, &error));
    assert_false(image_check_size(16384, 8193, &error));
    assert_says(error.message, "16384x8193");
    assert_false(image_check_size(65536, 1, &error));
    assert_false(image_check_size(1, 65536, &error));
    assert_false(image_check_size((uint64_t)1 << 32, (uint64_t)1 << 32, &error));
    assert_false(image_check_size(0, 1, &error));
    assert_false(image_check_size(1, 0, &error));
}

TEST(a_refused_or_freed_image_can_be_freed) {
    uint8_t borrowed = 0;
    Image image = {.width = 65536, .height = 1, .depth = 8, .samples = &borrowed};
    Error error;
    assert_false(image_allocate(&image, &error));
    assert_null(image.samples);
    image_free(&image);
    image = blank_image(1, 1, COLOUR_GREY, 8);
    image_free(&image);
    assert_null(image.samples);
}

TEST(every_format_reads_at_sixteen_bits) {
    struct {
        ColourType colour;
        uint32_t depth;
        uint8_t samples[8];
        Rgba expected;
    } cases[] = {
        {COLOUR_GREY, 1, {1}, {65535, 65535, 65535, 65535}},
        {COLOUR_GREY, 2, {1}, {0x5555, 0x5555, 0x5555, 65535}},
        {COLOUR_GREY, 4, {7}, {0x7777, 0x7777, 0x7777, 65535}},
        {COLOUR_GREY, 16, {1, 2}, {0x102, 0x102, 0x102, 65535}},
        {COLOUR_GREY_ALPHA, 8, {1, 2}, {0x101, 0x101, 0x101, 0x202}},
        {COLOUR_GREY_ALPHA, 16, {1, 2, 3, 4}, {0x102, 0x102, 0x102, 0x304}},
        {COLOUR_RGB, 8, {1, 2, 3}, {0x101, 0x202, 0x303, 65535}},
        {COLOUR_RGB, 16, {1, 2, 3, 4, 5, 6}, {0x102, 0x304, 0x506, 65535}},
        {COLOUR_RGBA, 8, {1, 2, 3, 4}, {0x101, 0x202, 0x303, 0x404}},
        {COLOUR_RGBA, 16, {1, 2, 3, 4, 5, 6, 7, 8}, {0x102, 0x304, 0x506, 0x708}},
        {COLOUR_INDEXED, 2, {1}, {0x505, 0x606, 0x707, 0x808}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image image = {.width = 1,
                       .height = 1,
                       .colour = cases[i].colour,
                       .depth = cases[i].depth,
                       .samples = cases[i].samples,
                       .palette_size = 2,
                       .palette = {{0}, {5, 6, 7, 8}}};
        assert_true(same_colour(colour_at(&image, 0, 0), cases[i].expected));
    }
}

TEST(only_the_whole_clear_colour_is_transparent) {
    uint8_t samples[] = {1, 2, 3, 0, 2, 3, 1, 0, 3, 1, 2, 0};
    Image image = {.width = 4,
                   .height = 1,
                   .colour = COLOUR_RGB,
                   .depth = 8,
                   .samples = samples,
                   .has_clear_colour = true,
                   .clear_colour = {1, 2, 3}};
    for (size_t x = 0; x < 4; x++) assert_int_equal(colour_at(&image, x, 0).a, x ? 65535 : 0);
    image.colour = COLOUR_GREY;
    image.depth = 2;
    for (size_t x = 0; x < 4; x++) assert_int_equal(colour_at(&image, x, 0).a, x ? 65535 : 0);
}

TEST(permuting_moves_whole_pixels) {
    enum { WIDTH = 521, HEIGHT = 509, PIXELS = WIDTH * HEIGHT }; // more than one thread's share
    Error error;
    uint32_t *origins = allocate(PIXELS, sizeof *origins, &error);
    REQUIRE(origins);
    for (uint32_t i = 0; i < PIXELS; i++) origins[i] = (i * 1000 + 1) % PIXELS;
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image image = random_image(WIDTH, HEIGHT, formats[f], f), moved;
        REQUIRE(image_permute(&image, origins, &moved, &error));
        size_t wrong = 0;
        for (size_t i = 0; i < PIXELS; i++)
            wrong += !same_colour(colour_at(&moved, i, 0), colour_at(&image, origins[i], 0));
        assert_int_equal(wrong, 0);
        image_free(&image);
        image_free(&moved);
    }
    free(origins);
}

// The picture has several chunks, and pixels come from anywhere in it.
TEST(permuting_moves_every_size_of_pixel) {
    enum { WIDTH = 1001, HEIGHT = 601, PIXELS = WIDTH * HEIGHT, STRIDE = 100003 };
    static const uint8_t kinds[][2] = {{COLOUR_GREY, 8}, {COLOUR_GREY, 16}, {COLOUR_RGB, 8},
                                       {COLOUR_RGBA, 8}, {COLOUR_RGB, 16},  {COLOUR_RGBA, 16}};
    for (size_t f = 0; f < sizeof kinds / sizeof *kinds; f++) {
        Image image = blank_image(WIDTH, HEIGHT, kinds[f][0], kinds[f][1]), moved;
        const size_t bytes = image_pixel_bytes(&image);
        uint32_t *origins = zeroed(PIXELS, sizeof *origins), wrong = 0;
        for (size_t i = 0; i < PIXELS * bytes; i++) image.samples[i] = (uint8_t)(i % 251);
        for (uint64_t i = 0; i < PIXELS; i++) origins[i] = (uint32_t)(i * STRIDE % PIXELS);
        Error error;
        SUCCEED(image_permute(&image, origins, &moved, &error));
        for (uint64_t i = 0; i < PIXELS; i++)
            wrong += memcmp(moved.samples + i * bytes, image.samples + i * STRIDE % PIXELS * bytes,
                            bytes) != 0;
        assert_int_equal(wrong, 0);
        free(origins);
        image_free(&image);
        image_free(&moved);
    }
}

int main(void) { return run_listed(NULL, NULL); }
