// A file or stdin, read into memory only as far as is asked for, and the look at its start.
#include "formats/internal.h"

#include <string.h>

// The largest image, stored without compression, takes just over half of MAX_FILE_BYTES.
enum { MAX_FILE_BYTES = INT32_MAX, READ_BYTES = 1 << 18 };

static bool cannot_read(int cause, Error *error) {
    const char *remedy = cause == EISDIR   ? "name the files inside it"
                         : cause == EACCES ? "check its permissions"
                                           : "check the path";
    return FAIL(error, "cannot read it: %s; %s", strerror(cause), remedy);
}

bool name_is_file(const char *path, FileFacts *facts) {
    return path && strcmp(path, "-") != 0 && file_inspect(path, facts) == 0 &&
           facts->kind == KIND_REGULAR;
}

bool source_open_endless(Source *source, const char *path, Error *error) {
    *source = (Source){.path = path};
    int cause = strcmp(path, "-") == 0 ? file_duplicate(STANDARD_INPUT, &source->file)
                                       : file_open_to_read(path, &source->file);
    return !cause || cannot_read(cause, error);
}

bool source_open(Source *source, const char *path, Error *error) {
    return source_open_endless(source, path, error) && source_check_file(source, error);
}

bool source_check_file(Source *source, Error *error) {
    FileFacts facts;
    return file_inspect_open(source->file, &facts) != 0 || facts.kind == KIND_FOLDER ||
           source_check_size(facts.size, error);
}

static void stop_reading(Source *source) {
    file_close(source->file);
    source->file = NO_FILE;
}

bool source_check_size(uint64_t size, Error *error) {
    return size <= MAX_FILE_BYTES ||
           FAIL(error, "the file is past the limit of 2 GiB; use a smaller one");
}

// Appends what one read gives, for which `bytes` has room.
static bool read_once(Source *source, Error *error) {
    size_t count = 0;
    int cause =
        file_read(source->file, source->bytes.data + source->bytes.size, READ_BYTES, &count);
    if (cause) return cannot_read(cause, error);
    source->bytes.size += count;
    if (!count) stop_reading(source);
    return true;
}

// Reads and drops all that is left, through the room that `bytes` has.
static bool drop_rest(Source *source, Error *error) {
    Bytes *bytes = &source->bytes;
    uint64_t total = bytes->size;
    for (bytes->size = 0; source->file != NO_FILE; bytes->size = 0)
        if (!read_once(source, error) || !source_check_size(total += bytes->size, error))
            return false;
    return true;
}

// Memory can run out before a pipe passes the limit, and then more of it would be no remedy.
static bool make_room(Source *source, Error *error) {
    if (bytes_reserve(&source->bytes, READ_BYTES)) return true;
    refuse_memory(error);
    if (source->bytes.capacity >= READ_BYTES) drop_rest(source, error);
    return false;
}

bool source_fill(Source *source, size_t size, Error *error) {
    while (source->file != NO_FILE && source->bytes.size < size)
        if (!make_room(source, error) || !read_once(source, error) ||
            !source_check_size(source->bytes.size, error))
            return false;
    return true;
}

bool source_need(Source *source, uint64_t size, const char *format, Error *error) {
    if (!source_fill(source, size < SIZE_MAX ? (size_t)size : SIZE_MAX, error)) return false;
    return source->bytes.size >= size || refuse_truncated(format, error);
}

bool source_end_at(Source *source, size_t end, Error *error) {
    size_t surplus = source->bytes.size - end;
    source->bytes.size = end;
    bytes_append(&source->rest, source->bytes.data + end, surplus);
    return bytes_check(&source->rest, error);
}

void source_go_on(Source *source) {
    bytes_free(&source->bytes);
    source->bytes = source->rest;
    source->rest = (Bytes){0};
}

bool source_drain(Source *source, Error *error) {
    return make_room(source, error) && drop_rest(source, error);
}

void source_close(Source *source) {
    stop_reading(source);
    bytes_free(&source->bytes);
    bytes_free(&source->rest);
}

// Past the start of a text file, the letters of a signature are just part of a comment or name.
bool probe_has(const Probe *probe, size_t offset, const char *magic, size_t length) {
    return probe->size >= offset + length && memcmp(probe->start + offset, magic, length) == 0 &&
           !(offset && bytes_are_text(probe->start, probe->size));
}

bool bytes_are_text(const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++) // 0x1a ends a DOS text file
        if (bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < 0x1a)) return false;
    return true;
}
