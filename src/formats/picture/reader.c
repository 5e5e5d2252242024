#include "formats/picture/internal.h"

const PictureFormat *picture_format_of(const Probe *probe) {
    static const PictureFormat *const formats[] = {
        &png_format, &jpeg_format, &webp_format, &tiff_format, &gif_format, &bmp_format, NULL};
    for (size_t i = 0; formats[i]; i++)
        if (formats[i]->recognises(probe)) return formats[i];
    return NULL;
}

uint32_t pixels_per_metre(double pixels, bool per_centimetre) {
    double density = pixels / (per_centimetre ? 0.01 : 0.0254) + 0.5;
    return density >= 1 && density <= INT32_MAX ? (uint32_t)density : 0;
}

// A picture that was made grey often keeps an sRGB profile, which is no loss.
static bool carry_profile(Picture *picture, const Bytes *profile, Error *error) {
    Metadata *metadata = &picture->metadata;
    size_t length = profile->size < PROFILE_HEADER_BYTES ? 0 : load32(profile->data);
    if (length >= PROFILE_HEADER_BYTES && length <= profile->size &&
        memcmp(profile->data + PROFILE_SPACE, metadata->grey ? "GRAY" : "RGB ", 4) == 0)
        return png_chunk_append_zlib(&metadata->chunks, "iCCP", "ICC profile", profile->data,
                                     length, 6, error);
    if (!recolour_is_needless(profile)) picture->warning = PROFILE_IS_UNUSABLE;
    return true;
}

bool reading_carry(Reading *reading, const uint8_t *profile, size_t size, Error *error) {
    Picture *picture = &reading->picture;
    Metadata *metadata = &picture->metadata;
    metadata->grey = !(picture->image.colour & COLOUR_RGB);
    const Bytes bytes = {.data = (uint8_t *)profile, .size = size};
    uint8_t density[9] = {[8] = !reading->density_is_ratio};
    store32(density, reading->density[0]);
    store32(density + 4, reading->density[1]);
    return (reading->has_inks ? recolour_inks : carry_profile)(picture, &bytes, error) &&
           (!reading->density[0] || !reading->density[1] ||
            png_chunk_append(&metadata->chunks, "pHYs", density, sizeof density, error));
}
