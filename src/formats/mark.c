// How a file shows that pixsort wrote it.
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "formats/table/internal.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

#define MARK_SOURCES "Sorted from" // the keyword of a text chunk

enum { CHECKSUM_DIGITS = 8 };

typedef struct {
    char text[CHECKSUM_DIGITS + 1];
} Checksum;

static Checksum checksum_text(uint32_t value) {
    Checksum sum;
    (void)snprintf(sum.text, sizeof sum.text, "%08x", value);
    return sum;
}

static Checksum checksum_from(const Bytes *file, size_t start) {
    return checksum_text(libdeflate_crc32(0, file->data + start, file->size - start));
}

bool mark_add_sources(Metadata *metadata, uint32_t sources, Error *error) {
    png_append_text(&metadata->chunks, MARK_SOURCES, checksum_text(sources).text);
    return bytes_check(&metadata->chunks, error);
}

void mark_seal(Bytes *file, size_t comment_end) {
    if (file->failed) return;
    memcpy(file->data + comment_end - CHECKSUM_DIGITS, checksum_from(file, comment_end).text,
           CHECKSUM_DIGITS);
}

static bool holds(Source *source, uint64_t size) {
    Error ignored;
    return source_check_size(size, &ignored) && source_fill(source, size, &ignored) &&
           source->bytes.size >= size;
}

static bool starts_with(const void *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Unless `text` is set already, copies to it that of a text chunk with this keyword.
static void take_text(const uint8_t *chunk, const char *keyword, char **text) {
    size_t length = load32(chunk), skipped = strlen(keyword) + 1;
    const uint8_t *data = chunk + PNG_CHUNK_HEAD;
    if (!*text && png_chunk_is(chunk, "tEXt") && length >= skipped &&
        memcmp(data, keyword, skipped) == 0 && (*text = calloc(length - skipped + 1, 1)))
        memcpy(*text, data + skipped, length - skipped);
}

// Text after the pixels is not pixsort's: an editor puts there what it carries over.
static Mark read_png(Source *source) {
    char *recipe = NULL, *sources = NULL, digit;
    for (size_t at = PNG_SIGNATURE_BYTES;
         holds(source, at + PNG_CHUNK_HEAD) && !png_chunk_is(source->bytes.data + at, "IDAT") &&
         holds(source, (uint64_t)at + load32(source->bytes.data + at) + PNG_CHUNK_FRAME);
         at += png_chunk_size(source->bytes.data + at)) {
        take_text(source->bytes.data + at, MARK_RECIPE, &recipe);
        take_text(source->bytes.data + at, MARK_SOURCES, &sources);
    }
    Mark mark = {0};
    if (recipe && sscanf(recipe, "pixsort %*[0-9].%*[0-9].%c", &digit) == 1)
        mark = (Mark){true, recipe, sources, sources ? (uint32_t)strtoul(sources, NULL, 16) : 0};
    else
        free(recipe);
    free(sources);
    return mark;
}

// Of a video or a grid. No other common writer has Y4M's fields in this order: ffmpeg adds XYSCSS.
static bool is_own_header(const char *text) {
    enum { DICTIONARY_AT = 10 };
    const char *dictionary = text + DICTIONARY_AT;
    int video = 0, array = 0; // where their numbers end
    (void)sscanf(text, "YUV4MPEG2 W%*[0-9] H%*[0-9] F%*[0-9]%n", &video);
    (void)sscanf(dictionary, NPY_GRID_START "%*[0-9], %*[0-9]%n", &array);
    return (video && starts_with(text + video, Y4M_HEADER_END)) ||
           (array && starts_with(dictionary + array, NPY_GRID_END)) ||
           starts_with(text, "label,row,column\n") || starts_with(text, "label\trow\tcolumn\n");
}

static bool has_comment(Source *source) {
    enum { LAST_LINE = 4, LENGTH = sizeof MARK_COMMENT - 1 };
    const Bytes *file = &source->bytes;
    Parser lines = parser_of(file->data, file->size);
    for (Span line; lines.line < LAST_LINE && lines_next(&lines, &line);) {
        if (line.length < LENGTH ||
            memcmp(line.start + line.length - LENGTH, MARK_COMMENT, LENGTH - CHECKSUM_DIGITS) != 0)
            continue;
        size_t end = (size_t)(line.start + line.length - (const char *)file->data);
        return !holds(source, PALETTE_MAX_FILE_BYTES + 1) &&
               starts_with(file->data + end - CHECKSUM_DIGITS, checksum_from(file, end).text);
    }
    return false;
}

Mark mark_read(const char *path) {
    Source source;
    Error ignored;
    Mark mark = {0};
    if (source_open_endless(&source, path, &ignored) && holds(&source, 1)) {
        char text[PROBE_BYTES + 1] = "";
        memcpy(text, source.bytes.data, source_probe(&source).size);
        if (starts_with(text, PNG_SIGNATURE))
            mark = read_png(&source);
        else
            mark.is_on = is_own_header(text) || has_comment(&source);
    }
    source_close(&source);
    return mark;
}

bool mark_is_on(const char *path) {
    Mark mark = mark_read(path);
    free(mark.recipe);
    return mark.is_on;
}
