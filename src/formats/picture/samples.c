#include "formats/picture/internal.h"

void samples_flatten(Image *image) {
    uint32_t depth = image->depth, top = (1U << depth) - 1;
    for (size_t i = 0; i < image_pixels(image); i++) {
        uint32_t alpha = sample_load(image->samples, 4 * i + 3, depth);
        for (size_t c = 0; c < 3; c++)
            sample_store(image, 3 * i + c,
                         (sample_load(image->samples, 4 * i + c, depth) * alpha + top / 2) / top);
    }
    image->colour = COLOUR_RGB;
}

void samples_unmultiply(Image *image, const Image *alphas) {
    uint32_t depth = image->depth, top = (1U << depth) - 1, step = image_channels(alphas);
    uint32_t channels = image_channels(image), colours = channels - (alphas == image);
    for (size_t pixel = 0; pixel < image_pixels(image); pixel++) {
        uint32_t alpha = sample_load(alphas->samples, pixel * step + step - 1, depth);
        for (size_t c = 0, i = pixel * channels; alpha && alpha < top && c < colours; c++, i++) {
            uint32_t value = (sample_load(image->samples, i, depth) * top + alpha / 2) / alpha;
            sample_store(image, i, MIN(value, top));
        }
    }
}

void samples_pad_palette(Image *image) {
    if (image->colour != COLOUR_INDEXED) return;
    uint8_t highest = 0;
    for (size_t i = 0, count = image_pixels(image); i < count; i++)
        highest = MAX(highest, image->samples[i]);
    while (image->palette_size <= highest) store32(image->palette[image->palette_size++], 255);
}
