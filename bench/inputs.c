// The pictures and tables that the benchmark makes for itself.
#include "bench/bench.h"

#include "base/maths.h"
#include "formats/read.h"
#include "formats/write.h"
#include "lib/cells/framing.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

static Image rgb_of_size(uint32_t width, uint32_t height) {
    return (Image){.width = width, .height = height, .colour = COLOUR_RGB, .depth = 8};
}

static bool fill_with_noise(Image *image, uint64_t seed, Error *error) {
    if (!image_allocate(image, error)) return false;
    Random random = {seed};
    size_t count = image_channels(image) * image_pixels(image);
    for (size_t i = 0; i < count; i++) image->samples[i] = (uint8_t)random_next(&random);
    return true;
}

bool inputs_noise(uint32_t width, uint32_t height, uint64_t seed, Image *image, Error *error) {
    *image = rgb_of_size(width, height);
    return fill_with_noise(image, seed, error);
}

bool inputs_disc(uint32_t width, uint32_t height, Image *image, Error *error) {
    *image = (Image){.width = width, .height = height, .colour = COLOUR_RGBA, .depth = 8};
    if (!fill_with_noise(image, 0, error)) return false;
    uint8_t *alpha = image->samples + 3;
    for (uint32_t row = 0; row < height; row++) {
        for (uint32_t column = 0; column < width; column++, alpha += 4) {
            double x = (2.0 * column + 1) / width - 1, y = (2.0 * row + 1) / height - 1;
            *alpha = x * x + y * y <= 1 ? UINT8_MAX : 0;
        }
    }
    return true;
}

bool inputs_cut_out(const Image *rgb, uint32_t width, uint32_t height, Image *image, Error *error) {
    static const uint8_t white[] = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
    if (!inputs_disc(width, height, image, error)) return false;
    for (size_t i = 0; i < image_pixels(image); i++)
        memcpy(image->samples + 4 * i, rgb ? rgb->samples + 3 * i : white, 3);
    return true;
}

bool inputs_ramp(uint32_t width, uint32_t height, uint32_t end, Image *image, Error *error) {
    *image = (Image){.width = width, .height = height, .colour = COLOUR_GREY, .depth = 8};
    if (!image_allocate(image, error)) return false;
    for (size_t i = 0; i < image_pixels(image); i++)
        image->samples[i] = (uint8_t)(MIN(i % width, end) * UINT8_MAX / MAX(end, 1));
    return true;
}

static bool to_rgb(const Image *from, Image *to, Error *error) {
    *to = rgb_of_size(from->width, from->height);
    if (!image_allocate(to, error)) return false;
    for (size_t i = 0; i < image_pixels(to); i++) {
        Rgba colour;
        image_read(from, i, 1, &colour);
        memcpy(to->samples + 3 * i, (uint8_t[]){colour.r >> 8, colour.g >> 8, colour.b >> 8}, 3);
    }
    return true;
}

static Plane plane_of(const Image *rgb, Crop crop) {
    size_t stride = (size_t)3 * rgb->width;
    return (Plane){rgb->samples + crop.top * stride + (size_t)3 * crop.left, crop.width,
                   crop.height, stride};
}

bool inputs_stretch(const Image *rgb, Crop crop, uint32_t width, uint32_t height, Image *image,
                    Error *error) {
    *image = rgb_of_size(width, height);
    if (!image_allocate(image, error)) return false;
    Plane from = plane_of(rgb, crop), to = plane_of(image, (Crop){0, 0, width, height});
    return plane_resize(&from, &to, (PlaneFormat){.channels = 3}, FILTER_SHARP, error);
}

bool inputs_photograph(const char *path, uint32_t width, uint32_t height, Image *image,
                       Error *error) {
    Picture picture = {0};
    Image given = {0};
    bool ok =
        input_read(path, &picture, error) && to_rgb(&picture.image, &given, error) &&
        inputs_stretch(&given, (Crop){0, 0, given.width, given.height}, width ? width : given.width,
                       width ? height : given.height, image, error);
    picture_free(&picture);
    image_free(&given);
    return ok;
}

bool inputs_save_png(const Image *image, Path path, Error *error) {
    return save_image(image, &(SaveOptions){.path = path.text, .format = FORMAT_PNG}, error);
}

// Accepts the NULL of a failure to open.
static bool close_file(FILE *file, Path path, Error *error) {
    bool written = file && !ferror(file);
    return (file && fclose(file) == 0 && written) ||
           FAIL(error, "cannot write %s: %s", path.text, strerror(errno));
}

// On a failure, libjpeg says why and ends the program.
static void write_jpeg(Plane rgb, FILE *file) {
    enum { QUALITY = 90 };
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct out = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&out);
    jpeg_stdio_dest(&out, file);
    out.image_width = rgb.width;
    out.image_height = rgb.height;
    out.input_components = 3;
    out.in_color_space = JCS_RGB;
    jpeg_set_defaults(&out);
    jpeg_set_quality(&out, QUALITY, TRUE);
    jpeg_start_compress(&out, TRUE);
    for (size_t y = 0; y < rgb.height; y++)
        jpeg_write_scanlines(&out, (JSAMPROW[]){rgb.bytes + y * rgb.stride}, 1);
    jpeg_finish_compress(&out);
    jpeg_destroy_compress(&out);
}

bool inputs_save_jpeg(const Image *rgb, Crop crop, Path path, Error *error) {
    FILE *file = fopen(path.text, "wb");
    if (file) write_jpeg(plane_of(rgb, crop), file);
    return close_file(file, path, error);
}

static void write_table(size_t items, uint32_t channels, FILE *file) {
    enum { HEADER = 118 }; // with the ten bytes before it, a multiple of 64
    char header[HEADER];
    (void)snprintf(header, sizeof header,
                   "{'descr': '%cf4', 'fortran_order': False, 'shape': (%zu, %u)}",
                   __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', items, channels);
    (void)fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER, 0, HEADER - 1, header);
    Random random = random_for(items, channels);
    for (size_t i = 0; i < items * channels; i++) {
        float value = (float)random_below(&random, 1000) / sqrtf((float)(i % channels + 1));
        (void)fwrite(&value, sizeof value, 1, file);
    }
}

bool inputs_save_table(size_t items, uint32_t channels, Path path, Error *error) {
    FILE *file = fopen(path.text, "wb");
    if (file) write_table(items, channels, file);
    return close_file(file, path, error);
}
