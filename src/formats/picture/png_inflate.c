// libdeflate inflates, with the checks and speed that stb_image lacks. stb_image then undoes the
// filters, given a band of rows at a time as a small 8-bit PNG with no compression. Filters never
// mix the bytes of a pixel, so those are cut into slices of at most 4 for threads to share.
#include "base/parallel.h"
#include "formats/picture/internal.h"
#include "formats/picture/stb.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_RATIO = 1032,      // a match of 258 bytes takes at least two bits
    MAX_SURPLUS = 1 << 20, // beside as much again as the image; never touched unless it is there
    BAND_BYTES = 1 << 16,  // stb copies a band three times, which is cheap while it is in cache
};

// The pixels that one pass holds, and its rows among the inflated data.
typedef struct {
    size_t x, y, across, down;
    size_t width, height, start, pitch, band_rows;
} Pass;

typedef struct {
    Image *image;
    uint8_t *rows;
    const Pass *pass;
    size_t slices;
    atomic_bool failed;
} Decoding;

// The samples of `height` filtered rows of `width` pixels of `step` bytes, or NULL if out of
// memory.
static uint8_t *unfilter(const uint8_t *rows, size_t width, size_t step, size_t height) {
    static const uint8_t colours[] = {COLOUR_GREY, COLOUR_GREY_ALPHA, COLOUR_RGB, COLOUR_RGBA};
    uint8_t header[13] = {[8] = 8, [9] = colours[step - 1]}, *samples = NULL;
    store32(header, width);
    store32(header + 4, height);
    Bytes png = {0};
    Error error;
    int ignored;
    if (bytes_append(&png, PNG_SIGNATURE, PNG_SIGNATURE_BYTES, &error) &&
        png_chunk_append(&png, "IHDR", header, sizeof header, &error) &&
        png_chunk_append_zlib(&png, "IDAT", NULL, rows, (width * step + 1) * height, 0, &error) &&
        png_chunk_append(&png, "IEND", NULL, 0, &error))
        samples = stbi_load_from_memory(png.data, (int)png.size, &ignored, &ignored, &ignored, 0);
    bytes_free(&png);
    return samples;
}

// Copies `count` runs of `size` bytes.
static void copy_runs(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                      size_t size, size_t count) {
    if (to_step == size && from_step == size)
        memcpy(to, from, size * count);
    else
        for (size_t i = 0; i < size; i++)
            for (size_t x = 0; x < count; x++) to[x * to_step + i] = from[x * from_step + i];
}

// The first row from `y` on that does not look at the row above, or else `limit`.
static size_t next_fresh_row(const Decoding *job, size_t y, size_t limit) {
    const uint8_t *rows = job->rows + job->pass->start;
    while (y && y < limit && rows[y * job->pass->pitch] > PNG_FILTER_SUB) y++;
    return MIN(y, limit);
}

// Decodes a slice from the first fresh row of a band, if it has one, to that of a later band.
static void decode_stretch(void *context, size_t index) {
    Decoding *job = context;
    const Pass pass = *job->pass;
    const Image *image = job->image;
    size_t step = image_pixel_bytes(image), width = (pass.pitch - 1) / step, depth = image->depth;
    size_t size = step / job->slices, offset = index % job->slices * size, bytes = width * size;
    size_t top = index / job->slices * pass.band_rows;
    size_t bottom = MIN(top + pass.band_rows, pass.height);
    size_t first = next_fresh_row(job, top, bottom);
    if (first == bottom) return;
    size_t end = next_fresh_row(job, bottom, pass.height);
    uint8_t *band = calloc(pass.band_rows + 1, bytes + 1); // it opens with the row above, decoded
    for (; band && first < end; first += pass.band_rows) {
        size_t count = MIN(pass.band_rows, end - first);
        for (size_t y = 0; y < count; y++) {
            const uint8_t *from = job->rows + pass.start + (first + y) * pass.pitch;
            uint8_t *to = band + (y + 1) * (bytes + 1);
            *to = *from;
            copy_runs(to + 1, size, from + 1 + offset, step, size, width);
        }
        uint8_t *plain = unfilter(band, width, size, count + 1);
        if (!plain) break;
        for (size_t y = 0; y < count; y++) {
            const uint8_t *from = plain + (y + 1) * bytes;
            size_t corner = (pass.y + (first + y) * pass.down) * image->width + pass.x;
            uint8_t *to = image->samples + corner * step + offset;
            if (depth >= 8) copy_runs(to, pass.across * step, from, size, size, width);
            for (size_t x = 0; depth < 8 && x < pass.width; x++)
                to[x * pass.across] = sample_load(from, x, depth);
        }
        memcpy(band + 1, plain + count * bytes, bytes);
        stbi_image_free(plain);
    }
    if (first < end) job->failed = true;
    free(band);
}

static bool inflate(const Bytes *packed, bool apple, size_t size, uint8_t **rows, Error *error) {
    static const char falls_short[] = "its data falls short of its declared size";
    if (size / MAX_RATIO > packed->size) return refuse_damaged("PNG", falls_short, error);
    size_t room = 2 * size + MAX_SURPLUS, found = 0;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    int result = -1;
    if (inflater && (*rows = malloc(room)))
        result = (apple ? libdeflate_deflate_decompress : libdeflate_zlib_decompress)(
            inflater, packed->data, packed->size, *rows, room, &found);
    libdeflate_free_decompressor(inflater);
    if (result < 0) return refuse_memory(error);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return refuse_damaged("PNG", "its data inflates far beyond its declared size", error);
    if (result != LIBDEFLATE_SUCCESS)
        return refuse_damaged("PNG", "its compressed data is invalid or fails its checksum", error);
    return found >= size || refuse_damaged("PNG", falls_short, error);
}

bool png_inflate(Image *image, bool interlaced, bool apple, Bytes *packed, Error *error) {
    static const uint8_t grids[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                       {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    Pass passes[COUNT_OF(grids)], *end = passes;
    size_t size = 0; // just over 2^30 at most
    for (size_t i = interlaced; i < (interlaced ? COUNT_OF(grids) : 1); i++) {
        Pass pass = {grids[i][0], grids[i][1], grids[i][2], grids[i][3], .start = size};
        if (image->width <= pass.x || image->height <= pass.y) continue;
        pass.width = divide_up(image->width - pass.x, pass.across);
        pass.height = divide_up(image->height - pass.y, pass.down);
        pass.pitch = png_row_bytes(image, pass.width) + 1;
        pass.band_rows = BAND_BYTES / pass.pitch + 8;
        size += pass.pitch * pass.height;
        *end++ = pass;
    }
    // A slice for each byte is half as much work again, so it pays only if each has a core.
    size_t step = image_pixel_bytes(image);
    Decoding job = {.image = image,
                    .slices = parallel_threads() >= step ? step : divide_up(step, 4)};
    bool ok = inflate(packed, apple, size, &job.rows, error);
    bytes_free(packed); // so that at most two copies of the image exist at once
    ok = ok && image_allocate(image, error);
    for (job.pass = passes; ok && job.pass < end; job.pass++) {
        for (size_t y = 0; ok && y < job.pass->height; y++)
            ok = job.rows[job.pass->start + y * job.pass->pitch] < PNG_FILTER_COUNT ||
                 refuse_damaged("PNG", "a row has an unknown filter", error);
        size_t bands = divide_up(job.pass->height, job.pass->band_rows);
        if (ok) parallel_for(bands * job.slices, decode_stretch, &job);
        ok = ok && (!job.failed || refuse_memory(error));
    }
    free(job.rows);
    return ok;
}
