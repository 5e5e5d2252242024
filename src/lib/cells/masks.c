// Masks, fades and maps of breaks: pictures whose grey is all that counts.
#include "base/base.h"
#include "lib/cells/framing.h"

#include <stdlib.h>

// The rows of a plane, or its columns.
typedef struct {
    uint8_t *bytes;
    ptrdiff_t count, length, apart, along;
} Lines;

static uint8_t *level_at(const Lines *lines, ptrdiff_t line, ptrdiff_t i) {
    return lines->bytes + line * lines->apart + i * lines->along;
}

static bool is_inside(const Lines *lines, ptrdiff_t line, ptrdiff_t i) {
    return *level_at(lines, line, i) >= INSIDE;
}

// A straight piece of the outline, between `line` and the next.
typedef struct {
    ptrdiff_t line, length;
} Tread;

// The half of a tread that begins at `end` and goes by `inward` slopes toward the next tread, if
// that is a single step away. The slope cuts a triangle from one of the two lines.
static void slope_half(const Lines *lines, Tread tread, ptrdiff_t end, ptrdiff_t inward) {
    ptrdiff_t beyond = end - inward;
    if (beyond < 0 || beyond == lines->length) return;
    bool next = is_inside(lines, tread.line, beyond);
    if (next != is_inside(lines, tread.line + 1, beyond)) return;
    bool steps_on = next == is_inside(lines, tread.line, end);
    ptrdiff_t cut = tread.line + steps_on, past = steps_on ? cut + 1 : cut - 1;
    if (past < 0 || past == lines->count) return;
    // Beside a much shorter tread, a long one is a flat that ends in a rounded corner.
    ptrdiff_t length = 0;
    for (ptrdiff_t i = beyond; i >= 0 && i < lines->length && length < tread.length; i -= inward) {
        if (is_inside(lines, past, i) == next || is_inside(lines, cut, i) != next) break;
        length = MIN(length + 4, tread.length);
    }
    for (ptrdiff_t i = 0; 2 * i < length; i++) {
        // The triangle's area in this pixel, in eighths of a pixel over the length.
        ptrdiff_t area = MAX(4 * (length - 2 * i - 1), 1), share = 255 * area / (8 * length);
        uint8_t *level = level_at(lines, cut, end + i * inward);
        *level = next ? MAX(*level, share) : MIN(*level, 255 - share);
    }
}

static void slope_treads(const Lines *lines) {
    for (ptrdiff_t line = 0; line + 1 < lines->count; line++)
        for (ptrdiff_t first = 0, end; first < lines->length; first = end) {
            bool side = is_inside(lines, line, first);
            end = first + 1;
            if (side == is_inside(lines, line + 1, first)) continue;
            while (end < lines->length && is_inside(lines, line, end) == side &&
                   is_inside(lines, line + 1, end) != side)
                end++;
            slope_half(lines, (Tread){line, end - first}, first, 1);
            slope_half(lines, (Tread){line, end - first}, end - 1, -1);
        }
}

void outline_soften(const Plane *plane) {
    Lines rows = {plane->bytes, plane->height, plane->width, plane->stride, 1};
    for (ptrdiff_t y = 0; y < rows.count; y++)
        for (ptrdiff_t x = 0; x < rows.length; x++)
            if (*level_at(&rows, y, x) % 255) return;
    slope_treads(&rows);
    slope_treads(&(Lines){plane->bytes, plane->width, plane->height, 1, plane->stride});
}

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
