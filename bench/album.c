#include "bench/album.h"

#include "bench/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

enum { QUALITY = 90 };

Path album_path(const Path *folder, uint32_t index) {
    return scratch_path(folder, "%u.jpg", index);
}

// On a failure, libjpeg says why and ends the program.
static void write_quarter(const Image *whole, size_t left, size_t top, FILE *file) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct out = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&out);
    jpeg_stdio_dest(&out, file);
    out.image_width = whole->width / 2;
    out.image_height = whole->height / 2;
    out.input_components = 3;
    out.in_color_space = JCS_RGB;
    jpeg_set_defaults(&out);
    jpeg_set_quality(&out, QUALITY, TRUE);
    jpeg_start_compress(&out, TRUE);
    for (size_t y = top; y < top + out.image_height; y++)
        jpeg_write_scanlines(&out, (JSAMPROW[]){whole->samples + 3 * (y * whole->width + left)}, 1);
    jpeg_finish_compress(&out);
    jpeg_destroy_compress(&out);
}

bool album_write(const Path *folder, const char *photograph, uint32_t width, uint32_t height,
                 Error *error) {
    Image whole = {0};
    bool ok = inputs_photograph(photograph, 2 * width, 2 * height, &whole, error);
    for (uint32_t i = 0; ok && i < ALBUM_FILES; i++) {
        Path path = album_path(folder, i);
        FILE *file = fopen(path.text, "wb");
        if (file)
            write_quarter(&whole, i % ALBUM_SIDE * width / ALBUM_SIDE,
                          i / ALBUM_SIDE * height / ALBUM_SIDE, file);
        ok = (file && fclose(file) == 0) ||
             FAIL(error, "cannot write %s: %s", path.text, strerror(errno));
    }
    image_free(&whole);
    return ok;
}
