#include "compose/target.h"

#include "compose/plane.h"
#include "core/parallel.h"
#include "core/size.h"

#include <stdlib.h>

// The divisor maps 65535 * 65535 to 255.
static uint8_t over_black(uint32_t value, uint32_t alpha) {
    return ((uint64_t)value * alpha + 65535 * 257 / 2) / (65535 * 257);
}

static uint8_t red(Rgba colour) { return over_black(colour.r, colour.a); }
static uint8_t green(Rgba colour) { return over_black(colour.g, colour.a); }
static uint8_t blue(Rgba colour) { return over_black(colour.b, colour.a); }

// side * numerator / denominator, rounded, from 1 to `limit`.
static uint32_t proportion(uint64_t side, uint32_t numerator, uint32_t denominator,
                           uint32_t limit) {
    uint64_t length = (side * numerator + denominator / 2) / denominator;
    return length < 1 ? 1 : length > limit ? limit : (uint32_t)length;
}

typedef struct {
    const Image *picture, *target;
    uint8_t *scaled[3]; // NULL after a failure
    Error errors[3];
} Cover;

static void scale_channel(void *context, size_t channel) {
    static uint8_t (*const measures[3])(Rgba) = {red, green, blue};
    Cover *cover = context;
    const Image *picture = cover->picture;
    Error *error = &cover->errors[channel];
    uint32_t width = cover->target->width, height = cover->target->height;

    uint8_t *whole = plane_measure(picture, measures[channel], error);
    if (!whole) return;
    Plane from = {.width = proportion(picture->height, width, height, picture->width),
                  .height = proportion(picture->width, height, width, picture->height),
                  .stride = picture->width};
    from.bytes = whole + (picture->height - from.height) / 2 * from.stride +
                 (picture->width - from.width) / 2;
    Plane to = {allocate(width, height, error), width, height, width};
    if (to.bytes && plane_resize(&from, &to, error))
        cover->scaled[channel] = to.bytes;
    else
        free(to.bytes);
    free(whole);
}

bool target_cover(const Image *picture, uint32_t width, uint32_t height, Image *target,
                  Error *error) {
    *target = (Image){.width = width, .height = height, .colour = COLOUR_RGB, .depth = 8};
    if (!image_allocate(target, error)) return false;
    Cover cover = {.picture = picture, .target = target};
    parallel_for(3, scale_channel, &cover);

    bool ok = true;
    size_t pixels = image_pixels(target);
    uint8_t *samples = target->samples;
    for (size_t channel = 0; channel < 3; channel++) {
        uint8_t *scaled = cover.scaled[channel];
        if (scaled)
            for (size_t i = 0; i < pixels; i++) samples[3 * i + channel] = scaled[i];
        else
            ok = FAIL(error, "%s", cover.errors[channel].message);
        free(scaled);
    }
    if (!ok) image_free(target);
    return ok;
}
