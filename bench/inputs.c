#include "bench/inputs.h"

#include "base/base.h"
#include "base/maths.h"
#include "formats/read.h"
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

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

bool inputs_seeded_noise(uint32_t width, uint32_t height, uint64_t seed, Image *image,
                         Error *error) {
    *image = rgb_of_size(width, height);
    return fill_with_noise(image, seed, error);
}

bool inputs_noise(uint32_t width, uint32_t height, Image *image, Error *error) {
    return inputs_seeded_noise(width, height, 0, image, error);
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

bool inputs_ramp(uint32_t width, uint32_t height, uint32_t end, Image *image, Error *error) {
    *image = (Image){.width = width, .height = height, .colour = COLOUR_GREY, .depth = 8};
    if (!image_allocate(image, error)) return false;
    for (size_t i = 0; i < image_pixels(image); i++)
        image->samples[i] = (uint8_t)(MIN(i % width, end) * UINT8_MAX / MAX(end, 1));
    return true;
}

bool inputs_all_colours(uint32_t bits, Image *image, Error *error) {
    Image ordered = {0};
    size_t count = (size_t)1 << bits;
    uint8_t *movable = allocate(count, 1, error);
    uint32_t *origins =
        movable ? shuffle_origins(memset(movable, 1, count), count, 0, error) : NULL;
    bool ok = origins && allrgb_create(bits, &ordered, error) &&
              image_permute(&ordered, origins, image, error);
    image_free(&ordered);
    free(origins);
    free(movable);
    return ok;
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

static Plane plane_of(const Image *rgb) {
    return (Plane){rgb->samples, rgb->width, rgb->height, (size_t)3 * rgb->width};
}

bool inputs_photograph(const char *path, uint32_t width, uint32_t height, Image *image,
                       Error *error) {
    Picture picture = {0};
    Image given = {0};
    bool ok = input_read(path, &picture, error) && to_rgb(&picture.image, &given, error);
    picture_free(&picture);
    *image = width ? rgb_of_size(width, height) : rgb_of_size(given.width, given.height);
    ok = ok && image_allocate(image, error);
    Plane from = plane_of(&given), to = plane_of(image);
    ok = ok && plane_resize(&from, &to, (PlaneFormat){.channels = 3}, FILTER_SHARP, error);
    image_free(&given);
    return ok;
}
