#include "fixture.h"

#include <tiffio.h>

typedef struct {
    uint16_t model, compression, extra;
    bool tiled, planar;
    const char *mode;
} Layout;

static const Layout plain = {
    .compression = COMPRESSION_NONE, .extra = EXTRASAMPLE_UNASSALPHA, .mode = "w"};

static void describe(TIFF *tiff, const Image *image, Layout layout) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image->height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, image->depth);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image_channels(image));
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout.model);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, layout.compression);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    if (image_channels(image) % 2 == 0 && layout.model != PHOTOMETRIC_SEPARATED)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &layout.extra);
    if (layout.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, layout.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (layout.model == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    uint16_t map[3][256];
    for (size_t i = 0; i < 256; i++)
        for (size_t c = 0; c < 3; c++) map[c][i] = image->palette[i][c] * 257;
    if (image->palette_size) TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0], map[1], map[2]);
}

static void write_block(TIFF *tiff, const Image *image, Layout layout, uint32_t left, uint32_t top,
                        uint16_t plane) {
    size_t channels = image_channels(image), samples = layout.planar ? 1 : channels;
    size_t width = layout.tiled ? 16 : image->width, height = MIN(16, image->height - top);
    size_t depth = image->depth, stride = divide_up(width * samples * depth, 8);
    uint8_t *data = zeroed(16, stride);
    for (size_t y = 0; y < height; y++)
        for (size_t i = 0; i < MIN(width, image->width - left) * samples; i++) {
            size_t pixel = (top + y) * image->width + left + i / samples;
            uint16_t value =
                sample_load(image->samples, pixel * channels + plane + i % samples, MAX(depth, 8));
            uint8_t *at = data + y * stride + i * depth / 8;
            if (depth == 16)
                memcpy(at, &value, 2);
            else
                *at |= value << (8 - depth - i * depth % 8);
        }
    EXPECT((layout.tiled ? TIFFWriteTile(tiff, data, left, top, 0, plane)
                         : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), data,
                                                 (tmsize_t)(height * stride))) > 0);
    free(data);
}

static void write_page(TIFF *tiff, const Image *image, Layout layout) {
    describe(tiff, image, layout);
    for (uint32_t plane = 0; plane < (layout.planar ? image_channels(image) : 1); plane++)
        for (uint32_t top = 0; top < image->height; top += 16)
            for (uint32_t left = 0; left < (layout.tiled ? image->width : 1); left += 16)
                write_block(tiff, image, layout, left, top, plane);
    EXPECT(TIFFWriteDirectory(tiff));
}

static TIFF *create(const char *mode) {
    unlink("made");
    TIFF *tiff = TIFFOpen("made", mode);
    EXPECT(tiff);
    return tiff;
}

static Picture finish(TIFF *tiff) {
    TIFFClose(tiff);
    Picture picture;
    EXPECT(input_read("made", &picture, &problem));
    return picture;
}

static void finish_refused(TIFF *tiff, const char *part) {
    TIFFClose(tiff);
    Bytes file = get_file("made");
    assert_refused(file.data, file.size, part);
    bytes_free(&file);
}

SCRATCH_TEST(every_layout_gives_the_samples_that_were_written) {
    static const uint16_t compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW,
                                            COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS};
    static const char *const modes[] = {"wl", "wb", "w8"};
    for (size_t k = 0; k < KIND_COUNT; k++)
        for (size_t i = 0; i < 12 && !kinds[k].keyed; i++) {
            Image image = make_image(35, 19, kinds[k], i);
            Layout layout = {image.palette_size          ? PHOTOMETRIC_PALETTE
                             : image.colour & COLOUR_RGB ? PHOTOMETRIC_RGB
                                                         : PHOTOMETRIC_MINISBLACK,
                             compressions[i / 3],
                             EXTRASAMPLE_UNASSALPHA,
                             i % 2,
                             i / 2 % 2,
                             modes[i % 3]};
            TIFF *tiff = create(layout.mode);
            write_page(tiff, &image, layout);
            Picture picture = finish(tiff);
            assert_same_image(&image, &picture.image);
            picture_free(&picture);
            image_free(&image);
        }
}

