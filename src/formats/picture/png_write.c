// Writes PNG and APNG.
//
// The encoder is our own because stb_image_write would lose data and time. It writes only 8 bits a
// sample, with no palette, transparent colour, colour profile, text or animation, so a result could
// not keep its input's samples or carry its recipe. It also tries five filters on every row, and
// compresses the whole image on one core.
//
// Here the rows are cut into strips, which all cores filter and compress. Each becomes one chunk of
// a single zlib stream. The cuts go by size alone, so the file does not depend on the count of
// cores.
#include "formats/picture/internal.h"

#include <libdeflate.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { RUN = 32 }; // rows that share one choice of filter

// In 16 bits and with no branch, so that the loop around it is vectorised.
static inline uint8_t paeth(int16_t left, int16_t up, int16_t corner) {
    int16_t a = up - corner, b = left - corner, c = a + b;
    a = a < 0 ? -a : a, b = b < 0 ? -b : b, c = c < 0 ? -c : c;
    int16_t other = b <= c ? up : corner, least = b <= c ? b : c;
    return a <= least ? left : other;
}

// The top row takes no filter that looks up, and a row below 8 bits a sample none at all.
static void filter_row(const Image *image, size_t y, int filter, uint8_t *restrict out) {
    size_t step = image_pixel_bytes(image), size = step * image->width, depth = image->depth;
    const uint8_t *row = image->samples + y * size, *up = y ? row - size : row;
    *out++ = filter = !y && filter > PNG_FILTER_SUB ? PNG_FILTER_SUB : filter;
    if (depth < 8) {
        memset(out, 0, png_row_bytes(image, size));
        for (size_t x = 0; x < size; x++)
            out[x * depth / 8] |= row[x] << (8 - depth - x * depth % 8);
        return;
    }
    for (size_t i = 0; i < step; i++) out[i] = row[i] - png_predict_first(filter, up[i]);
    if (filter == PNG_FILTER_NONE) memcpy(out, row, size);
    if (filter == PNG_FILTER_SUB)
        for (size_t i = step; i < size; i++) out[i] = row[i] - row[i - step];
    if (filter == PNG_FILTER_UP)
        for (size_t i = step; i < size; i++) out[i] = row[i] - up[i];
    if (filter == PNG_FILTER_AVERAGE)
        for (size_t i = step; i < size; i++) out[i] = row[i] - (row[i - step] + up[i]) / 2;
    if (filter == PNG_FILTER_PAETH)
        for (size_t i = step; i < size; i++)
            out[i] = row[i] - paeth(row[i - step], up[i], up[i - step]);
}

// The filter that leaves the smallest differences, as the PNG specification suggests.
static int choose_filter(const Image *image, size_t y, size_t pitch, uint8_t *scratch) {
    if (image->colour == COLOUR_INDEXED || image->depth < 8) return PNG_FILTER_NONE;
    int best = PNG_FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (int filter = 0; filter < PNG_FILTER_COUNT; filter++) {
        filter_row(image, y, filter, scratch);
        uint32_t cost = 0; // under 128 * 2^19
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the row fills `pitch`
        for (size_t i = 1; i < pitch; i++) cost += (uint32_t)abs((scratch[i] ^ 128) - 128);
        if (cost < least) least = cost, best = filter;
    }
    return best;
}

// Writes `count` rows from `first` as the file holds them: a filter's number, then png_row_bytes.
static void filter_rows(const Image *image, size_t first, size_t count, uint8_t *out) {
    size_t pitch = png_row_bytes(image, image->width) + 1;
    int filter = PNG_FILTER_NONE;
    for (size_t y = first; y < first + count; y++, out += pitch) {
        if ((y - first) % RUN == 0 || y == 1) filter = choose_filter(image, y, pitch, out);
        filter_row(image, y, filter, out);
    }
}

enum {
    STRIP_BYTES = 1 << 18, // or one row, if that is longer
    WAVE_STRIPS = 64,      // are compressed at once, while as many are written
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
    size_t strip_count;
    size_t first_strip;            // of the wave that is being compressed
    Strip strips[2 * WAVE_STRIPS]; // a ring
    // The writing's own.
    Output *output;
    uint32_t *sequence, adler;
    bool failed;
    Error *error;
} Encoder;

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

