// Pictures that list colours: all of them, a picture's distinct ones, or its palette.
#include "base/base.h"
#include "base/image.h"
#include "base/parallel.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t red[256], green[256], blue[256];
    size_t greens, blues;
    uint8_t *samples;
} Cube;

// Fills `levels` with 2^bits values from 0 to 255, and returns their count.
static uint32_t spread(uint32_t bits, uint8_t levels[256]) {
    uint32_t top = (1U << bits) - 1;
    for (uint32_t i = 0; i <= top; i++) levels[i] = (i * 255 + top / 2) / top;
    return top + 1;
}

static void fill_red(void *context, size_t r) {
    const Cube cube = *(const Cube *)context; // a copy, which no store to a sample can change
    uint8_t *sample = cube.samples + 3 * r * cube.greens * cube.blues;
    for (size_t g = 0; g < cube.greens; g++)
        for (size_t b = 0; b < cube.blues; b++) {
            *sample++ = cube.red[r];
            *sample++ = cube.green[g];
            *sample++ = cube.blue[b];
        }
}

bool allrgb_create(uint32_t bits, Image *image, Error *error) {
    *image = allrgb_format(bits);
    if (!image_allocate(image, error)) return false;

    Cube cube = {.samples = image->samples};
    cube.greens = spread((bits + 2) / 3, cube.green);
    cube.blues = spread(bits / 3, cube.blue);
    parallel_for(spread((bits + 1) / 3, cube.red), fill_red, &cube);
    return true;
}

// A step makes the ratio four times as large, so it comes nearer if it is out by more than two.
void allrgb_reshape(Image *format, uint64_t width, uint64_t height, uint32_t longest) {
    uint32_t *along = width < height ? &format->height : &format->width,
             *across = width < height ? &format->width : &format->height;
    while (*across > 1 && 2 * *along <= longest &&
           MAX(width, height) * *across > 2 * MIN(width, height) * *along) {
        *along *= 2;
        *across /= 2;
    }
}

enum { CHUNK = 1 << 10 };

// Lists the indices of the pixels to take.
static bool choose(const Image *image, bool distinct, uint32_t *chosen, size_t *count,
                   Error *error) {
    ColourSet seen = {0};
    bool ok = true;
    for (size_t first = 0; ok && first < image_pixels(image); first += CHUNK) {
        Rgba colours[CHUNK];
        size_t length = MIN(image_pixels(image) - first, CHUNK);
        image_read(image, first, length, colours);
        for (size_t i = 0; ok && i < length; i++) {
            if (!colours[i].a) continue;
            ok = !distinct || colour_set_add(&seen, colours[i], error);
            if (!distinct || seen.count > *count) chosen[(*count)++] = (uint32_t)(first + i);
        }
    }
    colour_set_free(&seen);
    return ok && (*count || FAIL(error, "the image is wholly transparent, so it has no colours to "
                                        "list; use another image"));
}

static bool clear_from(Image *grid, size_t first, Error *error) {
    Clearable clearable;
    bool ok = clearable_create(grid, &clearable, error);
    image_free(grid);
    *grid = clearable.image;
    size_t bytes = image_pixel_bytes(grid);
    for (size_t i = first; ok && i < image_pixels(grid); i++)
        memcpy(grid->samples + i * bytes, clearable.clear, bytes);
    return ok;
}

static bool gather(const Image *image, bool distinct, uint32_t columns, Image *grid, Error *error) {
    *grid = *image;
    grid->samples = NULL;
    size_t count = 0, bytes = image_pixel_bytes(image);
    uint32_t *chosen = allocate(image_pixels(image), sizeof *chosen, error);
    bool ok = chosen && choose(image, distinct, chosen, &count, error) &&
              image_size_grid(grid, count, columns, error) && image_allocate(grid, error);
    for (size_t i = 0; ok && i < count; i++)
        memcpy(grid->samples + i * bytes, image->samples + chosen[i] * bytes, bytes);
    free(chosen);
    return ok && (count == image_pixels(grid) || clear_from(grid, count, error));
}

