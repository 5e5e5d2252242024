// Writes an image as a PNG or a palette, whole or not at all. Threads may save at once.
#pragma once

#include "formats/format.h"
#include "formats/output.h"
#include "formats/picture/picture.h"

typedef struct {
    const char *path;         // "-" is stdout
    Format format;            // from format_of_output
    const Metadata *metadata; // optional
    const char *comment;      // optional, ASCII; a PNG keeps it in a text chunk named Software
} SaveOptions;

// Finds, before the work, what would make save_image fail for `image` or any rearrangement of it:
// all that output_check finds, a PNG bound for a terminal, and an image that no palette can hold.
// `image` may be NULL while it is not yet known.
bool save_check(const Image *image, const SaveOptions *options, Error *error);

// A palette lists the pixels in row order, without the transparent cells.
bool save_image(const Image *image, const SaveOptions *options, Error *error);

// The same, but the caller commits or discards it.
Output *save_uncommitted(const Image *image, const SaveOptions *options, Error *error);
