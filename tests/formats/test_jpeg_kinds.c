// Colour spaces, sampling, scan orders and codings, whole and cut short.
#include "fixture.h"

static Bytes encode(uint32_t width, uint32_t height, JpegRecipe recipe) {
    Kind kind = RGB8;
    if (recipe.space == JCS_GRAYSCALE) kind.colour = COLOUR_GREY;
    if (recipe.space == JCS_CMYK || recipe.space == JCS_YCCK) kind.colour = COLOUR_RGBA;
    Image image = make_image(width, height, kind, 3);
    Bytes file = jpeg_by(&image, recipe);
    image_free(&image);
    return file;
}

static void assert_same_as_libjpeg(const Bytes *file, const Image *image) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file->data, file->size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.do_block_smoothing = FALSE;
    jpeg_start_decompress(&jpeg);
    size_t step = (size_t)jpeg.output_components, channels = step == 1 ? 1 : 3;
    EXPECT(image->width == jpeg.output_width && image->height == jpeg.output_height &&
           image_channels(image) == channels);
    const uint8_t *ours = image->samples;
    for (size_t y = 0; y < image->height; y++) {
        uint8_t row[4 * 100];
        jpeg_read_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
        for (const uint8_t *pixel = row; pixel < row + image->width * step; pixel += step)
            for (size_t c = 0; c < channels; c++)
                assert_int_equal(*ours++, step == 4 ? (pixel[c] * pixel[3] + 127) / 255 : pixel[c]);
    }
    jpeg_destroy_decompress(&jpeg);
}

SCRATCH_TEST(every_colour_space_sampling_and_scan_order_is_read) {
    static const JpegRecipe bases[] = {
        {JCS_YCbCr, 1, 1, .restart_interval = 0},     {JCS_YCbCr, 2, 1, .restart_interval = 0},
        {JCS_YCbCr, 1, 2, .restart_interval = 0},     {JCS_YCbCr, 2, 2, .restart_interval = 0},
        {JCS_YCbCr, 4, 1, .restart_interval = 0},     {JCS_GRAYSCALE, 1, 1, .restart_interval = 0},
        {JCS_GRAYSCALE, 2, 2, .restart_interval = 0}, {JCS_RGB, 1, 1, .restart_interval = 0},
        {JCS_CMYK, 1, 1, .restart_interval = 0},      {JCS_YCCK, 2, 2, .restart_interval = 0}};
    static const uint32_t sizes[][2] = {{1, 1}, {33, 17}, {100, 96}};
    for (size_t i = 0; i < COUNT_OF(bases) * 12; i++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++) {
            JpegRecipe recipe = bases[i / 12];
            recipe.arithmetic = i / 6 % 2;
            recipe.progressive = i % 2;
            recipe.restart_interval = i % 3;
            Bytes file = encode(sizes[s][0], sizes[s][1], recipe);
            Picture picture = read_bytes(&file);
            assert_same_as_libjpeg(&file, &picture.image);
            picture_free(&picture);
            bytes_free(&file);
        }
}

static uint8_t *find_marker(const Bytes *file, uint8_t marker) {
    return memmem(file->data, file->size, (uint8_t[]){0xff, marker}, 2);
}

static void erase(Bytes *file, uint8_t *from, size_t size) {
    file->size -= size;
    memmove(from, from + size, (size_t)(file->data + file->size - from));
}

static void assert_reads_as(const Bytes *file, const Picture *expected) {
    Picture picture = read_bytes(file);
    assert_same_image(&picture.image, &expected->image);
    picture_free(&picture);
}

SCRATCH_TEST(cmyk_is_the_same_without_adobes_marker) {
    Bytes file = encode(20, 20, (JpegRecipe){JCS_CMYK, 1, 1, .restart_interval = 0});
    Picture marked = read_bytes(&file);
    uint8_t *marker = find_marker(&file, 0xee);
    EXPECT(marker);
    erase(&file, marker, 2 + load16(marker + 2));
    assert_reads_as(&file, &marked);
    picture_free(&marked);
    bytes_free(&file);
}

