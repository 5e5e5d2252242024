// Reads a still PNG, taking what browsers take.
//
// libdeflate inflates, with the checks and speed that stb_image lacks. stb_image then undoes the
// filters, given a patch at a time as a small 8-bit PNG with no compression. A filter looks only up
// and to the left, so threads share the patches of one diagonal after another.
#include "formats/picture/internal.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_RATIO = 1032,      // a match of 258 bytes takes at least two bits
    MAX_SURPLUS = 1 << 20, // beside as much again as the image; never touched unless it is there
    // In pixels, or in bytes below 8 bits. stb copies a patch three times, which is cheap in cache.
    PATCH_WIDTH = 256,
    PATCH_HEIGHT = 64,
};

static bool damaged(const char *fault, Error *error) { return refuse_damaged("PNG", fault, error); }

// The pixels that one pass holds, and its rows among the inflated data.
typedef struct {
    size_t x, y, across, down;
    size_t width, height, start, pitch;
} Pass;

typedef struct {
    Image *image;
    uint8_t *rows;
    const Pass *pass;
    size_t left, top; // of the diagonal's highest patch, in patches
    atomic_bool failed;
} Decoding;

// The samples of `height` filtered rows of `width` pixels of `step` bytes, or NULL if out of
// memory.
static uint8_t *unfilter(const uint8_t *rows, size_t width, size_t step, size_t height) {
    static const uint8_t colours[] = {COLOUR_GREY, COLOUR_GREY_ALPHA, COLOUR_RGB, COLOUR_RGBA};
    Bytes png = {0};
    png_append_header(&png, &(Image){width, height, colours[step - 1], .depth = 8});
    png_chunk_append_zlib(&png, "IDAT", NULL, rows, (width * step + 1) * height, 0);
    png_chunk_append(&png, "IEND", NULL, 0);
    return stb_decode(&png, step);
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

// Undoes the filters, in place, of `size` bytes of each pixel of a patch, from byte `offset`.
static bool decode_slice(const Decoding *job, size_t left, size_t top, size_t offset, size_t size) {
    const size_t step = image_pixel_bytes(job->image), pitch = job->pass->pitch;
    size_t width = MIN((pitch - 1) / step - left, PATCH_WIDTH), bytes = (width + 1) * size;
    size_t height = MIN(job->pass->height - top, PATCH_HEIGHT);
    uint8_t *rows = job->rows + job->pass->start + top * pitch;
    uint8_t *corner = rows + 1 + left * step + offset;
    // It opens with the row above and the column to its left, which are zeros past an edge.
    uint8_t *patch = calloc(height + 1, bytes + 1), above[4] = {0};
    if (!patch) return false;
    if (top && left) memcpy(above, corner - pitch - step, size);
    memcpy(patch + 1, above, size);
    if (top) copy_runs(patch + 1 + size, size, corner - pitch, step, size, width);
    for (size_t y = 0; y < height; y++) {
        uint8_t *to = patch + (y + 1) * (bytes + 1), filter = *to++ = rows[y * pitch];
        for (size_t i = 0; left && i < size; i++) {
            uint8_t beside = (corner + y * pitch - step)[i];
            to[i] = beside - png_predict_first(filter, above[i]);
            above[i] = beside;
        }
        copy_runs(to + size, size, corner + y * pitch, step, size, width);
    }
    uint8_t *plain = unfilter(patch, width + 1, size, height + 1);
    free(patch);
    if (!plain) return false;
    for (size_t y = 0; y < height; y++)
        copy_runs(corner + y * pitch, step, plain + (y + 1) * bytes + size, size, size, width);
    free(plain);
    return true;
}

// Filters never mix the bytes of a pixel, so more than 4 can go as two halves.
static void decode_patch(void *context, size_t index) {
    Decoding *job = context;
    size_t left = (job->left - index) * PATCH_WIDTH, top = (job->top + index) * PATCH_HEIGHT;
    size_t step = image_pixel_bytes(job->image), size = step > 4 ? step / 2 : step;
    for (size_t offset = 0; offset < step; offset += size)
        if (!decode_slice(job, left, top, offset, size)) job->failed = true;
}

static void store_band(void *context, size_t band) {
    const Decoding *job = context;
    const Pass pass = *job->pass;
    const Image *image = job->image;
    size_t step = image_pixel_bytes(image), depth = image->depth;
    for (size_t y = band * PATCH_HEIGHT; y < MIN((band + 1) * PATCH_HEIGHT, pass.height); y++) {
        const uint8_t *from = job->rows + pass.start + y * pass.pitch + 1;
        uint8_t *to = image->samples + ((pass.y + y * pass.down) * image->width + pass.x) * step;
        if (depth >= 8) copy_runs(to, pass.across * step, from, step, step, pass.width);
        for (size_t x = 0; depth < 8 && x < pass.width; x++)
            to[x * pass.across] = sample_load(from, x, depth);
    }
}

static bool decode_pass(Decoding *job, Error *error) {
    const Pass *pass = job->pass;
    for (size_t y = 0; y < pass->height; y++)
        if (job->rows[pass->start + y * pass->pitch] >= PNG_FILTER_COUNT)
            return damaged("a row has an unknown filter", error);
    size_t across = divide_up(pass->pitch - 1, PATCH_WIDTH * image_pixel_bytes(job->image));
    size_t down = divide_up(pass->height, PATCH_HEIGHT);
    for (size_t diagonal = 0; diagonal < across + down - 1; diagonal++) {
        job->left = MIN(diagonal, across - 1);
        job->top = diagonal - job->left;
        parallel_for(MIN(job->left + 1, down - job->top), decode_patch, job);
        if (job->failed) return refuse_memory(error);
    }
    parallel_for(down, store_band, job);
    return true;
}

static bool inflate_rows(const Bytes *packed, bool apple, size_t size, uint8_t **rows,
                         Error *error) {
    static const char falls_short[] = "its data falls short of its declared size";
    if (size / MAX_RATIO > packed->size) return damaged(falls_short, error);
    size_t found = 2 * size + MAX_SURPLUS;
    if (!(*rows = malloc(found))) return refuse_memory(error);
    memory_prefer_large_pages(*rows, size);
    Inflation result = png_inflate(packed->data, packed->size, apple, *rows, &found);
    if (result == INFLATE_NO_MEMORY) return refuse_memory(error);
    if (result == INFLATE_NO_ROOM)
        return damaged("its data inflates far beyond its declared size", error);
    if (result == INFLATE_DAMAGED)
        return damaged("its compressed data is invalid or fails its checksum", error);
    return found >= size || damaged(falls_short, error);
}

// Gives `image`, which states its size and format, its samples. Frees `packed` as soon as it can.
// Apple's variant has no zlib header or checksum around the data.
static bool decode_pixels(Image *image, bool interlaced, bool apple, Bytes *packed, Error *error) {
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
        size += pass.pitch * pass.height;
        *end++ = pass;
    }
    Decoding job = {.image = image};
    bool ok = inflate_rows(packed, apple, size, &job.rows, error);
    bytes_free(packed); // so that at most two copies of the image exist at once
    ok = ok && image_allocate(image, error);
    for (job.pass = passes; ok && job.pass < end; job.pass++) ok = decode_pass(&job, error);
    free(job.rows);
    return ok;
}

