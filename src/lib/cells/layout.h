// Making the picture that is sorted: of all colours, of a list of them, or in a shape.
#pragma once

#include "lib/cells/framing.h"

// Square, or twice as wide as high if `bits`, from 3 to 24, is odd.
static inline Image allrgb_format(uint32_t bits) {
    return (Image){
        .width = 1U << (bits + 1) / 2, .height = 1U << bits / 2, .colour = COLOUR_RGB, .depth = 8};
}

// Gives that format the sides, powers of two, whose ratio is nearest to width:height. A tie goes to
// the squarer, and no side grows past `longest`.
void allrgb_reshape(Image *format, uint64_t width, uint64_t height, uint32_t longest);

// Makes an image in allrgb_format of 2^bits colours, spread evenly from black to white. Bits left
// over from a third each go to green, then red.
bool allrgb_create(uint32_t bits, Image *image, Error *error);

// Makes `grid` from the visible pixels in row order, `columns` wide (0: near square). Spare cells
// of the last row are transparent, for which the format may gain an alpha channel or a palette
// entry.
bool grid_gather(const Image *image, uint32_t columns, Image *grid, Error *error);

// Turns the image into such a grid of only the first pixel of each colour.
bool grid_keep_distinct(Image *image, uint32_t columns, Error *error);

// For each of the `cells` of either grid, the index of its pixel in `image`, or PIXSORT_EMPTY. The
// caller frees them. NULL on failure.
uint32_t *grid_trace(const Image *image, bool distinct, size_t cells, Error *error);

// Makes `grid` from every entry of the palette, used or not, `columns` wide. Spare cells of the
// last row are transparent.
bool reindex_lay_out(const Image *image, uint32_t columns, Image *grid, Error *error);

// Makes `reindexed`, which looks the same, and whose palette is in the order of `grid`: that of
// reindex_lay_out, rearranged but for its transparent cells.
bool reindex_apply(const Image *image, const Image *grid, Image *reindexed, Error *error);

// A format in which an image's pixels can stand beside transparent ones.
typedef struct {
    Image image;      // the same colours as the original
    uint8_t clear[8]; // the samples of one transparent pixel
} Clearable;

// Keeps the format if it can say "transparent". If not, adds a palette entry where there is room,
// or else an alpha channel. The caller frees `clearable->image`.
bool clearable_create(const Image *image, Clearable *clearable, Error *error);

// Makes `poured`, of the size of `shape`, with the visible pixels (alpha above zero) of `image` in
// the shape's area and transparency elsewhere. The area is the shape's visible pixels or, if none
// is transparent, its white ones. Translucent pixels go to the rim, where they make a soft edge.
//
// Samples keep their values, and grey stays grey, so a colour profile still applies. The format
// gains an alpha channel or a palette entry only if it has no way to say "transparent" yet.
//
// Unequal counts are an error, unless `fit` is set: then the shape is scaled, which changes the
// size of `poured`, and its outline is drawn afresh around just that count.
bool shape_pour(const Image *image, const Image *shape, bool fit, Image *poured, Error *error);

// For each pixel that shape_pour made, its index in `image`, or PIXSORT_EMPTY. The caller frees
// them. NULL on failure.
uint32_t *shape_trace(const Image *image, const Image *poured, Error *error);

// Makes `centred`, of this size and of the format that shape_pour gives, with `image` in the middle
// and transparency around it. An image that does not fit is shrunk, by leaving pixels out.
bool shape_centre(const Image *image, uint32_t width, uint32_t height, Image *centred,
                  Error *error);

// The part of a canvas that a shape covers. The plane's rows have no padding.
typedef struct {
    Plane plane;
    size_t count;  // of pixels inside
    uint8_t least; // the level of any of them
} Area;

// The visible pixels of `shape` or, if none is transparent, its white ones. If it has an alpha
// channel but neither transparency nor white, that is all of it.
bool area_find(const Image *shape, Area *area, Error *error);

// Refuses an empty one.
bool area_check(const Area *area, Error *error);

// Scales an area that is not empty to just `count` pixels.
bool area_scale_to(Area *area, size_t count, Error *error);

void area_free(Area *area);

// The side at which an area of `have` pixels would have `want`, rounded up. A result past
// IMAGE_MAX_SIDE says only that it is too large.
uint32_t area_side_for(uint64_t side, uint64_t have, uint64_t want);

// Scales an area whose outline is at INSIDE, and runs only across and down, so that just `count`
// pixels are above zero. Only the end of its last row is missing. It leaves `scaled` with no bytes
// for any other area, and for one that would be distorted or pass the size limit.
bool rectilinear_scale(const Area *area, size_t count, Plane *scaled, Error *error);

// Brings a scaled shape to an exact count of pixels, where that shows least. `levels` has no gap
// between rows, and `count` or more pixels that are INSIDE. Afterward just `count` are above zero.
bool trim_to_count(const Plane *levels, size_t count, Error *error);

// Uniformly random origins for image_permute, which deal the pixels whose `movable` byte is not
// zero among their own places and leave the rest alone. With no `movable`, all move. The caller
// frees them. NULL on failure.
uint32_t *shuffle_origins(const uint8_t *movable, size_t count, uint64_t seed, Error *error);

// Refuses a factor whose result would be past the size limit, so that it is known before a sort.
bool scale_check_size(uint32_t width, uint32_t height, uint32_t factor, Error *error);

// Makes `scaled`, of the same format, in which each pixel is a square of `factor` a side.
bool scale_image(const Image *image, uint32_t factor, Image *scaled, Error *error);
