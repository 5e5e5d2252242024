// TIFF, through libtiff. This finds the one picture among a file's directories.
#include "base/maths.h"
#include "formats/picture/internal.h"
#include "formats/picture/tiff_page.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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
    return TIFFSetSubDirectory(tiff, page.offset) ? tiff_read_page(tiff, reading, error)
                                                  : tiff_damaged(error);
}

static bool refuse_pages(const Reading *reading, Error *error) {
    return refuse_format("TIFF of several pages", CONVERT_PAGES, reading->source->path, error);
}

// Many pyramids do not mark their levels, and only the pixels tell those from other pictures.
static bool check_is_reduction(TIFF *tiff, Page page, const Reading *whole, Error *error) {
    Reading small = {.source = whole->source};
    bool ok =
        read_page(tiff, page, &small, error) &&
        (looks_alike(&whole->picture.image, &small.picture.image) || refuse_pages(whole, error));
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
    for (size_t i = 1; i < contents.count; i++)
        if (contents.count == MAX_PAGES || !could_reduce(pages[0], pages[i]))
            return refuse_pages(reading, error);
    bool ok = read_page(tiff, pages[0], reading, error);
    for (size_t i = 1; ok && !reading->header_only && i < contents.count; i++)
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
