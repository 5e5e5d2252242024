// The steps that the readers share, from a file's samples and metadata to a Picture.
#include "formats/picture/internal.h"

#include <stdlib.h>

void picture_free(Picture *picture) {
    image_free(&picture->image);
    bytes_free(&picture->metadata.chunks);
    bytes_free(&picture->metadata.swatches);
    bytes_free(&picture->metadata.text);
    free(picture->metadata.recipe);
    picture->metadata = (Metadata){0};
}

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

uint32_t pixels_per_metre(double pixels, bool per_centimetre) {
    double density = pixels / (per_centimetre ? 0.01 : 0.0254) + 0.5;
    return density >= 1 && density <= INT32_MAX ? (uint32_t)density : 0;
}

// A picture that was made grey often keeps an sRGB profile, which is no loss.
static void carry_profile(Picture *picture, const Bytes *profile) {
    Metadata *metadata = &picture->metadata;
    size_t length = profile->size < PROFILE_HEADER_BYTES ? 0 : load32(profile->data);
    if (length >= PROFILE_HEADER_BYTES && length <= profile->size &&
        memcmp(profile->data + PROFILE_SPACE, metadata->grey ? "GRAY" : "RGB ", 4) == 0)
        png_chunk_append_zlib(&metadata->chunks, "iCCP", "ICC profile", profile->data, length, 6);
    else if (!recolour_is_needless(profile))
        picture->warning = PROFILE_IS_UNUSABLE;
}

bool reading_carry(Reading *reading, const uint8_t *profile, size_t size, Error *error) {
    Picture *picture = &reading->picture;
    Metadata *metadata = &picture->metadata;
    metadata->grey = !(picture->image.colour & COLOUR_RGB);
    const Bytes bytes = {.data = (uint8_t *)profile, .size = size};
    uint8_t density[9] = {[8] = !reading->density_is_ratio};
    store32(density, reading->density[0]);
    store32(density + 4, reading->density[1]);
    if (!reading->has_inks) carry_profile(picture, &bytes);
    if (reading->density[0] && reading->density[1])
        png_chunk_append(&metadata->chunks, "pHYs", density, sizeof density);
    return !reading->has_inks || recolour_inks(picture, &bytes, error);
}
