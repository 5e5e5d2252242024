#include "lib/cells/target.h"

#include "base/base.h"
#include "base/parallel.h"

enum { CHUNK = 1 << 11 }; // pixels; their colours take 16 KiB of stack

static PlaneFormat format_of(const Image *image) {
    return (PlaneFormat){image_channels(image), image->depth == 16};
}

static Plane plane_of(const Image *image) {
    return (Plane){image->samples, image->width, image->height,
                   image->width * image_pixel_bytes(image)};
}

typedef struct {
    const Image *picture, *flat;
} Flattening;

static void flatten_chunk(void *context, size_t chunk) {
    const Flattening *job = context;
    size_t first = chunk * CHUNK, count = MIN(image_pixels(job->picture) - first, CHUNK);
    Rgba colours[CHUNK];
    image_read(job->picture, first, count, colours);
    PlaneFormat format = format_of(job->flat);
    uint32_t white = format.wide ? UINT16_MAX : UINT8_MAX;
    uint8_t *out = job->flat->samples + first * plane_pixel_bytes(format);
    for (const Rgba *colour = colours; colour < colours + count; colour++) {
        const uint16_t channels[PLANE_MAX_CHANNELS] = {colour->r, colour->g, colour->b, UINT16_MAX};
        for (size_t c = 0; c < MIN(format.channels, COUNT_OF(channels)); c++)
            sample_put(out, c, format.wide, rgba_on_black(channels[c], colour->a, white));
        out += plane_pixel_bytes(format);
    }
}

// `framed` states its format, RGB or RGBA, and receives the colours multiplied by their alpha.
static bool frame(const Image *picture, Canvas canvas, Filter enlarging, Image *framed,
                  Error *error) {
    Image flat = *framed;
    flat.width = picture->width;
    flat.height = picture->height;
    framed->width = canvas.width;
    framed->height = canvas.height;
    bool is_flat = picture->colour == COLOUR_RGB && !picture->has_clear_colour &&
                   framed->colour == COLOUR_RGB && picture->depth == framed->depth;
    bool ok = image_allocate(framed, error) && (is_flat || image_allocate(&flat, error));
    if (ok) {
        if (!is_flat)
            parallel_for(divide_up(image_pixels(picture), CHUNK), flatten_chunk,
                         &(Flattening){picture, &flat});
        PlaneFormat format = format_of(framed);
        Plane from = plane_of(is_flat ? picture : &flat), to = plane_of(framed);
        Placement place = framing_place(&from, &to, format, canvas.framing);
        bool grows =
            place.shown.width < place.showing.width || place.shown.height < place.showing.height;
        ok = plane_resize(&place.shown, &place.showing, format, grows ? enlarging : FILTER_SHARP,
                          error);
        if (framed->colour == COLOUR_RGB) framing_fill_bars(&to, &place.showing, format, BARS_MEAN);
    }
    image_free(&flat);
    if (!ok) image_free(framed);
    return ok;
}

static Image opaque_format(const Image *picture) {
    return (Image){.colour = COLOUR_RGB, .depth = picture->depth == 16 ? 16 : 8};
}

bool target_frame(const Image *picture, Canvas canvas, Image *target, Error *error) {
    *target = opaque_format(picture);
    return frame(picture, canvas, FILTER_SHARP, target, error);
}

static void divide_row_by_alpha(void *context, size_t y) {
    const Image *guide = context;
    uint8_t *pixel = guide->samples + y * guide->width * image_pixel_bytes(guide);
    for (size_t x = 0; x < guide->width; x++, pixel += image_pixel_bytes(guide)) {
        uint32_t alpha = sample_get(pixel, 3, true);
        for (size_t c = 0; c < 3; c++) {
            uint32_t value = sample_get(pixel, c, true); // the filter can carry it past its alpha
            sample_put(pixel, c, true,
                       alpha ? (MIN(value, alpha) * UINT16_MAX + alpha / 2) / alpha : 0);
        }
    }
}

bool target_frame_guide(const Image *picture, Canvas canvas, Image *guide, Error *error) {
    if (picture->width == canvas.width && picture->height == canvas.height)
        return image_copy(picture, guide, error);
    bool is_opaque = (picture->colour == COLOUR_RGB || picture->colour == COLOUR_GREY) &&
                     !picture->has_clear_colour;
    bool needs_alpha = !is_opaque || canvas.framing == FRAMING_PAD;
    *guide = needs_alpha ? (Image){.colour = COLOUR_RGBA, .depth = 16} : opaque_format(picture);
    if (!frame(picture, canvas, FILTER_SOFT, guide, error)) return false;
    if (needs_alpha) parallel_for(guide->height, divide_row_by_alpha, guide);
    return true;
}
