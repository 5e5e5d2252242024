// PNG's row filters, for writing.
#pragma once

#include "base/image.h"

// Writes `count` rows from `first` as the file holds them: a filter's number, then png_row_bytes.
void png_filter(const Image *image, size_t first, size_t count, uint8_t *out);
