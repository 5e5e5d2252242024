// PNG's framing: a chunk is a length, a four-letter type, the data and a CRC.
#include "formats/picture/internal.h"

#include <libdeflate.h>

uint32_t png_chunk_checksum(const uint8_t *chunk) {
    return libdeflate_crc32(0, chunk + 4, (size_t)load32(chunk) + 4);
}

void png_chunk_seal(uint8_t *chunk, const char *type, size_t size) {
    store32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store32(chunk + PNG_CHUNK_HEAD + size, png_chunk_checksum(chunk));
}

bool png_chunk_append(Bytes *chunks, const char *type, const void *data, size_t size,
                      Error *error) {
    if (!bytes_reserve(chunks, size + PNG_CHUNK_FRAME, error)) return false;
    uint8_t *chunk = chunks->data + chunks->size;
    if (size) memcpy(chunk + PNG_CHUNK_HEAD, data, size);
    png_chunk_seal(chunk, type, size);
    chunks->size += size + PNG_CHUNK_FRAME;
    return true;
}

bool png_chunk_append_zlib(Bytes *chunks, const char *type, const char *keyword, const void *data,
                           size_t size, int level, Error *error) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor) return refuse_memory(error);
    size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    size_t head = keyword ? strlen(keyword) + 2 : 0; // with its end, and the method: both zero
    bool ok = bytes_reserve(chunks, head + bound + PNG_CHUNK_FRAME, error);
    if (ok) {
        uint8_t *chunk = chunks->data + chunks->size, *start = chunk + PNG_CHUNK_HEAD;
        if (keyword) memcpy(start, keyword, head - 1), start[head - 1] = 0;
        png_chunk_seal(chunk, type,
                       head +
                           libdeflate_zlib_compress(compressor, data, size, start + head, bound));
        chunks->size += png_chunk_size(chunk);
    }
    libdeflate_free_compressor(compressor);
    return ok;
}

uint8_t *png_chunk_find(const Bytes *chunks, const char *type) {
    for (size_t at = 0; at < chunks->size; at += png_chunk_size(chunks->data + at))
        if (png_chunk_is(chunks->data + at, type)) return chunks->data + at;
    return NULL;
}

bool png_append_text(Bytes *chunks, const char *keyword, const char *text, Error *error) {
    Bytes data = {0};
    bool ok = bytes_print(&data, error, "%s%c%s", keyword, '\0', text) &&
              png_chunk_append(chunks, "tEXt", data.data, data.size, error);
    bytes_free(&data);
    return ok;
}

bool png_append_header(Bytes *file, const Image *image, Error *error) {
    uint8_t data[13] = {[8] = (uint8_t)image->depth, [9] = (uint8_t)image->colour};
    store32(data, image->width);
    store32(data + 4, image->height);
    return bytes_append(file, PNG_SIGNATURE, PNG_SIGNATURE_BYTES, error) &&
           png_chunk_append(file, "IHDR", data, sizeof data, error);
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
