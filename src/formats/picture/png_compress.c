// The rows are cut into strips by size alone, so the file does not depend on the count of cores.
// Each strip is compressed by itself and becomes one chunk of a single zlib stream.
#include "base/parallel.h"
#include "formats/picture/internal.h"

#include <libdeflate.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    STRIP_BYTES = 1 << 18, // or one row, if that is longer
    WAVE_STRIPS = 256,     // held in memory at once, compressed
    SAMPLE_BYTES = 1 << 12,
    LEVEL = 2,            // for matches; runs have no levels
    MEMORY_LEVEL = 8,     // zlib's default
    ZLIB_HEADER = 0x7801, // a 32 KiB window, the fastest compression
    FLUSH_BYTES = 16,     // for an empty block, with some to spare
    // Around a strip's stream: the chunk's frame, a sequence number, zlib's header and checksum.
    ROOM_BEFORE = PNG_CHUNK_HEAD + 4 + 2,
    ROOM_AFTER = 4 + 4,
};

typedef enum { STORED, RUNS, MATCHES } Method;

typedef struct {
    uint8_t *packed;               // the stream lies at packed + ROOM_BEFORE
    size_t rows_size, packed_size; // the latter is 0 after a failure
    uint32_t adler;
} Strip;

typedef struct {
    const Image *image;
    size_t pitch;      // bytes in a filtered row
    size_t strip_rows; // in every strip but the last
    size_t strip_count, first_strip;
    uint32_t adler;
    Strip strips[WAVE_STRIPS];
} Wave;

static size_t bound(size_t size) { return compressBound(size) + FLUSH_BYTES; }

// Unlike libdeflate, zlib can leave a stream open for the next to follow. Returns the size, or 0 if
// out of memory.
static size_t pack(const uint8_t *rows, size_t size, Method method, int flush, uint8_t *stream) {
    z_stream z = {.next_in = rows, .avail_in = size, .avail_out = bound(size)};
    z.next_out = stream;
    if (deflateInit2(&z, method == STORED ? 0 : LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     method == RUNS ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
        return 0;
    deflate(&z, flush);
    deflateEnd(&z);
    return z.avail_out ? z.total_out : 0;
}

// A smooth picture packs a quarter smaller if only runs of one byte are sought, and a dithered one
// twice as large. A sample from the middle of the rows decides.
static size_t pack_best(const uint8_t *rows, size_t size, int flush, uint8_t *stream) {
    size_t length = MIN(size, SAMPLE_BYTES);
    const uint8_t *sample = rows + (size - length) / 2;
    size_t by_runs = pack(sample, length, RUNS, Z_FINISH, stream);
    size_t by_matches = pack(sample, length, MATCHES, Z_FINISH, stream);
    size_t packed = pack(rows, size, by_runs <= by_matches ? RUNS : MATCHES, flush, stream);
    return packed <= size ? packed : pack(rows, size, STORED, flush, stream); // in fewer blocks
}

static void compress_strip(void *context, size_t slot) {
    Wave *wave = context;
    size_t index = wave->first_strip + slot, first = index * wave->strip_rows;
    size_t count = MIN(wave->strip_rows, wave->image->height - first), size = count * wave->pitch;
    Strip strip = {malloc(ROOM_BEFORE + bound(size) + ROOM_AFTER), .rows_size = size};
    uint8_t *rows = malloc(size);
    if (strip.packed && rows) {
        png_filter(wave->image, first, count, rows);
        strip.adler = libdeflate_adler32(1, rows, size);
        int flush = index + 1 < wave->strip_count ? Z_SYNC_FLUSH : Z_FINISH;
        strip.packed_size = pack_best(rows, size, flush, strip.packed + ROOM_BEFORE);
    }
    free(rows);
    wave->strips[slot] = strip;
}

static bool write_strip(Output *output, Wave *wave, size_t slot, uint32_t *sequence, Error *error) {
    const Strip *strip = &wave->strips[slot];
    if (!strip->packed_size) return refuse_memory(error);
    size_t index = wave->first_strip + slot;
    uint8_t *start = strip->packed + ROOM_BEFORE, *end = start + strip->packed_size;
    wave->adler = adler32_combine(wave->adler, strip->adler, (z_off_t)strip->rows_size);
    if (index == 0) store16(start -= 2, ZLIB_HEADER);
    if (sequence) store32(start -= 4, (*sequence)++);
    if (index + 1 == wave->strip_count) {
        store32(end, wave->adler);
        end += 4;
    }
    uint8_t *chunk = start - PNG_CHUNK_HEAD;
    png_chunk_seal(chunk, sequence ? "fdAT" : "IDAT", (size_t)(end - start));
    return output_write(output, chunk, png_chunk_size(chunk), error);
}

bool png_compress(Output *output, const Image *image, uint32_t *sequence, Error *error) {
    Wave wave = {.image = image, .pitch = png_row_bytes(image, image->width) + 1, .adler = 1};
    wave.strip_rows = MAX(STRIP_BYTES / wave.pitch, 1);
    wave.strip_count = divide_up(image->height, wave.strip_rows);
    bool ok = true;
    for (; ok && wave.first_strip < wave.strip_count; wave.first_strip += WAVE_STRIPS) {
        size_t count = MIN(wave.strip_count - wave.first_strip, WAVE_STRIPS);
        parallel_for(count, compress_strip, &wave);
        for (size_t slot = 0; slot < count; slot++) {
            ok = ok && write_strip(output, &wave, slot, sequence, error);
            free(wave.strips[slot].packed);
        }
    }
    return ok;
}
