// TIFF, through libtiff. The first half reads a directory's picture, and the second finds the one
// picture among a file's directories.
#include "base/maths.h"
#include "formats/picture/internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

// A tag's value or its default, or else zero.
static uint32_t tiff_short(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t tiff_long(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool tiff_damaged(Error *error) {
    return refuse_damaged("TIFF", "its header or picture data is invalid", error);
}

// A tile may be larger than its image, but not so large that a small file takes much memory.
enum { MAX_SPARE_BYTES = 1 << 26 };

// What a pixel's samples mean.
typedef struct {
    uint32_t model;            // a PHOTOMETRIC value
    uint32_t samples, colours; // the colours come first
    uint32_t alpha;            // its place among the samples, or 0 for none
    bool premultiplied;
} Layout;

// Either it is subsampled, or its second channel's zero lies in the middle.
static bool has_chroma(TIFF *tiff) {
    uint16_t step;
    float *range;
    return TIFFGetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, &step, &step) ||
           (TIFFGetField(tiff, TIFFTAG_REFERENCEBLACKWHITE, &range) && 4 * range[2] > range[3]);
}

// The tag is required, but some writers leave it out.
static uint32_t find_model(TIFF *tiff) {
    uint16_t model, inks, *map;
    if (TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &model)) return model;
    uint32_t method = tiff_short(tiff, TIFFTAG_COMPRESSION);
    uint32_t samples = tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (samples == 3 && has_chroma(tiff)) {
        // libtiff converts these, and has taken them for grey with two extra channels.
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 0, &model);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
        return PHOTOMETRIC_YCBCR;
    }
    if (samples >= 4 && TIFFGetField(tiff, TIFFTAG_INKSET, &inks)) return PHOTOMETRIC_SEPARATED;
    if (samples >= 3) return PHOTOMETRIC_RGB;
    if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &map, &map, &map)) return PHOTOMETRIC_PALETTE;
    bool is_fax = method == COMPRESSION_CCITTRLE || method == COMPRESSION_CCITTFAX3 ||
                  method == COMPRESSION_CCITTFAX4;
    return is_fax ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
}

static Layout find_layout(TIFF *tiff) {
    uint32_t model = find_model(tiff);
    Layout layout = {.model = model,
                     .samples = tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL),
                     .colours = model == PHOTOMETRIC_SEPARATED                           ? 4
                                : model == PHOTOMETRIC_RGB || model == PHOTOMETRIC_YCBCR ? 3
                                                                                         : 1};
    uint16_t count = 0, *kinds = NULL;
    if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || !count) {
        count = 0;
        if (layout.samples > layout.colours) layout.alpha = layout.colours; // as writers mean it
    }
    for (uint32_t i = 0; !layout.alpha && i < count && layout.colours + i < layout.samples; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) layout.alpha = layout.colours + i;
        layout.premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
    }
    return layout;
}

