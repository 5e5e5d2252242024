// BMP. stb_image misreads some of its many headers, so it gets the rows under one of version 4.
// It neither yields a palette's indices nor reads runs of them, so those are taken here.
#include "formats/picture/internal.h"

#include <stdlib.h>
#include <string.h>

// Offsets in a file of version 3 or later.
enum { START = 10, HEADER = 14, WIDTH = 18, HEIGHT = 22, PLANES = 26, BITS = 28, METHOD = 30 };
enum { DENSITY = 38, MASKS = 54, ALPHA_MASK = 66, SPACE = 70, V4_END = 122, PROFILE = 126 };
enum { OS2_HEADER = 12, V5_HEADER = 124 };
enum { METHOD_RUNS_8 = 1, METHOD_RUNS_4 = 2, METHOD_MASKS = 3, METHOD_ALPHA_MASKS = 6 };

// Fills in a zeroed header of version 4, from a file whose rows start at `start`.
static void restate_header(const uint8_t *file, size_t start, uint8_t *head) {
    uint32_t size = load32le(file + HEADER);
    memcpy(head, file, size == OS2_HEADER ? WIDTH : MIN(start, SPACE));
    if (size == OS2_HEADER)
        for (size_t i = 0; i < 3; i++) memcpy(head + WIDTH + 4 * i, file + WIDTH + 2 * i, 2);
    if (size == OS2_HEADER) memcpy(head + BITS, file + WIDTH + 6, 2);
    bool has_alpha = head[METHOD] == METHOD_ALPHA_MASKS ||
                     (head[METHOD] == METHOD_MASKS && HEADER + size >= SPACE);
    if (has_alpha) head[METHOD] = METHOD_MASKS;
    if (!has_alpha) store32le(head + ALPHA_MASK, 0);
    store32le(head + HEADER, V4_END - HEADER);
    store32le(head + START, V4_END);
}

// Row `y` of the file.
static uint8_t *row_of(const Image *image, const uint8_t *head, size_t y) {
    bool from_top = (int32_t)load32le(head + HEIGHT) < 0;
    return image->samples + (from_top ? y : image->height - 1 - y) * image->width;
}

// Pixels that the runs pass over keep index 0. Writers let runs spill into a row's padding.
static bool expand_runs(Source *source, uint64_t at, const uint8_t *head, Image *image,
                        Error *error) {
    enum { END_OF_ROW, END_OF_PICTURE, MOVE }; // what follows a count of 0, or else a literal count
    for (uint64_t x = 0, y = 0, bits = head[BITS]; y < image->height;) {
        if (!source_need(source, at + 2, "BMP", error)) return false;
        uint32_t run = source->bytes.data[at], code = source->bytes.data[at + 1];
        uint32_t count = run ? run : code > MOVE ? code : 0;
        size_t extra = run ? 0 : code == MOVE ? 2 : divide_up(count * bits, 16) * 2;
        if (!source_need(source, at + 2 + extra, "BMP", error)) return false;
        const uint8_t *data = source->bytes.data + at + (run ? 1 : 2);
        at += 2 + extra;
        for (uint32_t i = 0; i < count && x < image->width; i++)
            row_of(image, head, y)[x++] = sample_load(data, run ? i % (8 / bits) : i, bits);
        if (count) continue;
        if (code == END_OF_PICTURE) break;
        x = code == MOVE ? x + data[0] : 0;
        y += code == MOVE ? data[1] : 1;
    }
    return true;
}

static bool decode_colours(const uint8_t *head, const uint8_t *rows, size_t size, Image *image) {
    Bytes plain = {0};
    bytes_append(&plain, head, V4_END);
    bytes_append(&plain, rows, size);
    image->samples = stb_decode(&plain, image_channels(image));
    // Many writers put alpha in a pixel's spare byte. stb makes it opaque if it is zero throughout.
    bool opaque = image->samples && image->colour == COLOUR_RGBA;
    for (size_t i = 0; opaque && i < image_pixels(image); i++)
        opaque = image->samples[4 * i + 3] == 255;
    if (opaque) samples_flatten(image);
    return image->samples;
}

