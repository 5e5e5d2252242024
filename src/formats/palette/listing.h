// An image's colours as a palette's writer takes them.
#pragma once

#include "formats/palette/swatches.h"

struct Listing {
    Bytes swatches;    // in row order; a record is there only if it suits the format
    const char *text;  // which their offsets are into
    const char *title; // or NULL
    uint32_t columns;  // 0 only if the input said so
    bool has_alpha;
};

// Finds each colour's name in `metadata`, and leaves out a transparent pixel unless `metadata`
// lists its colour. It refuses what the format cannot hold. Free the listing even after a failure.
bool listing_make(const Image *image, const Metadata *metadata, Format format, Listing *listing,
                  Error *error);
void listing_free(Listing *listing);

static inline size_t listing_count(const Listing *listing) {
    return swatch_count(&listing->swatches);
}

static inline const Swatch *listing_at(const Listing *listing, size_t index) {
    return swatch_at(&listing->swatches, index);
}

typedef struct {
    char text[sizeof "#rrggbb"];
} ColourCode;

// The swatch's name, or else its code: Aseprite skips a colour that has no name.
const char *listing_name(const Listing *listing, const Swatch *swatch, ColourCode *code);

// Fails, with the formats that hold any alpha.
bool listing_refuse_alpha(const char *extension, Error *error);
