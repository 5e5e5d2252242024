// What the picture formats share.
#pragma once

#include "base/parallel.h"
#include "formats/internal.h"

#include <lcms2.h>
#include <string.h>

// What a header tells of a file with several frames.
typedef struct ClipHeader {
    const char *demuxer; // as ffmpeg calls the format; NULL for a still
    uint32_t frames;     // of an animation; 0 for a video
    uint32_t plays;      // as in FootageFacts
} ClipHeader;

// One reading of a file. It starts zeroed, but for the first five fields. A number is zero if it
// is absent or senseless.
typedef struct {
    Source *source;
    bool header_only;       // stop once the size is known and within the limits
    uint32_t least_side;    // if not 0, the picture may be reduced while its sides stay this long
    uint32_t least_preview; // this and the next are as in Wanted
    bool takes_first;
    size_t held_pixels;    // if the decoder holds more than those of the reduced picture
    Picture picture;       // as stored, not yet upright; the caller frees it, even after a failure
    uint32_t orientation;  // EXIF's, 1 to 8
    uint32_t density[2];   // pixels a metre, across and down
    bool density_is_ratio; // it gives only the pixels' shape
    bool is_adobe_rgb;     // by its EXIF
    bool has_inks;         // the image's RGBA holds CMYK, inverted, until reading_carry
    ClipHeader clip;       // if it is one, only `header_only` succeeds
} Reading;

// Fills a zeroed `found` from the header of a regular file that may be a clip. The caller frees its
// picture. Even after a failure, it tells whether the file began as a clip does.
bool input_find_clip(const char *path, Reading *found, Error *error);

// Refuses a clip where a still is wanted, and yields false.
bool refuse_clip(const char *path, Error *error);

typedef struct PictureFormat {
    bool (*recognises)(const Probe *probe); // from so little that `read` can name any damage
    bool (*read)(Reading *reading, Error *error);
    bool may_move; // it has animations too
} PictureFormat;

extern const PictureFormat png_format, jpeg_format, webp_format, tiff_format, gif_format,
    bmp_format, heif_format;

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

// Steps from a file's samples to those of an Image.

// Sample `index` of a packed row, high bits first. `depth` is 1, 2, 4, 8 or 16.
static inline uint32_t sample_load(const uint8_t *row, size_t index, uint32_t depth) {
    if (depth >= 8) return depth == 8 ? row[index] : load16(row + 2 * index);
    return row[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
}

static inline void sample_store(Image *image, size_t index, uint32_t value) {
    if (image->depth == 16)
        store16(image->samples + 2 * index, value);
    else
        image->samples[index] = (uint8_t)value;
}

// Makes RGBA into RGB, laid over black. That also converts CMYK whose samples are inverted.
void samples_flatten(Image *image);

// For an image whose colours were multiplied by alpha. That is the last channel of `alphas`, which
// may be the image itself.
void samples_unmultiply(Image *image, const Image *alphas);

// Gives an index past the palette opaque black, as browsers do.
void samples_pad_palette(Image *image);

// Frees a PNG, a GIF or a BMP, and gives its 8-bit samples for the caller to free. NULL on failure.
uint8_t *stb_decode(Bytes *file, uint32_t channels);

// The colour space that a picture's file states, as an ICC profile.

enum { PROFILE_HEADER_BYTES = 128, PROFILE_SPACE = 16 }; // where the header names the colour model

#define PROFILE_IS_UNUSABLE                                                                        \
    "its colour profile is damaged or does not fit its pixels, and is ignored, so the colours "    \
    "may be off"

// Fills a zeroed `profile`, or leaves it empty for sRGB. If the space cannot be known it does the
// same, and sets `warning`.
bool profile_of(const Metadata *metadata, Bytes *profile, const char **warning, Error *error);

// Makes the metadata state no space, which means sRGB.
void profile_forget(Metadata *metadata);

// sRGB's curve, scaled so that a sample of zero gives the light `black`, of 1. NULL on failure.
cmsToneCurve *profile_srgb_curve(double black);

// Adobe RGB (1998), in the same bytes on every system.
void profile_append_adobe_rgb(Bytes *profile);

// The picture's RGBA holds CMYK, inverted, so that zero is full ink. This makes it sRGB of the same
// depth: through the profile or, if that is empty, by plain arithmetic.
bool recolour_inks(Picture *picture, const Bytes *profile, Error *error);

// Gives `reformed`, which states its depth and is RGBA or RGB, the image's colours; as RGB, laid on
// black. It is left with no samples if the image has that form.
bool recolour_form(const Image *image, Image *reformed, Error *error);

// Whether ignoring this profile would make no visible difference.
bool recolour_is_needless(const Bytes *profile);

// PNG's framing: a chunk is a length, a four-letter type, the data and a CRC.

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_BYTES = 8, PNG_CHUNK_HEAD = 8, PNG_CHUNK_FRAME = 12 };
enum { PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVERAGE, PNG_FILTER_PAETH };
enum { PNG_FILTER_COUNT = 5 };

