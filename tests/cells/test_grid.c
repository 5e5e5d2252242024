#include "lib/cells/layout.h"

#include "images.h"

// By the plainest means: the visible colours in row order, or the first of each.
static size_t list_colours(const Image *image, bool distinct, Rgba *list) {
    size_t count = 0;
    for (size_t i = 0; i < image_pixels(image); i++) {
        Rgba colour = colour_at(image, i, 0);
        bool wanted = colour.a > 0;
        for (size_t j = 0; distinct && wanted && j < count; j++)
            wanted = !same_colour(list[j], colour);
        if (wanted) list[count++] = colour;
    }
    return count;
}

static void assert_lists(const Image *grid, const Rgba *list, size_t count, uint32_t columns) {
    size_t width = grid->width;
    REQUIRE(width > 0);
    REQUIRE(columns ? width == MIN(columns, count)
                    : width * width >= count && (width - 1) * (width - 1) < count);
    assert_int_equal(grid->height, divide_up(count, width));
    for (size_t i = 0; i < image_pixels(grid); i++) {
        Rgba colour = colour_at(grid, i, 0);
        REQUIRE(i < count ? same_colour(colour, list[i]) : !colour.a);
    }
}

TEST(every_format_gives_its_colours_in_order) {
    enum { WIDTH = 47, HEIGHT = 31 }; // enough for the set of colours to grow twice
    static Rgba list[WIDTH * HEIGHT];
    for (size_t f = 0; f < FORMAT_COUNT; f++)
        for (uint32_t columns = 0; columns <= 14; columns += 7) {
            Image image = random_image(WIDTH, HEIGHT, formats[f], f), grid;
            size_t bytes = image_pixel_bytes(&image);
            memcpy(image.samples + 1200 * bytes, image.samples, 200 * bytes);
            Error error;
            SUCCEED(grid_gather(&image, columns, &grid, &error));
            assert_lists(&grid, list, list_colours(&image, false, list), columns);
            size_t count = list_colours(&image, true, list);
            SUCCEED(grid_keep_distinct(&image, columns, &error));
            assert_lists(&image, list, count, columns);
            image_free(&grid);
            image_free(&image);
        }
}

TEST(a_grid_too_tall_is_refused_with_a_width_that_fits) {
    Image image = blank_image(512, 512, COLOUR_GREY, 8), grid;
    Error error;
    assert_false(grid_gather(&image, 4, &grid, &error));
    assert_says(error.message, "use --columns 5 or more");
    SUCCEED(grid_gather(&image, 5, &grid, &error));
    image_free(&grid);
    image_free(&image);
}

TEST(an_invisible_image_is_refused) {
    Image image = blank_image(2, 2, COLOUR_RGBA, 8);
    Error error;
    assert_false(grid_keep_distinct(&image, 0, &error));
    assert_says(error.message, "wholly transparent");
    image_free(&image);
}

int main(void) { return run_listed(NULL, NULL); }
