#include "lib/cells/layout.h"

#include "images.h"

static const Format RGB = {.colour = COLOUR_RGB, .depth = 8};

// The same for any order of the same visible pixels.
static uint64_t hash_visible(const Image *image) {
    uint64_t sum = 0;
    for (size_t i = 0; i < image_pixels(image); i++) {
        Rgba c = colour_at(image, i, 0);
        Random random = {(uint64_t)c.r << 48 | (uint64_t)c.g << 32 | (uint64_t)c.b << 16 | c.a};
        if (c.a) sum += random_next(&random);
    }
    return sum;
}

static Image pour(const Image *image, const Image *shape, bool fit) {
    Image poured;
    Error error;
    REQUIRE(shape_pour(image, shape, fit, &poured, &error));
    assert_int_equal(hash_visible(&poured), hash_visible(image));
    return poured;
}

// 4x4, with three pixels of each row inside. The samples are grey and alpha.
static Image notched_shape(const uint8_t inside[2], const uint8_t outside[2]) {
    Image shape = blank_image(4, 4, COLOUR_GREY_ALPHA, 8);
    for (size_t i = 0; i < 16; i++) memcpy(shape.samples + 2 * i, i % 5 ? inside : outside, 2);
    return shape;
}

TEST(the_area_is_by_alpha_or_else_by_white) {
    static const uint8_t cases[][2][2] = {
        {{0, 255}, {255, 0}}, {{0, 1}, {0, 0}}, {{255, 255}, {0, 255}}};
    Image image = random_image(6, 2, RGB, 1);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Image shape = notched_shape(cases[k][0], cases[k][1]),
              poured = pour(&image, &shape, k == 1);
        assert_true(poured.width == 4 && poured.height == 4);
        for (size_t i = 0, next = 0; i < 16; i++) {
            Rgba colour = colour_at(&poured, i, 0);
            assert_true(i % 5 ? same_colour(colour, colour_at(&image, next++, 0)) : !colour.a);
        }
        image_free(&shape);
        image_free(&poured);
    }
    image_free(&image);
}

TEST(an_opaque_dark_rectangle_is_a_shape_only_with_alpha) {
    static const uint8_t black[] = {0, 255};
    Image image = random_image(8, 2, RGB, 1), shape = notched_shape(black, black);
    Image poured = pour(&image, &shape, false), empty = blank_image(4, 4, COLOUR_GREY, 8);
    image_free(&poured);
    Error error;
    assert_false(shape_pour(&image, &empty, true, &poured, &error));
    assert_says(error.message, "shape is empty");
    image_free(&image);
    image_free(&shape);
    image_free(&empty);
}

TEST(unequal_counts_are_refused_with_both) {
    static const uint8_t white[] = {255, 255}, clear[] = {0, 0};
    Image image = random_image(7, 5, RGB, 1), shape = notched_shape(white, clear), poured;
    Image nothing = blank_image(3, 3, COLOUR_RGBA, 8);
    Error error;
    assert_false(shape_pour(&image, &shape, false, &poured, &error));
    assert_says(error.message, "35 opaque pixels but the shape has room for 12; add --fit");
    assert_null(poured.samples);
    assert_false(shape_pour(&nothing, &shape, true, &poured, &error));
    assert_says(error.message, "nothing to pour");
    image_free(&image);
    image_free(&shape);
    image_free(&nothing);
}

TEST(no_format_loses_anything) {
    Image shape = disc_image(21);
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Format format = formats[f];
        Image image = random_image(40, 30, format, f), poured = pour(&image, &shape, true);
        bool indexed = format.colour == COLOUR_INDEXED;
        if (format.keyed || image_channels(&image) % 2 == 0)
            assert_true(poured.colour == format.colour && poured.depth == format.depth);
        else if (indexed)
            assert_int_equal(poured.colour,
                             format.palette_size < 256 ? COLOUR_INDEXED : COLOUR_RGBA);
        else
            assert_int_equal(poured.colour,
                             format.colour == COLOUR_GREY ? COLOUR_GREY_ALPHA : COLOUR_RGBA);
        if (poured.colour == COLOUR_INDEXED) {
            assert_memory_equal(poured.palette, image.palette, 4 * (size_t)image.palette_size);
            assert_in_range(poured.palette_size, image.palette_size, 1U << poured.depth);
            assert_in_range(poured.samples[0], 0, poured.palette_size - 1);
        }
        image_free(&image);
        image_free(&poured);
    }
    image_free(&shape);
}

