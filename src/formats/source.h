// A file or stdin, read into memory only as far as is asked for.
#pragma once

#include "formats/bytes.h"
#include "system/system.h"

typedef struct {
    const char *path;
    File file; // NO_FILE once the end is reached
    Bytes bytes;
    Bytes rest; // what was read past the picture's end, once source_end_at has said where that is
} Source;

// Refuses a file that is past the limit, by its size. A pipe is refused when it passes the limit.
bool source_open(Source *source, const char *path, Error *error);

// For a file of any size that is never held whole, such as a stream of frames.
bool source_open_endless(Source *source, const char *path, Error *error);

// Refuses a size of file that is past the limit.
bool source_check_size(uint64_t size, Error *error);

// Reads until `bytes` holds at least `size`, or the file ends; SIZE_MAX reads it all.
// It may move the data, so callers keep offsets.
bool source_fill(Source *source, size_t size, Error *error);

// As source_fill, but a shorter file is refused as a truncated `format`.
bool source_need(Source *source, uint64_t size, const char *format, Error *error);

// Moves what lies past `end` from `bytes` to `rest`, which leaves the reader free to use them up.
bool source_end_at(Source *source, size_t end, Error *error);

// Drops `bytes`, and goes on as if the file began with `rest`.
void source_go_on(Source *source);

// Reads and drops all that is left, which spares a pipe's writer from SIGPIPE.
bool source_drain(Source *source, Error *error);

// May be called twice.
void source_close(Source *source);
