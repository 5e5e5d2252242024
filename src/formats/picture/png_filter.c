#include "formats/picture/internal.h"

#include <stdlib.h>

enum { RUN = 32 }; // rows that share one choice of filter

// In 16 bits and with no branch, so that the loop around it is vectorised.
static inline uint8_t paeth(int16_t left, int16_t up, int16_t corner) {
    int16_t a = up - corner, b = left - corner, c = a + b;
    a = a < 0 ? -a : a, b = b < 0 ? -b : b, c = c < 0 ? -c : c;
    int16_t other = b <= c ? up : corner, least = b <= c ? b : c;
    return a <= least ? left : other;
}

// The top row takes no filter that looks up, and a row below 8 bits a sample none at all.
static void filter_row(const Image *image, size_t y, int filter, uint8_t *restrict out) {
    size_t step = image_pixel_bytes(image), size = step * image->width, depth = image->depth;
    const uint8_t *row = image->samples + y * size, *up = y ? row - size : row;
    *out++ = filter = !y && filter > PNG_FILTER_SUB ? PNG_FILTER_SUB : filter;
    if (depth < 8) {
        memset(out, 0, png_row_bytes(image, size));
        for (size_t x = 0; x < size; x++)
            out[x * depth / 8] |= row[x] << (8 - depth - x * depth % 8);
        return;
    }
    for (size_t i = 0; i < step; i++)
        out[i] = row[i] - (filter <= PNG_FILTER_SUB ? 0 : up[i] >> (filter == PNG_FILTER_AVERAGE));
    if (filter == PNG_FILTER_NONE) memcpy(out, row, size);
    if (filter == PNG_FILTER_SUB)
        for (size_t i = step; i < size; i++) out[i] = row[i] - row[i - step];
    if (filter == PNG_FILTER_UP)
        for (size_t i = step; i < size; i++) out[i] = row[i] - up[i];
    if (filter == PNG_FILTER_AVERAGE)
        for (size_t i = step; i < size; i++) out[i] = row[i] - (row[i - step] + up[i]) / 2;
    if (filter == PNG_FILTER_PAETH)
        for (size_t i = step; i < size; i++)
            out[i] = row[i] - paeth(row[i - step], up[i], up[i - step]);
}

// The filter that leaves the smallest differences, as the PNG specification suggests.
static int choose_filter(const Image *image, size_t y, size_t pitch, uint8_t *scratch) {
    if (image->colour == COLOUR_INDEXED || image->depth < 8) return PNG_FILTER_NONE;
    int best = PNG_FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (int filter = 0; filter < PNG_FILTER_COUNT; filter++) {
        filter_row(image, y, filter, scratch);
        uint32_t cost = 0; // under 128 * 2^19
        for (size_t i = 1; i < pitch; i++) cost += (uint32_t)abs((scratch[i] ^ 128) - 128);
        if (cost < least) least = cost, best = filter;
    }
    return best;
}

void png_filter(const Image *image, size_t first, size_t count, uint8_t *out) {
    size_t pitch = png_row_bytes(image, image->width) + 1;
    int filter = PNG_FILTER_NONE;
    for (size_t y = first; y < first + count; y++, out += pitch) {
        if ((y - first) % RUN == 0 || y == 1) filter = choose_filter(image, y, pitch, out);
        filter_row(image, y, filter, out);
    }
}