SCRATCH_TEST(colour_models_are_converted) {
    static const struct {
        uint16_t model, extra;
        ColourType stored, read;
        uint32_t depth;
        uint8_t samples[8], expected[8];
    } cases[] = {
        {PHOTOMETRIC_MINISWHITE, 0, COLOUR_GREY, COLOUR_GREY, 4, {3}, {12}},
        {PHOTOMETRIC_MINISWHITE,
         EXTRASAMPLE_UNASSALPHA,
         COLOUR_GREY_ALPHA,
         COLOUR_GREY_ALPHA,
         8,
         {5, 9},
         {250, 9}},
        {PHOTOMETRIC_RGB,
         EXTRASAMPLE_ASSOCALPHA,
         COLOUR_RGBA,
         COLOUR_RGBA,
         8,
         {0, 17, 51, 51},
         {0, 85, 255, 51}},
        {PHOTOMETRIC_RGB,
         EXTRASAMPLE_UNSPECIFIED,
         COLOUR_RGBA,
         COLOUR_RGB,
         8,
         {1, 2, 3, 4},
         {1, 2, 3}},
        {PHOTOMETRIC_SEPARATED, 0, COLOUR_RGBA, COLOUR_RGB, 8, {0, 255, 55, 51}, {204, 0, 160}},
        {PHOTOMETRIC_SEPARATED,
         0,
         COLOUR_RGBA,
         COLOUR_RGB,
         16,
         {0, 1, 255, 255, 1, 0},
         {255, 254, 0, 0, 254, 255}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image image = {.width = 1,
                       .height = 1,
                       .colour = cases[i].stored,
                       .depth = cases[i].depth,
                       .samples = (uint8_t *)cases[i].samples};
        Layout layout = plain;
        layout.model = cases[i].model;
        layout.extra = cases[i].extra;
        TIFF *tiff = create("w");
        write_page(tiff, &image, layout);
        Picture picture = finish(tiff);
        assert_int_equal(picture.image.colour, cases[i].read);
        assert_memory_equal(picture.image.samples, cases[i].expected,
                            image_pixel_bytes(&picture.image));
        picture_free(&picture);
    }
}

SCRATCH_TEST(a_palette_with_alpha_becomes_rgba) {
    for (uint32_t depth = 2; depth <= 8; depth *= 2) {
        Image image = {.width = 2,
                       .height = 1,
                       .colour = COLOUR_GREY_ALPHA,
                       .depth = depth,
                       .samples = (uint8_t[]){1, (1U << depth) / 3, 0, 0},
                       .palette = {{1, 2, 3}, {4, 5, 6}},
                       .palette_size = 2};
        Layout layout = plain;
        layout.model = PHOTOMETRIC_PALETTE;
        TIFF *tiff = create("w");
        write_page(tiff, &image, layout);
        Picture picture = finish(tiff);
        EXPECT(picture.image.colour == COLOUR_RGBA && picture.image.depth == 8);
        assert_memory_equal(picture.image.samples, ((uint8_t[]){4, 5, 6, 85, 1, 2, 3, 0}), 8);
        picture_free(&picture);
    }
}

SCRATCH_TEST(orientation_profile_and_density_carry_over_with_or_without_jpeg) {
    uint8_t profile[200] = {[3] = sizeof profile, [16] = 'R', 'G', 'B', ' '};
    Image image = make_image(32, 16, RGB8, 0);
    for (size_t i = 0; i < 3 * image_pixels(&image); i++) // red on the left, black on the right
        image.samples[i] = i % 3 == 0 && i / 3 % 32 < 16 ? 200 : 0;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        Layout layout = plain;
        layout.model = jpeg ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB;
        if (jpeg) layout.compression = COMPRESSION_JPEG;
        TIFF *tiff = create("w");
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_LEFTBOT);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 300.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 72.0);
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)sizeof profile, profile);
        write_page(tiff, &image, layout);
        Picture picture = finish(tiff);
        EXPECT(picture.image.width == 16 && picture.image.colour == COLOUR_RGB);
        assert_in_range(picture.image.samples[0], 0, 2);
        assert_in_range(picture.image.samples[3 * 16 * 31], 197, 203);
        assert_carries(&picture, 2835, 11811);
        picture_free(&picture);
    }
    image_free(&image);
}

SCRATCH_TEST(jpeg_data_with_no_photometric_tag_is_rgb_or_ycbcr_by_its_other_tags) {
    Image image = make_image(32, 16, (Kind){COLOUR_RGB, 8, false}, 1);
    for (int ycbcr = 0; ycbcr < 2; ycbcr++) {
        Layout layout = plain;
        layout.model = ycbcr ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB;
        layout.compression = COMPRESSION_JPEG;
        TIFF *tiff = create("wb");
        write_page(tiff, &image, layout);
        Picture tagged = finish(tiff);
        Bytes file = get_file("made");
        uint8_t *entry = file.data + load32(file.data + 4) + 2;
        while (load16(entry) != TIFFTAG_PHOTOMETRIC) entry += 12;
        store16(entry, TIFFTAG_THRESHHOLDING); // the next in order, and of no effect
        Picture bare = read_bytes(&file);
        assert_same_image(&tagged.image, &bare.image);
        EXPECT(!bare.warning);
        picture_free(&tagged), picture_free(&bare);
        bytes_free(&file);
    }
    image_free(&image);
}

enum { NO_MODEL = UINT16_MAX };

