#include "lib/cells/outline.h"

#include "base/base.h"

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
