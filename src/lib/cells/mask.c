#include "lib/cells/mask.h"

#include <stdlib.h>

static uint8_t grey_on_black(Rgba colour) {
    return rgba_on_black(rgba_luma(colour), colour.a, 255);
}

static uint8_t inverted_grey(Rgba colour) { return 255 - grey_on_black(colour); }

static bool resize_bytes(const Plane *from, const Plane *to, Error *error) {
    return plane_resize(from, to, PLANE_OF_BYTES, FILTER_SHARP, error);
}

static uint8_t *row_of(const Plane *plane, size_t y) { return plane->bytes + y * plane->stride; }

// Enlarging spreads grey half a source pixel into black. This brings it down to nothing at black's
// outline instead, so that no step is left there. It overwrites `from`, but keeps its zeros.
static bool taper_toward_black(const Plane *from, const Plane *to, Error *error) {
    for (size_t y = 0; y < from->height; y++)
        for (uint8_t *at = row_of(from, y), *end = at + from->width; at < end; at++)
            *at = *at ? 255 : 0;
    Plane lit = {allocate(to->width, to->height, error), to->width, to->height, to->width};
    bool ok = lit.bytes && resize_bytes(from, &lit, error);
    for (size_t y = 0; ok && y < to->height; y++)
        for (size_t x = 0; x < to->width; x++)
            row_of(to, y)[x] = row_of(to, y)[x] * MAX(2 * row_of(&lit, y)[x] - 255, 0) / 255;
    free(lit.bytes);
    return ok;
}

static bool covers_only_black(const Plane *from, const Plane *to, uint32_t x, uint32_t y) {
    // No product passes 65535².
    for (uint32_t v = y * from->height / to->height; v * to->height < (y + 1) * from->height; v++)
        for (uint32_t u = x * from->width / to->width; u * to->width < (x + 1) * from->width; u++)
            if (row_of(from, v)[u]) return false;
    return true;
}

static bool resize_fade(const Plane *from, const Plane *to, Error *error) {
    bool enlarges = from->width < to->width || from->height < to->height;
    if (!resize_bytes(from, to, error) || (enlarges && !taper_toward_black(from, to, error)))
        return false;
    for (uint32_t y = 0; y < to->height; y++)
        for (uint32_t x = 0; x < to->width; x++)
            if (covers_only_black(from, to, x, y)) row_of(to, y)[x] = 0;
    return true;
}

static bool resize_mask(const Plane *from, const Plane *to, Error *error) {
    outline_soften(from);
    return outline_resize(from, to, error);
}

static uint8_t *frame(const Image *picture, Canvas canvas, uint8_t (*measure)(Rgba),
                      bool (*resize)(const Plane *, const Plane *, Error *), Error *error) {
    Plane from = {plane_measure(picture, measure, error), picture->width, picture->height,
                  picture->width};
    if (!from.bytes || (from.width == canvas.width && from.height == canvas.height))
        return from.bytes;
    Plane to = {allocate(canvas.width, canvas.height, error), canvas.width, canvas.height,
                canvas.width};
    if (to.bytes) {
        Placement place = framing_place(&from, &to, PLANE_OF_BYTES, canvas.framing);
        if (resize(&place.shown, &place.showing, error)) {
            framing_fill_bars(&to, &place.showing, PLANE_OF_BYTES, BARS_EDGE);
        } else {
            free(to.bytes);
            to.bytes = NULL;
        }
    }
    free(from.bytes);
    return to.bytes;
}

uint8_t *mask_levels(const Image *mask, Canvas canvas, Error *error) {
    return frame(mask, canvas, mask_level, resize_mask, error);
}

uint8_t *mask_movable(const Image *mask, Canvas canvas, bool inverted, Error *error) {
    uint8_t *bytes = mask_levels(mask, canvas, error);
    for (size_t i = 0, count = (size_t)canvas.width * canvas.height; bytes && i < count; i++)
        bytes[i] = (bytes[i] >= INSIDE) != inverted;
    return bytes;
}

uint8_t *mask_fade(const Image *fade, Canvas canvas, bool inverted, Error *error) {
    return frame(fade, canvas, inverted ? inverted_grey : grey_on_black, resize_fade, error);
}
