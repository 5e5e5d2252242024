// Pours one picture's pixels into the outline of another.
#include "base/base.h"
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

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

// The products are under 2^34 * 2^27.
uint32_t area_side_for(uint64_t side, uint64_t have, uint64_t want) {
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

static bool scale_by_filter(const Area *area, size_t count, Plane *plane, Error *error) {
    outline_soften(&area->plane);
    Area scaled;
    uint32_t side = area_side_for(longer_side(&area->plane), area->count, count);
    while (resize(&area->plane, side, &scaled, error)) {
        if (scaled.count >= count) {
            *plane = scaled.plane;
            return trim_to_count(plane, count, error);
        }
        // Thin strokes vanish when shrunk and return all at once, so the estimate can be far too
        // large: grow by a sixteenth at most.
        uint32_t estimate = area_side_for(side, scaled.count, count), most = side + side / 16 + 1;
        side = estimate < most ? estimate : most;
        area_free(&scaled);
    }
    area_free(&scaled);
    return false;
}

bool area_scale_to(Area *area, size_t count, Error *error) {
    centre_outline(area);
    Plane scaled;
    bool ok = rectilinear_scale(area, count, &scaled, error) &&
              (scaled.bytes || scale_by_filter(area, count, &scaled, error));
    area_free(area);
    *area = (Area){.plane = scaled, .count = count, .least = 1};
    return ok;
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

// For each pixel, its distance from the outside or from beyond the canvas, in thirds of a pixel:
// 0 outside. The caller frees it. NULL on failure.
static uint16_t *area_depths(const Area *area, Error *error) {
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

enum { OPAQUE = 255 };

typedef struct {
    uint8_t *alphas; // of the image: 0 and OPAQUE only where it is exactly so
    size_t visible;
    uint32_t *soft; // the pixels bound for the rim, faintest first; their alphas are set to 0
    size_t soft_count;
    Area area;
    uint16_t *depths;
    uint32_t *ranks; // for each depth, the rank of its next pixel, counting inward from the rim
    uint32_t next;   // every pixel before it has a place, or is not for the interior
} Pour;

static uint8_t coarse_alpha(Rgba colour) {
    return colour.a == 65535 ? OPAQUE : (colour.a + 258) / 259;
}

// Turns counts into the sum of those before each.
static void accumulate(uint32_t *counts, size_t length) {
    for (uint32_t i = 0, sum = 0; i < length; i++) {
        sum += counts[i];
        counts[i] = sum - counts[i];
    }
}

// A sort leaves translucent pixels where they are unless they outnumber the opaque ones, so inside
// the shape they would be pinholes.
static bool survey(Pour *pour, const Image *image, Error *error) {
    size_t pixels = image_pixels(image);
    uint8_t *alphas = pour->alphas = plane_measure(image, coarse_alpha, error);
    if (!alphas) return false;
    uint32_t starts[256] = {0};
    for (size_t i = 0; i < pixels; i++) starts[alphas[i]]++;
    pour->visible = pixels - starts[0];
    if (!pour->visible)
        return FAIL(error, "the image is wholly transparent, so there is nothing to pour; "
                           "use another image");
    size_t translucent = pour->visible - starts[OPAQUE];
    if (!translucent || translucent > starts[OPAQUE]) return true;

    pour->soft = allocate(translucent, sizeof *pour->soft, error);
    if (!pour->soft) return false;
    pour->soft_count = translucent;
    starts[0] = 0;
    accumulate(starts, COUNT_OF(starts));
    for (size_t i = 0; i < pixels; i++) {
        if (!alphas[i] || alphas[i] == OPAQUE) continue;
        pour->soft[starts[alphas[i]]++] = i;
        alphas[i] = 0;
    }
    return true;
}

static bool find_room(Pour *pour, const Image *shape, bool fit, Error *error) {
    if (!area_find(shape, &pour->area, error) || !area_check(&pour->area, error)) return false;
    if (pour->area.count == pour->visible) return true;
    if (fit) return area_scale_to(&pour->area, pour->visible, error);
    return FAIL(error,
                "the image has %zu opaque pixels but the shape has room for %zu; "
                "add --fit to scale the shape",
                pour->visible, pour->area.count);
}

static bool rank_places(Pour *pour, Error *error) {
    pour->depths = area_depths(&pour->area, error);
    pour->ranks = allocate(UINT16_MAX + 1, sizeof *pour->ranks, error);
    if (!pour->depths || !pour->ranks) return false;
    size_t places = (size_t)pour->area.plane.width * pour->area.plane.height;
    for (size_t i = 0; i < places; i++) pour->ranks[pour->depths[i]]++;
    pour->ranks[0] = 0;
    accumulate(pour->ranks, UINT16_MAX + 1);
    return true;
}

// The pixel for each place, which must be asked in row order, or PIXSORT_EMPTY. From the rim
// inward, the soft pixels come first. The other places take the other pixels in their order.
static inline uint32_t pixel_for(Pour *pour, size_t place) {
    if (!pour->depths[place]) return PIXSORT_EMPTY;
    size_t rank = pour->ranks[pour->depths[place]]++;
    if (rank < pour->soft_count) return pour->soft[rank];
    while (!pour->alphas[pour->next]) pour->next++;
    return pour->next++;
}

static bool fill(Pour *pour, const Clearable *source, Image *poured, Error *error) {
    *poured = source->image;
    poured->width = pour->area.plane.width;
    poured->height = pour->area.plane.height;
    if (!image_allocate(poured, error)) return false;

    size_t bytes = image_pixel_bytes(poured), places = image_pixels(poured);
    for (size_t i = 0; i < places; i++) {
        uint32_t pixel = pixel_for(pour, i);
        memcpy(poured->samples + i * bytes,
               pixel == PIXSORT_EMPTY ? source->clear : source->image.samples + pixel * bytes,
               bytes);
    }
    return true;
}

static void pour_free(Pour *pour) {
    free(pour->alphas);
    free(pour->soft);
    area_free(&pour->area);
    free(pour->depths);
    free(pour->ranks);
}

bool shape_pour(const Image *image, const Image *shape, bool fit, Image *poured, Error *error) {
    *poured = (Image){0};
    Pour pour = {0};
    Clearable source = {0};
    bool ok = survey(&pour, image, error) && find_room(&pour, shape, fit, error) &&
              rank_places(&pour, error) && clearable_create(image, &source, error) &&
              fill(&pour, &source, poured, error);
    pour_free(&pour);
    image_free(&source.image);
    return ok;
}

// What was poured is visible just where its area lay, so it can stand in for the shape.
uint32_t *shape_trace(const Image *image, const Image *poured, Error *error) {
    Pour pour = {0};
    bool ok = survey(&pour, image, error) && measure(poured, true, &pour.area, error) &&
              (pour.area.count == pour.visible ||
               FAIL(error, "the input has changed since it was poured; make the job again")) &&
              rank_places(&pour, error);
    uint32_t *pixels = ok ? allocate(image_pixels(poured), sizeof *pixels, error) : NULL;
    for (size_t i = 0; pixels && i < image_pixels(poured); i++) pixels[i] = pixel_for(&pour, i);
    pour_free(&pour);
    return pixels;
}

static void draw_centred(const Clearable *source, const Image *centred) {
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
    if (ok) draw_centred(&source, centred);
    image_free(&source.image);
    return ok;
}
