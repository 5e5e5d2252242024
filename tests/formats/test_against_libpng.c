// libpng and zlib share no code with the reader or the writer, so they can judge both.
#include "fixture.h"

#include <glob.h>
#include <png.h>

static Image decode_with_libpng(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_benign_errors(png, 0); // any complaint aborts the test
    png_read_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    EXPECT(fseek(file, 24, SEEK_SET) == 0); // the depth before unpacking
    Image image = {.width = png_get_image_width(png, info),
                   .height = png_get_image_height(png, info),
                   .colour = (ColourType)png_get_color_type(png, info),
                   .depth = (uint32_t)fgetc(file)};
    EXPECT(fclose(file) == 0 && image_allocate(&image, &problem));
    size_t stride = image.width * image_pixel_bytes(&image);
    for (size_t y = 0; y < image.height; y++)
        memcpy(image.samples + y * stride, png_get_rows(png, info)[y], stride);

    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    png_color_16p clear = NULL;
    int count = 0, alpha_count = 0;
    bool keyed = png_get_tRNS(png, info, &alphas, &alpha_count, &clear);
    if (image.colour == COLOUR_INDEXED) {
        png_get_PLTE(png, info, &palette, &count);
        image.palette_size = (uint32_t)count;
        for (int i = 0; i < count; i++)
            memcpy(image.palette[i],
                   (uint8_t[]){palette[i].red, palette[i].green, palette[i].blue,
                               i < alpha_count ? alphas[i] : 255},
                   4);
    } else if (keyed) {
        uint16_t rgb[3] = {clear->red, clear->green, clear->blue}, grey[3] = {clear->gray};
        memcpy(image.clear_colour, image.colour == COLOUR_RGB ? rgb : grey, sizeof rgb);
        image.has_clear_colour = true;
    }
    png_destroy_read_struct(&png, &info, NULL);
    return image;
}

static void assert_libpng_sees(const char *path, const Image *image) {
    Image judged = decode_with_libpng(path);
    assert_same_image(&judged, image);
    image_free(&judged);
}

SCRATCH_TEST(libpng_reads_what_is_written) {
    for (size_t k = 0; k < KIND_COUNT; k++) {
        Image image = make_image(k % 5 == 4 ? 1001 : 19, 1100, kinds[k], k);
        EXPECT(save_image(&image, &(SaveOptions){.path = "out.png", .comment = "a"}, &problem));
        assert_libpng_sees("out.png", &image);
        image_free(&image);
    }
}

// The rows take the five filters in turn.
static void encode_with_libpng(const char *path, const Image *image, bool interlaced) {
    FILE *file = fopen(path, "wb");
    EXPECT(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, image->width, image->height, (int)image->depth, (int)image->colour,
                 interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
    png_set_filter(png, 0, PNG_ALL_FILTERS);
    png_set_compression_buffer_size(png, 16); // many IDAT chunks
    png_write_info(png, info);
    png_set_packing(png);
    for (int pass = png_set_interlace_handling(png); pass; pass--)
        for (size_t y = 0; y < image->height; y++) {
            png_write_row(png, image->samples + y * image->width * image_pixel_bytes(image));
            if (image->width > 1 && image->height > 1) // or libpng would warn
                png_set_filter(png, 0, PNG_FILTER_NONE << y % 5);
        }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    EXPECT(fclose(file) == 0);
}

static void assert_read_from_libpng(uint32_t width, uint32_t height, bool interlaced) {
    for (size_t k = 0; k < KIND_COUNT; k++) {
        if (kinds[k].keyed || kinds[k].colour == COLOUR_INDEXED) continue;
        Image image = make_image(width, height, kinds[k], width);
        encode_with_libpng("in.png", &image, interlaced);
        Picture picture;
        EXPECT(input_read("in.png", &picture, &problem));
        assert_same_image(&image, &picture.image);
        picture_free(&picture);
        image_free(&image);
    }
}

SCRATCH_TEST(interlaced_files_from_libpng_are_read) {
    for (uint32_t side = 1; side < 12; side++) assert_read_from_libpng(side, 12 - side, true);
}

SCRATCH_TEST(each_filter_is_undone_across_the_edges_of_patches) {
    assert_read_from_libpng(2049, 65, false); // even at 1 bit, a row has two patches
    assert_read_from_libpng(512, 384, false);
    assert_read_from_libpng(601, 301, true);
}

SCRATCH_TEST(pngsuite_comes_through_and_its_corrupt_files_are_refused) {
    const char *folder = getenv("PIXSORT_PNGSUITE");
    if (!folder || !*folder) {
        print_message("PngSuite is skipped: set PIXSORT_PNGSUITE to its folder's absolute path\n");
        skip();
        return;
    }
    glob_t files;
    EXPECT(symlink(folder, "suite") == 0 && glob("suite/*.png", 0, NULL, &files) == 0);
    size_t valid = 0, corrupt = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        Picture picture;
        bool read = input_read(path, &picture, &problem);
        if (read == (path[strlen("suite/")] == 'x'))
            fail_msg("%s: %s", path, read ? "accepted" : problem.message);
        valid += read;
        corrupt += !read;
        if (!read) continue;
        assert_libpng_sees(path, &picture.image);
        SaveOptions options = {.path = "out.png", .metadata = &picture.metadata};
        EXPECT(save_image(&picture.image, &options, &problem));
        assert_libpng_sees("out.png", &picture.image);
        picture_free(&picture);
    }
    globfree(&files);
    assert_true(valid >= 161);
    assert_int_equal(corrupt, 14);
}

int main(void) { return run_listed(NULL, NULL); }