TEST(a_clear_colour_past_the_depth_is_not_used) {
    Image shape = disc_image(9),
          image = random_image(9, 9, (Format){.colour = COLOUR_GREY, .depth = 4}, 1);
    image.has_clear_colour = true;
    image.clear_colour[0] = 16;
    Image poured = pour(&image, &shape, true);
    assert_int_equal(poured.colour, COLOUR_GREY_ALPHA);
    image_free(&shape);
    image_free(&image);
    image_free(&poured);
}

// The squared distance from the centre, in thousandths of the squared radius.
static int64_t outwardness(const Image *disc, int64_t i) {
    int64_t side = disc->width, dx = 2 * (i % side) + 1 - side, dy = 2 * (i / side) + 1 - side;
    return 1000 * (dx * dx + dy * dy) / (side * side);
}

TEST(a_fitted_disc_is_still_a_disc) {
    static const uint32_t sides[] = {31, 114, 500};
    Image image = random_image(100, 100, RGB, 1);
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        Image shape = disc_image(sides[k]), poured = pour(&image, &shape, true);
        assert_int_equal(poured.width, poured.height);
        assert_in_range(poured.width, 112, 115); // 10000 pixels make a disc 112.8 across
        int64_t slack = 4000 / sides[k] + 4000 / poured.width; // a pixel of each
        for (size_t i = 0; i < image_pixels(&poured); i++) {
            int64_t beyond = outwardness(&poured, i) - 1000;
            assert_true((colour_at(&poured, i, 0).a ? beyond : -beyond) < slack);
        }
        image_free(&shape);
        image_free(&poured);
    }
    image_free(&image);
}

TEST(translucent_pixels_make_the_rim) {
    Image image = blank_image(100, 100, COLOUR_GREY_ALPHA, 16), shape = disc_image(200);
    memset(image.samples, 255, 4 * image_pixels(&image));
    for (size_t i = 0; i < image_pixels(&image); i += 16) {
        uint8_t *alpha = image.samples + 4 * i + 2;
        alpha[0] = i % 32 ? 255 : 0; // as near to opaque, or to transparent, as can be
        alpha[1] = i % 32 ? 254 : 1;
    }
    Image poured = pour(&image, &shape, true);
    int64_t faint = 0, strong = 0;
    for (size_t i = 0; i < image_pixels(&poured); i++) {
        uint16_t alpha = colour_at(&poured, i, 0).a;
        if (!alpha || alpha == 65535) continue;
        assert_true(outwardness(&poured, i) > 880);
        *(alpha == 1 ? &faint : &strong) += outwardness(&poured, i);
    }
    assert_true(faint / 313 > strong / 312);
    image_free(&image);
    image_free(&shape);
    image_free(&poured);
}

TEST(any_count_fits_any_shape) {
    Random random = {3};
    for (int round = 0; round < 300; round++) {
        uint32_t sides[3];
        for (size_t i = 0; i < 3; i++)
            sides[i] = 1 + random_below(&random, 2U << random_below(&random, 6));
        Image shape = blank_image(sides[0], sides[1], COLOUR_GREY, 1);
        for (uint32_t dots = 1U << round % 10; dots; dots--)
            shape.samples[random_below(&random, image_pixels(&shape))] = 1;
        Image image = random_image(sides[2], 1 + round % 3, RGB, round),
              poured = pour(&image, &shape, true);
        image_free(&shape);
        image_free(&image);
        image_free(&poured);
    }
}

TEST(a_shape_that_would_be_too_large_is_refused) {
    Image image = random_image(300, 300, RGB, 1), shape = blank_image(100, 100, COLOUR_GREY, 1),
          poured;
    shape.samples[5050] = 1;
    Error error;
    assert_false(shape_pour(&image, &shape, true, &poured, &error));
    assert_says(error.message, "crop its margins");
    image_free(&image);
    image_free(&shape);
}

int main(void) { return run_listed(NULL, NULL); }
