#include "lib/cells/layout.h"

#include "images.h"

#include <math.h>

TEST(every_colour_comes_once) {
    for (uint32_t bits = 3; bits <= 24; bits++) {
        Image image;
        Error error;
        uint8_t *seen = allocate(1 << 21, 1, &error);
        REQUIRE(seen && allrgb_create(bits, &image, &error));
        assert_int_equal(image_pixels(&image), 1U << bits);
        assert_int_equal(image.width, image.height << bits % 2);
        uint32_t repeats = 0;
        for (const uint8_t *p = image.samples; p < image.samples + ((size_t)3 << bits); p += 3) {
            uint32_t colour = p[0] << 16 | p[1] << 8 | p[2];
            repeats += seen[colour / 8] >> colour % 8 & 1;
            seen[colour / 8] |= 1 << colour % 8;
        }
        assert_int_equal(repeats, 0);
        assert_true(seen[0] & 1 && seen[0xffffff / 8] & 128); // black and white
        free(seen);
        image_free(&image);
    }
}

TEST(levels_are_evenly_spread) {
    Image image;
    Error error;
    REQUIRE(allrgb_create(6, &image, &error));
    for (size_t i = 0; i < 3 * image_pixels(&image); i++)
        assert_int_equal(image.samples[i] % 85, 0);
    image_free(&image);
}

static double misfit(double width, double height, double ratio) {
    return fabs(log2(width / height / ratio));
}

TEST(no_other_shape_is_nearer) {
    Random random = {1};
    for (uint32_t round = 0; round < 4000; round++) {
        uint32_t bits = 3 + round % 22, sides[2];
        for (size_t i = 0; i < 2; i++)
            sides[i] = 1 + random_below(&random, (2U << random_below(&random, 16)) - 1);
        Image format = allrgb_format(bits), usual = format;
        allrgb_reshape(&format, sides[0], sides[1], IMAGE_MAX_SIDE);
        assert_int_equal(image_pixels(&format), 1U << bits);
        assert_true(MAX(format.width, format.height) <= IMAGE_MAX_SIDE);
        double ratio = (double)sides[0] / sides[1],
               own = misfit(format.width, format.height, ratio);
        for (uint32_t width = 1, height = 1U << bits; height; width *= 2, height /= 2)
            assert_true(MAX(width, height) > IMAGE_MAX_SIDE ||
                        own < misfit(width, height, ratio) + 1e-9);
        assert_true(format.width == usual.width ||
                    own < misfit(usual.width, usual.height, ratio) - 1e-9);
    }
}

int main(void) { return run_listed(NULL, NULL); }
