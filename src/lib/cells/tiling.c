// Tiles as squares of a picture: cutting and moving them, and making a sheet of them.
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/forms.h"
#include "lib/cells/tiles.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

Tiling tiling_cut(uint32_t width, uint32_t height, uint32_t side) {
    uint32_t shorter = MIN(width, height);
    return side > shorter ? (Tiling){shorter, shorter, 1, 1}
                          : (Tiling){side, side, width / side, height / side};
}

void tiling_copy(const Image *from, Corner source, const Image *to, Corner destination,
                 uint32_t side) {
    size_t bytes = image_pixel_bytes(from);
    for (size_t y = 0; y < side; y++)
        memcpy(to->samples + ((destination.y + y) * to->width + destination.x) * bytes,
               from->samples + ((source.y + y) * from->width + source.x) * bytes, side * bytes);
}

typedef struct {
    Tiling tiling;
    const Image *from, *to;
    const uint32_t *origins;
} Moving;

static void move_row(void *context, size_t row) {
    const Moving *job = context;
    Tiling tiling = job->tiling;
    for (size_t tile = row * tiling.columns; tile < (row + 1) * tiling.columns; tile++)
        tiling_copy(job->from, tiling_corner(tiling, job->origins[tile]), job->to,
                    tiling_corner(tiling, tile), tiling.side);
}

bool tiling_permute(Tiling tiling, const Image *image, const uint32_t *origins, Image *moved,
                    Error *error) {
    if (!image_copy(image, moved, error)) return false;
    parallel_for(tiling.rows, move_row, &(Moving){tiling, image, moved, origins});
    return true;
}

uint8_t *tiling_least(Tiling tiling, const uint8_t *bytes, uint32_t width, Error *error) {
    uint8_t *least = allocate(tiling_count(tiling), 1, error);
    for (size_t tile = 0; least && tile < tiling_count(tiling); tile++) {
        Corner corner = tiling_corner(tiling, tile);
        uint8_t low = UINT8_MAX;
        for (size_t y = corner.y; y < corner.y + tiling.side; y++)
            for (size_t x = corner.x; x < corner.x + tiling.side; x++)
                low = MIN(low, bytes[y * width + x]);
        least[tile] = low;
    }
    return least;
}

enum { RGB = 3, RGBA = 4 };

bool sheet_lay_out(SheetStyle style, size_t count, Tiling *tiling, Image *sheet, Error *error) {
    uint64_t columns = style.columns ? MIN(style.columns, count) : integer_sqrt(count - 1) + 1;
    uint64_t rows = divide_up(count, columns), pitch = style.cell + style.gap;
    uint64_t width = columns * pitch - style.gap, height = rows * pitch - style.gap;
    if (!image_check_size(width, height, error))
        return FAIL(error,
                    "%zu cells of %u pixels make a sheet of %" PRIu64 "x%" PRIu64
                    ", past the limit of %u pixels and %u a side; use a smaller --cell%s",
                    count, style.cell, width, height, IMAGE_MAX_PIXELS, IMAGE_MAX_SIDE,
                    style.columns ? ", or other --columns" : "");
    *tiling = (Tiling){style.cell, pitch, columns, rows};
    *sheet = (Image){.width = width, .height = height, .colour = COLOUR_RGBA, .depth = 8};
    return true;
}

// The bars are left out of the scaling, for which they would cost a large picture an alpha.
bool sheet_shrink(const pixsort_array *array, SheetStyle style, Image *small, Error *error) {
    Canvas canvas = {style.cell, style.cell, style.framing};
    Image picture = {0};
    bool ok =
        image_take(array, &picture, error) &&
        target_frame_guide(&picture,
                           style.framing == FRAMING_PAD ? framing_inside(&picture, canvas) : canvas,
                           small, error);
    image_free(&picture);
    return ok;
}

static void draw_centred(const Image *small, Corner cell, uint32_t side, const Image *sheet) {
    size_t left = cell.x + (side - small->width) / 2, top = cell.y + (side - small->height) / 2;
    for (size_t y = 0; y < small->height; y++) {
        uint8_t *to = sheet->samples + ((top + y) * sheet->width + left) * RGBA;
        for (size_t x = 0; x < small->width; x++) {
            Rgba colour;
            image_read(small, y * small->width + x, 1, &colour);
            const uint16_t samples[RGBA] = {colour.r, colour.g, colour.b, colour.a};
            for (size_t c = 0; c < RGBA; c++) *to++ = colour.a ? channel_to_byte(samples[c]) : 0;
        }
    }
}

typedef struct {
    SheetStyle style;
    const pixsort_array *pictures;
    Tiling tiling;
    const Image *sheet;
    atomic_bool failed;
    Error *error; // for the first to fail
} Assembly;

static void place_picture(void *context, size_t index) {
    Assembly *job = context;
    Image small;
    Error error;
    if (sheet_shrink(&job->pictures[index], job->style, &small, &error)) {
        draw_centred(&small, tiling_corner(job->tiling, index), job->style.cell, job->sheet);
        image_free(&small);
    } else if (!atomic_exchange(&job->failed, true)) {
        error_set_as(job->error, error.status, "picture %zu: %s", index, error.message);
    }
}

static void drop_idle_alpha(Image *sheet) {
    size_t pixels = image_pixels(sheet);
    for (size_t i = 0; i < pixels; i++)
        if (sheet->samples[i * RGBA + RGB] != UINT8_MAX) return;
    for (size_t i = 0; i < pixels; i++)
        memmove(sheet->samples + i * RGB, sheet->samples + i * RGBA, RGB);
    sheet->colour = COLOUR_RGB;
}

bool sheet_assemble(SheetStyle style, const pixsort_array *pictures, size_t count, Tiling *tiling,
                    Image *sheet, Error *error) {
    if (!sheet_lay_out(style, count, tiling, sheet, error) || !image_allocate(sheet, error))
        return false;
    Assembly job = {style, pictures, *tiling, sheet, false, error};
    parallel_for(count, place_picture, &job);
    drop_idle_alpha(sheet);
    return !job.failed;
}
