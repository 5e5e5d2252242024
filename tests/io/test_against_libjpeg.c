// The kinds of JPEG that stb_image_write cannot make.
#include "fixture.h"

#include <jpeglib.h>

typedef struct {
    J_COLOR_SPACE space;
    int across, down; // luma's sampling
    bool progressive, arithmetic;
    unsigned restart_interval;
} Recipe;

static Bytes encode(uint32_t width, uint32_t height, Recipe recipe) {
    bool grey = recipe.space == JCS_GRAYSCALE, cmyk = recipe.space == JCS_CMYK;
    Image image = make_image(width, height,
                             (Kind){grey   ? COLOUR_GREY
                                    : cmyk ? COLOUR_RGBA
                                           : COLOUR_RGB,
                                    8, false},
                             3);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = (int)image_channels(&image);
    jpeg.in_color_space = grey || cmyk ? recipe.space : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe.space);
    jpeg.comp_info[0].h_samp_factor = recipe.across;
    jpeg.comp_info[0].v_samp_factor = recipe.down;
    jpeg.restart_interval = recipe.restart_interval;
    jpeg.arith_code = recipe.arithmetic;
    if (recipe.progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < height; y++)
        jpeg_write_scanlines(&jpeg,
                             (JSAMPROW[]){image.samples + y * width * image_channels(&image)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    image_free(&image);
    return (Bytes){data, size, size};
}

// Decoders round and upsample a little differently.
static void assert_close_to_libjpeg(const Bytes *file, const Image *image) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file->data, file->size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);
    size_t step = (size_t)jpeg.output_components, channels = step == 1 ? 1 : 3, distance = 0;
    EXPECT(image->width == jpeg.output_width && image->height == jpeg.output_height &&
           image_channels(image) == channels);
    const uint8_t *ours = image->samples;
    for (size_t y = 0; y < image->height; y++) {
        uint8_t row[4 * 100];
        jpeg_read_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
        for (const uint8_t *pixel = row; pixel < row + image->width * step; pixel += step)
            for (size_t c = 0; c < channels; c++)
                distance +=
                    (size_t)abs(*ours++ - (step == 4 ? pixel[c] * pixel[3] / 255 : pixel[c]));
    }
    assert_true(distance <= 2 * image_pixels(image) * channels);
    jpeg_destroy_decompress(&jpeg);
}

TEST(every_colour_space_sampling_and_scan_order_is_read) {
    static const Recipe bases[] = {
        {JCS_YCbCr, 1, 1, .restart_interval = 0},     {JCS_YCbCr, 2, 1, .restart_interval = 0},
        {JCS_YCbCr, 1, 2, .restart_interval = 0},     {JCS_YCbCr, 2, 2, .restart_interval = 0},
        {JCS_YCbCr, 4, 1, .restart_interval = 0},     {JCS_GRAYSCALE, 1, 1, .restart_interval = 0},
        {JCS_GRAYSCALE, 2, 2, .restart_interval = 0}, {JCS_RGB, 1, 1, .restart_interval = 0},
        {JCS_CMYK, 1, 1, .restart_interval = 0}};
    static const uint32_t sizes[][2] = {{1, 1}, {33, 17}, {100, 96}};
    for (size_t i = 0; i < COUNT_OF(bases) * 6; i++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++) {
            Recipe recipe = bases[i / 6];
            recipe.progressive = i % 2;
            recipe.restart_interval = i % 3;
            Bytes file = encode(sizes[s][0], sizes[s][1], recipe);
            Picture picture = read_bytes(&file);
            assert_close_to_libjpeg(&file, &picture.image);
            picture_free(&picture);
            bytes_free(&file);
        }
}

TEST(a_progressive_file_is_refused_wherever_it_is_cut) {
    Bytes file =
        encode(24, 24, (Recipe){JCS_YCbCr, 2, 2, .progressive = true, .restart_interval = 2});
    for (size_t size = 2; size < file.size; size++)
        assert_refused(file.data, size, "truncated JPEG");
    bytes_free(&file);
}

TEST(a_lost_restart_interval_is_refused) {
    Bytes file = encode(64, 64, (Recipe){JCS_YCbCr, 2, 2, .restart_interval = 1});
    uint8_t *from = memmem(file.data, file.size, "\xff\xd1", 2),
            *to = memmem(file.data, file.size, "\xff\xd2", 2);
    EXPECT(from && to);
    memmove(from, to, (size_t)(file.data + file.size - to));
    assert_refused(file.data, file.size - (size_t)(to - from), "restart marker");
    bytes_free(&file);
}

TEST(arithmetic_coding_is_refused_by_name) {
    Bytes file = encode(8, 8, (Recipe){JCS_YCbCr, 1, 1, .arithmetic = true});
    assert_refused(file.data, file.size, "arithmetic-coded JPEG");
    bytes_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_colour_space_sampling_and_scan_order_is_read),
        IN_SCRATCH(a_progressive_file_is_refused_wherever_it_is_cut),
        IN_SCRATCH(a_lost_restart_interval_is_refused),
        IN_SCRATCH(arithmetic_coding_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
