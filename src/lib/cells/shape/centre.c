#include "lib/cells/shape/centre.h"

#include "base/base.h"
#include "lib/cells/shape/clearable.h"

#include <string.h>

static void fill(const Clearable *source, const Image *centred) {
    const Image *image = &source->image;
    uint64_t width = MIN(image->width, centred->width);
    uint64_t height = MAX(image->height * width / image->width, 1);
    if (height > centred->height) {
        height = centred->height;
        width = MAX(image->width * height / image->height, 1);
    }
    size_t bytes = image_pixel_bytes(image);
    for (size_t i = 0; i < image_pixels(centred); i++)
        memcpy(centred->samples + i * bytes, source->clear, bytes);
    size_t left = (centred->width - width) / 2, top = (centred->height - height) / 2;
    for (uint64_t y = 0; y < height; y++) {
        const uint8_t *from = image->samples + y * image->height / height * image->width * bytes;
        uint8_t *to = centred->samples + ((top + y) * centred->width + left) * bytes;
        for (uint64_t x = 0; x < width; x++)
            memcpy(to + x * bytes, from + x * image->width / width * bytes, bytes);
    }
}

bool shape_centre(const Image *image, uint32_t width, uint32_t height, Image *centred,
                  Error *error) {
    Clearable source = {0};
    *centred = (Image){0};
    bool ok = clearable_create(image, &source, error);
    if (ok) {
        *centred = source.image;
        centred->width = width;
        centred->height = height;
        ok = image_allocate(centred, error);
    }
    if (ok) fill(&source, centred);
    image_free(&source.image);
    return ok;
}