static void compress_strip(Encoder *encoder, size_t index) {
    size_t first = index * encoder->strip_rows;
    size_t count = MIN(encoder->strip_rows, encoder->image->height - first);
    size_t size = count * encoder->pitch;
    Strip strip = {malloc(ROOM_BEFORE + bound(size) + ROOM_AFTER), .rows_size = size};
    uint8_t *rows = malloc(size);
    if (strip.packed && rows) {
        filter_rows(encoder->image, first, count, rows);
        strip.adler = libdeflate_adler32(1, rows, size);
        int flush = index + 1 < encoder->strip_count ? Z_SYNC_FLUSH : Z_FINISH;
        strip.packed_size = pack_best(rows, size, flush, strip.packed + ROOM_BEFORE);
    }
    free(rows);
    encoder->strips[index % COUNT_OF(encoder->strips)] = strip;
}

static bool write_strip(Encoder *encoder, const Strip *strip, size_t index) {
    uint32_t *sequence = encoder->sequence;
    if (!strip->packed_size) return refuse_memory(encoder->error);
    uint8_t *start = strip->packed + ROOM_BEFORE, *end = start + strip->packed_size;
    encoder->adler = adler32_combine(encoder->adler, strip->adler, (z_off_t)strip->rows_size);
    if (index == 0) store16(start -= 2, ZLIB_HEADER);
    if (sequence) store32(start -= 4, (*sequence)++);
    if (index + 1 == encoder->strip_count) {
        store32(end, encoder->adler);
        end += 4;
    }
    uint8_t *chunk = start - PNG_CHUNK_HEAD;
    png_chunk_seal(chunk, sequence ? "fdAT" : "IDAT", (size_t)(end - start));
    return output_write(encoder->output, chunk, png_chunk_size(chunk), encoder->error);
}

// The first part writes the wave before this one, and each of the others compresses a strip.
static void encode_part(void *context, size_t part) {
    Encoder *encoder = context;
    size_t first = encoder->first_strip;
    if (part) {
        compress_strip(encoder, first + part - 1);
        return;
    }
    for (size_t i = first - MIN(first, WAVE_STRIPS); i < MIN(first, encoder->strip_count); i++) {
        const Strip *strip = &encoder->strips[i % COUNT_OF(encoder->strips)];
        encoder->failed = encoder->failed || !write_strip(encoder, strip, i);
        free(strip->packed);
    }
}

// With no `sequence` the chunks are IDAT. With one they are an APNG's fdAT, numbered from it.
static bool write_pixels(Output *output, const Image *image, uint32_t *sequence, Error *error) {
    Encoder encoder = {.image = image,
                       .pitch = png_row_bytes(image, image->width) + 1,
                       .output = output,
                       .adler = 1,
                       .error = error};
    encoder.sequence = sequence;
    encoder.strip_rows = MAX(STRIP_BYTES / encoder.pitch, 1);
    encoder.strip_count = divide_up(image->height, encoder.strip_rows);
    for (size_t count = 1; count; encoder.first_strip += WAVE_STRIPS) {
        size_t left = encoder.strip_count - MIN(encoder.first_strip, encoder.strip_count);
        count = encoder.failed ? 0 : MIN(left, WAVE_STRIPS);
        parallel_for(1 + count, encode_part, &encoder);
    }
    return !encoder.failed;
}

// A shape can have given the image an alpha channel or colour, since the chunk was read.
static void append_significant(Bytes *front, const Image *image, const uint8_t *chunk) {
    bool indexed = image->colour == COLOUR_INDEXED;
    size_t had = load32(chunk), count = indexed ? 3 : image_channels(image);
    const uint8_t *old = chunk + PNG_CHUNK_HEAD;
    uint8_t bits[4], depth = indexed ? 8 : image->depth;
    for (size_t i = 0; i < count; i++) {
        bool is_alpha = count % 2 == 0 && i + 1 == count;
        bits[i] = !is_alpha ? old[had < 3 ? 0 : i] : had % 2 ? depth : old[had - 1];
        if (!bits[i] || bits[i] > depth) return;
    }
    png_chunk_append(front, "sBIT", bits, count);
}

