// Generated images for the tests of src/base and src/lib/cells.
#pragma once

#include "base/image.h"
#include "base/maths.h"
#include "check.h"

typedef struct {
    ColourType colour;
    uint32_t depth;
    uint32_t palette_size;
    bool keyed; // has a transparent colour, or a transparent and a translucent palette entry
} Format;

// Every colour type and depth, with and without each kind of transparency.
enum { FORMAT_COUNT = 22 };
extern const Format formats[FORMAT_COUNT];

// Zeroed.
Image blank_image(uint32_t width, uint32_t height, ColourType colour, uint32_t depth);

// With an alpha channel, about an eighth of the pixels are transparent and as many translucent.
Image random_image(uint32_t width, uint32_t height, Format format, uint64_t seed);

// 8-bit grey: a white disc on black.
Image disc_image(uint32_t side);

// 16-bit RGBA, with the same colours.
Image widened_image(const Image *image);

Rgba colour_at(const Image *image, size_t x, size_t y);
bool same_colour(Rgba a, Rgba b);
void assert_says(const char *message, const char *part);
