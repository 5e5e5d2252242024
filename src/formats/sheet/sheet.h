// Writes a contact sheet: as a picture, which unlike any other may be lossy, or as a web page.
#pragma once

#include "formats/write.h"

typedef enum { SHEET_PNG, SHEET_JPEG, SHEET_WEBP, SHEET_PAGE } SheetFormat;

// A name that implies no format gives a PNG. False if it implies one that no sheet has.
bool sheet_format_of_name(const char *path, SheetFormat *format);

// Refuses a size in pixels that the format cannot hold.
bool sheet_check_size(SheetFormat format, uint64_t width, uint64_t height, Error *error);

// Which file is where.
typedef struct {
    uint32_t columns, rows;
    uint32_t cell_width, cell_height, gap; // in the picture's pixels; no gap goes round the outside
    int32_t *cells; // in row order, an index in `files` or GRID_EMPTY; a file may have many
    const char *const *files;
    size_t file_count;
} SheetGrid;

// `image` is RGB or RGBA of 8 bits, in sRGB, and the options' comment is its recipe. Only a page
// reads the grid's cells. The caller commits or discards the output. NULL on failure.
Output *sheet_save_uncommitted(const Image *image, const SheetGrid *grid, SheetFormat format,
                               const SaveOptions *options, Error *error);