// Gives the image its format, with CMYK as RGBA and an index with alpha as grey, or names what
// cannot be read.
static const char *choose_format(TIFF *tiff, Layout layout, Image *image) {
    uint32_t model = layout.model, depth = image->depth;
    uint32_t number = tiff_short(tiff, TIFFTAG_SAMPLEFORMAT);
    if (!TIFFIsCODECConfigured(tiff_short(tiff, TIFFTAG_COMPRESSION)))
        return "TIFF with this compression";
    if (number != SAMPLEFORMAT_UINT && number != SAMPLEFORMAT_VOID)
        return "floating-point or signed TIFF";
    if (model == PHOTOMETRIC_MINISBLACK || model == PHOTOMETRIC_MINISWHITE)
        image->colour = layout.alpha ? COLOUR_GREY_ALPHA : COLOUR_GREY;
    else if (model == PHOTOMETRIC_RGB || model == PHOTOMETRIC_YCBCR)
        image->colour = layout.alpha ? COLOUR_RGBA : COLOUR_RGB;
    else if (model == PHOTOMETRIC_PALETTE && depth <= 8)
        image->colour = layout.alpha ? COLOUR_GREY_ALPHA : COLOUR_INDEXED;
    else if (model == PHOTOMETRIC_SEPARATED && tiff_short(tiff, TIFFTAG_INKSET) == INKSET_CMYK)
        image->colour = COLOUR_RGBA;
    else
        return "TIFF in this colour model";
    bool narrow = (image_channels(image) == 1 || model == PHOTOMETRIC_PALETTE) &&
                  (depth == 1 || depth == 2 || depth == 4);
    bool whole = layout.samples >= layout.colours;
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

// Where one of a pixel's samples goes.
typedef struct {
    uint32_t sample;
    Image *image;
    uint32_t channel;
} Lane;

// A strip or a tile, with `samples` to a pixel.
typedef struct {
    uint32_t x, y, width, height, samples;
    size_t stride;
    uint8_t *data;
} Block;

static void copy_lane(const Block *block, Lane lane) {
    Image *image = lane.image;
    uint32_t channels = image_channels(image), depth = image->depth;
    size_t width = MIN(block->width, image->width - block->x);
    for (size_t y = 0; y < block->height && block->y + y < image->height; y++) {
        const uint8_t *row = block->data + y * block->stride;
        const uint16_t *wide = (const void *)row; // libtiff gives the host's byte order
        size_t to = ((block->y + y) * image->width + block->x) * channels + lane.channel;
        size_t from = block->samples > 1 ? lane.sample : 0;
        for (size_t x = 0; x < width; x++, from += block->samples, to += channels)
            sample_store(image, to, depth == 16 ? wide[from] : sample_load(row, from, depth));
    }
}

static bool read_blocks(TIFF *tiff, const Lane *lanes, size_t lane_count, Error *error) {
    const Image *image = lanes[0].image;
    bool tiled = TIFFIsTiled(tiff);
    bool planar = tiff_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    Block block = {.width = tiled ? tiff_long(tiff, TIFFTAG_TILEWIDTH) : image->width,
                   .height = tiff_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                   .samples = planar ? 1 : tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL),
                   .stride = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff)};
    uint64_t size = tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
    if (!size || size > 4 * image_pixels(image) * image_pixel_bytes(image) + MAX_SPARE_BYTES)
        return tiff_damaged(error);
    if (!(block.data = allocate(size, 1, error))) return false;
    uint64_t across = divide_up(image->width, block.width);
    uint64_t count = across * divide_up(image->height, block.height);
    bool ok = true;
    for (uint64_t i = 0; ok && i < count; i++) {
        block.x = i % across * block.width;
        block.y = i / across * block.height;
        for (const Lane *lane = lanes; ok && lane < lanes + lane_count; lane++) {
            if (planar || lane == lanes)
                ok = (tiled ? TIFFReadTile(tiff, block.data, block.x, block.y, 0, lane->sample)
                            : TIFFReadEncodedStrip(tiff, lane->sample * count + i, block.data,
                                                   -1)) > 0;
            if (ok) copy_lane(&block, *lane);
        }
    }
    free(block.data);
    return ok || tiff_damaged(error);
}

// Only libtiff's 8-bit interface expands subsampled chroma. Given the file's own orientation, it
// leaves the rows as they are stored.
static bool read_ycbcr(TIFF *tiff, Image *image, Error *error) {
    *image =
        (Image){.width = image->width, .height = image->height, .colour = COLOUR_RGBA, .depth = 8};
    if (!image_allocate(image, error)) return false;
    uint32_t *pixels = (void *)image->samples;
    if (!TIFFReadRGBAImageOriented(tiff, image->width, image->height, pixels,
                                   (int)tiff_short(tiff, TIFFTAG_ORIENTATION), true))
        return tiff_damaged(error);
    for (size_t i = 0; i < image_pixels(image); i++) store32le(image->samples + 4 * i, pixels[i]);
    samples_flatten(image);
    return true;
}

