#include "lib/sort/keys.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <stdatomic.h>

enum { ONE = 1 << 12 };

// Black and white, in keys of the mixing space. They may lie far outside the keys' range.
typedef struct {
    int64_t black[3], white;
} Greys;

typedef struct {
    Keys *keys;
    _Atomic int64_t pixel_sums[3], target_sums[3];
    Greys greys;
    int64_t lightness; // the targets' mean
    int64_t axis[3];   // of the cast, ONE long; it has no lightness
    int64_t lacking;   // in keys, along the axis
    int64_t shade;     // more is taken for each key of darkness, in ONE
    int64_t vivid;     // and less for each key along the axis
} Cast;

static void sum_band(void *context, size_t band) {
    Cast *cast = context;
    const Keys *keys = cast->keys;
    int64_t pixels[3] = {0}, targets[3] = {0};
    size_t end = grid_cell(&keys->grid, 0, band_start(&keys->grid, band + 1));
    for (size_t i = grid_cell(&keys->grid, 0, band_start(&keys->grid, band)); i < end; i++)
        for (int c = 0; c < 3 && keys->keys[i] & KEY_MOVABLE; c++) {
            pixels[c] += key_channel(keys->keys[i], c);
            targets[c] += key_channel(keys->targets[i], c);
        }
    for (int c = 0; c < 3; c++) {
        cast->pixel_sums[c] += pixels[c];
        cast->target_sums[c] += targets[c];
    }
}

static uint32_t without_cast(const Cast *cast, uint32_t target) {
    int64_t along = 0, darker = cast->lightness - key_channel(target, 0);
    for (int c = 1; c < 3; c++)
        along += (key_channel(target, c) - cast->greys.black[c]) * cast->axis[c];
    int64_t taken = cast->lacking * ONE + darker * cast->shade - MAX(along, 0) / ONE * cast->vivid;
    uint32_t key = key_channel(target, 0) << KEY_SHIFT_0;
    for (int c = 1; c < 3; c++) {
        int64_t channel = key_channel(target, c) - taken * cast->axis[c] / ONE / ONE;
        key |= (uint32_t)MIN(MAX(channel, 0), KEY_MAX) << key_shift(c);
    }
    return key;
}

static void shift_band(void *context, size_t band) {
    const Cast *cast = context;
    const Keys *keys = cast->keys;
    size_t end = grid_cell(&keys->grid, 0, band_start(&keys->grid, band + 1));
    for (size_t i = grid_cell(&keys->grid, 0, band_start(&keys->grid, band)); i < end; i++)
        if (keys->keys[i] & KEY_MOVABLE) keys->targets[i] = without_cast(cast, keys->targets[i]);
}

static Greys greys_of(const ColourTables *tables, const Scale *scale) {
    const int64_t factor = (int64_t)scale->factor, one = 1LL << 32;
    Coordinates white;
    colour_convert(tables, &(Rgba){UINT16_MAX, UINT16_MAX, UINT16_MAX, 0}, 1, &white);
    Greys greys = {.white = (white.c[0] - scale->range.low.c[0]) * factor / one};
    for (int c = 0; c < 3; c++) greys.black[c] = -scale->range.low.c[c] * factor / one;
    return greys;
}

void cast_move_to_shadows(Keys *keys, const ColourTables *tables, const Scale *scale) {
    const Greys greys = greys_of(tables, scale);
    Cast cast = {.keys = keys, .greys = greys};
    parallel_for(band_count(&keys->grid), sum_band, &cast);
    int64_t *axis = cast.axis, lacking = 0;
    for (int c = 1; c < 3; c++) axis[c] = cast.target_sums[c] / keys->movable - greys.black[c];
    int64_t length = integer_sqrt((uint64_t)(axis[1] * axis[1] + axis[2] * axis[2]));
    for (int c = 1; c < 3 && length; c++) {
        axis[c] = axis[c] * ONE / length;
        lacking += (cast.target_sums[c] - cast.pixel_sums[c]) * axis[c];
    }
    cast.lacking = MIN(lacking / keys->movable / ONE, length);
    if (cast.lacking <= 0) return;
    cast.lightness = cast.target_sums[0] / keys->movable;
    // White keeps its colour, unless a light picture's few shadows would have to take too much.
    int64_t range = greys.white - greys.black[0];
    cast.shade = cast.lacking * ONE / MAX(greys.white - cast.lightness, range / 2);
    // What has most of the cast's colour, such as skin, keeps a little more.
    cast.vivid = cast.lacking * ONE / 4 / MAX(length, range / 6);
    parallel_for(band_count(&keys->grid), shift_band, &cast);
}
