#include "lib/cells/verify.h"

#include "images.h"

static Comparison compare(const Image *first, const Image *second) {
    Comparison comparison;
    Error error;
    REQUIRE(verify_compare(first, second, &comparison, &error));
    return comparison;
}

TEST(order_size_and_encoding_do_not_matter) {
    enum { PIXELS = 61 * 47 };
    uint32_t origins[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++) origins[i] = (i * 1000 + 3) % PIXELS;
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image image = random_image(61, 47, formats[f], f), moved;
        Error error;
        REQUIRE(image_permute(&image, origins, &moved, &error));
        Image wide = widened_image(&moved);
        wide.width = PIXELS;
        wide.height = 1;
        uint64_t visible = 0;
        for (size_t i = 0; i < PIXELS; i++) visible += colour_at(&image, i, 0).a != 0;
        Comparison comparison = compare(&image, &wide);
        assert_true(verify_same(&comparison));
        assert_true(comparison.visible[0] == visible && comparison.visible[1] == visible);
        image_free(&image);
        image_free(&moved);
        image_free(&wide);
    }
}

TEST(any_one_bit_matters) {
    Image rgb = random_image(40, 40, (Format){.colour = COLOUR_RGB, .depth = 16}, 1);
    Image first = widened_image(&rgb), second = widened_image(&rgb);
    for (size_t bit = 0; bit < 64; bit++) {
        second.samples[8 * bit + bit / 8] ^= 1 << bit % 8;
        Comparison comparison = compare(&first, &second);
        assert_true(comparison.unmatched[0] == 1 && comparison.unmatched[1] == 1);
        assert_true(same_colour(comparison.example[0], colour_at(&first, bit, 0)));
        assert_true(same_colour(comparison.example[1], colour_at(&second, bit, 0)));
        second.samples[8 * bit + bit / 8] ^= 1 << bit % 8;
    }
    image_free(&rgb);
    image_free(&first);
    image_free(&second);
}

static void assert_described(uint8_t first[3][4], uint8_t second[3][4], const char *expected) {
    Image images[2] = {{.width = 3, .height = 1, .colour = COLOUR_RGBA, .depth = 8}};
    images[1] = images[0];
    images[0].samples = (uint8_t *)first;
    images[1].samples = (uint8_t *)second;
    Comparison comparison = compare(&images[0], &images[1]);
    char line[256];
    verify_describe(&comparison, line, sizeof line);
    assert_says(line, expected);
}

TEST(counts_matter_and_hidden_colours_do_not) {
    uint8_t aab[3][4] = {{1, 2, 3, 255}, {1, 2, 3, 255}, {250, 0, 0, 128}};
    uint8_t abb[3][4] = {{1, 2, 3, 255}, {250, 0, 0, 128}, {250, 0, 0, 128}};
    uint8_t clear[3][4] = {{0}}, hidden[3][4] = {{9, 9, 9, 0}};
    assert_described(aab, aab, "same 3 visible pixels");
    assert_described(clear, hidden, "same 0 visible pixels");
    assert_described(
        aab, abb,
        "1 of the first's 3 (such as #010203) and 1 of the second's 3 (such as #fa000080)");
    assert_described(clear, abb, "0 of the first's 0 and 3 of the second's 3");
    assert_described(abb, clear, "3 of the first's 3 (such as #010203) and 0 of the second's 0");
}

TEST(the_longest_description_is_whole) {
    Rgba colour = {0x1234, 0x5678, 0x9abc, 0xdef0};
    Comparison comparison = {{IMAGE_MAX_PIXELS, IMAGE_MAX_PIXELS},
                             {IMAGE_MAX_PIXELS, IMAGE_MAX_PIXELS},
                             {colour, colour}};
    char line[256];
    verify_describe(&comparison, line, sizeof line);
    assert_says(line, "second's 134217728 (such as #123456789abcdef0)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_size_and_encoding_do_not_matter),
        cmocka_unit_test(any_one_bit_matters),
        cmocka_unit_test(counts_matter_and_hidden_colours_do_not),
        cmocka_unit_test(the_longest_description_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
