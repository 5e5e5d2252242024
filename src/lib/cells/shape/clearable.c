#include "lib/cells/shape/clearable.h"

#include "base/parallel.h"

#include <string.h>

enum { CHUNK = 1 << 10 };

static uint8_t *put_sample(uint8_t *to, uint32_t value, bool wide) {
    if (wide) *to++ = value >> 8;
    *to++ = value;
    return to;
}

static bool find_clear_entry(Image *format, uint8_t *clear) {
    uint32_t entry = 0;
    while (entry < format->palette_size && format->palette[entry][3]) entry++;
    if (entry == 256) return false;
    if (entry == format->palette_size) memset(format->palette[format->palette_size++], 0, 4);
    while (entry >> format->depth) format->depth *= 2;
    *clear = entry;
    return true;
}

static bool find_clear_colour(const Image *format, uint8_t *clear) {
    if (!format->has_clear_colour) return false;
    // A file may name a colour that its depth cannot hold.
    for (size_t i = 0; i < image_channels(format); i++)
        if (format->clear_colour[i] >> format->depth) return false;
    for (size_t i = 0; i < image_channels(format); i++)
        clear = put_sample(clear, format->clear_colour[i], format->depth == 16);
    return true;
}

typedef struct {
    const Image *from, *to;
} Conversion;

static void add_alpha_to_row(void *context, size_t y) {
    const Conversion *job = context;
    size_t width = job->to->width;
    bool wide = job->to->depth == 16, grey = job->to->colour == COLOUR_GREY_ALPHA;
    uint8_t *to = job->to->samples + y * width * image_pixel_bytes(job->to);
    for (size_t x = 0; x < width; x += CHUNK) {
        Rgba colours[CHUNK];
        size_t length = width - x < CHUNK ? width - x : CHUNK;
        image_read(job->from, y * width + x, length, colours);
        // Up to depth 8 a channel's two bytes are equal, so either is the 8-bit sample.
        for (size_t i = 0; i < length; i++) {
            to = put_sample(to, colours[i].r, wide);
            if (!grey) to = put_sample(put_sample(to, colours[i].g, wide), colours[i].b, wide);
            to = put_sample(to, colours[i].a, wide);
        }
    }
}

bool clearable_create(const Image *image, Clearable *clearable, Error *error) {
    *clearable = (Clearable){.image = *image};
    Image *copy = &clearable->image;
    bool kept = image->colour == COLOUR_INDEXED
                    ? find_clear_entry(copy, clearable->clear)
                    : image_channels(image) % 2 == 0 || find_clear_colour(image, clearable->clear);
    if (!kept)
        *copy = (Image){.width = image->width,
                        .height = image->height,
                        .colour = image->colour == COLOUR_GREY ? COLOUR_GREY_ALPHA : COLOUR_RGBA,
                        .depth = image->depth == 16 ? 16 : 8};
    if (!image_allocate(copy, error)) return false;
    if (kept)
        memcpy(copy->samples, image->samples, image_pixels(image) * image_pixel_bytes(image));
    else
        parallel_for(image->height, add_alpha_to_row, &(Conversion){image, copy});
    return true;
}
