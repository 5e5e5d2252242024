#include "lib/cells/framing.h"

#include "base/base.h"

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
