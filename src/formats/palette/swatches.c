#include "formats/palette/internal.h"

#include <string.h>

bool swatches_add(Metadata *metadata, Swatch swatch, Error *error) {
    if (swatch_count(&metadata->swatches) == PALETTE_MAX_COLOURS)
        return FAIL(error, "the palette has more than %d colours; use a PNG", PALETTE_MAX_COLOURS);
    return bytes_append(&metadata->swatches, &swatch, sizeof swatch, error);
}

bool swatches_keep(Metadata *metadata, const void *bytes, size_t size, size_t *offset,
                   Error *error) {
    if (!size) return true;
    *offset = metadata->text.size;
    return bytes_append(&metadata->text, bytes, size, error) &&
           bytes_append(&metadata->text, "", 1, error);
}

uint32_t swatches_own_columns(const Metadata *metadata, size_t count) {
    bool fits = metadata->has_columns && count <= (size_t)metadata->columns * IMAGE_MAX_SIDE;
    return fits ? metadata->columns : 0;
}

bool swatches_lay_out(Picture *picture, uint32_t columns, Error *error) {
    Metadata *metadata = &picture->metadata;
    const Bytes *swatches = &metadata->swatches;
    size_t count = swatch_count(swatches);
    if (columns) metadata->has_columns = false;
    Image *image = &picture->image;
    image_free(image);
    if (!columns || columns == PALETTE_NEAR_SQUARE) columns = swatches_own_columns(metadata, count);
    if (!image_size_grid(image, count, columns, error)) return false;
    bool opaque = count == image_pixels(image);
    for (size_t i = 0; i < count; i++) opaque &= swatch_at(swatches, i)->rgba[3] == 255;
    image->colour = opaque ? COLOUR_RGB : COLOUR_RGBA;
    image->depth = 8;
    if (!image_allocate(image, error)) return false;
    size_t step = image_pixel_bytes(image);
    for (size_t i = 0; i < count; i++)
        memcpy(image->samples + i * step, swatch_at(swatches, i)->rgba, step);
    return true;
}

bool palette_drop_repeats(Picture *picture, uint32_t columns, Error *error) {
    Bytes *swatches = &picture->metadata.swatches;
    ColourSet seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < swatch_count(swatches); i++) {
        Swatch swatch = *swatch_at(swatches, i);
        const uint8_t *rgba = swatch.rgba;
        size_t kept = seen.count;
        ok = colour_set_add(&seen, (Rgba){rgba[0], rgba[1], rgba[2], rgba[3]}, error);
        if (seen.count > kept) *swatch_at(swatches, kept) = swatch;
    }
    swatches->size = seen.count * sizeof(Swatch);
    colour_set_free(&seen);
    return ok && swatches_lay_out(picture, columns, error);
}
