// What the picture formats have in common. A new one is a file here and a row in reader.c.
#pragma once

#include "base/base.h"
#include "formats/picture/picture.h"
#include "formats/probe.h"
#include "formats/refusal.h"
#include "formats/source.h"

// Starts zeroed, but for the first three fields. A number is zero if absent or senseless.
typedef struct {
    Source *source;
    bool header_only;      // stop once the size is known and within the limits
    uint32_t least_side;   // if not 0, the picture may be reduced while its sides stay this long
    bool holds_all;        // reduced though it is, the decoder holds something for every pixel
    Picture picture;       // as stored, not yet upright; the caller frees it, even after a failure
    uint32_t orientation;  // EXIF's, 1 to 8
    uint32_t density[2];   // pixels a metre, across and down
    bool density_is_ratio; // it gives only the pixels' shape
    bool is_adobe_rgb;     // by its EXIF
    bool has_inks;         // the image's RGBA holds CMYK, inverted, until reading_carry
} Reading;

typedef bool PictureReader(Reading *reading, Error *error);

typedef struct {
    bool (*recognises)(const Probe *probe); // from so little that `read` can name any damage
    PictureReader *read;
    PictureReader *read_as_first_release; // NULL unless pixsort 1.0.0 found other pixels
} PictureFormat;

extern const PictureFormat png_format, jpeg_format, webp_format, tiff_format, gif_format,
    bmp_format;

// NULL if none recognises the file.
const PictureFormat *picture_format_of(const Probe *probe);

// Fills in the orientation, the density and `is_adobe_rgb` if they are still zero. `data` is a TIFF
// structure, with or without JPEG's prefix. Damage is passed over, as viewers do.
void exif_take(Reading *reading, const uint8_t *data, size_t size);

// Zero if the result does not fit a PNG's pHYs chunk.
uint32_t pixels_per_metre(double pixels, bool per_centimetre);

// Turns the density and an ICC profile, which may be empty, into PNG chunks. One that is incomplete
// or does not describe the image's pixels is left out, with a warning. A PNG cannot hold inks, so
// their profile is applied instead.
bool reading_carry(Reading *reading, const uint8_t *profile, size_t size, Error *error);

// By how much the picture's sides may be divided, which is at least 1.
static inline uint32_t reading_reduction(const Reading *reading) {
    const Image *image = &reading->picture.image;
    return reading->least_side ? MAX(MIN(image->width, image->height) / reading->least_side, 1) : 1;
}

static inline bool reading_is_sideways(const Reading *reading) { return reading->orientation >= 5; }

// The pixel density turns with the pixels.
bool reading_turn_upright(Reading *reading, Error *error);
