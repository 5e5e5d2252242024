// Whether two images hold the same visible pixels, wherever those lie.
#pragma once

#include "base/image.h"

// Index 0 is the first image and 1 the second. Visible means alpha above zero.
typedef struct {
    uint64_t visible[2];
    uint64_t unmatched[2]; // visible pixels with no twin left in the other image
    Rgba example[2];       // the colour of one of those, if there are any
} Comparison;

// Compares colour and alpha at 16 bits, so sizes and encodings do not matter. False means only
// that the comparison could not be made.
bool verify_compare(const Image *first, const Image *second, Comparison *comparison, Error *error);

static inline bool verify_same(const Comparison *comparison) {
    return !comparison->unmatched[0] && !comparison->unmatched[1];
}

// Writes one line, with no newline, on how the images agree or differ. It calls them "the first"
// and "the second", and needs under 256 bytes.
void verify_describe(const Comparison *comparison, char *line, size_t size);

// Whether the two look the same, pixel for pixel. If not, it writes one line on where they differ.
bool verify_in_place(const Image *first, const Image *second, char *line, size_t size);
