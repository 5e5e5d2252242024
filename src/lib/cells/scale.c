#include "lib/cells/scale.h"

#include "base/parallel.h"

#include <string.h>

bool scale_check_size(uint32_t width, uint32_t height, uint32_t factor, Error *error) {
    if (!factor) return FAIL(error, "a scale of 0 leaves no pixels; use 1 or more");
    if (image_check_size((uint64_t)width * factor, (uint64_t)height * factor, error)) return true;
    return FAIL(error,
                "%ux%u enlarged %u times is past the limit of %u pixels and %u a side; "
                "use a smaller --scale",
                width, height, factor, IMAGE_MAX_PIXELS, IMAGE_MAX_SIDE);
}

typedef struct {
    const Image *image;
    uint8_t *to;
    size_t factor;
} Enlargement;

static void enlarge_row(void *context, size_t y) {
    const Enlargement *job = context;
    size_t bytes = image_pixel_bytes(job->image), width = job->image->width, factor = job->factor;
    size_t row_bytes = width * factor * bytes;
    const uint8_t *from = job->image->samples + y * width * bytes;
    uint8_t *row = job->to + y * factor * row_bytes, *to = row;
    for (size_t x = 0; x < width; x++, from += bytes)
        for (size_t copy = 0; copy < factor; copy++, to += bytes) memcpy(to, from, bytes);
    for (size_t copy = 1; copy < factor; copy++) memcpy(row + copy * row_bytes, row, row_bytes);
}

bool scale_image(const Image *image, uint32_t factor, Image *scaled, Error *error) {
    *scaled = *image;
    scaled->samples = NULL;
    if (!scale_check_size(image->width, image->height, factor, error)) return false;
    scaled->width *= factor;
    scaled->height *= factor;
    if (!image_allocate(scaled, error)) return false;
    Enlargement job = {image, scaled->samples, factor};
    parallel_for(image->height, enlarge_row, &job);
    return true;
}

bool scale_undo(const Image *scaled, uint32_t factor, Image *image, Error *error) {
    if (scaled->width % factor || scaled->height % factor)
        return FAIL(error, "%ux%u is no image enlarged %u times; give the --scale that made it",
                    scaled->width, scaled->height, factor);
    *image = *scaled;
    image->samples = NULL;
    image->width /= factor;
    image->height /= factor;
    if (!image_allocate(image, error)) return false;
    size_t bytes = image_pixel_bytes(image);
    uint8_t *to = image->samples;
    for (size_t y = 0; y < scaled->height; y += factor)
        for (size_t x = 0; x < scaled->width; x += factor, to += bytes)
            memcpy(to, scaled->samples + (y * scaled->width + x) * bytes, bytes);
    return true;
}
