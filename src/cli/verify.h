// --verify: whether two images hold the same visible pixels, wherever those lie.
#pragma once

#include "base/image.h"

typedef struct {
    bool same;
    char line[256];          // on how they agree or differ; it calls them the first and the second
    const char *warnings[2]; // from reading each file, or NULL
} Verdict;

typedef enum {
    VERIFY_COLOURS, // each colour counts once
    VERIFY_PIXELS,
    VERIFY_PLACES // no pixel may have moved either
} Likeness;

// Compares colour and alpha at 16 bits, so sizes and encodings do not matter. False means only that
// the comparison could not be made.
bool verify_images(const Image *first, const Image *second, Likeness likeness, Verdict *verdict,
                   Error *error);

// The same for two pictures, palettes or clips. A clip is held to a clip frame by frame, and to a
// still in each frame. The warnings are set even after a failure.
bool verify_files(const char *const paths[2], Likeness likeness, Verdict *verdict, Error *error);