SCRATCH_TEST(webcams_drones_and_panoramas_give_the_same_pixels) {
    Bytes file = encode(64, 48, (JpegRecipe){JCS_YCbCr, 2, 1, .restart_interval = 4});
    Picture plain = read_bytes(&file);
    for (uint8_t *table; (table = find_marker(&file, 0xc4));)
        erase(&file, table, 2 + load16(table + 2));
    assert_reads_as(&file, &plain);
    static const char padding[] = "\0\0\0\0\0\0\0\0 Panorama_Shot_Info";
    static const uint8_t markers[] = {0xd0, 0xd1, 0xd4, 0xd9};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        EXPECT(find_marker(&file, markers[i]));
        insert_bytes(&file, (size_t)(find_marker(&file, markers[i]) - file.data), padding,
                     1 + 8 * i);
        assert_reads_as(&file, &plain);
    }
    file.size -= 2; // the trailer stands in place of the end marker
    assert_reads_as(&file, &plain);
    picture_free(&plain);
    bytes_free(&file);
}

// With an end marker, what is left of a progression can be a valid file.
static void assert_noticed(const uint8_t *data, size_t size, bool progressive) {
    put_file("input", data, size);
    Picture picture;
    if (input_read("input", &picture, &problem))
        EXPECT(progressive && picture.warning && strstr(picture.warning, "stop short"));
    else
        assert_says("JPEG");
    picture_free(&picture);
}

SCRATCH_TEST(a_progression_may_leave_out_detail_if_it_has_its_end) {
    static const jpeg_scan_info scans[] = {{1, {0}, 0, 0, 0, 1},
                                           {1, {0}, 1, 9, 0, 1},
                                           {1, {0}, 10, 63, 0, 0},
                                           {1, {0}, 1, 9, 1, 0},
                                           {1, {0}, 0, 0, 1, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(scans); i++) {
        JpegRecipe recipe = {
            JCS_GRAYSCALE, 1, 1, .arithmetic = i % 2, .scans = scans, .scan_count = (int)i / 2 + 1};
        Bytes file = encode(40, 30, recipe);
        Picture picture = read_bytes(&file);
        assert_same_as_libjpeg(&file, &picture.image);
        EXPECT(!picture.warning == (recipe.scan_count == COUNT_OF(scans)));
        if (picture.warning) assert_refused(file.data, file.size - 2, "truncated JPEG");
        picture_free(&picture);
        bytes_free(&file);
    }
}

SCRATCH_TEST(an_arithmetic_progression_may_end_in_a_pattern) {
    enum { SIDE = 512 };
    Image image = make_image(SIDE, SIDE, (Kind){COLOUR_GREY, 8, false}, 3);
    for (size_t i = (size_t)SIDE * 40; i < image_pixels(&image); i++)
        image.samples[i] = i / 4 % 2 * 255;
    Bytes file =
        jpeg_by(&image, (JpegRecipe){JCS_GRAYSCALE, 1, 1, .arithmetic = true, .progressive = true});
    Picture picture = read_bytes(&file);
    EXPECT(picture.image.samples[image_pixels(&image) - 1] > 250);
    picture_free(&picture);
    bytes_free(&file);
    image_free(&image);
}

// Zeros would decode as noise there, however little of the file is left.
SCRATCH_TEST(an_arithmetic_progression_is_refused_if_it_is_cut_in_a_first_pass) {
    static const jpeg_scan_info scans[] = {{1, {0}, 0, 0, 0, 0}, {1, {0}, 1, 63, 0, 0}};
    JpegRecipe recipe = {JCS_GRAYSCALE, 1, 1, .arithmetic = true, .scans = scans, .scan_count = 2};
    Bytes file = encode(512, 512, recipe);
    const size_t sizes[] = {file.size - 5000, 300};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        store16(file.data + sizes[i], 0xffd9);
        assert_refused(file.data, sizes[i] + 2, "JPEG");
    }
    bytes_free(&file);
}

