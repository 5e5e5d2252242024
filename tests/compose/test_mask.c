#include "compose/mask.h"

#include "images.h"

TEST(only_opaque_white_moves) {
    static const uint8_t colours[][4] = {
        {255, 255, 255, 255}, {128, 128, 128, 128}, {0, 255, 0, 255}, // white enough
        {0, 0, 0, 255},       {127, 127, 127, 255}, {255, 255, 255, 0},
        {255, 255, 255, 127}, {0, 0, 255, 255}};
    Image mask = blank_image(4, 2, COLOUR_RGBA, 8);
    memcpy(mask.samples, colours, sizeof colours);
    Error error;
    uint8_t *movable =
        mask_movable(&mask, (Canvas){mask.width, mask.height, FRAMING_CROP}, false, &error);
    REQUIRE(movable);
    for (size_t i = 0; i < COUNT_OF(colours); i++) assert_int_equal(movable[i], i < 3);
    free(movable);
    image_free(&mask);
}

TEST(every_format_is_read_to_the_last_pixel) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image mask = random_image(131, 129, formats[f], f);
        Error error;
        uint8_t *movable =
            mask_movable(&mask, (Canvas){mask.width, mask.height, FRAMING_CROP}, false, &error);
        REQUIRE(movable);
        for (size_t i = 0; i < image_pixels(&mask); i++)
            assert_int_equal(movable[i], mask_is_white(colour_at(&mask, i, 0)));
        free(movable);
        image_free(&mask);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_opaque_white_moves),
        cmocka_unit_test(every_format_is_read_to_the_last_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
