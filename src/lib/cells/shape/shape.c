#include "lib/cells/shape/shape.h"

#include "base/base.h"
#include "lib/cells/shape/area.h"
#include "lib/cells/shape/clearable.h"

#include <stdlib.h>
#include <string.h>

enum { OPAQUE = 255 };

typedef struct {
    uint8_t *alphas; // of the image: 0 and OPAQUE only where it is exactly so
    size_t visible;
    uint32_t *soft; // the pixels bound for the rim, faintest first; their alphas are set to 0
    size_t soft_count;
    Area area;
    uint16_t *depths;
    uint32_t *ranks; // for each depth, the rank of its next pixel, counting inward from the rim
    Clearable source;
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

// From the rim inward: the soft pixels come first. All the other places are filled in row order.
static bool fill(Pour *pour, Image *poured, Error *error) {
    const Image *source = &pour->source.image;
    *poured = *source;
    poured->width = pour->area.plane.width;
    poured->height = pour->area.plane.height;
    if (!image_allocate(poured, error)) return false;

    size_t bytes = image_pixel_bytes(source), places = image_pixels(poured);
    size_t next = 0;
    for (size_t i = 0; i < places; i++) {
        const uint8_t *pixel = pour->source.clear;
        size_t depth = pour->depths[i], rank = depth ? pour->ranks[depth]++ : 0;
        if (depth && rank >= pour->soft_count) {
            while (!pour->alphas[next]) next++;
            pixel = source->samples + next++ * bytes;
        } else if (depth) {
            pixel = source->samples + pour->soft[rank] * bytes;
        }
        memcpy(poured->samples + i * bytes, pixel, bytes);
    }
    return true;
}

bool shape_pour(const Image *image, const Image *shape, bool fit, Image *poured, Error *error) {
    *poured = (Image){0};
    Pour pour = {0};
    bool ok = survey(&pour, image, error) && find_room(&pour, shape, fit, error) &&
              rank_places(&pour, error) && clearable_create(image, &pour.source, error) &&
              fill(&pour, poured, error);
    free(pour.alphas);
    free(pour.soft);
    area_free(&pour.area);
    free(pour.depths);
    free(pour.ranks);
    image_free(&pour.source.image);
    return ok;
}