// An image has four channels at most, so the alpha of CMYK goes to `alpha`, and waits there.
static bool read_samples(TIFF *tiff, Layout layout, Image *image, Image *alpha, Error *error) {
    Lane lanes[5], *last = lanes + layout.colours;
    for (uint32_t c = 0; c < layout.colours; c++) lanes[c] = (Lane){c, image, c};
    *last = (Lane){layout.alpha, image, layout.colours};
    if (layout.alpha && layout.model == PHOTOMETRIC_SEPARATED) {
        *alpha = (Image){.width = image->width, .height = image->height, .depth = image->depth};
        *last = (Lane){layout.alpha, alpha, 0};
        if (!image_allocate(alpha, error)) return false;
    }
    return image_allocate(image, error) &&
           read_blocks(tiff, lanes, layout.colours + (layout.alpha != 0), error);
}

// Ink, and grey whose zero is white, count down from white.
static void invert(Image *image, uint32_t colours) {
    size_t bytes = image_pixel_bytes(image), flipped = colours * bytes / image_channels(image);
    uint8_t flip = (uint8_t)((1U << image->depth) - 1);
    for (size_t at = 0, end = image_pixels(image) * bytes; at < end; at += bytes)
        for (size_t i = at; i < at + flipped; i++) image->samples[i] ^= flip;
}

static bool read_pixels(TIFF *tiff, Layout layout, Image *image, Image *alpha, Error *error) {
    uint32_t model = layout.model;
    if (model == PHOTOMETRIC_YCBCR) return read_ycbcr(tiff, image, error);
    if (!read_samples(tiff, layout, image, alpha, error)) return false;
    if (model == PHOTOMETRIC_PALETTE) take_palette(tiff, image);
    if (model == PHOTOMETRIC_PALETTE && layout.alpha && !look_up_colours(image, error))
        return false;
    samples_pad_palette(image);
    if (layout.premultiplied) samples_unmultiply(image, alpha->samples ? alpha : image);
    if (model == PHOTOMETRIC_SEPARATED || model == PHOTOMETRIC_MINISWHITE)
        invert(image, layout.colours);
    return true;
}

static bool add_alpha(Image *image, const Image *alpha, Error *error) {
    Image full = *image;
    full.colour = COLOUR_RGBA;
    if (!image_allocate(&full, error)) return false;
    size_t size = image_pixel_bytes(alpha);
    for (size_t i = 0; i < image_pixels(image); i++) {
        memcpy(full.samples + 4 * size * i, image->samples + 3 * size * i, 3 * size);
        memcpy(full.samples + 4 * size * i + 3 * size, alpha->samples + size * i, size);
    }
    image_free(image);
    *image = full;
    return true;
}

// The picture in the current directory.
static bool read_directory(TIFF *tiff, Reading *reading, Error *error) {
    Image *image = &reading->picture.image;
    *image = (Image){.width = tiff_long(tiff, TIFFTAG_IMAGEWIDTH),
                     .height = tiff_long(tiff, TIFFTAG_IMAGELENGTH),
                     .depth = tiff_short(tiff, TIFFTAG_BITSPERSAMPLE)};
    reading->orientation = tiff_short(tiff, TIFFTAG_ORIENTATION);
    Layout layout = find_layout(tiff);
    const char *kind = choose_format(tiff, layout, image);
    if (kind) return refuse_foreign(kind, reading->source->path, error);
    if (!image_check_size(image->width, image->height, error)) return false;
    if (reading->header_only) return true;

    if (layout.samples > layout.colours + (layout.alpha != 0))
        reading->picture.warning = "an extra channel is left out, as the file does not mark it as "
                                   "the picture's transparency";
    reading->has_inks = layout.model == PHOTOMETRIC_SEPARATED;
    uint32_t unit = tiff_short(tiff, TIFFTAG_RESOLUTIONUNIT), size = 0;
    float density;
    for (uint32_t axis = 0; axis < 2; axis++)
        if (unit != RESUNIT_NONE && TIFFGetField(tiff, TIFFTAG_XRESOLUTION + axis, &density))
            reading->density[axis] = pixels_per_metre(density, unit == RESUNIT_CENTIMETER);
    void *profile = NULL;
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile);
    Image alpha = {0};
    bool ok = read_pixels(tiff, layout, image, &alpha, error) &&
              reading_carry(reading, profile, size, error) &&
              (!alpha.samples || add_alpha(image, &alpha, error));
    image_free(&alpha);
    return ok;
}

