#include "cli/verify.h"

#include "images.h"

#include <stdio.h>

static Verdict compare(const Image *first, const Image *second, bool in_place) {
    Verdict verdict;
    Error error;
    REQUIRE(
        verify_images(first, second, in_place ? VERIFY_PLACES : VERIFY_PIXELS, &verdict, &error));
    return verdict;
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
        size_t visible = 0;
        for (size_t i = 0; i < PIXELS; i++) visible += colour_at(&image, i, 0).a != 0;
        Verdict verdict = compare(&image, &wide, false);
        char count[32];
        (void)snprintf(count, sizeof count, "same %zu visible", visible);
        assert_true(verdict.same);
        assert_says(verdict.line, count);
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
        Verdict verdict = compare(&first, &second, false);
        assert_false(verdict.same);
        for (size_t side = 0; side < 2; side++) {
            Rgba c = colour_at(side ? &second : &first, bit, 0);
            char words[64];
            (void)snprintf(words, sizeof words,
                           c.a == UINT16_MAX ? " 1 of the %s's 1600 (such as #%04x%04x%04x)"
                                             : " 1 of the %s's 1600 (such as #%04x%04x%04x%04x)",
                           side ? "second" : "first", c.r, c.g, c.b, c.a);
            assert_says(verdict.line, words);
        }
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
    Verdict verdict = compare(&images[0], &images[1], false);
    assert_says(verdict.line, expected);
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

TEST(in_place_no_pixel_may_move) {
    Image first = {.width = 4, .height = 1, .depth = 8, .samples = (uint8_t[]){1, 2, 3, 4}};
    Image second = first;
    assert_true(compare(&first, &second, true).same);
    second.samples = (uint8_t[]){1, 2, 4, 3};
    Verdict verdict = compare(&first, &second, true);
    assert_false(verdict.same);
    assert_says(verdict.line, "at 2,0");
    second = first;
    second.width = second.height = 2;
    verdict = compare(&first, &second, true);
    assert_false(verdict.same);
    assert_says(verdict.line, "4x1");
}

int main(void) { return run_listed(NULL, NULL); }
