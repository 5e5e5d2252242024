#include "compose/shape/area.h"

#include "compose/mask.h"
#include "core/size.h"

#include <stdlib.h>

enum { VISIBLE = 1, WHITE = 2 };

static uint8_t classify(Rgba colour) {
    return (colour.a ? VISIBLE : 0) | (mask_is_white(colour) ? WHITE : 0);
}

// Marks as inside the pixels whose byte has a bit of `bits`.
static void select_pixels(Area *area, uint8_t bits) {
    size_t pixels = area->plane.stride * area->plane.height, count = 0;
    uint8_t *bytes = area->plane.bytes;
    for (size_t i = 0; i < pixels; i++) {
        bytes[i] = bytes[i] & bits ? 255 : 0;
        count += bytes[i] & 1;
    }
    area->count = count;
}

bool area_find(const Image *shape, Area *area, Error *error) {
    uint8_t *classes = plane_measure(shape, classify, error);
    *area = (Area){.plane = {classes, shape->width, shape->height, shape->width}};
    if (!classes) return false;
    uint8_t all = VISIBLE, any = 0;
    for (size_t i = 0, pixels = image_pixels(shape); i < pixels; i++) {
        all &= classes[i];
        any |= classes[i];
    }
    bool has_alpha = image_channels(shape) % 2 == 0;
    bool by_alpha = !(all & VISIBLE) || (has_alpha && !(any & WHITE));
    select_pixels(area, by_alpha ? VISIBLE : WHITE);
    return true;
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
    if (!to->plane.bytes || !plane_resize(from, &to->plane, PLANE_OF_BYTES, error)) return false;
    select_pixels(to, 128);
    return true;
}

bool area_scale_to(Area *area, size_t count, Error *error) {
    Area scaled;
    uint32_t side = side_for(longer_side(&area->plane), area->count, count);
    while (resize(&area->plane, side, &scaled, error)) {
        if (scaled.count >= count) {
            area_free(area);
            *area = scaled;
            return true;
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

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// One sweep of a chamfer transform over the interior, from the corner that `step` (1 or -1) leads
// away from. A depth is under 3 * 2^13, as the shorter side is under 2^14.
static void sweep(uint16_t *corner, ptrdiff_t width, ptrdiff_t height, ptrdiff_t step) {
    for (ptrdiff_t y = 1; y < height - 1; y++) {
        uint16_t *at = corner + (y * width + 1) * step;
        for (ptrdiff_t x = 1; x < width - 1; x++, at += step) {
            const uint16_t *above = at - width * step;
            uint32_t straight = least(at[-step], *above), diagonal = least(above[-1], above[1]);
            *at = least(*at, least(straight + STRAIGHT, diagonal + DIAGONAL));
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
            if (area->plane.bytes[y * width + x])
                depths[y * width + x] = on_edge ? STRAIGHT : UINT16_MAX;
        }
    sweep(depths, width, height, 1);
    sweep(depths + width * height - 1, width, height, -1);
    return depths;
}

void area_free(Area *area) {
    free(area->plane.bytes);
    area->plane.bytes = NULL;
}