// A pyramid that halves the longest side has 17 levels.
enum { MAX_PAGES = 32, MAX_CHILDREN = 32 };
enum { PHOTOMETRIC_LINEAR_RAW = 34892 }; // from DNG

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

// A directory that is not marked as a thumbnail or a mask.
typedef struct {
    uint64_t offset;
    uint32_t width, height;
} Page;

typedef struct {
    Page pages[MAX_PAGES]; // the largest is first
    Page opening;          // the first in the file
    size_t count;
    bool is_raw;
} Contents;

static bool is_page(TIFF *tiff) {
    return !(tiff_long(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static void add_page(TIFF *tiff, Contents *contents) {
    uint32_t model = tiff_short(tiff, TIFFTAG_PHOTOMETRIC);
    contents->is_raw |= model == PHOTOMETRIC_CFA || model == PHOTOMETRIC_LINEAR_RAW;
    if (contents->count == MAX_PAGES) return;
    Page page = {TIFFCurrentDirOffset(tiff), tiff_long(tiff, TIFFTAG_IMAGEWIDTH),
                 tiff_long(tiff, TIFFTAG_IMAGELENGTH)};
    Page *first = contents->pages, *next = first + contents->count++;
    *next = page;
    if (next == first) contents->opening = page;
    if ((uint64_t)page.width * page.height > (uint64_t)first->width * first->height)
        *next = *first, *first = page;
}

// A page's children are its own reductions or layers, but a thumbnail's may hold the picture.
static void list_pages(TIFF *tiff, Contents *contents) {
    uint64_t children[MAX_CHILDREN], *offsets;
    size_t child_count = 0;
    do {
        uint16_t count;
        if (is_page(tiff))
            add_page(tiff, contents);
        else if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets))
            for (size_t i = 0; i < count && child_count < MAX_CHILDREN; i++)
                children[child_count++] = offsets[i];
    } while (contents->count < MAX_PAGES && TIFFReadDirectory(tiff));
    for (size_t i = 0; i < child_count; i++)
        if (TIFFSetSubDirectory(tiff, children[i]) && is_page(tiff)) add_page(tiff, contents);
}

// Whether it is smaller, and of the same proportions but for the rounding of each side.
static bool could_reduce(Page whole, Page small) {
    uint64_t across = (uint64_t)small.width * whole.height;
    uint64_t down = (uint64_t)small.height * whole.width;
    return (small.width < whole.width || small.height < whole.height) &&
           MAX(across, down) - MIN(across, down) < (uint64_t)whole.width + whole.height;
}

// The mean colour on black, to 8 bits, of one cell of a grid that has `side` cells a side.
static void find_mean(const Image *image, size_t side, size_t cell, int64_t mean[3]) {
    enum { MOST_SAMPLES = 64 }; // along a side
    size_t left = cell % side * image->width / side, top = cell / side * image->height / side;
    size_t width = MAX(image->width / side, 1), height = MAX(image->height / side, 1);
    size_t across = MIN(width, MOST_SAMPLES), down = MIN(height, MOST_SAMPLES);
    mean[0] = mean[1] = mean[2] = 0;
    for (size_t i = 0; i < across * down; i++) {
        Rgba colour;
        size_t x = left + i % across * width / across, y = top + i / across * height / down;
        image_read(image, y * image->width + x, 1, &colour);
        mean[0] += rgba_on_black(colour.r, colour.a, UINT8_MAX);
        mean[1] += rgba_on_black(colour.g, colour.a, UINT8_MAX);
        mean[2] += rgba_on_black(colour.b, colour.a, UINT8_MAX);
    }
    for (size_t c = 0; c < 3; c++) mean[c] /= (int64_t)MAX(across * down, 1);
}

// A writer may reduce by dropping pixels, so the fewer that a cell has, the more its mean may
// stray.
static bool looks_alike(const Image *whole, const Image *small) {
    enum { MOST_CELLS = 8, LEAST_SLACK = 8, SLACK_OF_A_PIXEL = 128 };
    size_t side = MAX(MIN(MIN(small->width, small->height) / 4, MOST_CELLS), 1);
    size_t cells = side * side, difference = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        int64_t a[3], b[3];
        find_mean(whole, side, cell, a);
        find_mean(small, side, cell, b);
        for (size_t c = 0; c < 3; c++) difference += llabs(a[c] - b[c]);
    }
    size_t slack = LEAST_SLACK + SLACK_OF_A_PIXEL / integer_sqrt(image_pixels(small) / side / side);
    return difference <= 3 * cells * slack;
}