// Two pixels, of which the first is zero throughout. At 16 bits, each sample is 257 times as large.
typedef struct {
    uint16_t model, samples, extras, kinds[3];
    uint8_t pixel[6];
} Channels;

static Picture read_channels(const Channels *file, uint32_t depth, bool planar,
                             const Bytes *profile) {
    TIFF *tiff = create("w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, depth);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, file->samples);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    if (file->model != NO_MODEL) TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, file->model);
    if (file->extras) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, file->extras, file->kinds);
    if (profile) TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)profile->size, profile->data);
    size_t bytes = depth / 8, step = (planar ? 1 : file->samples) * bytes;
    for (uint32_t strip = 0; strip < (planar ? file->samples : 1U); strip++) {
        uint8_t row[2 * 2 * sizeof file->pixel] = {0};
        for (size_t i = 0; i < step; i++) row[step + i] = file->pixel[strip + i / bytes];
        EXPECT(TIFFWriteEncodedStrip(tiff, strip, row, (tmsize_t)(2 * step)) > 0);
    }
    return finish(tiff);
}

SCRATCH_TEST(alpha_is_found_among_the_extra_channels_of_any_model) {
    enum { SPARE = EXTRASAMPLE_UNSPECIFIED, TIMES = EXTRASAMPLE_ASSOCALPHA, ALPHA };
    enum { GREY = PHOTOMETRIC_MINISBLACK, RGB = PHOTOMETRIC_RGB, CMYK = PHOTOMETRIC_SEPARATED };
    static const struct {
        Channels file;
        uint8_t read[4];
        bool warns;
    } cases[] = {
        {{RGB, 5, 2, {SPARE, ALPHA}, {10, 20, 30, 99, 51}}, {10, 20, 30, 51}, true},
        {{RGB, 6, 3, {SPARE, SPARE, TIMES}, {10, 20, 30, 99, 99, 51}}, {50, 100, 150, 51}, true},
        {{RGB, 5, 2, {ALPHA, TIMES}, {10, 20, 30, 51, 99}}, {10, 20, 30, 51}, true},
        {{RGB, 4, 1, {SPARE}, {10, 20, 30, 51}}, {10, 20, 30, 255}, true},
        {{RGB, 4, 0, {0}, {10, 20, 30, 51}}, {10, 20, 30, 51}, false},
        {{GREY, 3, 2, {SPARE, ALPHA}, {10, 99, 51}}, {10, 10, 10, 51}, true},
        {{PHOTOMETRIC_MINISWHITE, 2, 1, {TIMES}, {10, 51}}, {205, 205, 205, 51}, false},
        {{CMYK, 5, 1, {ALPHA}, {0, 255, 55, 51, 17}}, {204, 0, 160, 17}, false},
        {{CMYK, 6, 2, {SPARE, TIMES}, {0, 85, 17, 17, 99, 85}}, {204, 0, 163, 85}, true},
        {{NO_MODEL, 1, 0, {0}, {10}}, {10, 10, 10, 255}, false},
        {{NO_MODEL, 2, 1, {ALPHA}, {10, 51}}, {10, 10, 10, 51}, false},
        {{NO_MODEL, 3, 0, {0}, {10, 20, 30}}, {10, 20, 30, 255}, false},
        {{NO_MODEL, 4, 1, {ALPHA}, {10, 20, 30, 51}}, {10, 20, 30, 51}, false}};
    for (size_t i = 0; i < 4 * COUNT_OF(cases); i++) {
        uint32_t depth = i % 2 ? 16 : 8;
        Picture picture = read_channels(&cases[i / 4].file, depth, i / 2 % 2, NULL);
        const uint8_t *read = cases[i / 4].read;
        Rgba is;
        image_read(&picture.image, 1, 1, &is);
        assert_near(&picture.image, 1, read[0], read[1], read[2]);
        EXPECT(is.a == 257 * read[3] && picture.image.depth == depth);
        EXPECT(!picture.warning == !cases[i / 4].warns);
        picture_free(&picture);
    }
}

SCRATCH_TEST(cmyk_goes_through_its_profile) {
    Bytes profile = table_profile(cmsSigCmykData);
    for (uint16_t i = 0; i < 4; i++) {
        Channels cyan = {
            PHOTOMETRIC_SEPARATED, 4 + i / 2, i / 2, {EXTRASAMPLE_UNASSALPHA}, {255, 0, 0, 0, 51}};
        Picture picture = read_channels(&cyan, i % 2 ? 16 : 8, false, &profile);
        Rgba is;
        image_read(&picture.image, 1, 1, &is);
        assert_near(&picture.image, 0, 255, 255, 255);
        assert_near(&picture.image, 1, 119, 119, 119);
        EXPECT(is.a == 257 * (i / 2 ? 51 : 255) && !picture.warning);
        picture_free(&picture);
    }
    bytes_free(&profile);
}

