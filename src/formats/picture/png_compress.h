// Filters and compresses an image's pixels on all cores, and writes them as chunks.
#pragma once

#include "base/image.h"
#include "formats/output.h"

// With no `sequence` the chunks are IDAT. With one they are an APNG's fdAT, numbered from it.
bool png_compress(Output *output, const Image *image, uint32_t *sequence, Error *error);