typedef struct {
    Reading *reading;
    size_t next; // the offset of the next chunk
    bool interlaced, apple;
    size_t frames; // how many of an animation's have begun
} PngReader;

static bool is_optional(const uint8_t *chunk) { return chunk[4] & 0x20; } // a lower-case letter

// The next chunk that is whole and checked, or NULL. It lasts until the source is read again.
static const uint8_t *next_chunk(PngReader *reader, Error *error) {
    Source *source = reader->reading->source;
    for (;;) {
        uint64_t end = (uint64_t)reader->next + PNG_CHUNK_FRAME;
        if (!source_need(source, end, "PNG", error)) return NULL;
        end += load32(source->bytes.data + reader->next);
        if (!source_need(source, end, "PNG", error)) return NULL;
        const uint8_t *chunk = source->bytes.data + reader->next;
        reader->next = (size_t)end;
        if (png_chunk_checksum(chunk) == load32(source->bytes.data + end - 4)) return chunk;
        if (!is_optional(chunk)) break;
        reader->reading->picture.warning =
            "an optional PNG chunk fails its checksum, and is left out";
    }
    damaged("a chunk fails its checksum", error);
    return NULL;
}

static bool is_valid_format(uint32_t colour, uint32_t depth) {
    bool narrow = depth == 1 || depth == 2 || depth == 4;
    if (colour == COLOUR_GREY) return narrow || depth == 8 || depth == 16;
    if (colour == COLOUR_INDEXED) return narrow || depth == 8;
    return (colour == COLOUR_RGB || colour == COLOUR_GREY_ALPHA || colour == COLOUR_RGBA) &&
           (depth == 8 || depth == 16);
}

static bool take_ihdr(PngReader *reader, const uint8_t *chunk, Error *error) {
    if (!png_chunk_is(chunk, "IHDR") || load32(chunk) != 13)
        return damaged("it has no header", error);
    const uint8_t *data = chunk + PNG_CHUNK_HEAD;
    if (!is_valid_format(data[9], data[8]))
        return damaged("its colour type or bit depth is invalid", error);
    if (data[10] || data[11] || data[12] > 1)
        return damaged("its compression, filter or interlace method is invalid", error);
    Image *image = &reader->reading->picture.image;
    *image = (Image){.width = load32(data),
                     .height = load32(data + 4),
                     .depth = data[8],
                     .colour = (ColourType)data[9]};
    reader->interlaced = data[12];
    reader->reading->picture.metadata.grey = !(image->colour & COLOUR_RGB);
    return image_check_size(image->width, image->height, error);
}

