// A page's picture, as a pyramid of JPEG tiles, of which a browser need decode only those in view.
#include "base/parallel.h"
#include "formats/sheet/internal.h"

#include <stdlib.h>

// A large sheet gives up a little quality, as its page is slow to load and to send.
enum { QUALITY = 90, LARGE_QUALITY = 80, LARGE_PIXELS = 1 << 25 };

typedef struct {
    const Image *image;
    JpegStyle style;
    uint32_t columns;
    Bytes *tiles;
    Image half; // the next level, if there is one
} Level;

// A last odd row or column is taken twice.
static void halve(const Level *level, Box tile) {
    uint8_t rooms[2][TILE_SIDE * 3];
    for (uint32_t y = 0; y < tile.height; y += 2) {
        const uint8_t *rows[2];
        for (uint32_t i = 0; i < 2; i++)
            rows[i] = sheet_read_row(level->image, tile.x, tile.y + MIN(y + i, tile.height - 1),
                                     tile.width, level->style.ground, rooms[i]);
        uint8_t *to =
            level->half.samples + ((size_t)(tile.y + y) / 2 * level->half.width + tile.x / 2) * 3;
        for (uint32_t x = 0; x < tile.width; x += 2)
            for (uint32_t c = 0; c < 3; c++) {
                uint32_t left = x * 3 + c, right = MIN(x + 1, tile.width - 1) * 3 + c;
                *to++ = (rows[0][left] + rows[0][right] + rows[1][left] + rows[1][right] + 2) / 4;
            }
    }
}

static void make_tile(void *context, size_t index) {
    const Level *level = context;
    uint32_t x = index % level->columns * TILE_SIDE, y = index / level->columns * TILE_SIDE;
    Box tile = {x, y, MIN(TILE_SIDE, level->image->width - x),
                MIN(TILE_SIDE, level->image->height - y)};
    jpeg_print_part(level->image, tile, level->style, &level->tiles[index]);
    if (level->half.samples) halve(level, tile);
}

// Browsers need no padding.
static void append_base64(Bytes *file, const Bytes *data) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if ((file->failed |= data->failed) || !bytes_reserve(file, divide_up(data->size, 3) * 4))
        return;
    uint8_t *to = file->data + file->size;
    for (size_t at = 0; at < data->size; at += 3) {
        size_t count = MIN(data->size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (i < count ? data->data[at + i] : 0);
        for (size_t i = 0; i <= count; i++) *to++ = digits[group >> (18 - 6 * i) & 63];
    }
    file->size = (size_t)(to - file->data);
}

static bool append_level(Bytes *file, const Image *image, uint32_t depth, uint8_t ground,
                         Error *error) {
    Level level = {image,
                   {image_pixels(image) > LARGE_PIXELS ? LARGE_QUALITY : QUALITY, ground, false},
                   divide_up(image->width, TILE_SIDE),
                   .half = {.width = divide_up(image->width, 2),
                            .height = divide_up(image->height, 2),
                            .colour = COLOUR_RGB,
                            .depth = 8}};
    size_t count = level.columns * divide_up(image->height, TILE_SIDE);
    bool ok = (level.tiles = allocate(count, sizeof *level.tiles, error)) &&
              (count == 1 || image_allocate(&level.half, error));
    if (ok) parallel_for(count, make_tile, &level);
    ok = ok && (count == 1 || append_level(file, &level.half, depth + 1, ground, error));
    image_free(&level.half);
    for (size_t i = 0; level.tiles && i < count; i++) {
        bytes_print(file, "<data id=\"tile-%u-%u\" value=\"", depth, (unsigned)i);
        append_base64(file, &level.tiles[i]);
        bytes_print(file, "\"></data>\n");
        bytes_free(&level.tiles[i]);
    }
    free(level.tiles);
    return ok;
}

bool page_append_tiles(Bytes *file, const Image *image, uint8_t ground, Error *error) {
    return append_level(file, image, 0, ground, error);
}
