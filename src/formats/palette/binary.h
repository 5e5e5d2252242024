// What the binary formats share: reading within bounds, refusals, and Adobe's names.
#pragma once

#include "formats/palette/listing.h"

// What is still to be read.
typedef struct {
    const uint8_t *at;
    size_t left;
} Cursor;

// The next `size` bytes, or NULL and a message that the palette is truncated.
const uint8_t *cursor_take(Cursor *cursor, uint64_t size, Error *error);

// Takes `units` of big-endian UTF-16, and stores them as a name on one line.
bool cursor_take_name(Cursor *cursor, uint32_t units, Metadata *metadata, size_t *offset,
                      Error *error);

// Appends the count of units in `count_bytes` bytes, then the name as UTF-16 with a closing zero.
bool append_name(Bytes *file, const char *name, size_t count_bytes, Error *error);

// Fails, naming the model of the colour that would have been added next.
bool refuse_model(const char *model, const Metadata *metadata, Error *error);