bool grid_gather(const Image *image, uint32_t columns, Image *grid, Error *error) {
    return gather(image, false, columns, grid, error);
}

bool grid_keep_distinct(Image *image, uint32_t columns, Error *error) {
    Image grid;
    bool ok = gather(image, true, columns, &grid, error);
    image_free(image);
    *image = grid;
    return ok;
}

uint32_t *grid_trace(const Image *image, bool distinct, size_t cells, Error *error) {
    size_t count = 0;
    uint32_t *chosen = allocate(MAX(image_pixels(image), cells), sizeof *chosen, error);
    if (!chosen || !choose(image, distinct, chosen, &count, error)) {
        free(chosen);
        return NULL;
    }
    while (count < cells) chosen[count++] = PIXSORT_EMPTY;
    return chosen;
}

enum { ENTRY_BYTES = 4 };

bool reindex_lay_out(const Image *image, uint32_t columns, Image *grid, Error *error) {
    *grid = (Image){.colour = COLOUR_RGBA, .depth = 8};
    if (!image_size_grid(grid, image->palette_size, columns, error) || !image_allocate(grid, error))
        return false;
    memcpy(grid->samples, image->palette, (size_t)image->palette_size * ENTRY_BYTES);
    return true;
}

bool reindex_apply(const Image *image, const Image *grid, Image *reindexed, Error *error) {
    *reindexed = *image;
    if (!image_allocate(reindexed, error)) return false;
    memcpy(reindexed->palette, grid->samples, (size_t)image->palette_size * ENTRY_BYTES);
    // Equal entries stay apart, and in their order: a game may recolour one of them.
    uint8_t new_index[256];
    for (size_t i = 0; i < COUNT_OF(new_index); i++)
        new_index[i] = (uint8_t)i; // if past the palette
    bool taken[256] = {0};
    for (size_t old = 0; old < image->palette_size; old++) {
        size_t place = 0;
        while (place + 1 < image->palette_size &&
               (taken[place] ||
                memcmp(reindexed->palette[place], image->palette[old], ENTRY_BYTES) != 0))
            place++;
        taken[place] = true;
        new_index[old] = (uint8_t)place;
    }
    for (size_t i = 0; i < image_pixels(image); i++)
        reindexed->samples[i] = new_index[image->samples[i]];
    return true;
}

static bool find_clear_entry(Image *format, uint8_t *clear) {
    uint32_t entry = 0;
    while (entry < format->palette_size && format->palette[entry][3]) entry++;
    if (entry == 256) return false;
    if (entry == format->palette_size) memset(format->palette[format->palette_size++], 0, 4);
    while (entry >> format->depth) format->depth *= 2;
    *clear = entry;
    return true;
}

static bool find_clear_colour(const Image *format, uint8_t *clear) {
    if (!format->has_clear_colour) return false;
    // A file may name a colour that its depth cannot hold.
    for (size_t i = 0; i < image_channels(format); i++)
        if (format->clear_colour[i] >> format->depth) return false;
    for (size_t i = 0; i < image_channels(format); i++)
        sample_put(clear, i, format->depth == 16, format->clear_colour[i]);
    return true;
}

bool clearable_create(const Image *image, Clearable *clearable, Error *error) {
    *clearable = (Clearable){.image = *image};
    Image *copy = &clearable->image;
    bool kept = image->colour == COLOUR_INDEXED
                    ? find_clear_entry(copy, clearable->clear)
                    : image_channels(image) % 2 == 0 || find_clear_colour(image, clearable->clear);
    if (!kept)
        return image_convert(image, image->colour == COLOUR_GREY ? COLOUR_GREY_ALPHA : COLOUR_RGBA,
                             image->depth == 16 ? 16 : 8, copy, error);
    Image format = *copy;
    return image_copy(&format, copy, error);
}
