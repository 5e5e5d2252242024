#include "lib/cells/layout.h"

#include "images.h"

TEST(each_pixel_becomes_a_square) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        uint32_t factor = 1 + f % 5;
        Image image = random_image(7, 5, formats[f], f), scaled;
        Error error;
        REQUIRE(scale_image(&image, factor, &scaled, &error));
        assert_int_equal(scaled.width, 7 * factor);
        assert_int_equal(scaled.height, 5 * factor);
        assert_true(scaled.colour == image.colour && scaled.depth == image.depth);
        for (size_t y = 0; y < scaled.height; y++)
            for (size_t x = 0; x < scaled.width; x++)
                assert_true(same_colour(colour_at(&scaled, x, y),
                                        colour_at(&image, x / factor, y / factor)));
        image_free(&image);
        image_free(&scaled);
    }
}

TEST(the_size_limit_holds) {
    Error error;
    assert_true(scale_check_size(4096, 2048, 4, &error));
    assert_false(scale_check_size(4096, 2049, 4, &error));
    assert_says(error.message, "smaller --scale");

    // 2 * (2^31 + 1) is 2 in 32 bits.
    Image image = blank_image(2, 2, COLOUR_GREY, 8), scaled;
    assert_false(scale_image(&image, 0x80000001U, &scaled, &error));
    assert_null(scaled.samples);
    image_free(&image);
}

int main(void) { return run_listed(NULL, NULL); }
