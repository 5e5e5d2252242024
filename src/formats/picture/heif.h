// What the two halves of the reader of HEIC and AVIF share.
#pragma once

#include "formats/picture/internal.h"

// Reads the primary picture of a file that is all in memory.
bool libheif_read(Reading *reading, bool is_avif, Error *error);

// Makes a copy of the file that every version of libheif reads alike.
//
// It asks for no picture to be cropped, turned or mirrored, unless that is part of another. Some
// versions refuse those edits at 10 bits, or shift subsampled colour, and all leave alpha as it lay
// where a file states them only for the colours. Nor does it link to maps of gain or depth, for
// which versions before 1.18 refuse the photographs of iOS 18.
bool heif_simplify(const Bytes *file, Bytes *simple, Error *error);

// By the numbers of ITU-T H.273, as in an nclx property.
typedef struct {
    bool is_stated, is_narrow;
    uint32_t primaries, curve;
} HeifSpace;

typedef struct {
    HeifSpace space;                    // its own, or its first part's
    uint32_t orientation;               // as in EXIF
    uint32_t crop_orientation;          // that at which it is cropped, or 0 if it is not
    double crop_size[2], crop_shift[2]; // across and down
    bool is_grey;                       // it is coded with no colour
} HeifItem;

bool heif_describe(const Bytes *file, uint32_t id, HeifItem *item, Error *error);

typedef struct {
    uint32_t left, top, width, height;
} HeifArea;

// What is kept of an item that is stored at this size. It may be empty.
HeifArea heif_find_crop(const HeifItem *item, uint32_t width, uint32_t height);
