#include "lib/cells/forms.h"

#include "images.h"

// As pixsort.h describes an array.
static Rgba colour_of_cell(const pixsort_array *array, size_t cell) {
    uint16_t samples[4] = {0};
    for (size_t c = 0; c < array->channels; c++) {
        size_t at = cell * array->channels + c;
        samples[c] = array->sample_type == PIXSORT_U16
                         ? ((const uint16_t *)array->samples)[at]
                         : ((const uint8_t *)array->samples)[at] * 257;
    }
    if (array->channels < 3)
        return (Rgba){samples[0], samples[0], samples[0],
                      array->channels == 2 ? samples[1] : 65535};
    return (Rgba){samples[0], samples[1], samples[2], array->channels == 4 ? samples[3] : 65535};
}

TEST(every_format_keeps_its_colours) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image image = random_image(263, 251, formats[f], f); // more than one thread's part
        View view;
        Error error;
        SUCCEED(view_open(&image, &view, &error));
        const pixsort_array *array = &view.array;
        REQUIRE(array->size == sizeof *array && !array->row_stride && !array->movable);
        REQUIRE(array->width == image.width && array->height == image.height);
        REQUIRE(array->channels >= 1 && array->channels <= 4);
        for (size_t i = 0; i < image_pixels(&image); i++)
            CHECK(same_colour(colour_of_cell(array, i), colour_at(&image, i, 0)),
                  "format %zu, pixel %zu", f, i);
        view_close(&view);
        image_free(&image);
    }
}

TEST(plain_8_bit_samples_are_not_copied) {
    static const ColourType types[] = {COLOUR_GREY, COLOUR_GREY_ALPHA, COLOUR_RGB, COLOUR_RGBA};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Image image = blank_image(3, 2, types[i], 8);
        View view;
        Error error;
        SUCCEED(view_open(&image, &view, &error));
        assert_ptr_equal(view.array.samples, image.samples);
        view_close(&view);
        image_free(&image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_keeps_its_colours),
        cmocka_unit_test(plain_8_bit_samples_are_not_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
