#include "lib/cells/framing.h"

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
            assert_int_equal(movable[i], mask_level(colour_at(&mask, i, 0)) >= INSIDE);
        free(movable);
        image_free(&mask);
    }
}

static uint8_t *fade_of(const Image *picture, Canvas canvas, bool inverted) {
    Error error;
    uint8_t *fade = mask_fade(picture, canvas, inverted, &error);
    SUCCEED(fade);
    return fade;
}

TEST(a_fade_of_the_right_size_is_taken_exactly) {
    Image ramp = blank_image(16, 16, COLOUR_GREY_ALPHA, 8);
    for (int round = 0; round < 4; round++) {
        bool by_alpha = round & 1, inverted = round & 2;
        for (size_t i = 0; i < 256; i++) {
            ramp.samples[2 * i + by_alpha] = i;
            ramp.samples[2 * i + !by_alpha] = 255;
        }
        uint8_t *fade = fade_of(&ramp, (Canvas){16, 16, FRAMING_PAD}, inverted);
        for (size_t i = 0; i < 256; i++) assert_int_equal(fade[i], inverted ? 255 - i : i);
        free(fade);
    }
    image_free(&ramp);
}

TEST(a_scaled_fade_keeps_its_black) {
    Image picture = random_image(24, 24, (Format){.colour = COLOUR_GREY, .depth = 8}, 1);
    for (size_t i = 0; i < image_pixels(&picture); i++)
        if (i % 24 / 8 == 1 && i / 24 / 8 == 1) picture.samples[i] = 0;
    for (uint32_t width = 3; width < 200; width *= 2)
        for (uint32_t height = 3; height < 200; height *= 3) {
            uint8_t *fade = fade_of(&picture, (Canvas){width, height, FRAMING_STRETCH}, false);
            uint64_t sum = 0;
            for (size_t i = 0; i < (size_t)width * height; i++) {
                if (i % width * 3 / width == 1 && i / width * 3 / height == 1)
                    assert_int_equal(fade[i], 0);
                sum += fade[i];
            }
            assert_in_range(sum / width / height, 95, 130);
            free(fade);
        }
    image_free(&picture);
}

TEST(a_small_ramp_enlarges_with_no_step) {
    Image ramp = blank_image(4, 1, COLOUR_GREY, 2);
    for (size_t i = 0; i < 4; i++) ramp.samples[i] = i;
    uint8_t *fade = fade_of(&ramp, (Canvas){400, 1, FRAMING_STRETCH}, false);
    for (size_t x = 1; x < 400; x++) assert_in_range(fade[x], fade[x - 1], fade[x - 1] + 4);
    assert_true(fade[99] == 0 && fade[399] == 255);
    free(fade);
    image_free(&ramp);
}

// A strip of black, white and black, which lies along one axis or the other, on a square.
TEST(each_framing_puts_a_mask_where_it_says) {
    static const char *const wanted[] = {
        [FRAMING_CROP] = "######", [FRAMING_PAD] = "..##..", [FRAMING_STRETCH] = "..##.."};
    for (int round = 0; round < 12; round++) {
        bool tall = round & 1, inverted = round & 2;
        Image mask = blank_image(tall ? 4 : 12, tall ? 12 : 4, COLOUR_GREY, 1);
        for (size_t i = 0; i < 48; i++) mask.samples[i] = (tall ? i / 4 : i % 12) / 4 == 1;
        Error error;
        uint8_t *movable = mask_movable(&mask, (Canvas){6, 6, round / 4}, inverted, &error);
        SUCCEED(movable);
        for (size_t i = 0; i < 36; i++)
            assert_int_equal(movable[i],
                             (wanted[round / 4][tall ? i / 6 : i % 6] == '#') != inverted);
        free(movable);
        image_free(&mask);
    }
}

int main(void) { return run_listed(NULL, NULL); }
