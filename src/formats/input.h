// Reads a picture in two steps, so that its size is known before anything large is allocated.
// Threads may work on different inputs at once.
#pragma once

#include "formats/format.h"
#include "formats/picture/picture.h"
#include "formats/table/formats.h"

typedef struct Input Input;

typedef struct {
    Format format;
    // Upright, and within the limits. The decoded image has them swapped in one case: a PNG that
    // states its orientation after its pixels.
    uint32_t width, height;
    TableFormat table; // if there is one, the rest is zero
} InputHeader;

// Reads as far as the header. `path` must outlast the input; "-" is stdin. A palette is laid out in
// rows of `columns` colours (0: its own, or near square), with any spare cells of the last row
// transparent.
Input *input_open(const char *path, uint32_t columns, InputHeader *header, Error *error);

// The same, but the file may be a table too, which input_decode_table reads into a zeroed `table`.
// The caller frees that even after a failure.
Input *input_open_any(const char *path, uint32_t columns, TableHint hint, InputHeader *header,
                      Error *error);
bool input_decode_table(Input *input, const TableOptions *options, Table *table, Error *error);

// As input_open, but it refuses a palette too.
Input *input_open_picture(const char *path, Error *error);

// Lets a picture's codec shrink it while decoding, if it can, as long as no side falls below
// `least_side`. `held_pixels` is how many the decoder will then hold in memory.
bool input_reduce(Input *input, uint32_t least_side, size_t *held_pixels, Error *error);

// Reads, checks and decodes the rest; call it once. On failure `picture` is left zeroed.
bool input_decode(Input *input, Picture *picture, Error *error);

// After input_decode, the pixels that pixsort 1.0.0 found in a JPEG. False for any other format.
bool input_decode_as_first_release(Input *input, Picture *picture);

// Opens a stream of PNGs that lie back to back. Each is read by input_has_frame, input_next_frame
// and input_decode, which never wait for a byte past its end.
Input *input_open_frames(const char *path, Error *error);

// Waits for the next frame's first byte, or the stream's end. After a failure to read it is true,
// and input_next_frame reports that.
bool input_has_frame(Input *input);
bool input_next_frame(Input *input, InputHeader *header, Error *error);

// Accepts NULL.
void input_close(Input *input);

// All three steps, with the default palette grid.
bool input_read(const char *path, Picture *picture, Error *error);
