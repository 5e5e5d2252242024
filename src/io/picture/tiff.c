// TIFF, through libtiff.
#include "io/picture/reader.h"
#include "io/picture/samples.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

// A tile may be larger than its image, but not so large that a small file takes much memory.
enum { MAX_SPARE_BYTES = 1 << 26 };

typedef struct {
    const Bytes *file;
    uint64_t at;
    bool ran_out;
} Cursor;

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t size) {
    Cursor *cursor = handle;
    uint64_t at = MIN(cursor->at, cursor->file->size);
    size_t count = MIN((uint64_t)size, cursor->file->size - at);
    memcpy(to, cursor->file->data + at, count);
    cursor->at += count;
    cursor->ran_out |= count < (size_t)size;
    return (tmsize_t)count;
}

static toff_t on_size(thandle_t handle) { return ((Cursor *)handle)->file->size; }
static int on_close(thandle_t handle) { return !handle; }

static toff_t on_seek(thandle_t handle, toff_t offset, int from) {
    Cursor *cursor = handle;
    return cursor->at = offset + (from == SEEK_CUR   ? cursor->at
                                  : from == SEEK_END ? on_size(handle)
                                                     : 0);
}

static void silence(void) {
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
}

static uint32_t get_short(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t get_long(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool is_page(TIFF *tiff) {
    return !(get_long(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

// The kind of the sample that follows the colours. With no tag, a writer means plain alpha.
static uint32_t extra_sample(TIFF *tiff, uint32_t colours) {
    uint16_t count = 0, *kinds = NULL;
    if (get_short(tiff, TIFFTAG_SAMPLESPERPIXEL) <= colours) return EXTRASAMPLE_UNSPECIFIED;
    return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count
               ? kinds[0]
               : EXTRASAMPLE_UNASSALPHA;
}

// Gives the image its format, with CMYK as RGBA and an index with alpha as grey, or names what
// cannot be read.
static const char *choose_format(TIFF *tiff, Image *image) {
    uint32_t model = get_short(tiff, TIFFTAG_PHOTOMETRIC), depth = image->depth;
    uint32_t number = get_short(tiff, TIFFTAG_SAMPLEFORMAT);
    if (!TIFFIsCODECConfigured(get_short(tiff, TIFFTAG_COMPRESSION)))
        return "TIFF with this compression";
    if (number != SAMPLEFORMAT_UINT && number != SAMPLEFORMAT_VOID)
        return "floating-point or signed TIFF";
    if (model == PHOTOMETRIC_MINISBLACK || model == PHOTOMETRIC_MINISWHITE)
        image->colour = extra_sample(tiff, 1) ? COLOUR_GREY_ALPHA : COLOUR_GREY;
    else if (model == PHOTOMETRIC_RGB || model == PHOTOMETRIC_YCBCR)
        image->colour = extra_sample(tiff, 3) ? COLOUR_RGBA : COLOUR_RGB;
    else if (model == PHOTOMETRIC_PALETTE && depth <= 8)
        image->colour = extra_sample(tiff, 1) ? COLOUR_GREY_ALPHA : COLOUR_INDEXED;
    else if (model == PHOTOMETRIC_SEPARATED && !extra_sample(tiff, 4))
        image->colour = COLOUR_RGBA;
    else
        return "TIFF in this colour model";
    uint32_t channels = image_channels(image);
    bool narrow =
        (channels == 1 || model == PHOTOMETRIC_PALETTE) && (depth == 1 || depth == 2 || depth == 4);
    bool whole = get_short(tiff, TIFFTAG_SAMPLESPERPIXEL) >= channels;
    return whole && (narrow || depth == 8 || depth == 16) ? NULL : "TIFF of this depth";
}

static void take_palette(TIFF *tiff, Image *image) {
    uint16_t *map[3], highest = 0;
    if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2])) return;
    image->palette_size = 1U << image->depth;
    for (size_t i = 0; i < 3 * image->palette_size; i++) highest |= map[i % 3][i / 3];
    for (size_t i = 0; i < 4 * image->palette_size; i++) // old writers put 8 bits in the low byte
        image->palette[i / 4][i % 4] =
            i % 4 == 3 ? 255 : map[i % 4][i / 4] >> (highest > 255 ? 8 : 0);
}

// A PNG has no alpha beside an index, so the pairs become RGBA.
static bool look_up_colours(Image *image, Error *error) {
    Image full = {
        .width = image->width, .height = image->height, .colour = COLOUR_RGBA, .depth = 8};
    if (!image_allocate(&full, error)) return false;
    for (size_t i = 0; i < image_pixels(image); i++) {
        memcpy(full.samples + 4 * i, image->palette[image->samples[2 * i]], 3);
        full.samples[4 * i + 3] = image->samples[2 * i + 1] * (255 / ((1U << image->depth) - 1));
    }
    image_free(image);
    *image = full;
    return true;
}

// A strip or a tile: `samples` to a pixel, of which the first is the image's channel `plane`.
typedef struct {
    uint32_t x, y, width, height, plane, samples;
    size_t stride;
    uint8_t *data;
} Block;

// The first `inverted` channels count down from white.
static void copy_block(const Block *block, uint32_t inverted, Image *image) {
    uint32_t channels = image_channels(image), depth = image->depth;
    size_t width = MIN(block->width, image->width - block->x);
    for (size_t y = 0; y < block->height && block->y + y < image->height; y++) {
        const uint8_t *row = block->data + y * block->stride;
        const uint16_t *wide = (const void *)row; // libtiff gives the host's byte order
        size_t to = ((block->y + y) * image->width + block->x) * channels + block->plane;
        for (size_t c = 0; c < block->samples && c < channels; c++) {
            uint32_t flip = block->plane + c < inverted ? (1U << depth) - 1 : 0;
            for (size_t x = 0, from = c; x < width; x++, from += block->samples)
                sample_store(image, to + x * channels + c,
                             flip ^ (depth == 16 ? wide[from] : sample_load(row, from, depth)));
        }
    }
}

static bool damaged(Error *error) {
    return refuse_damaged("TIFF", "its header or picture data is invalid", error);
}

static bool read_blocks(TIFF *tiff, uint32_t inverted, Image *image, Error *error) {
    bool tiled = TIFFIsTiled(tiff);
    bool planar = get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    Block block = {.width = tiled ? get_long(tiff, TIFFTAG_TILEWIDTH) : image->width,
                   .height = get_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                   .samples = planar ? 1 : get_short(tiff, TIFFTAG_SAMPLESPERPIXEL),
                   .stride = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff)};
    uint64_t size = tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    if (!size || size > 4 * image_pixels(image) * image_pixel_bytes(image) + MAX_SPARE_BYTES)
        return damaged(error);
    if (!(block.data = allocate(size, 1, error))) return false;
    uint64_t across = divide_up(image->width, block.width);
    uint64_t count = across * divide_up(image->height, block.height);
    bool ok = true;
    for (uint64_t i = 0; ok && i < count * (planar ? image_channels(image) : 1); i++) {
        block.plane = i / count;
        block.x = i % across * block.width;
        block.y = i % count / across * block.height;
        ok = (tiled ? TIFFReadTile(tiff, block.data, block.x, block.y, 0, block.plane)
                    : TIFFReadEncodedStrip(tiff, i, block.data, -1)) > 0;
        if (ok) copy_block(&block, inverted, image);
    }
    free(block.data);
    return ok || damaged(error);
}

// Only libtiff's 8-bit interface expands subsampled chroma. Given the file's own orientation, it
// leaves the rows as they are stored.
static bool read_ycbcr(TIFF *tiff, Image *image, Error *error) {
    *image =
        (Image){.width = image->width, .height = image->height, .colour = COLOUR_RGBA, .depth = 8};
    if (!image_allocate(image, error)) return false;
    uint32_t *pixels = (void *)image->samples;
    if (!TIFFReadRGBAImageOriented(tiff, image->width, image->height, pixels,
                                   (int)get_short(tiff, TIFFTAG_ORIENTATION), true))
        return damaged(error);
    for (size_t i = 0; i < image_pixels(image); i++) store32le(image->samples + 4 * i, pixels[i]);
    samples_flatten(image);
    return true;
}

static bool read_pixels(TIFF *tiff, Image *image, Error *error) {
    uint32_t model = get_short(tiff, TIFFTAG_PHOTOMETRIC);
    if (model == PHOTOMETRIC_YCBCR) return read_ycbcr(tiff, image, error);
    uint32_t inverted = model == PHOTOMETRIC_SEPARATED ? 4 : model == PHOTOMETRIC_MINISWHITE;
    if (!image_allocate(image, error) || !read_blocks(tiff, inverted, image, error)) return false;
    if (model == PHOTOMETRIC_PALETTE) take_palette(tiff, image);
    if (model == PHOTOMETRIC_PALETTE && image->colour != COLOUR_INDEXED &&
        !look_up_colours(image, error))
        return false;
    samples_pad_palette(image);
    if (model == PHOTOMETRIC_SEPARATED) samples_flatten(image);
    if (image_channels(image) % 2 == 0 && extra_sample(tiff, 1) == EXTRASAMPLE_ASSOCALPHA)
        samples_unmultiply(image);
    return true;
}

static bool read_page(TIFF *tiff, Reading *reading, Error *error) {
    const char *path = reading->source->path;
    // A raw file opens with a preview. Canon's says so only by two letters.
    if (!is_page(tiff) || memcmp(reading->source->bytes.data + 8, "CR\2", 3) == 0)
        return refuse_foreign("camera raw, or TIFF that opens with a preview,", path, error);
    Image *image = &reading->picture.image;
    *image = (Image){.width = get_long(tiff, TIFFTAG_IMAGEWIDTH),
                     .height = get_long(tiff, TIFFTAG_IMAGELENGTH),
                     .depth = get_short(tiff, TIFFTAG_BITSPERSAMPLE)};
    reading->orientation = get_short(tiff, TIFFTAG_ORIENTATION);
    const char *kind = choose_format(tiff, image);
    if (kind) return refuse_foreign(kind, path, error);
    if (!image_check_size(image->width, image->height, error)) return false;
    while (reading->header_only && TIFFReadDirectory(tiff))
        if (is_page(tiff))
            return refuse_format("TIFF of several pages", CONVERT_PAGES, path, error);
    if (reading->header_only) return true;

    uint32_t unit = get_short(tiff, TIFFTAG_RESOLUTIONUNIT), size = 0;
    float density;
    for (uint32_t axis = 0; axis < 2; axis++)
        if (unit != RESUNIT_NONE && TIFFGetField(tiff, TIFFTAG_XRESOLUTION + axis, &density))
            reading->density[axis] = pixels_per_metre(density, unit == RESUNIT_CENTIMETER);
    void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile);
    return read_pixels(tiff, image, error) && reading_carry(reading, profile, size, error);
}

static bool read_tiff(Reading *reading, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence);
    if (!source_fill(reading->source, SIZE_MAX, error)) return false;
    Cursor cursor = {.file = &reading->source->bytes};
    TIFF *tiff =
        TIFFClientOpen("", "rm", &cursor, on_read, on_read, on_seek, on_close, on_size, NULL, NULL);
    bool ok = tiff ? read_page(tiff, reading, error) : damaged(error);
    if (tiff) TIFFClose(tiff);
    return cursor.ran_out ? refuse_truncated("TIFF", error) : ok;
}

static bool is_tiff(const Probe *probe) {
    return PROBE_HAS(probe, 0, "II*\0") || PROBE_HAS(probe, 0, "MM\0*") ||
           PROBE_HAS(probe, 0, "II+\0") || PROBE_HAS(probe, 0, "MM\0+");
}

const PictureFormat tiff_format = {.recognises = is_tiff, .read = read_tiff};
