#include "lib/cells/framing.h"

#include "base/base.h"
#include "base/parallel.h"

#include <string.h>

// side * numerator / denominator, rounded, from 1 to `limit`.
static uint32_t proportion(uint64_t side, uint32_t numerator, uint32_t denominator,
                           uint32_t limit) {
    uint64_t length = (side * numerator + denominator / 2) / denominator;
    return length < 1 ? 1 : length > limit ? limit : (uint32_t)length;
}

// The largest centred part of `whole` that has the proportions of `model`.
static Plane middle_of(const Plane *whole, const Plane *model, PlaneFormat format) {
    Plane part = *whole;
    part.width = proportion(whole->height, model->width, model->height, whole->width);
    part.height = proportion(whole->width, model->height, model->width, whole->height);
    part.bytes += (whole->height - part.height) / 2 * whole->stride +
                  (whole->width - part.width) / 2 * plane_pixel_bytes(format);
    return part;
}

Placement framing_place(const Plane *picture, const Plane *canvas, PlaneFormat format,
                        Framing framing) {
    return (Placement){framing == FRAMING_CROP ? middle_of(picture, canvas, format) : *picture,
                       framing == FRAMING_PAD ? middle_of(canvas, picture, format) : *canvas};
}

Canvas framing_inside(const Image *picture, Canvas canvas) {
    return (Canvas){proportion(canvas.height, picture->width, picture->height, canvas.width),
                    proportion(canvas.width, picture->height, picture->width, canvas.height),
                    FRAMING_STRETCH};
}

// A row or a column of pixels, `along` bytes apart.
typedef struct {
    uint8_t *first;
    size_t length, along;
} Edge;

static void find_mean(Edge edge, PlaneFormat format, uint8_t *mean) {
    for (size_t c = 0; c < format.channels; c++) {
        uint64_t sum = edge.length / 2;
        for (size_t i = 0; i < edge.length; i++)
            sum += sample_get(edge.first + i * edge.along, c, format.wide);
        sample_put(mean, c, format.wide, sum / MAX(edge.length, 1));
    }
}

// The bar is `depth` pixels deep, and each lies `outward` bytes from the last.
static void fill_bar(Edge edge, ptrdiff_t outward, ptrdiff_t depth, PlaneFormat format, Bars bars) {
    uint8_t mean[2 * PLANE_MAX_CHANNELS];
    find_mean(edge, format, mean);
    for (size_t i = 0; i < edge.length; i++) {
        uint8_t *last = edge.first + i * edge.along;
        for (ptrdiff_t step = 1; step <= depth; step++)
            memcpy(last + step * outward, bars == BARS_MEAN ? mean : last,
                   plane_pixel_bytes(format));
    }
}

void framing_fill_bars(const Plane *canvas, const Plane *showing, PlaneFormat format, Bars bars) {
    size_t pixel = plane_pixel_bytes(format), row = canvas->stride;
    bool beside = showing->width < canvas->width;
    Edge edge = {showing->bytes, beside ? showing->height : showing->width, beside ? row : pixel};
    ptrdiff_t across = beside ? pixel : row, inner = beside ? showing->width : showing->height;
    ptrdiff_t spare = (beside ? canvas->width : canvas->height) - inner;
    fill_bar(edge, -across, spare / 2, format, bars);
    edge.first += (inner - 1) * across;
    fill_bar(edge, across, spare - spare / 2, format, bars);
}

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
    if (picture->is_borrowed && picture->colour == COLOUR_RGB && !picture->has_clear_colour &&
        picture->width == canvas.width && picture->height == canvas.height) {
        *target = *picture;
        return true;
    }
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
