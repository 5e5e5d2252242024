// --tint: moves the mean colour of each cell of a sheet part of the way to the target's.
#include "base/parallel.h"
#include "lib/cells/sheet.h"

#include <stdlib.h>
#include <string.h>

enum { RGB = 3, LEVELS = 256, TOP = LEVELS - 1 };

bool tint_make(const Recipe *recipe, Tiling tiling, Tint *tint, Error *error) {
    *tint = (Tint){tiling, .percent = recipe_count(recipe, OPTION_TINT)};
    if (!tint->percent) return true;
    Tiling patches;
    Image target = {0}, means = {0};
    bool ok = sheet_frame_target(recipe, tiling, &target, &patches, error) &&
              looks_means(patches, &target, &means, error) &&
              (tint->colours = allocate(tiling_count(tiling), RGB, error));
    for (size_t i = 0; ok && i < tiling_count(tiling); i++) {
        Rgba mean;
        image_read(&means, i, 1, &mean);
        const uint8_t bytes[RGB] = {channel_to_byte(mean.r), channel_to_byte(mean.g),
                                    channel_to_byte(mean.b)};
        memcpy(tint->colours[i], bytes, RGB);
    }
    image_free(&target);
    image_free(&means);
    return ok;
}

bool tint_copy(const Tint *tint, uint32_t scale, Tint *copy, Error *error) {
    size_t cells = tiling_count(tint->tiling);
    *copy = (Tint){tiling_scale(tint->tiling, scale), NULL, tint->percent};
    return !tint->colours || ((copy->colours = allocate(cells, RGB, error)) &&
                              memcpy(copy->colours, tint->colours, cells * RGB));
}

void tint_free(Tint *tint) {
    free(tint->colours);
    tint->colours = NULL;
}

// The least amount that, added to every level, raises their sum by `gain`. Levels stop at the top,
// so the others must rise by more. `weights` has a number for each, and `whole` is their sum.
static int find_rise(const int64_t *weights, int step, int64_t whole, int64_t gain) {
    int rise = 0;
    for (int64_t free = whole - *weights; free > 0 && gain > free / 2; free -= *weights, rise++)
        gain -= free, weights += step;
    return rise;
}

// An equal shift of all the levels keeps the picture's contrast, which blending would wash out.
static int find_shift(const int64_t weights[LEVELS], int64_t goal, int64_t percent) {
    int64_t whole = 0, sum = 0;
    for (int level = 0; level < LEVELS; level++)
        whole += weights[level], sum += weights[level] * level;
    int64_t gain = (goal * whole - sum) * percent / 100;
    return gain > 0 ? find_rise(weights + TOP, -1, whole, gain)
                    : -find_rise(weights, 1, whole, -gain);
}

typedef struct {
    const Tint *tint;
    const Image *sheet;
} Tinting;

static void tint_cell(const Tinting *job, size_t cell) {
    const Tiling tiling = job->tint->tiling;
    const Corner corner = tiling_corner(tiling, cell);
    const size_t bytes = image_pixel_bytes(job->sheet), stride = job->sheet->width * bytes;
    uint8_t *first = job->sheet->samples + corner.y * stride + corner.x * bytes;
    int64_t weights[RGB][LEVELS] = {0};
    for (size_t y = 0; y < tiling.height; y++)
        for (const uint8_t *at = first + y * stride, *end = at + tiling.width * bytes; at < end;
             at += bytes)
            for (size_t c = 0; c < RGB; c++) weights[c][at[c]] += bytes > RGB ? at[RGB] : TOP;
    int shifts[RGB];
    for (size_t c = 0; c < RGB; c++)
        shifts[c] = find_shift(weights[c], job->tint->colours[cell][c], job->tint->percent);
    for (size_t y = 0; y < tiling.height; y++)
        for (uint8_t *at = first + y * stride, *end = at + tiling.width * bytes; at < end;
             at += bytes)
            for (size_t c = 0; c < RGB && (bytes == RGB || at[RGB]); c++)
                at[c] = MIN(MAX(at[c] + shifts[c], 0), TOP);
}

static void tint_row(void *context, size_t row) {
    const Tinting *job = context;
    const uint32_t columns = job->tint->tiling.columns;
    for (size_t column = 0; column < columns; column++) tint_cell(job, row * columns + column);
}

void tint_apply(const Tint *tint, const Image *sheet) {
    if (tint->colours) parallel_for(tint->tiling.rows, tint_row, &(Tinting){tint, sheet});
}
