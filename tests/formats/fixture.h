// Generated images and files, and a scratch folder to hold them.
#pragma once

#include "base/maths.h"
#include "check.h"
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"

#include <stdio.h>
#include <unistd.h>

#include <jpeglib.h>
#include <lcms2.h>

// For a call that reports to `problem`.
#define EXPECT(condition) CHECK(condition, "%s (last error: %s)", #condition, problem.message)

// Each test runs in an empty folder of its own.
#define SCRATCH_TEST(name) TEST_BETWEEN(name, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

extern Error problem;
void assert_says(const char *part);

typedef struct {
    ColourType colour;
    uint32_t depth;
    bool keyed; // has a tRNS chunk
} Kind;

enum { KIND_COUNT = 26 };
extern const Kind kinds[KIND_COUNT];
#define RGB8 ((Kind){COLOUR_RGB, 8, false})

// Bands of noise, ramps and flat colour, so that every filter and block type has a use.
Image make_image(uint32_t width, uint32_t height, Kind kind, uint64_t seed);
void assert_same_image(const Image *a, const Image *b);

// That a pixel has this 8-bit colour, to within a level or two.
void assert_near(const Image *image, size_t pixel, int red, int green, int blue);

Bytes bytes_of_profile(cmsHPROFILE profile); // which it closes

// For RGB or CMYK, as a table that cannot be inverted. All that it shows is grey: in CMYK, cyan
// alone has a lightness of 50, which is 119 in sRGB.
Bytes table_profile(cmsColorSpaceSignature space);

void put_file(const char *path, const void *data, size_t size);
void put_text(const char *path, const char *text);
Bytes get_file(const char *path); // with a zero byte past the end
void assert_file_is(const char *path, const char *text);
// Takes the mark out of a palette that has one.
void drop_mark(Bytes *file);
size_t count_files(const char *folder);

Picture read_bytes(const Bytes *file);
// As Wanted.least_side allows.
Picture read_reduced(const Bytes *file, uint32_t least_side, size_t *held_pixels);
void assert_refused(const void *data, size_t size, const char *part);
void insert_bytes(Bytes *file, size_t offset, const void *data, size_t size);

// That the picture has an ICC profile, and this density in pixels a metre, or none if it is 0.
void assert_carries(const Picture *picture, uint32_t across, uint32_t down);

Bytes png_of(const Image *image, const Metadata *metadata);
uint8_t *find_chunk(const Bytes *png, const char *type);
void insert_chunk(Bytes *png, const char *before, const char *type, const void *data, size_t size);

typedef struct {
    J_COLOR_SPACE space;
    int across, down; // luma's sampling
    bool progressive, arithmetic;
    bool planar; // a scan for each of three components
    unsigned restart_interval;
    const jpeg_scan_info *scans; // a progression of its own
    int scan_count;
} JpegRecipe;

// From 8-bit grey or RGB, or CMYK given as RGBA.
Bytes jpeg_by(const Image *image, JpegRecipe recipe);

// Baseline, from 8-bit RGB. Its first segment is JFIF's.
enum { JFIF_END = 20 };
Bytes jpeg_of(const Image *image);
void insert_segment(Bytes *jpeg, uint8_t marker, const void *data, size_t size);

// With the JPEG prefix. A `dpi` of zero leaves the resolution out; it is twice as much down.
Bytes exif_of(uint32_t orientation, uint32_t dpi);
