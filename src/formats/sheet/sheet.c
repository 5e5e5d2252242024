// Hands a sheet to its format's writer, and lays it on a ground for those that have no alpha.
#include "formats/sheet/internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <webp/encode.h>

bool sheet_format_of_name(const char *path, SheetFormat *format) {
    static const struct {
        const char *extension;
        SheetFormat format;
    } names[] = {{".jpg", SHEET_JPEG},
                 {".jpeg", SHEET_JPEG},
                 {".webp", SHEET_WEBP},
                 {".html", SHEET_PAGE},
                 {".htm", SHEET_PAGE}};
    *format = SHEET_PNG;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (format_has_extension(path, names[i].extension)) *format = names[i].format;
    Format other;
    return *format != SHEET_PNG ||
           (format_of_output(path, FORMAT_PNG, &other, &(Error){0}) && other == FORMAT_PNG);
}

bool sheet_check_size(SheetFormat format, uint64_t width, uint64_t height, Error *error) {
    bool is_webp = format == SHEET_WEBP;
    uint32_t most = is_webp ? WEBP_MAX_DIMENSION : JPEG_MOST_SIDE;
    return (!is_webp && format != SHEET_JPEG) || MAX(width, height) <= most ||
           FAIL(error,
                "the sheet would be %" PRIu64 "x%" PRIu64 ", and a %s has at most %u pixels a "
                "side; use a smaller --cell or other --columns, or end the name in .png or .html",
                width, height, is_webp ? "WebP" : "JPEG", most);
}

// Only a cut-out's outline is partly transparent. Gaps, bars and empty cells are wholly so.
bool sheet_is_lost_on(const Image *image, uint8_t grey) {
    enum { FAINT = 48, LEAST_ALPHA = 32, ROW_STEP = 3 };
    size_t lost = 0, shown = 0;
    for (size_t y = 0; image->colour == COLOUR_RGBA && y < image->height; y += ROW_STEP) {
        const uint8_t *pixel = image->samples + y * image->width * 4;
        for (uint32_t x = 0; x < image->width; x++, pixel += 4) {
            if (pixel[3] < LEAST_ALPHA || pixel[3] == UINT8_MAX) continue;
            int luma = (int)(luma_times_256(pixel[0], pixel[1], pixel[2]) >> 8);
            ++*(abs(luma - grey) < FAINT ? &lost : &shown);
        }
    }
    return lost > shown;
}

const uint8_t *sheet_read_row(const Image *image, uint32_t x, uint32_t y, uint32_t width,
                              uint8_t ground, uint8_t *room) {
    const uint8_t *from =
        image->samples + ((size_t)y * image->width + x) * image_pixel_bytes(image);
    if (image->colour == COLOUR_RGB) return from;
    for (uint8_t *to = room; width--; from += 4, to += 3) {
        uint32_t alpha = from[3], behind = ground * (UINT8_MAX - alpha) + UINT8_MAX / 2;
        if (alpha == UINT8_MAX)
            memcpy(to, from, 3);
        else
            for (int c = 0; c < 3; c++) to[c] = (uint8_t)((from[c] * alpha + behind) / UINT8_MAX);
    }
    return room;
}

Output *sheet_save_uncommitted(const Image *image, const SheetGrid *grid, SheetFormat format,
                               const SaveOptions *options, Error *error) {
    if (format == SHEET_PNG) return save_uncommitted(image, options, error);
    Bytes file = {0};
    bool ok = sheet_check_size(format, image->width, image->height, error) &&
              (format == SHEET_JPEG   ? jpeg_print(image, options->comment, &file, error)
               : format == SHEET_WEBP ? webp_print(image, grid, options->comment, &file, error)
                                      : page_print(image, grid, options, &file, error));
    Output *output = ok ? output_open(options->path, error) : NULL;
    if (output && output_send(output, &file, error)) return output;
    output_discard(output);
    bytes_free(&file);
    return NULL;
}
