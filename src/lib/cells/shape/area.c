#include "lib/cells/shape/area.h"

#include "base/base.h"
#include "lib/cells/mask.h"
#include "lib/cells/shape/trim.h"

#include <stdlib.h>

// 0 only where the colour is wholly transparent.
static uint8_t opacity(Rgba colour) { return (colour.a + 256) / 257; }

static size_t area_pixels(const Area *area) { return area->plane.stride * area->plane.height; }

static size_t count_from(const Area *area, uint8_t level) {
    size_t count = 0;
    for (size_t i = 0, pixels = area_pixels(area); i < pixels; i++)
        count += area->plane.bytes[i] >= level;
    return count;
}

static bool measure(const Image *shape, bool by_alpha, Area *area, Error *error) {
    uint8_t *levels = plane_measure(shape, by_alpha ? opacity : mask_level, error);
    *area = (Area){.plane = {levels, shape->width, shape->height, shape->width},
                   .least = by_alpha ? 1 : INSIDE};
    if (levels) area->count = count_from(area, area->least);
    return levels;
}

bool area_find(const Image *shape, Area *area, Error *error) {
    if (!measure(shape, true, area, error)) return false;
    if (area->count < image_pixels(shape)) return true;
    Area white;
    if (!measure(shape, false, &white, error)) return false;
    bool has_alpha = image_channels(shape) % 2 == 0;
    if (white.count || !has_alpha) {
        area_free(area);
        *area = white;
    } else {
        area_free(&white);
    }
    return true;
}

// Spreads the levels over 0 to 255 with the outline at INSIDE. The ink is the level that a quarter
// of the area reaches, so that a speck does not count. By alpha the outline is at half of that: a
// soft edge's faint pixels lie mostly outside what was drawn.
static void centre_outline(Area *area) {
    uint8_t *bytes = area->plane.bytes, spread[256] = {0};
    size_t pixels = area_pixels(area), counts[256] = {0};
    for (size_t i = 0; i < pixels; i++) counts[bytes[i]]++;
    int ground = 0, ink = 255;
    while (ground < 255 && !counts[ground]) ground++;
    for (size_t above = counts[ink]; 4 * above < area->count;) above += counts[--ink];
    int cut = area->least == INSIDE ? INSIDE : (ink + 1) / 2;
    for (int level = ground; level < 256; level++)
        spread[level] = level < cut
                            ? (level - ground) * (INSIDE - 1) / MAX(cut - 1 - ground, 1)
                            : 255 - MAX(ink - level, 0) * (255 - INSIDE) / MAX(ink - cut, 1);
    for (size_t i = 0; i < pixels; i++) bytes[i] = spread[bytes[i]];
    area->least = INSIDE;
    area->count = count_from(area, INSIDE);
}

// The side at which an area of `have` pixels would have `want`, rounded up. The products are under
// 2^34 * 2^27; a result past IMAGE_MAX_SIDE says only that it is too large.
static uint32_t side_for(uint64_t side, uint64_t have, uint64_t want) {
    uint64_t low = 1, high = IMAGE_MAX_SIDE + 1;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (middle * middle * have >= side * side * want)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static uint32_t longer_side(const Plane *plane) {
    return plane->width > plane->height ? plane->width : plane->height;
}

static bool resize(const Plane *from, uint64_t side, Area *to, Error *error) {
    uint32_t width = divide_up(from->width * side, longer_side(from));
    uint32_t height = divide_up(from->height * side, longer_side(from));
    *to = (Area){.plane = {NULL, width, height, width}};
    if (!image_check_size(width, height, error))
        return FAIL(error, "scaled to hold the image, the shape would be past the size limit; "
                           "crop its margins or use a smaller image");
    to->plane.bytes = allocate(width, height, error);
    if (!to->plane.bytes || !outline_resize(from, &to->plane, error)) return false;
    to->count = count_from(to, INSIDE);
    return true;
}

bool area_scale_to(Area *area, size_t count, Error *error) {
    centre_outline(area);
    outline_soften(&area->plane);
    Area scaled;
    uint32_t side = side_for(longer_side(&area->plane), area->count, count);
    while (resize(&area->plane, side, &scaled, error)) {
        if (scaled.count >= count) {
            area_free(area);
            *area = (Area){.plane = scaled.plane, .count = count, .least = 1};
            return trim_to_count(&area->plane, count, error);
        }
        // Thin strokes vanish when shrunk and return all at once, so the estimate can be far too
        // large: grow by a sixteenth at most.
        uint32_t estimate = side_for(side, scaled.count, count), most = side + side / 16 + 1;
        side = estimate < most ? estimate : most;
        area_free(&scaled);
    }
    area_free(&scaled);
    return false;
}

enum { STRAIGHT = 3, DIAGONAL = 4 };

// One sweep of a chamfer transform over the interior, from the corner that `step` (1 or -1) leads
// away from. A depth is under 3 * 2^13, as the shorter side is under 2^14.
static void sweep(uint16_t *corner, ptrdiff_t width, ptrdiff_t height, ptrdiff_t step) {
    for (ptrdiff_t y = 1; y < height - 1; y++) {
        uint16_t *at = corner + (y * width + 1) * step;
        for (ptrdiff_t x = 1; x < width - 1; x++, at += step) {
            const uint16_t *above = at - width * step;
            uint32_t straight = MIN(at[-step], *above), diagonal = MIN(above[-1], above[1]);
            *at = MIN(*at, MIN(straight + STRAIGHT, diagonal + DIAGONAL));
        }
    }
}

uint16_t *area_depths(const Area *area, Error *error) {
    size_t width = area->plane.width, height = area->plane.height;
    uint16_t *depths = allocate(width * height, sizeof *depths, error);
    if (!depths) return NULL;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            bool on_edge = !x || !y || x == width - 1 || y == height - 1;
            if (area->plane.bytes[y * width + x] >= area->least)
                depths[y * width + x] = on_edge ? STRAIGHT : UINT16_MAX;
        }
    sweep(depths, width, height, 1);
    sweep(depths + width * height - 1, width, height, -1);
    return depths;
}

bool area_check(const Area *area, Error *error) {
    return area->count ||
           FAIL(error, "the shape is empty; draw it in white on black, or on transparency");
}

void area_free(Area *area) {
    free(area->plane.bytes);
    area->plane.bytes = NULL;
}
