// How a file shows that pixsort wrote it.
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "formats/sheet/marks.h"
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

// Takes `text`, which may be NULL.
static char *keep_if_recipe(char *text) {
    char digit;
    if (text && sscanf(text, "pixsort %*[0-9].%*[0-9].%c", &digit) == 1) return text;
    free(text);
    return NULL;
}

static char *recipe_in(const uint8_t *chunk) {
    return keep_if_recipe(png_chunk_text(chunk, MARK_RECIPE));
}

static char *copy_recipe(const uint8_t *start, size_t length) {
    char *text = calloc(length + 1, 1);
    return keep_if_recipe(text ? memcpy(text, start, length) : NULL);
}

char *mark_take_recipe(const uint8_t *chunk) {
    return png_chunk_is(chunk, "tEXt") ? recipe_in(chunk) : NULL;
}

// The chunk at an offset, which it moves on. NULL if that is of the type `end`, or is not whole.
static const uint8_t *next_chunk(Source *source, size_t *at, const char *end) {
    if (!holds(source, *at + PNG_CHUNK_HEAD) || png_chunk_is(source->bytes.data + *at, end) ||
        !holds(source, (uint64_t)*at + load32(source->bytes.data + *at) + PNG_CHUNK_FRAME))
        return NULL;
    const uint8_t *chunk = source->bytes.data + *at;
    *at += png_chunk_size(chunk);
    return chunk;
}

// Text after the pixels is not pixsort's: an editor puts there what it carries over.
static Mark read_png(Source *source) {
    char *recipe = NULL, *sources = NULL;
    size_t at = PNG_SIGNATURE_BYTES;
    for (const uint8_t *chunk; (chunk = next_chunk(source, &at, "IDAT"));) {
        if (!recipe) recipe = mark_take_recipe(chunk);
        if (!sources) sources = png_chunk_text(chunk, MARK_SOURCES);
    }
    Mark mark = {recipe, recipe, sources, sources ? (uint32_t)strtoul(sources, NULL, 16) : 0};
    free(sources);
    return mark;
}

void mark_append_to_jpeg(Bytes *file, const char *recipe) {
    bytes_append_number(file, 0xff00 | JPEG_MARKER_COMMENT, 2);
    bytes_append_number(file, 2 + (uint32_t)strlen(recipe), 2);
    bytes_append(file, recipe, strlen(recipe));
}

// An editor that carries the comment over puts it before the tables.
static Mark read_jpeg(Source *source) {
    Mark mark = {0};
    for (size_t at = 2, size; holds(source, at + JPEG_SEGMENT_HEAD); at += size) {
        size = jpeg_segment_size(source->bytes.data + at);
        if (source->bytes.data[at] != 0xff || size < JPEG_SEGMENT_HEAD ||
            !holds(source, at + size + 2))
            break;
        const uint8_t *segment = source->bytes.data + at;
        if (segment[1] == JPEG_MARKER_COMMENT)
            mark.recipe = copy_recipe(segment + JPEG_SEGMENT_HEAD, size - JPEG_SEGMENT_HEAD);
        mark.is_on = mark.recipe && segment[size + 1] == JPEG_MARKER_SCAN;
        if (mark.recipe || segment[1] == JPEG_MARKER_SCAN) break;
    }
    return mark;
}

enum { PAGE_SEALED = sizeof MARK_PAGE_START - 1 };

// A page that was edited is the user's, though it still tells its recipe.
static Mark read_page(Source *source) {
    const Bytes *file = &source->bytes;
    if (!holds(source, PAGE_SEALED + 1) || !source_fill(source, SIZE_MAX, &(Error){0}))
        return (Mark){0};
    const uint8_t *line = file->data + PAGE_SEALED + 1;
    const uint8_t *end = memchr(line, '\n', file->size - PAGE_SEALED - 1);
    return (Mark){starts_with(line - 1 - CHECKSUM_DIGITS, checksum_from(file, PAGE_SEALED).text),
                  .recipe = end ? copy_recipe(line, (size_t)(end - line)) : NULL};
}

// Of a JPEG or a page. Any other file has none.
static Mark read_sheet(Source *source) {
    if (!source_fill(source, PROBE_BYTES, &(Error){0})) return (Mark){0};
    Probe probe = source_probe(source);
    if (jpeg_format.recognises(&probe)) return read_jpeg(source);
    return probe_has(&probe, 0, MARK_PAGE_START, PAGE_SEALED - CHECKSUM_DIGITS) ? read_page(source)
                                                                                : (Mark){0};
}

// A clip or a WebP ends in this, its recipe, spaces that pad it, and a zero. A GIF then has its
// last byte.
#define CLIP_MARK "Written by "

enum { GIF_BLOCK = 255 }; // a byte with this length comes before each part of a GIF's text

