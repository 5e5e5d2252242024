#include "io/source.h"

#include "io/refusal.h"

#include <string.h>

// The largest image, stored without compression, takes just over half of MAX_FILE_BYTES.
enum { MAX_FILE_BYTES = INT32_MAX, READ_BYTES = 1 << 18 };

static bool cannot_read(int cause, Error *error) {
    const char *remedy = cause == EISDIR   ? "name the files inside it"
                         : cause == EACCES ? "check its permissions"
                                           : "check the path";
    return FAIL(error, "cannot read it: %s; %s", strerror(cause), remedy);
}

bool source_open(Source *source, const char *path, Error *error) {
    *source = (Source){.path = path};
    int cause = strcmp(path, "-") == 0 ? file_duplicate(STANDARD_INPUT, &source->file)
                                       : file_open_to_read(path, &source->file);
    return !cause || cannot_read(cause, error);
}

static void stop_reading(Source *source) {
    file_close(source->file);
    source->file = NO_FILE;
}

bool source_check_size(size_t size, Error *error) {
    return size <= MAX_FILE_BYTES ||
           FAIL(error, "the file is past the limit of 2 GiB; use a smaller one");
}

bool source_fill(Source *source, size_t size, Error *error) {
    Bytes *bytes = &source->bytes;
    while (source->file != NO_FILE && bytes->size < size) {
        if (!bytes_reserve(bytes, READ_BYTES, error)) return false;
        size_t count = 0;
        int cause = file_read(source->file, bytes->data + bytes->size, READ_BYTES, &count);
        if (cause) return cannot_read(cause, error);
        bytes->size += count;
        if (!count) stop_reading(source);
        if (!source_check_size(bytes->size, error)) return false;
    }
    return true;
}

bool source_need(Source *source, uint64_t size, const char *format, Error *error) {
    if (!source_fill(source, size < SIZE_MAX ? (size_t)size : SIZE_MAX, error)) return false;
    return source->bytes.size >= size || refuse_truncated(format, error);
}

bool source_end_at(Source *source, size_t end, Error *error) {
    size_t surplus = source->bytes.size - end;
    source->bytes.size = end;
    return bytes_append(&source->rest, source->bytes.data + end, surplus, error);
}

void source_go_on(Source *source) {
    bytes_free(&source->bytes);
    source->bytes = source->rest;
    source->rest = (Bytes){0};
}

bool source_drain(Source *source, Error *error) {
    for (size_t dropped = 0; source->file != NO_FILE; dropped += source->bytes.size) {
        source->bytes.size = 0;
        if (!source_check_size(dropped, error) || !source_fill(source, 1, error)) return false;
    }
    return true;
}

void source_close(Source *source) {
    stop_reading(source);
    bytes_free(&source->bytes);
    bytes_free(&source->rest);
}
