// From a PNG's compressed data to its samples.
#pragma once

#include "base/image.h"
#include "formats/bytes.h"

// Gives `image`, which states its size and format, its samples. Frees `packed` as soon as it can.
// Apple's variant has no zlib header or checksum around the data.
bool png_inflate(Image *image, bool interlaced, bool apple, Bytes *packed, Error *error);