static bool take_palette(Image *image, const uint8_t *data, size_t size, Error *error) {
    if (image->colour != COLOUR_INDEXED) return true; // there it is only a suggestion
    if (image->palette_size || !size || size % 3 || size / 3 > COUNT_OF(image->palette))
        return damaged("its palette is invalid", error);
    // Some writers pad the palette with entries that no index of this depth can reach.
    image->palette_size = MIN((uint32_t)size / 3, 1U << image->depth);
    for (size_t i = 0; i < image->palette_size; i++) {
        memcpy(image->palette[i], data + 3 * i, 3);
        image->palette[i][3] = 255;
    }
    return true;
}

static bool take_transparency(Image *image, const uint8_t *data, size_t size, Error *error) {
    size_t channels = image_channels(image);
    if (image->colour == COLOUR_INDEXED) {
        if (!image->palette_size) return damaged("its transparency precedes its palette", error);
        for (size_t i = 0; i < size && i < image->palette_size; i++) image->palette[i][3] = data[i];
    } else if (image->colour == COLOUR_GREY || image->colour == COLOUR_RGB) {
        if (size != 2 * channels) return damaged("its transparent colour is invalid", error);
        image->has_clear_colour = true;
        for (size_t i = 0; i < channels; i++)
            image->clear_colour[i] = (uint16_t)(load16(data + 2 * i) & ((1U << image->depth) - 1));
    }
    return true;
}

// A malformed or repeated chunk is left behind, so that the output is a valid PNG.
static void carry(Bytes *chunks, const uint8_t *chunk) {
    static const struct {
        const char *type;
        uint32_t least, most;
    } carried[] = {{"iCCP", 4, INT32_MAX}, {"sRGB", 1, 1},   {"gAMA", 4, 4},
                   {"cHRM", 32, 32},       {"cICP", 4, 4},   {"pHYs", 9, 9},
                   {"sBIT", 1, 4},         {"mDCV", 24, 24}, {"cLLI", 8, 8}};
    uint32_t size = load32(chunk);
    for (size_t i = 0; i < COUNT_OF(carried); i++)
        if (png_chunk_is(chunk, carried[i].type) && size >= carried[i].least &&
            size <= carried[i].most && !png_chunk_find(chunks, carried[i].type))
            bytes_append(chunks, chunk, png_chunk_size(chunk));
}

// ImageMagick and exiv2 keep EXIF in a text chunk: a name, a length and hex digits, each on lines
// of their own.
static void take_raw_profile(Reading *reading, const uint8_t *chunk) {
    char *text = png_chunk_text(chunk, "Raw profile type exif");
    if (!text && !(text = png_chunk_text(chunk, "Raw profile type APP1"))) return;
    uint8_t *bytes = (uint8_t *)text;
    size_t digits = 0;
    for (size_t i = 0, lines = 0, size = strlen(text); i < size; lines += text[i++] == '\n') {
        if (lines < 3 || bytes[i] < '0') continue;
        uint32_t value = (bytes[i] & 15) + (bytes[i] > '9' ? 9 : 0);
        bytes[digits / 2] = digits % 2 ? bytes[digits / 2] | value : value << 4;
        digits++;
    }
    exif_take(reading, bytes, digits / 2);
    free(text);
}

// For a chunk that may stand on either side of the pixel data.
static bool take_other(Reading *reading, const uint8_t *chunk, Error *error) {
    const uint8_t *data = chunk + PNG_CHUNK_HEAD;
    if (png_chunk_is(chunk, "eXIf")) exif_take(reading, data, load32(chunk));
    take_raw_profile(reading, chunk);
    if (!reading->takes_first) {
        if (png_chunk_is(chunk, "acTL") && load32(chunk) == 8 && load32(data) > 1)
            reading->clip = (ClipHeader){"apng", load32(data), load32(data + 4)};
        if (png_chunk_is(chunk, "fdAT") || (reading->clip.demuxer && !reading->header_only))
            return refuse_clip(reading->source->path, error);
    }
    return is_optional(chunk) || damaged("an essential chunk is unknown or out of order", error);
}