// What a filter subtracts from a byte of a row's first pixel, given the byte above it.
static inline uint8_t png_predict_first(int filter, uint8_t above) {
    return filter <= PNG_FILTER_SUB ? 0 : above >> (filter == PNG_FILTER_AVERAGE);
}

static inline bool png_chunk_is(const uint8_t *chunk, const char *type) {
    return memcmp(chunk + 4, type, 4) == 0;
}

static inline size_t png_chunk_size(const uint8_t *chunk) {
    return (size_t)load32(chunk) + PNG_CHUNK_FRAME;
}

// The CRC that the chunk should end with.
uint32_t png_chunk_checksum(const uint8_t *chunk);

// Frames the `size` bytes of data that lie at chunk + PNG_CHUNK_HEAD.
void png_chunk_seal(uint8_t *chunk, const char *type, size_t size);

void png_chunk_append(Bytes *chunks, const char *type, const void *data, size_t size);

// A chunk of zlib data, at a `level` from 0 to 12. Any `keyword` goes in front, as in iCCP.
void png_chunk_append_zlib(Bytes *chunks, const char *type, const char *keyword, const void *data,
                           size_t size, int level);

void png_append_text(Bytes *chunks, const char *keyword, const char *text);

// If this is a tEXt, zTXt or iTXt chunk with that keyword, up to a megabyte of its text, for the
// caller to free. Else NULL.
char *png_chunk_text(const uint8_t *chunk, const char *keyword);

// The same for a recipe as pixsort writes it.
char *mark_take_recipe(const uint8_t *chunk);

// Appends the signature, and the IHDR chunk for this size and format.
void png_append_header(Bytes *file, const Image *image);

typedef enum { INFLATE_DONE, INFLATE_NO_ROOM, INFLATE_DAMAGED, INFLATE_NO_MEMORY } Inflation;

// `size` comes in as the room at `out`, and becomes what was written there. Data that is `raw` has
// no zlib header or checksum around it.
Inflation png_inflate(const void *packed, size_t packed_size, bool raw, void *out, size_t *size);

// The first chunk of this type in a run of whole chunks, or NULL.
uint8_t *png_chunk_find(const Bytes *chunks, const char *type);

// The bytes that a row of `width` pixels takes in the file, without its filter byte.
static inline size_t png_row_bytes(const Image *image, size_t width) {
    return (width * image_channels(image) * image->depth + 7) / 8;
}

// The writers. `metadata` and `comment` may be NULL.

bool png_write(Output *output, const Image *image, const Metadata *metadata, const char *comment,
               Error *error);

// An animated PNG that is being written. It starts zeroed, but for the first two fields.
typedef struct {
    uint32_t planned, plays; // a pipe gets exactly as many frames as are planned
    uint32_t frames, sequence;
    Ratio lasts;           // the last frame
    size_t control_offset; // of the acTL chunk
    Image corner;          // the format of the last frame's top left pixel, without `samples`
    uint8_t corner_samples[8];
} Apng;

// The terms of `lasts` have 16 bits.
bool apng_add(Apng *apng, Output *output, const Image *frame, Ratio lasts, const Metadata *metadata,
              const char *comment, Error *error);

// Needs at least one frame.
bool apng_finish(Apng *apng, Output *output, Error *error);

// What follows the frame rate. A video is known as pixsort's by it.
#define Y4M_HEADER_END " Ip A1:1 C444 XCOLORRANGE=LIMITED\n"
