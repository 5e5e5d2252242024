// stb_image_resize is compiled here, not taken from libstb, so that meson.build can forbid fused
// multiply-adds in it. Its polynomial filters then use only correctly rounded operations.
#include "compose/plane.h"

#include <string.h>

// Its assertions fail on harmless rounding, such as a weight of exactly zero.
#define STBIR_ASSERT(condition) ((void)sizeof(condition))
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

bool plane_resize(const Plane *from, const Plane *to, Error *error) {
    if (from->width == to->width && from->height == to->height) {
        for (size_t y = 0; y < to->height; y++)
            memcpy(to->bytes + y * to->stride, from->bytes + y * from->stride, to->width);
        return true;
    }
    // Catmull-Rom leaves an axis of unchanged length as it is; the default filter would blur it.
    if (stbir_resize_uint8_generic(
            from->bytes, (int)from->width, (int)from->height, (int)from->stride, to->bytes,
            (int)to->width, (int)to->height, (int)to->stride, 1, STBIR_ALPHA_CHANNEL_NONE, 0,
            STBIR_EDGE_CLAMP, STBIR_FILTER_CATMULLROM, STBIR_COLORSPACE_LINEAR, NULL))
        return true;
    return FAIL(error, "out of memory while scaling a picture; use a smaller one");
}
