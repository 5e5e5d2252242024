// PNG's framing: a chunk is a length, a four-letter type, the data and a CRC.
#pragma once

#include "base/image.h"
#include "formats/bytes.h"

#include <string.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_BYTES = 8, PNG_CHUNK_HEAD = 8, PNG_CHUNK_FRAME = 12 };
enum { PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVERAGE, PNG_FILTER_PAETH };
enum { PNG_FILTER_COUNT = 5 };

static inline bool png_chunk_is(const uint8_t *chunk, const char *type) {
    return memcmp(chunk + 4, type, 4) == 0;
}

static inline size_t png_chunk_size(const uint8_t *chunk) {
    return (size_t)load32(chunk) + PNG_CHUNK_FRAME;
}

// The CRC that the chunk should end with.
uint32_t png_chunk_checksum(const uint8_t *chunk);

// Frames the `size` bytes of data that lie at chunk + PNG_CHUNK_HEAD.
void png_chunk_seal(uint8_t *chunk, const char *type, size_t size);

bool png_chunk_append(Bytes *chunks, const char *type, const void *data, size_t size, Error *error);

// A chunk of zlib data, at a `level` from 0 to 12. Any `keyword` goes in front, as in iCCP.
bool png_chunk_append_zlib(Bytes *chunks, const char *type, const char *keyword, const void *data,
                           size_t size, int level, Error *error);

// The first chunk of this type in a run of whole chunks, or NULL.
uint8_t *png_chunk_find(const Bytes *chunks, const char *type);

// The bytes that a row of `width` pixels takes in the file, without its filter byte.
static inline size_t png_row_bytes(const Image *image, size_t width) {
    return (width * image_channels(image) * image->depth + 7) / 8;
}
