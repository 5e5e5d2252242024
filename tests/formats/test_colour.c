// Colour spaces. The expected values were worked out from the spaces' definitions.
#include "fixture.h"

#include <lcms2_plugin.h>
#include <math.h>

static const uint8_t BRICK[] = {180, 70, 50};

static Picture dot(const uint8_t *samples, ColourType colour, uint32_t depth) {
    Picture picture = {.image = {.width = 1, .height = 1, .colour = colour, .depth = depth},
                       .metadata.grey = !(colour & COLOUR_RGB)};
    EXPECT(image_allocate(&picture.image, &problem));
    memcpy(picture.image.samples, samples, image_pixel_bytes(&picture.image));
    return picture;
}

static void add_profile(Picture *picture, Bytes profile) {
    png_chunk_append_zlib(&picture->metadata.chunks, "iCCP", "a", profile.data, profile.size, 1);
    bytes_free(&profile);
}

static void add_chunk(Picture *picture, const char *type, const uint32_t *words, size_t count) {
    uint8_t data[32];
    for (size_t i = 0; i < count; i++) store32(data + 4 * i, words[i]);
    png_chunk_append(&picture->metadata.chunks, type, data, 4 * count);
}

static Bytes linear_grey(void) {
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    Bytes profile = bytes_of_profile(cmsCreateGrayProfile(cmsD50_xyY(), line));
    cmsFreeToneCurve(line);
    return profile;
}

static Bytes adobe_rgb(void) {
    Bytes profile = {0};
    profile_append_adobe_rgb(&profile);
    return profile;
}

// Frees the picture.
static void assert_looks(Picture *picture, int red, int green, int blue, const char *warning) {
    EXPECT(recolour_to_srgb(picture, &problem));
    assert_near(&picture->image, 0, red, green, blue);
    EXPECT(warning ? picture->warning && strstr(picture->warning, warning) : !picture->warning);
    picture_free(picture);
}

