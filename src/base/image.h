// Colours, and pixels as a file stores them, so that moving them loses nothing.
#pragma once

#include "base/base.h"

#include <stddef.h>
#include <stdint.h>

// Each channel runs from 0 to 65535, whatever the depth that it was stored at.
typedef struct {
    uint16_t r, g, b, a;
} Rgba;

// A channel to the nearest of 256 levels.
static inline uint8_t channel_to_byte(uint16_t channel) { return (channel + 128) / 257; }

// By Rec. 709's weights, and 256 times as large as the channels, which have up to 16 bits.
static inline uint32_t luma_times_256(uint32_t r, uint32_t g, uint32_t b) {
    return 54 * r + 183 * g + 19 * b;
}

static inline uint16_t rgba_luma(Rgba colour) {
    return (uint16_t)(luma_times_256(colour.r, colour.g, colour.b) >> 8);
}

// A channel under this alpha, laid on black, from 0 to `white`: 255 or 65535.
static inline uint32_t rgba_on_black(uint16_t channel, uint16_t alpha, uint32_t white) {
    const uint64_t one = 65535ULL * 65535;
    return (uint32_t)(((uint64_t)channel * alpha * white + one / 2) / one);
}

// Pixels as a file stores them, so that moving them loses nothing.

#define IMAGE_MAX_SIDE PIXSORT_MAX_SIDE
#define IMAGE_MAX_PIXELS PIXSORT_MAX_CELLS

// The values are PNG's.
typedef enum {
    COLOUR_GREY = 0,
    COLOUR_RGB = 2,
    COLOUR_INDEXED = 3,
    COLOUR_GREY_ALPHA = 4,
    COLOUR_RGBA = 6,
} ColourType;

typedef struct {
    uint32_t width, height;
    ColourType colour;
    uint32_t depth; // bits a sample: 1, 2, 4, 8 or 16
    // Rows with no padding. Up to depth 8 a sample is one byte, not scaled; at 16, two, big-endian.
    uint8_t *samples;
    uint32_t palette_size;
    uint8_t palette[256][4]; // RGBA
    bool has_clear_colour;   // grey and RGB only: pixels equal to clear_colour are transparent
    uint16_t clear_colour[3];
    bool is_borrowed; // the samples are another's, and image_free leaves them
} Image;

// Refuses an empty size or one past the limits.
bool image_check_size(uint64_t width, uint64_t height, Error *error);

// The width of a nearly square grid for `count` cells, from 1.
size_t image_square_width(size_t count);

// Sets the size that holds `count` colours, from 1, in rows of `columns` (0: near square).
bool image_size_grid(Image *image, size_t count, uint32_t columns, Error *error);

// Gives `image` zeroed samples for the size and format that it already states.
bool image_allocate(Image *image, Error *error);

bool image_copy(const Image *image, Image *copy, Error *error);

// Accepts a zeroed or half-built image.
void image_free(Image *image);

uint32_t image_channels(const Image *image);
size_t image_pixel_bytes(const Image *image);

static inline size_t image_pixels(const Image *image) {
    return (size_t)image->width * image->height;
}

// The colours of `count` pixels in row order, from index `first`.
void image_read(const Image *image, size_t first, size_t count, Rgba *colours);

// Copies the pixels with these indices to `samples`, one after another.
void image_gather(const Image *image, const uint32_t *indices, size_t count, uint8_t *samples);

// Makes `moved`, of the same size and format, whose pixel i is pixel origins[i] of `image`.
bool image_permute(const Image *image, const uint32_t *origins, Image *moved, Error *error);

// The same for pixels of up to four bytes, which it writes over the origins, and borrows from
// there.
Image image_permute_over(const Image *image, uint32_t *origins);

// Makes `converted`, of the same colours with alpha, in 8 or 16 bits. `colour` is COLOUR_RGBA, or
// COLOUR_GREY_ALPHA if the image is grey.
bool image_convert(const Image *image, ColourType colour, uint32_t depth, Image *converted,
                   Error *error);

// Makes `image` of the first pixel of each square of `factor` a side.
bool image_unscale(const Image *scaled, uint32_t factor, Image *image, Error *error);

static inline Image image_borrow(Image image) {
    image.is_borrowed = true;
    return image;
}

// The same pixels in the other's terms, with no copy. The array points into `image`. One that is
// to be an image must be in an image's form: RGB, big-endian, and with no gap between its rows.
pixsort_array image_as_array(const Image *image);
Image image_of_array(const pixsort_array *array);

// The colours seen so far.

// Starts zeroed.
typedef struct {
    uint64_t *slots; // 0 where empty
    uint32_t bits;   // there are 2^bits slots
    bool has_zero;
    size_t count;
} ColourSet;

// `count` rises if the colour is new.
bool colour_set_add(ColourSet *set, Rgba colour, Error *error);
void colour_set_free(ColourSet *set);
