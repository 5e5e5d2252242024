// An image, and what its file said beside the pixels.
#pragma once

#include "base/image.h"
#include "formats/bytes.h"

typedef struct {
    uint8_t rgba[4];
    size_t name;   // an offset into Metadata.text, or 0 for none
    size_t record; // likewise: the colour as its file had it, which may say more than `rgba`
} Swatch;

// It holds for any rearrangement of the image, in any colour type: a writer leaves out what no
// longer applies, and finds each palette name by its colour. Zeroed, it says nothing.
typedef struct {
    Bytes chunks;   // whole PNG chunks: iCCP, sRGB, gAMA, cHRM, cICP, mDCV, cLLI, sBIT and pHYs
    bool grey;      // the chunks describe a grey image
    Bytes swatches; // a palette file's colours in order, as an array of Swatch
    Bytes text;     // the palette's names and records, each ending in a zero byte
    size_t title;   // as Swatch.name
    const struct PaletteFormat *format; // of the records
    bool has_columns;
    uint32_t columns; // as the palette states them
} Metadata;

typedef struct {
    Image image;
    Metadata metadata;
    const char *warning; // on damage that the reader passed over, or NULL; it outlasts picture_free
} Picture;

// Accepts a zeroed or half-built picture.
void picture_free(Picture *picture);
