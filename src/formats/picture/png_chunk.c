// PNG's framing: a chunk is a length, a four-letter type, the data and a CRC.
#include "formats/picture/internal.h"

#include <libdeflate.h>
#include <stdlib.h>

uint32_t png_chunk_checksum(const uint8_t *chunk) {
    return libdeflate_crc32(0, chunk + 4, (size_t)load32(chunk) + 4);
}

void png_chunk_seal(uint8_t *chunk, const char *type, size_t size) {
    store32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store32(chunk + PNG_CHUNK_HEAD + size, png_chunk_checksum(chunk));
}

// What is appended between these two is the chunk's data.
static size_t open_chunk(Bytes *chunks) {
    bytes_append(chunks, (uint8_t[PNG_CHUNK_HEAD]){0}, PNG_CHUNK_HEAD);
    return chunks->size - PNG_CHUNK_HEAD;
}

static void close_chunk(Bytes *chunks, size_t start, const char *type) {
    bytes_append_number(chunks, 0, PNG_CHUNK_FRAME - PNG_CHUNK_HEAD);
    if (chunks->failed)
        chunks->size = 0; // so that nothing walks into a part of a chunk
    else
        png_chunk_seal(chunks->data + start, type, chunks->size - start - PNG_CHUNK_FRAME);
}

void png_chunk_append(Bytes *chunks, const char *type, const void *data, size_t size) {
    size_t start = open_chunk(chunks);
    bytes_append(chunks, data, size);
    close_chunk(chunks, start, type);
}

void png_chunk_append_zlib(Bytes *chunks, const char *type, const char *keyword, const void *data,
                           size_t size, int level) {
    size_t start = open_chunk(chunks), bound = libdeflate_zlib_compress_bound(NULL, size);
    if (keyword) bytes_print(chunks, "%s%c%c", keyword, 0, 0); // its end, and the method
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    chunks->failed |= !compressor;
    if (compressor && bytes_reserve(chunks, bound))
        chunks->size +=
            libdeflate_zlib_compress(compressor, data, size, chunks->data + chunks->size, bound);
    libdeflate_free_compressor(compressor);
    close_chunk(chunks, start, type);
}

uint8_t *png_chunk_find(const Bytes *chunks, const char *type) {
    for (size_t at = 0; at < chunks->size; at += png_chunk_size(chunks->data + at))
        if (png_chunk_is(chunks->data + at, type)) return chunks->data + at;
    return NULL;
}

void png_append_text(Bytes *chunks, const char *keyword, const char *text) {
    size_t start = open_chunk(chunks);
    bytes_print(chunks, "%s%c%s", keyword, 0, text);
    close_chunk(chunks, start, "tEXt");
}

char *png_chunk_text(const uint8_t *chunk, const char *keyword) {
    enum { MOST = 1 << 20 };
    const uint8_t *at = chunk + PNG_CHUNK_HEAD, *end = at + load32(chunk);
    size_t skipped = strlen(keyword) + 1;
    bool international = png_chunk_is(chunk, "iTXt"), packed = png_chunk_is(chunk, "zTXt");
    if (!(international || packed || png_chunk_is(chunk, "tEXt")) || load32(chunk) < skipped + 2 ||
        memcmp(at, keyword, skipped) != 0)
        return NULL;
    at += skipped;
    packed |= international && *at;
    at += international ? 2 : packed;
    for (int names = international ? 2 : 0; names && at < end;) names -= !*at++;
    size_t stored = MIN(end - at, MOST), size = packed ? MOST : stored;
    char *text = calloc(size + 1, 1);
    if (text && !packed) return memcpy(text, at, size);
    if (text && png_inflate(at, stored, false, text, &size) == INFLATE_DONE) {
        text[size] = '\0';
        return text;
    }
    free(text);
    return NULL;
}

void png_append_header(Bytes *file, const Image *image) {
    uint8_t data[13] = {[8] = (uint8_t)image->depth, [9] = (uint8_t)image->colour};
    store32(data, image->width);
    store32(data + 4, image->height);
    bytes_append(file, PNG_SIGNATURE, PNG_SIGNATURE_BYTES);
    png_chunk_append(file, "IHDR", data, sizeof data);
}

Inflation png_inflate(const void *packed, size_t packed_size, bool raw, void *out, size_t *size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return INFLATE_NO_MEMORY;
    enum libdeflate_result result =
        (raw ? libdeflate_deflate_decompress
             : libdeflate_zlib_decompress)(inflater, packed, packed_size, out, *size, size);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS              ? INFLATE_DONE
           : result == LIBDEFLATE_INSUFFICIENT_SPACE ? INFLATE_NO_ROOM
                                                     : INFLATE_DAMAGED;
}