static void append_carried(Bytes *front, const Image *image, const Metadata *metadata) {
    // A grey image takes only a grey ICC profile, and a colour image only an RGB one.
    bool profile_applies = metadata->grey == !(image->colour & COLOUR_RGB);
    for (size_t at = 0; at < metadata->chunks.size;) {
        const uint8_t *chunk = metadata->chunks.data + at;
        at += png_chunk_size(chunk);
        if (png_chunk_is(chunk, "sBIT"))
            append_significant(front, image, chunk);
        else if (profile_applies || !png_chunk_is(chunk, "iCCP"))
            bytes_append(front, chunk, png_chunk_size(chunk));
    }
}

static void append_palette(Bytes *front, const Image *image) {
    uint8_t colours[256][3] = {0}, alphas[256];
    size_t alpha_count = 0; // entries past it are opaque
    for (size_t i = 0; i < image->palette_size; i++) {
        memcpy(colours[i], image->palette[i], 3);
        alphas[i] = image->palette[i][3];
        if (alphas[i] != 255) alpha_count = i + 1;
    }
    png_chunk_append(front, "PLTE", colours, (size_t)3 * image->palette_size);
    if (alpha_count) png_chunk_append(front, "tRNS", alphas, alpha_count);
}

// All that precedes the pixels.
static Bytes front_of(const Image *image, const Metadata *metadata, const char *comment) {
    Bytes front = {0};
    png_append_header(&front, image);
    if (metadata) append_carried(&front, image, metadata);
    if (image->colour == COLOUR_INDEXED) {
        append_palette(&front, image);
    } else if (image->has_clear_colour && image_channels(image) % 2) {
        uint8_t clear[6];
        for (size_t i = 0; i < 3; i++) store16(clear + 2 * i, image->clear_colour[i]);
        png_chunk_append(&front, "tRNS", clear, (size_t)2 * image_channels(image));
    }
    if (comment) png_append_text(&front, MARK_RECIPE, comment);
    return front;
}

static bool write_chunk(Output *output, const char *type, const void *data, size_t size,
                        Error *error) {
    Bytes chunk = {0};
    png_chunk_append(&chunk, type, data, size);
    return output_send(output, &chunk, error);
}

bool png_write(Output *output, const Image *image, const Metadata *metadata, const char *comment,
               Error *error) {
    Bytes front = front_of(image, metadata, comment);
    return output_send(output, &front, error) && write_pixels(output, image, NULL, error) &&
           write_chunk(output, "IEND", NULL, 0, error);
}

// In an animated PNG, each frame replaces the whole of the last.

static bool write_count(const Apng *apng, Output *output, uint32_t frames, Error *error) {
    uint8_t data[8];
    store32(data, frames);
    store32(data + 4, apng->plays);
    return write_chunk(output, "acTL", data, sizeof data, error);
}

static bool write_frame(Apng *apng, Output *output, const Image *frame, Error *error) {
    uint8_t data[26] = {0}; // the zeros put it at the top left, with no blending and no disposal
    store32(data, apng->sequence++);
    store32(data + 4, frame->width);
    store32(data + 8, frame->height);
    store16(data + 20, apng->lasts.over);
    store16(data + 22, apng->lasts.under);
    bool first = apng->frames++ == 0;
    return write_chunk(output, "fcTL", data, sizeof data, error) &&
           write_pixels(output, frame, first ? NULL : &apng->sequence, error);
}

bool apng_add(Apng *apng, Output *output, const Image *frame, Ratio lasts, const Metadata *metadata,
              const char *comment, Error *error) {
    apng->lasts = lasts;
    if (!apng->frames) {
        Bytes front = front_of(frame, metadata, comment);
        apng->control_offset = front.size;
        if (!output_send(output, &front, error) || !write_count(apng, output, apng->planned, error))
            return false;
    }
    apng->corner = (Image){.width = 1, .height = 1, .colour = frame->colour, .depth = frame->depth};
    memcpy(apng->corner_samples, frame->samples, image_pixel_bytes(frame));
    return write_frame(apng, output, frame, error);
}

bool apng_finish(Apng *apng, Output *output, Error *error) {
    if (output_can_seek(output))
        return write_chunk(output, "IEND", NULL, 0, error) &&
               output_seek(output, apng->control_offset, error) &&
               write_count(apng, output, apng->frames, error);
    // A pipe has already been told the count, which is made up with frames that change nothing.
    apng->corner.samples = apng->corner_samples;
    while (apng->frames < apng->planned)
        if (!write_frame(apng, output, &apng->corner, error)) return false;
    return write_chunk(output, "IEND", NULL, 0, error);
}