void mark_append_to_clip(Bytes *file, AnimationKind kind, const char *recipe) {
    if (!recipe) recipe = "pixsort " PIXSORT_VERSION;
    size_t length = strlen(CLIP_MARK) + strlen(recipe);
    length = kind == ANIMATION_GIF ? divide_up(length, GIF_BLOCK) * GIF_BLOCK : length | 1;
    Bytes text = {0};
    bytes_print(&text, CLIP_MARK "%-*s", (int)(length - strlen(CLIP_MARK)), recipe);
    if ((file->failed |= text.failed)) {
        bytes_free(&text);
        return;
    }
    uint32_t size = (uint32_t)length + 1;
    uint8_t little[4];
    store32le(little, size);
    switch (kind) {
    case ANIMATION_GIF: // a comment
        bytes_append(file, "!\xfe", 2);
        for (size_t at = 0; at < length; at += GIF_BLOCK)
            bytes_print(file, "%c%.*s", GIF_BLOCK, GIF_BLOCK, (char *)text.data + at);
        bytes_append(file, "\0;", 2);
        break;
    case ANIMATION_WEBP: // a chunk of its own
        bytes_append(file, "PIXS", 4);
        bytes_append(file, little, sizeof little);
        break;
    case ANIMATION_MKV:
    case ANIMATION_WEBM: // a Void element, with a size of two bytes
        bytes_append_number(file, 0xec4000 | size, 3);
        break;
    default: // a free box
        bytes_append_number(file, 8 + size, 4);
        bytes_append(file, "free", 4);
    }
    if (kind != ANIMATION_GIF) bytes_append(file, text.data, size);
    bytes_free(&text);
}

// `text` runs to the file's end. The recipe is for the caller to free.
static char *recipe_at_end(const uint8_t *text, size_t size) {
    size -= size > 1 && text[size - 1] == ';';
    if (memchr(text, 0, size) != text + size - 1) return NULL;
    char *recipe = calloc(size, 1), *to = recipe;
    for (; recipe && *text; text++)
        if (*text != GIF_BLOCK) *to++ = (char)*text;
    while (recipe && to[-1] == ' ') *--to = '\0';
    return recipe;
}

static char *find_clip_recipe(const char *path) {
    enum { TAIL_BYTES = PIXSORT_RECIPE_BYTES + 2 * GIF_BLOCK };
    static const char start[] = CLIP_MARK "pixsort ";
    Source tail;
    FileFacts facts;
    Error ignored;
    char *recipe = NULL;
    if (!name_is_file(path, &facts)) return NULL;
    bool ok = source_open_endless(&tail, path, &ignored) &&
              file_seek(tail.file, facts.size - MIN(facts.size, TAIL_BYTES)) == 0 &&
              source_fill(&tail, TAIL_BYTES, &ignored);
    for (size_t at = 0; ok && !recipe && at + sizeof start < tail.bytes.size; at++)
        if (!memcmp(tail.bytes.data + at, start, strlen(start)))
            recipe = recipe_at_end(tail.bytes.data + at + strlen(CLIP_MARK),
                                   tail.bytes.size - at - strlen(CLIP_MARK));
    source_close(&tail);
    return recipe;
}

static char *find_recipe(Source *source, Error *error) {
    if (!source_fill(source, PNG_SIGNATURE_BYTES, error)) return NULL;
    bool is_png = source->bytes.size >= PNG_SIGNATURE_BYTES &&
                  !memcmp(source->bytes.data, PNG_SIGNATURE, PNG_SIGNATURE_BYTES);
    size_t at = PNG_SIGNATURE_BYTES;
    for (const uint8_t *chunk; is_png && (chunk = next_chunk(source, &at, "IEND"));) {
        char *recipe = recipe_in(chunk);
        if (!recipe) continue;
        if (png_chunk_checksum(chunk) == load32(source->bytes.data + at - 4)) return recipe;
        free(recipe);
        error_set(error, "its recipe is damaged; get another copy");
        return NULL;
    }
    char *recipe = read_sheet(source).recipe;
    if (!recipe)
        error_set(error, "it holds no recipe; give a PNG, a sheet or a clip as pixsort wrote it, "
                         "since editors and web sites may strip that");
    return recipe;
}

char *mark_find_recipe(const char *path, Error *error) {
    Source source;
    char *recipe = find_clip_recipe(path);
    if (recipe) return recipe;
    recipe = source_open(&source, path, error) ? find_recipe(&source, error) : NULL;
    if (recipe) source_drain(&source, &(Error){0}); // for the sake of a pipe's writer
    source_close(&source);
    return recipe;
}

// Of a video or a grid. No other common writer has Y4M's fields in this order: ffmpeg adds XYSCSS.
static bool is_own_header(const char *text) {
    enum { DICTIONARY_AT = 10 };
    const char *dictionary = text + DICTIONARY_AT;
    int video = 0, array = 0; // where their numbers end
    (void)sscanf(text, "YUV4MPEG2 W%*[0-9] H%*[0-9] F%*[0-9]:%*[0-9]%n", &video);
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
        bool is_png = starts_with(text, PNG_SIGNATURE);
        mark = is_png ? read_png(&source) : read_sheet(&source);
        if (!is_png && !mark.recipe)
            mark.is_on = is_own_header(text) || has_comment(&source) ||
                         (mark.recipe = find_clip_recipe(path));
    }
    source_close(&source);
    return mark;
}

bool mark_is_on(const char *path) {
    Mark mark = mark_read(path);
    free(mark.recipe);
    return mark.is_on;
}
