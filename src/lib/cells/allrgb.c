#include "lib/cells/allrgb.h"

#include "base/parallel.h"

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
    *image = (Image){.colour = COLOUR_RGB, .depth = 8};
    if (bits < ALLRGB_MIN_BITS || bits > ALLRGB_MAX_BITS)
        return FAIL(error, "there is no allRGB image of %u bits; choose from %u to %u", bits,
                    ALLRGB_MIN_BITS, ALLRGB_MAX_BITS);
    image->width = 1U << (bits + 1) / 2;
    image->height = 1U << bits / 2;
    if (!image_allocate(image, error)) return false;

    Cube cube = {.samples = image->samples};
    cube.greens = spread((bits + 2) / 3, cube.green);
    cube.blues = spread(bits / 3, cube.blue);
    parallel_for(spread((bits + 1) / 3, cube.red), fill_red, &cube);
    return true;
}
