// Writes the chunks around a PNG's pixels.
#pragma once

#include "formats/output.h"
#include "formats/picture/picture.h"

// Appends all that precedes the pixels, from the signature on. The last two inputs may be NULL.
bool png_build_front(Bytes *front, const Image *image, const Metadata *metadata,
                     const char *comment, Error *error);

bool png_append_text(Bytes *chunks, const char *keyword, const char *text, Error *error);

bool png_write_iend(Output *output, Error *error);

// A whole still PNG.
bool png_write(Output *output, const Image *image, const Metadata *metadata, const char *comment,
               Error *error);
