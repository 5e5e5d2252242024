#include "images.h"

const Format formats[FORMAT_COUNT] = {
    {COLOUR_GREY, 1, 0, false},       {COLOUR_GREY, 2, 0, true},
    {COLOUR_GREY, 4, 0, false},       {COLOUR_GREY, 8, 0, false},
    {COLOUR_GREY, 8, 0, true},        {COLOUR_GREY, 16, 0, false},
    {COLOUR_GREY, 16, 0, true},       {COLOUR_RGB, 8, 0, false},
    {COLOUR_RGB, 8, 0, true},         {COLOUR_RGB, 16, 0, false},
    {COLOUR_RGB, 16, 0, true},        {COLOUR_INDEXED, 1, 2, false},
    {COLOUR_INDEXED, 2, 3, false},    {COLOUR_INDEXED, 4, 16, false},
    {COLOUR_INDEXED, 4, 16, true},    {COLOUR_INDEXED, 8, 255, false},
    {COLOUR_INDEXED, 8, 256, false},  {COLOUR_INDEXED, 8, 256, true},
    {COLOUR_GREY_ALPHA, 8, 0, false}, {COLOUR_GREY_ALPHA, 16, 0, false},
    {COLOUR_RGBA, 8, 0, false},       {COLOUR_RGBA, 16, 0, false},
};

Image blank_image(uint32_t width, uint32_t height, ColourType colour, uint32_t depth) {
    Image image = {.width = width, .height = height, .colour = colour, .depth = depth};
    Error error;
    REQUIRE(image_allocate(&image, &error));
    return image;
}

static void make_palette(Image *image, Format format, Random *random) {
    image->palette_size = format.palette_size;
    for (size_t i = 0; i < format.palette_size; i++) {
        for (size_t c = 0; c < 3; c++) image->palette[i][c] = random_below(random, 256);
        image->palette[i][3] = !format.keyed ? 255 : i == 5 ? 0 : i == 6 ? 99 : 255;
    }
}

Image random_image(uint32_t width, uint32_t height, Format format, uint64_t seed) {
    Random random = {seed};
    Image image = blank_image(width, height, format.colour, format.depth);
    size_t bytes = image_pixel_bytes(&image), sample_bytes = format.depth == 16 ? 2 : 1;
    uint32_t values = format.depth == 16 ? 256 : 1U << format.depth;
    if (format.colour == COLOUR_INDEXED) {
        make_palette(&image, format, &random);
        values = format.palette_size;
    }
    for (size_t i = 0; i < image_pixels(&image); i++) {
        uint8_t *pixel = image.samples + i * bytes;
        for (size_t k = 0; k < bytes; k++) pixel[k] = random_below(&random, values);
        uint32_t kind = random_below(&random, 8);
        if (image_channels(&image) % 2 == 0 && kind != 1)
            memset(pixel + bytes - sample_bytes, kind ? 255 : 0, sample_bytes);
    }
    if (format.keyed && format.colour != COLOUR_INDEXED) {
        image.has_clear_colour = true; // that of the first pixel
        for (size_t k = 0; k < bytes; k++) {
            uint16_t *sample = &image.clear_colour[k / sample_bytes];
            *sample = *sample << 8 | image.samples[k];
        }
    }
    return image;
}

Image disc_image(uint32_t side) {
    Image image = blank_image(side, side, COLOUR_GREY, 8);
    for (int64_t y = 0, n = side; y < n; y++)
        for (int64_t x = 0; x < n; x++) {
            int64_t dx = 2 * x + 1 - n, dy = 2 * y + 1 - n;
            image.samples[y * n + x] = dx * dx + dy * dy <= n * n ? 255 : 0;
        }
    return image;
}

Image widened_image(const Image *image) {
    Image wide = blank_image(image->width, image->height, COLOUR_RGBA, 16);
    for (size_t i = 0; i < image_pixels(image); i++) {
        Rgba colour = colour_at(image, i, 0);
        const uint16_t channels[] = {colour.r, colour.g, colour.b, colour.a};
        for (size_t k = 0; k < 8; k++) wide.samples[8 * i + k] = channels[k / 2] >> (k % 2 ? 0 : 8);
    }
    return wide;
}

Rgba colour_at(const Image *image, size_t x, size_t y) {
    Rgba colour;
    image_read(image, y * image->width + x, 1, &colour);
    return colour;
}

bool same_colour(Rgba a, Rgba b) { return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a; }

void assert_says(const char *message, const char *part) {
    if (!strstr(message, part)) fail_msg("\"%s\" lacks \"%s\"", message, part);
    assert_null(strchr(message, '\n'));
}