static bool read_rows(Source *source, uint64_t start, const uint8_t *head, Image *image,
                      Error *error) {
    uint32_t bits = head[BITS];
    if (head[METHOD] == METHOD_RUNS_8 || head[METHOD] == METHOD_RUNS_4)
        return image_allocate(image, error) && expand_runs(source, start, head, image, error);
    size_t pitch = divide_up((size_t)image->width * bits, 32) * 4, size = pitch * image->height;
    if (!source_need(source, start + size, "BMP", error)) return false;
    const uint8_t *rows = source->bytes.data + start;
    if (bits > 8)
        return decode_colours(head, rows, size, image) ||
               refuse_foreign("this kind of BMP", source->path, error);
    if (!image_allocate(image, error)) return false;
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = row_of(image, head, y);
        for (size_t x = 0; x < image->width; x++) row[x] = sample_load(rows + y * pitch, x, bits);
    }
    return true;
}

static bool read_bmp(Reading *reading, Error *error) {
    Source *source = reading->source;
    if (!source_need(source, PLANES, "BMP", error)) return false;
    uint64_t start = load32le(source->bytes.data + START);
    uint64_t table = (uint64_t)HEADER + load32le(source->bytes.data + HEADER);
    if (table < PLANES || start < table)
        return refuse_damaged("BMP", "its header is invalid", error);
    if (!source_need(source, start, "BMP", error)) return false;
    uint8_t head[V4_END] = {0};
    restate_header(source->bytes.data, (size_t)start, head);
    uint32_t bits = load16le(head + BITS), method = load32le(head + METHOD);
    Image *image = &reading->picture.image;
    *image = (Image){.width = load32le(head + WIDTH),
                     .height = llabs((int32_t)load32le(head + HEIGHT)), // negative from the top
                     .colour = bits == 32 || load32le(head + ALPHA_MASK) ? COLOUR_RGBA : COLOUR_RGB,
                     .depth = 8};
    if (!image_check_size(image->width, image->height, error)) return false;
    uint32_t runs = bits == 8 ? METHOD_RUNS_8 : bits == 4 ? METHOD_RUNS_4 : 0;
    if (method && method != (bits > 8 ? METHOD_MASKS : runs))
        return refuse_foreign("BMP with this compression", source->path, error);
    if (!bits || bits > 32 || (bits < 8 ? 8 % bits : bits % 8))
        return refuse_foreign("BMP of this depth", source->path, error);
    if (reading->header_only) return true;

    const uint8_t *file = source->bytes.data;
    if (bits <= 8) {
        size_t step = table == HEADER + OS2_HEADER ? 3 : 4;
        image->colour = COLOUR_INDEXED;
        image->palette_size = MIN((start - table) / step, 1U << bits);
        for (size_t i = 0; i < image->palette_size; i++)
            store32(image->palette[i], load32le(file + table + step * i) << 8 | 255);
    }
    for (size_t axis = 0; axis < 2; axis++)
        reading->density[axis] = MAX((int32_t)load32le(head + DENSITY + 4 * axis), 0);
    bool embeds = table >= HEADER + V5_HEADER && memcmp(file + SPACE, "DEBM", 4) == 0;
    uint64_t profile = embeds ? (uint64_t)HEADER + load32le(file + PROFILE) : 0;
    uint32_t size = embeds ? load32le(file + PROFILE + 4) : 0;
    if (!read_rows(source, start, head, image, error)) return false;
    samples_pad_palette(image);
    return source_need(source, profile + size, "BMP", error) &&
           reading_carry(reading, source->bytes.data + profile, (size_t)size, error);
}

static bool is_bmp(const Probe *probe) {
    return PROBE_HAS(probe, 0, "BM") && !bytes_are_text(probe->start, probe->size);
}

const PictureFormat bmp_format = {.recognises = is_bmp, .read = read_bmp};
