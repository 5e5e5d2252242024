// What the writers of sheets share. Each builds its file in memory, in a zeroed `file`.
#pragma once

#include "formats/sheet/marks.h"
#include "formats/sheet/sheet.h"

#include <string.h>

typedef struct {
    uint32_t x, y, width, height;
} Box;

// Whether the cut-outs among the pictures are so near this grey that they would not show on it.
bool sheet_is_lost_on(const Image *image, uint8_t grey);

// Gives `width` pixels from (x, y) as RGB, laid on the grey `ground`. They lie in `room`, or else
// in the image.
const uint8_t *sheet_read_row(const Image *image, uint32_t x, uint32_t y, uint32_t width,
                              uint8_t ground, uint8_t *room);

// JPEG

enum { JPEG_MOST_SIDE = 65500 }; // libjpeg's limit, which binds most readers too

typedef struct {
    int quality;
    uint8_t ground; // the grey behind what is transparent
    bool is_band;   // it can be joined to others: it has the usual codes, and restarts at each row
} JpegStyle;

// Fills a zeroed `file` with a JPEG of part of the image, or marks it as failed.
void jpeg_print_part(const Image *image, Box part, JpegStyle style, Bytes *file);

bool jpeg_print(const Image *image, const char *recipe, Bytes *file, Error *error);

// WebP

bool webp_print(const Image *image, const SheetGrid *grid, const char *recipe, Bytes *file,
                Error *error);

// The page

enum { TILE_SIDE = 512 };

// Appends the image as elements that hold JPEG tiles, in rows, at levels that each halve the size,
// rounding up. The level that fits in one tile comes first.
bool page_append_tiles(Bytes *file, const Image *image, uint8_t ground, Error *error);

// Appends `length` bytes of a path as part of a URL: all but letters, digits and -._~ are
// percent-encoded, and each separator is a slash.
void url_append_path(Bytes *file, const char *path, size_t length);

// Appends a line for each file, with its URL as seen from the page at `page`. The line is empty
// for what is no file, such as stdin.
bool page_append_links(Bytes *file, const char *page, const char *const *files, size_t count,
                       Error *error);

bool page_print(const Image *image, const SheetGrid *grid, const SaveOptions *options, Bytes *file,
                Error *error);
