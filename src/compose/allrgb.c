#include "compose/allrgb.h"

// Fills `levels` with 2^bits values from 0 to 255, and returns their count.
static uint32_t spread(uint32_t bits, uint8_t levels[256]) {
    uint32_t top = (1U << bits) - 1;
    for (uint32_t i = 0; i <= top; i++) levels[i] = (i * 255 + top / 2) / top;
    return top + 1;
}

bool allrgb_create(uint32_t bits, Image *image, Error *error) {
    *image = (Image){.colour = COLOUR_RGB, .depth = 8};
    if (bits < ALLRGB_MIN_BITS || bits > ALLRGB_MAX_BITS)
        return FAIL(error, "there is no allRGB image of %u bits; choose from %u to %u", bits,
                    ALLRGB_MIN_BITS, ALLRGB_MAX_BITS);
    image->width = 1U << (bits + 1) / 2;
    image->height = 1U << bits / 2;
    if (!image_allocate(image, error)) return false;

    uint8_t red[256], green[256], blue[256];
    uint32_t reds = spread((bits + 1) / 3, red), greens = spread((bits + 2) / 3, green);
    uint32_t blues = spread(bits / 3, blue);
    uint8_t *sample = image->samples;
    for (uint32_t r = 0; r < reds; r++)
        for (uint32_t g = 0; g < greens; g++)
            for (uint32_t b = 0; b < blues; b++) {
                *sample++ = red[r];
                *sample++ = green[g];
                *sample++ = blue[b];
            }
    return true;
}
