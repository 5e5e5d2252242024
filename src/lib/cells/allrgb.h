// An image that holds every colour once.
#pragma once

#include "base/image.h"

#define ALLRGB_MIN_BITS 3U
#define ALLRGB_MAX_BITS 24U

// Makes an 8-bit RGB image of 2^bits colours, spread evenly from black to white. It is square, or
// twice as wide as high if `bits` is odd. Bits left over from a third each go to green, then red.
bool allrgb_create(uint32_t bits, Image *image, Error *error);