SCRATCH_TEST(a_pngs_chunks_count_in_the_order_of_the_specification) {
    static const uint32_t usual[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000},
                          adobe[] = {31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000},
                          senseless[8] = {0};
    enum { P3 = 0x0c0d0001, BT2020 = 0x090d0001, VIDEO = 0x01010001, PQ = 0x09100001 };
    enum { NARROW = 0x01010000 };
    static const struct {
        uint32_t cicp;
        bool iccp, srgb;
        uint32_t gama;
        const uint32_t *chrm;
        int looks[3];
        const char *warning;
    } cases[] = {{P3, true, true, 100000, .looks = {195, 60, 40}},
                 {BT2020, .looks = {221, 29, 40}},
                 {VIDEO, .gama = 100000, .looks = {180, 70, 50}},
                 {PQ, .looks = {255, 0, 0}},
                 {NARROW, .looks = {180, 70, 50}, .warning = "video colour space"},
                 {PQ, true, .looks = {207, 68, 45}},
                 {0, true, true, 100000, .looks = {207, 68, 45}},
                 {0, false, true, 100000, adobe, .looks = {180, 70, 50}},
                 {.gama = 100000, .looks = {219, 143, 122}},
                 {.gama = 55556, .looks = {193, 88, 65}},
                 {.gama = 45471, .chrm = adobe, .looks = {207, 68, 45}},
                 {.gama = 50994, .chrm = usual, .looks = {180, 70, 50}}, // a frame from ffmpeg
                 {.gama = 45000, .looks = {180, 70, 50}},
                 {.gama = 45455, .chrm = usual, .looks = {180, 70, 50}},
                 {.gama = 45455, .chrm = senseless, .looks = {180, 70, 50}, .warning = "damaged"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Picture picture = dot(BRICK, COLOUR_RGB, 8);
        if (cases[i].chrm) add_chunk(&picture, "cHRM", cases[i].chrm, 8);
        if (cases[i].gama) add_chunk(&picture, "gAMA", &cases[i].gama, 1);
        if (cases[i].srgb) png_chunk_append(&picture.metadata.chunks, "sRGB", "", 1);
        if (cases[i].iccp) add_profile(&picture, adobe_rgb());
        if (cases[i].cicp) add_chunk(&picture, "cICP", &cases[i].cicp, 1);
        const int *looks = cases[i].looks;
        assert_looks(&picture, looks[0], looks[1], looks[2], cases[i].warning);
    }
}

static int srgb_of_light(uint16_t sample) {
    double light = sample / 65535.0;
    return (int)lround(255 *
                       (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

SCRATCH_TEST(every_kind_of_picture_is_converted_and_keeps_its_alpha) {
    for (size_t k = 0; k < KIND_COUNT; k++) {
        Picture picture = {.image = make_image(k % 8 ? 30 : 3000, 24, kinds[k], k),
                           .metadata.grey = !(kinds[k].colour & COLOUR_RGB)};
        if (picture.metadata.grey) add_profile(&picture, linear_grey());
        if (!picture.metadata.grey) add_chunk(&picture, "gAMA", (uint32_t[]){100000}, 1);
        Image converted;
        EXPECT(recolour_like(&picture, &(Picture){0}, &converted, &problem) && converted.samples);
        for (size_t i = 0; i < image_pixels(&converted); i++) {
            Rgba was, is;
            image_read(&picture.image, i, 1, &was);
            image_read(&converted, i, 1, &is);
            assert_near(&converted, i, srgb_of_light(was.r), srgb_of_light(was.g),
                        srgb_of_light(was.b));
            EXPECT(abs(was.a - is.a) <= 128);
        }
        image_free(&converted);
        picture_free(&picture);
    }
}

SCRATCH_TEST(an_srgb_profile_changes_nothing_whatever_its_rounding) {
    cmsHPROFILE rounded = cmsCreate_sRGBProfile();
    cmsWriteTag(rounded, cmsSigRedColorantTag, &(cmsCIEXYZ){0.4362, 0.2224, 0.0139});
    Picture picture = dot(BRICK, COLOUR_RGB, 8), plain = {0};
    add_profile(&picture, bytes_of_profile(rounded));
    Image converted;
    EXPECT(recolour_like(&picture, &plain, &converted, &problem) && !converted.samples);
    EXPECT(recolour_like(&plain, &picture, &converted, &problem) && !converted.samples);
    EXPECT(!picture.warning);
    picture_free(&picture);
}

SCRATCH_TEST(a_picture_is_put_in_the_space_and_depth_of_another) {
    Picture red = dot((uint8_t[]){207, 68, 45}, COLOUR_RGB, 8), wide = dot(BRICK, COLOUR_RGB, 8);
    Picture mid = dot((uint8_t[]){128, 128, 128}, COLOUR_RGB, 8),
            grey = dot(BRICK, COLOUR_GREY, 16);
    add_profile(&wide, adobe_rgb());
    add_profile(&grey, linear_grey());
    Image converted;
    EXPECT(recolour_like(&red, &wide, &converted, &problem) && converted.depth == 8);
    assert_near(&converted, 0, BRICK[0], BRICK[1], BRICK[2]);
    image_free(&converted);
    EXPECT(recolour_like(&mid, &grey, &converted, &problem) && converted.depth == 16);
    assert_near(&converted, 0, 55, 55, 55);
    image_free(&converted);
    picture_free(&red), picture_free(&wide), picture_free(&mid), picture_free(&grey);
}

SCRATCH_TEST(a_profile_that_only_reads_is_no_destination) {
    Picture picture = dot(BRICK, COLOUR_RGB, 8), scan = dot(BRICK, COLOUR_RGB, 8);
    add_profile(&picture, adobe_rgb());
    add_profile(&scan, table_profile(cmsSigRgbData));
    Image converted;
    EXPECT(recolour_like(&picture, &scan, &converted, &problem) && scan.warning);
    assert_near(&converted, 0, 207, 68, 45);
    image_free(&converted);
    picture_free(&picture), picture_free(&scan);
}

// There are more of these than are ever kept.
SCRATCH_TEST(a_damaged_profile_is_ignored_with_a_warning) {
    for (size_t size = 1; size < 330; size += 3) {
        Picture picture = dot(BRICK, COLOUR_RGB, 8);
        Bytes profile = adobe_rgb();
        profile.size = size;
        add_profile(&picture, profile);
        assert_looks(&picture, BRICK[0], BRICK[1], BRICK[2], "damaged");
    }
    Bytes blank = adobe_rgb();
    for (size_t at = 280; at < 332; at += 20) memset(blank.data + at, 0, 12); // the primaries
    Bytes unsigned_copy = adobe_rgb(); // which must not pass for the sound one that is kept
    unsigned_copy.data[36] = 0;
    const Bytes profiles[] = {blank, unsigned_copy, linear_grey(), table_profile(cmsSigCmykData)};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        Picture picture = dot(BRICK, COLOUR_RGB, 8);
        add_profile(&picture, profiles[i]);
        assert_looks(&picture, BRICK[0], BRICK[1], BRICK[2], "damaged");
    }
    Picture picture = dot(BRICK, COLOUR_RGB, 8);
    add_chunk(&picture, "iCCP", (uint32_t[]){0x61000078, 0x12345678}, 2);
    assert_looks(&picture, BRICK[0], BRICK[1], BRICK[2], "damaged");
}

static Bytes flat_jpeg(const uint8_t *samples, ColourType colour, J_COLOR_SPACE space) {
    Picture picture = dot(samples, colour, 8);
    Bytes file = jpeg_by(&picture.image, (JpegRecipe){space, 1, 1, .restart_interval = 0});
    picture_free(&picture);
    return file;
}

// Frees both.
static Picture read_with_profile(Bytes file, Bytes profile) {
    insert_bytes(&profile, 0, "ICC_PROFILE\0\1\1", 14);
    uint8_t head[4] = {0xff, 0xe2};
    store16(head + 2, (uint32_t)profile.size + 2);
    insert_bytes(&profile, 0, head, sizeof head);
    insert_bytes(&file, 2, profile.data, profile.size);
    Picture picture = read_bytes(&file);
    bytes_free(&file), bytes_free(&profile);
    return picture;
}

SCRATCH_TEST(a_cmyk_jpeg_goes_through_its_profile) {
    static const uint8_t cyan[] = {0, 255, 255, 255};
    for (J_COLOR_SPACE space = JCS_CMYK; space <= JCS_YCCK; space++) {
        Picture picture =
            read_with_profile(flat_jpeg(cyan, COLOUR_RGBA, space), table_profile(cmsSigCmykData));
        EXPECT(!png_chunk_find(&picture.metadata.chunks, "iCCP"));
        assert_looks(&picture, 119, 119, 119, NULL);
        picture = read_with_profile(flat_jpeg(cyan, COLOUR_RGBA, space), adobe_rgb());
        assert_looks(&picture, 0, 255, 255, "does not fit");
    }
}

// In the perceptual table alone, the darkest ink has a lightness of 20.
SCRATCH_TEST(cmyk_is_perceptual_and_its_darkest_ink_is_black) {
    static const uint8_t inks[][4] = {{0, 255, 255, 255}, {0, 0, 0, 0}, {255, 255, 255, 255}};
    static const int looks[] = {111, 0, 255};
    for (size_t i = 0; i < COUNT_OF(inks); i++) {
        Bytes plain = table_profile(cmsSigCmykData);
        cmsHPROFILE press = cmsOpenProfileFromMem(plain.data, (cmsUInt32Number)plain.size);
        cmsPipeline *table = cmsReadTag(press, cmsSigAToB0Tag);
        EXPECT(cmsWriteTag(press, cmsSigAToB1Tag, table));
        _cmsStageCLutData *grid = cmsStageData(cmsStageNext(cmsPipelineGetPtrToFirstStage(table)));
        grid->Tab.T[grid->nEntries - 3] = 0xff00 / 5;
        Picture picture =
            read_with_profile(flat_jpeg(inks[i], COLOUR_RGBA, JCS_CMYK), bytes_of_profile(press));
        assert_looks(&picture, looks[i], looks[i], looks[i], NULL);
        bytes_free(&plain);
    }
}

SCRATCH_TEST(a_grey_jpeg_loses_a_colour_profile_with_a_warning_unless_it_is_srgb) {
    static const uint8_t grey[] = {128};
    Picture picture = read_with_profile(flat_jpeg(grey, COLOUR_GREY, JCS_GRAYSCALE), adobe_rgb());
    assert_looks(&picture, 128, 128, 128, "does not fit");
    picture = read_with_profile(flat_jpeg(grey, COLOUR_GREY, JCS_GRAYSCALE),
                                bytes_of_profile(cmsCreate_sRGBProfile()));
    assert_looks(&picture, 128, 128, 128, NULL);
}

static Bytes camera_jpeg(uint32_t space, const char *index) {
    enum { EXIF = 26, INTEROP = 56 };
    uint8_t segment[6 + INTEROP + 18] = "Exif\0\0MM\0*\0\0\0\10", *tiff = segment + 6;
    const uint32_t entries[][4] = {{10, 0x87690004, 1, EXIF},
                                   {EXIF + 2, 0xa0010003, 1, space << 16},
                                   {EXIF + 14, 0xa0050004, 1, INTEROP},
                                   {INTEROP + 2, 0x00010002, 4, load32((const uint8_t *)index)}};
    tiff[9] = tiff[INTEROP + 1] = 1, tiff[EXIF + 1] = 2; // the counts of entries
    for (size_t i = 0; i < 12; i++)
        store32(tiff + entries[i / 3][0] + i % 3 * 4, entries[i / 3][1 + i % 3]);
    Bytes file = flat_jpeg(BRICK, COLOUR_RGB, JCS_YCbCr);
    insert_segment(&file, 0xe1, segment, sizeof segment);
    return file;
}

SCRATCH_TEST(a_cameras_exif_may_state_adobe_rgb) {
    static const struct {
        uint32_t space;
        const char *index;
        bool is_adobe;
    } cases[] = {
        {0xffff, "R03", true}, {2, "R98", true}, {0xffff, "R98", false}, {1, "R03", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes file = camera_jpeg(cases[i].space, cases[i].index);
        Picture picture = read_bytes(&file);
        assert_near(&picture.image, 0, BRICK[0], BRICK[1], BRICK[2]);
        EXPECT(cases[i].is_adobe == (png_chunk_find(&picture.metadata.chunks, "iCCP") != NULL));
        if (cases[i].is_adobe) assert_looks(&picture, 207, 68, 45, NULL);
        picture_free(&picture);
        bytes_free(&file);
    }
    Picture embedded =
        read_with_profile(camera_jpeg(0xffff, "R03"), bytes_of_profile(cmsCreate_sRGBProfile()));
    assert_looks(&embedded, BRICK[0], BRICK[1], BRICK[2], NULL);
}

int main(void) { return run_listed(NULL, NULL); }