// Two grey pixels: a difference of 0 from the first prediction, which is 128, and then one of 1.
SCRATCH_TEST(a_lossless_jpeg_is_read_or_refused_by_name) {
    static const char file[] = "\xff\xd8\xff\xc3\0\x0b\x08\0\1\0\2\1\1\x11\0"
                               "\xff\xc4\0\x15\0\1\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1"
                               "\xff\xda\0\x08\1\1\0\1\0\0\x5f\xff\xd9";
    put_file("input", file, sizeof file - 1);
    Picture picture;
    if (input_read("input", &picture, &problem))
        assert_memory_equal(picture.image.samples, "\x80\x81", 2);
    else
        assert_says("lossless");
    picture_free(&picture);
    assert_refused(file, sizeof file - 4, "JPEG");
}

SCRATCH_TEST(cut_picture_data_is_refused_even_with_an_end_marker_or_zeros_added) {
    static const JpegRecipe recipes[] = {
        {JCS_YCbCr, 2, 2, .restart_interval = 0},
        {JCS_YCbCr, 1, 1, .planar = true},
        {JCS_YCbCr, 2, 2, .progressive = true, .restart_interval = 2},
        {JCS_YCbCr, 2, 2, .arithmetic = true}};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        Bytes file = encode(24, 17, recipes[i]);
        for (size_t size = file.size - 3; size >= 2; size--) {
            assert_refused(file.data, size, "truncated JPEG");
            if (size + 4 > file.size) continue;
            memset(file.data + size, 0, file.size - size);
            assert_refused(file.data, file.size, "truncated JPEG");
            store16(file.data + size, 0xffd9);
            if (!recipes[i].arithmetic) assert_noticed(file.data, size + 2, recipes[i].progressive);
        }
        bytes_free(&file);
    }
}

SCRATCH_TEST(arithmetic_coding_with_an_end_marker_tells_a_cut_from_a_plain_end) {
    enum { SIDE = 512 };
    for (int progressive = 0; progressive < 2; progressive++) {
        JpegRecipe recipe = {JCS_GRAYSCALE, 1, 1, .arithmetic = true, .progressive = progressive};
        Image image = make_image(SIDE, SIDE, (Kind){COLOUR_GREY, 8, false}, 3);
        for (int drawn = 0; drawn < 3; drawn++) {
            if (drawn == 1) memset(image.samples + SIDE * 40, 0, SIDE * (SIDE - 40));
            for (size_t y = 0; drawn == 2 && y < SIDE; y++)
                memset(image.samples + y * SIDE, (int)(255 - y / 2), SIDE);
            Bytes file = jpeg_by(&image, recipe);
            Picture whole = read_bytes(&file);
            for (size_t lost = 500; !drawn && lost < 5000; lost += 500) {
                store16(file.data + file.size - lost - 2, 0xffd9);
                assert_noticed(file.data, file.size - lost, progressive);
            }
            picture_free(&whole);
            bytes_free(&file);
        }
        image_free(&image);
    }
}

SCRATCH_TEST(a_lost_restart_interval_is_refused) {
    Bytes file = encode(64, 64, (JpegRecipe){JCS_YCbCr, 2, 2, .restart_interval = 1});
    uint8_t *from = find_marker(&file, 0xd1), *to = find_marker(&file, 0xd2);
    EXPECT(from && to);
    erase(&file, from, (size_t)(to - from));
    assert_refused(file.data, file.size, "damaged JPEG");
    bytes_free(&file);
}

SCRATCH_TEST(hundreds_of_scans_are_refused) {
    Bytes file = encode(8, 8, (JpegRecipe){JCS_YCbCr, 1, 1, .planar = true}), scans = {0};
    uint8_t *scan = find_marker(&file, 0xda);
    EXPECT(scan);
    for (size_t i = 0; i < 200; i++)
        bytes_append(&scans, scan, (size_t)(file.data + file.size - 2 - scan));
    insert_bytes(&file, file.size - 2, scans.data, scans.size);
    assert_refused(file.data, file.size, "hundreds of scans");
    bytes_free(&file);
    bytes_free(&scans);
}

int main(void) { return run_listed(NULL, NULL); }
