// Reads pictures, palettes and tables. It takes two steps, so that a picture's size is known before
// anything large is allocated. Threads may work on different inputs at once.
#pragma once

#include "formats/picture.h"
#include "formats/table.h"
#include "system/system.h"

// Whether it names a regular file, which a dash or NULL does not. If so, `facts` are that file's.
bool name_is_file(const char *path, FileFacts *facts);

typedef struct Input Input;

typedef struct {
    Format format;
    // Upright, as reduced, and within the limits. The decoded image has them swapped in one case: a
    // PNG that states its orientation after its pixels.
    uint32_t width, height;
    size_t held_pixels; // how many a picture's decoder will hold in memory
    TableFormat table;  // if there is one, the rest is zero
} InputHeader;

// What the command says of an input that is text.
typedef enum {
    TABLE_IF_NAMED, // it is a table only under the name of one
    TABLE_POSSIBLE, // or if it has numbers, and no line of it is a colour
    TABLE_LIKELY,   // or unless it is a list of colours
    TABLE_CERTAIN,
} TableHint;

// What the caller can use. Zeroed, that is a picture or a palette.
typedef struct {
    enum { WANT_IMAGE, WANT_PICTURE, WANT_TABLE, WANT_ANY } kind;
    TableHint hint;
    uint32_t columns; // of a palette, as picture.h explains
    // If not 0, a picture's codec may shrink it while decoding, as long as no side falls below
    // this.
    uint32_t least_side;
    // If not 0, a HEIF file's own thumbnail may be read in its place, if no side is below this.
    uint32_t least_preview;
    // A clip or a file of several pages gives its first picture, and is not refused.
    bool takes_first;
} Wanted;

// Reads a file as far as its header. `path` must outlast the input; "-" is stdin.
Input *input_open(const char *path, Wanted wanted, InputHeader *header, Error *error);

// Reads, checks and decodes the rest; call it once. On failure `picture` is left zeroed.
bool input_decode(Input *input, Picture *picture, Error *error);

// Fills a zeroed `table`, which the caller frees even after a failure.
bool input_decode_table(Input *input, const TableOptions *options, Table *table, Error *error);

// Accepts NULL.
void input_close(Input *input);

// Each of these opens, decodes and closes. A table's `options` may be NULL.
bool input_read(const char *path, Picture *picture, Error *error);
bool table_read(const char *path, const TableOptions *options, Table *table, Error *error);

// Tells a regular file's `format` or `table` from its first bytes, and leaves the size zero. What
// nothing recognises counts as a picture. False if the file cannot be read.
bool input_peek(const char *path, TableHint hint, InputHeader *header);

// How a file shows that pixsort wrote it. A PNG has the recipe in a text chunk, a JPEG or a page in
// a comment, and a video, a GIF or a WebP at its end. A .gpl or Paint.NET's .txt has a comment. A
// grid and a Y4M video are told by their headers. The other palettes have no room for a mark.
typedef struct {
    bool is_on;
    char *recipe; // if it has one, for the caller to free; else NULL
    bool has_sources;
    uint32_t sources; // as mark_add_sources stored it
} Mark;

// These take a regular file. One that cannot be read has no mark.
Mark mark_read(const char *path);
bool mark_is_on(const char *path);

// The recipe in a clip or a PNG, even where an editor has moved or compressed the PNG's, for the
// caller to free. NULL on failure.
char *mark_find_recipe(const char *path, Error *error);