typedef struct {
    uint32_t width, height, type;
    bool is_other;     // another picture
    uint16_t children; // the pages that follow are SubIFDs of this one
} Page;

static TIFF *write_pages(const Page *pages, uint16_t last_model) {
    TIFF *tiff = create("w");
    for (const Page *page = pages; page->width; page++) {
        Image image = {.width = page->width, .height = page->height, .depth = 8};
        EXPECT(image_allocate(&image, &problem));
        for (size_t i = 0; i < image_pixels(&image); i++)
            image.samples[i] = page->is_other ? i / image.width * 255 / image.height
                                              : i % image.width * 255 / image.width;
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page->type);
        if (page->children) TIFFSetField(tiff, TIFFTAG_SUBIFD, page->children, (uint64_t[2]){0});
        Layout layout = plain;
        layout.model = page[1].width ? PHOTOMETRIC_MINISBLACK : last_model;
        write_page(tiff, &image, layout);
        image_free(&image);
    }
    return tiff;
}

enum { SMALL = FILETYPE_REDUCEDIMAGE };

SCRATCH_TEST(the_picture_is_found_among_its_thumbnails_and_reductions) {
    static const Page files[][5] = {
        {{65, 47, .type = 0}, {8, 8, .type = SMALL}},
        {{8, 8, .type = SMALL}, {65, 47, .type = 0}, {65, 47, .type = FILETYPE_MASK}},
        {{65, 47, .type = 0}, {32, 23, .type = 0}, {16, 11, .type = 0}, {1, 1, .type = 0}},
        {{17, 12, .type = FILETYPE_PAGE},
         {33, 24, .type = FILETYPE_PAGE},
         {65, 47, .type = FILETYPE_PAGE}},
        {{65, 47, .children = 2}, {32, 23, .type = SMALL}, {16, 11, .type = 0}},
        {{8, 8, SMALL, .children = 2}, {32, 23, .type = SMALL}, {65, 47, .type = 0}}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Picture picture = finish(write_pages(files[i], PHOTOMETRIC_MINISBLACK));
        EXPECT(picture.image.width == 65 && picture.image.height == 47 && !picture.warning);
        assert_int_equal(picture.image.samples[64], 64 * 255 / 65);
        picture_free(&picture);
    }
}

SCRATCH_TEST(several_pictures_and_camera_raw_are_refused) {
    static const Page several[][4] = {
        {{64, 48, .type = 0}, {64, 48, .type = 0}},
        {{64, 48, .type = 0}, {32, 32, .type = 0}},
        {{64, 48, .type = 0}, {32, 24, .is_other = true}},
        {{8, 6, .type = SMALL}, {64, 48, .type = 0}, {48, 64, .type = 0}}};
    for (size_t i = 0; i < COUNT_OF(several); i++)
        finish_refused(write_pages(several[i], PHOTOMETRIC_MINISBLACK), "several pages");
    static const Page raw[3] = {{8, 6, SMALL, .children = 1}, {64, 48, .type = 0}};
    static const Page preview[2] = {{8, 6, .type = SMALL}};
    finish_refused(write_pages(raw, PHOTOMETRIC_CFA), "camera raw");
    finish_refused(write_pages(preview, PHOTOMETRIC_MINISBLACK), "only a preview");
}

SCRATCH_TEST(a_file_is_refused_wherever_it_is_cut) {
    Image image = make_image(3, 20, (Kind){COLOUR_GREY, 8, false}, 0);
    TIFF *tiff = create("w");
    write_page(tiff, &image, plain);
    TIFFClose(tiff);
    Bytes file = get_file("made");
    for (size_t size = 4; size < file.size; size++)
        assert_refused(file.data, size, "truncated TIFF");
    bytes_free(&file);
    image_free(&image);
}

SCRATCH_TEST(sizes_and_kinds_past_the_limits_are_refused_from_the_header) {
    static const struct {
        uint32_t tag, value;
        const char *message;
    } cases[] = {{TIFFTAG_IMAGEWIDTH, 70000, "70000x16 is past the limit"},
                 {TIFFTAG_TILEWIDTH, 1 << 24, "damaged TIFF"},
                 {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP, "floating-point"},
                 {TIFFTAG_BITSPERSAMPLE, 12, "this depth"},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CIELAB, "colour model"}};
    Image image = {.width = 16, .height = 16, .depth = 16};
    Layout layout = plain;
    layout.tiled = true;
    layout.compression = COMPRESSION_LZW;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TIFF *tiff = create("w");
        describe(tiff, &image, layout);
        TIFFSetField(tiff, cases[i].tag, cases[i].value);
        EXPECT(TIFFWriteRawTile(tiff, 0, (uint8_t[4]){0}, 4) == 4);
        finish_refused(tiff, cases[i].message);
    }
}

int main(void) { return run_listed(NULL, NULL); }