static bool take_front_chunk(Reading *reading, const uint8_t *chunk, Error *error) {
    Picture *picture = &reading->picture;
    const uint8_t *data = chunk + PNG_CHUNK_HEAD;
    if (png_chunk_is(chunk, "IEND")) return damaged("it has no pixel data", error);
    if (png_chunk_is(chunk, "PLTE"))
        return take_palette(&picture->image, data, load32(chunk), error);
    if (png_chunk_is(chunk, "tRNS"))
        return take_transparency(&picture->image, data, load32(chunk), error);
    carry(&picture->metadata.chunks, chunk);
    if (!picture->metadata.recipe) picture->metadata.recipe = mark_take_recipe(chunk);
    return take_other(reading, chunk, error);
}

static bool read_front(PngReader *reader, Error *error) {
    Source *source = reader->reading->source;
    if (!source_need(source, PNG_SIGNATURE_BYTES, "PNG", error)) return false;
    if (memcmp(source->bytes.data, PNG_SIGNATURE, PNG_SIGNATURE_BYTES) != 0)
        return damaged("its signature is altered, as by a transfer in text mode", error);
    reader->next = PNG_SIGNATURE_BYTES;
    const uint8_t *chunk = next_chunk(reader, error);
    if ((reader->apple = chunk && png_chunk_is(chunk, "CgBI"))) chunk = next_chunk(reader, error);
    if (!chunk || !take_ihdr(reader, chunk, error)) return false;
    for (;;) {
        if (!source_need(source, reader->next + PNG_CHUNK_HEAD, "PNG", error)) return false;
        if (png_chunk_is(source->bytes.data + reader->next, "IDAT")) break;
        if (!(chunk = next_chunk(reader, error))) return false;
        reader->frames += png_chunk_is(chunk, "fcTL");
        if (png_chunk_is(chunk, "IDAT")) // it followed a chunk that was left out
            reader->next -= png_chunk_size(chunk);
        else if (!take_front_chunk(reader->reading, chunk, error))
            return false;
    }
    const Image *image = &reader->reading->picture.image;
    return image->colour != COLOUR_INDEXED || image->palette_size ||
           damaged("it has no palette", error);
}

// An animation's IDAT may be no frame, but a notice for programs that cannot play it. A first frame
// that covers the canvas is then read in its place.
static bool begins_first_frame(PngReader *reader, const uint8_t *chunk) {
    enum { FCTL_BYTES = 26 };
    const Image *image = &reader->reading->picture.image;
    const uint8_t *data = chunk + PNG_CHUNK_HEAD;
    return png_chunk_is(chunk, "fcTL") && !reader->frames++ && reader->reading->takes_first &&
           load32(chunk) == FCTL_BYTES && load32(data + 4) == image->width &&
           load32(data + 8) == image->height;
}

// Joins the data of the picture's chunks at the start of the source, over what has been read
// already.
static bool gather_pixel_data(PngReader *reader, size_t *size, Error *error) {
    enum { SEQUENCE_BYTES = 4 };
    const char *type = "IDAT";
    size_t head = 0; // in each, before the data
    for (bool ended = false;;) {
        const uint8_t *chunk = next_chunk(reader, error);
        if (!chunk) return false;
        if (png_chunk_is(chunk, "IEND")) return true;
        if (begins_first_frame(reader, chunk)) {
            type = "fdAT", head = SEQUENCE_BYTES, ended = false, *size = 0;
        } else if (png_chunk_is(chunk, type) && !ended && load32(chunk) >= head) {
            size_t length = load32(chunk) - head;
            memmove(reader->reading->source->bytes.data + *size, chunk + PNG_CHUNK_HEAD + head,
                    length);
            *size += length;
        } else {
            ended = true;
            if (!take_other(reader->reading, chunk, error)) return false;
        }
    }
}

// Apple's variant stores blue first, multiplied by alpha.
static void convert_apple(Image *image) {
    size_t step = image_channels(image);
    if (step < 3 || image->depth != 8) return;
    for (uint8_t *at = image->samples; at < image->samples + image_pixels(image) * step; at += step)
        memcpy(at, (uint8_t[]){at[2], at[1], at[0]}, 3);
    if (step == 4) samples_unmultiply(image, image);
}

static bool read_png(Reading *reading, Error *error) {
    PngReader reader = {.reading = reading};
    if (!read_front(&reader, error)) return false;
    if (reading->header_only) return true;
    size_t size = 0;
    if (!gather_pixel_data(&reader, &size, error) ||
        !source_end_at(reading->source, reader.next, error))
        return false;
    reading->source->bytes.size = size;
    Image *image = &reading->picture.image;
    if (!decode_pixels(image, reader.interlaced, reader.apple, &reading->source->bytes, error))
        return false;
    if (reader.apple) convert_apple(image);
    samples_pad_palette(image);
    return true;
}

static bool is_png(const Probe *probe) {
    return PROBE_HAS(probe, 0, "\x89") || PROBE_HAS(probe, 1, "PNG");
}

const PictureFormat png_format = {.recognises = is_png, .read = read_png, .may_move = true};