static bool read_page(TIFF *tiff, Page page, Reading *reading, Error *error) {
    return TIFFSetSubDirectory(tiff, page.offset) ? read_directory(tiff, reading, error)
                                                  : tiff_damaged(error);
}

static bool refuse_pages(const Reading *reading, Error *error) {
    return refuse_format("TIFF of several pages", CONVERT_PAGES, reading->source->path, error);
}

// Many pyramids do not mark their levels, and only the pixels tell those from other pictures. Where
// the first will do, this is given only that, which then takes the place of a `whole` unlike it.
static bool check_is_reduction(TIFF *tiff, Page page, Reading *whole, Error *error) {
    Reading small = {.source = whole->source};
    bool ok = read_page(tiff, page, &small, error);
    if (ok && !looks_alike(&whole->picture.image, &small.picture.image)) {
        ok = whole->takes_first || refuse_pages(whole, error);
        Reading large = *whole;
        *whole = small;
        small = large;
    }
    picture_free(&small.picture);
    return ok;
}

static bool read_picture(TIFF *tiff, Reading *reading, Error *error) {
    const Bytes *file = &reading->source->bytes;
    Contents contents = {0};
    list_pages(tiff, &contents);
    // Some raw files show libtiff only a preview. Canon's does not even mark it as one.
    if (contents.is_raw || !contents.count || memcmp(file->data + 8, "CR\2", 3) == 0)
        return refuse_format("camera raw, or TIFF that holds only a preview,", CONVERT_BY_EXPORT,
                             reading->source->path, error);
    const Page *pages = contents.pages;
    const bool takes_first = reading->takes_first;
    for (size_t i = 1; i < contents.count; i++)
        if (contents.count == MAX_PAGES || !could_reduce(pages[0], pages[i]))
            return takes_first ? read_page(tiff, contents.opening, reading, error)
                               : refuse_pages(reading, error);
    bool ok = read_page(tiff, pages[0], reading, error);
    for (size_t i = 1; ok && !reading->header_only && i < contents.count; i++)
        if (!takes_first || pages[i].offset == contents.opening.offset)
            ok = check_is_reduction(tiff, pages[i], reading, error);
    return ok;
}

static bool read_tiff(Reading *reading, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence);
    if (!source_fill(reading->source, SIZE_MAX, error)) return false;
    Cursor cursor = {.file = &reading->source->bytes};
    TIFF *tiff =
        TIFFClientOpen("", "rm", &cursor, on_read, on_read, on_seek, on_close, on_size, NULL, NULL);
    bool ok = tiff ? read_picture(tiff, reading, error) : tiff_damaged(error);
    if (tiff) TIFFClose(tiff);
    return cursor.ran_out ? refuse_truncated("TIFF", error) : ok;
}

static bool is_tiff(const Probe *probe) {
    return PROBE_HAS(probe, 0, "II*\0") || PROBE_HAS(probe, 0, "MM\0*") ||
           PROBE_HAS(probe, 0, "II+\0") || PROBE_HAS(probe, 0, "MM\0+");
}

const PictureFormat tiff_format = {.recognises = is_tiff, .read = read_tiff};
