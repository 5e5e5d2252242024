#include "fixture.h"

#include <libdeflate.h>

static Bytes small_jpeg(void) {
    Image image = make_image(21, 18, RGB8, 1);
    Bytes jpeg = jpeg_of(&image);
    image_free(&image);
    return jpeg;
}

static uint8_t *find_marker(const Bytes *jpeg, uint8_t marker) {
    uint8_t *at = memmem(jpeg->data, jpeg->size, (uint8_t[]){0xff, marker}, 2);
    EXPECT(at);
    return at;
}

static void assert_density(const Bytes *jpeg, uint32_t across, uint32_t down, uint8_t unit) {
    Picture picture = read_bytes(jpeg);
    const uint8_t *chunk = png_chunk_find(&picture.metadata.chunks, "pHYs");
    EXPECT((chunk != NULL) == (across != 0));
    if (chunk) {
        assert_int_equal(load32(chunk + 8), across);
        assert_int_equal(load32(chunk + 12), down);
        assert_int_equal(chunk[16], unit);
        assert_int_equal(load32(chunk + 17), png_chunk_checksum(chunk));
    }
    picture_free(&picture);
}

SCRATCH_TEST(trailing_data_thumbnails_and_padding_change_nothing) {
    Bytes jpeg = small_jpeg(), other = small_jpeg();
    Picture plain = read_bytes(&jpeg);
    insert_bytes(&jpeg, jpeg.size - 2, "\0\0\0\0\0\0\0\0\xff\xff", 10);
    insert_segment(&jpeg, 0xe1, other.data, other.size);
    insert_bytes(&jpeg, JFIF_END, "\0\0\xff", 3);
    insert_bytes(&jpeg, jpeg.size, other.data, other.size / 2);
    Picture padded = read_bytes(&jpeg);
    assert_same_image(&plain.image, &padded.image);
    picture_free(&plain);
    picture_free(&padded);
    bytes_free(&jpeg);
    bytes_free(&other);
}

SCRATCH_TEST(it_is_decoded_upright_at_a_reduced_size) {
    static const uint32_t least_sides[] = {25, 24, 12, 6, 1}, widths[] = {48, 24, 12, 6, 6};
    Image image = make_image(80, 48, RGB8, 1);
    for (size_t at = 0; at < 3 * image_pixels(&image); at++)
        image.samples[at] = at / 3 % 80 < 32 ? 200 : 50;
    for (size_t i = 0; i < 3 * COUNT_OF(widths); i++) {
        JpegRecipe recipe = {JCS_YCbCr, 2, 2, .progressive = i % 3 == 1, .arithmetic = i % 3 == 2};
        Bytes jpeg = jpeg_by(&image, recipe), exif = exif_of(6, 0);
        insert_segment(&jpeg, 0xe1, exif.data, exif.size);
        size_t held;
        Picture picture = read_reduced(&jpeg, least_sides[i / 3], &held);
        const Image *small = &picture.image;
        assert_int_equal(small->width, widths[i / 3]);
        assert_int_equal(small->height, widths[i / 3] * 80 / 48);
        assert_int_equal(held, image_pixels(recipe.progressive ? &image : small));
        for (size_t at = 0; at < image_pixels(small); at++)
            EXPECT(abs(small->samples[3 * at] - (5 * at < 2 * image_pixels(small) ? 200 : 50)) < 4);
        picture_free(&picture);
        bytes_free(&jpeg);
        bytes_free(&exif);
    }
    image_free(&image);
}

SCRATCH_TEST(bad_headers_and_tables_are_refused) {
    static const struct {
        uint8_t marker, offset;
        uint16_t value;
        const char *message;
    } cases[] = {{0xc0, 5, 60000, "truncated JPEG"},    {0xc0, 5, 0, "no pixels"},
                 {0xc0, 4, 0x0c00, "more than 8 bits"}, {0xc0, 0, 0xffc5, "hierarchical"},
                 {0xc0, 0, 0xfff7, "lossless"},         {0xc0, 10, 0x0100, "damaged JPEG"},
                 {0xc4, 19, 0xffff, "Huffman table"},   {0xdb, 0, 0xfffe, "damaged JPEG"},
                 {0xda, 5, 0x0900, "damaged JPEG"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes jpeg = small_jpeg();
        store16(find_marker(&jpeg, cases[i].marker) + cases[i].offset, cases[i].value);
        assert_refused(jpeg.data, jpeg.size, cases[i].message);
        bytes_free(&jpeg);
    }
}

SCRATCH_TEST(a_size_past_the_limit_is_refused_from_the_headers) {
    Bytes jpeg = small_jpeg();
    uint8_t *frame = find_marker(&jpeg, 0xc0);
    size_t size = (size_t)(find_marker(&jpeg, 0xda) + 14 - jpeg.data);
    store32(frame + 5, UINT32_MAX);
    assert_refused(jpeg.data, size, "65535x65535 is past the limit");
    store32(frame + 5, 20000 << 16 | 20000);
    assert_refused(jpeg.data, size, "20000x20000 is past the limit");
    bytes_free(&jpeg);
}

SCRATCH_TEST(density_comes_from_jfif_or_exif_and_turns_with_the_image) {
    Bytes jpeg = small_jpeg(), bare = exif_of(1, 0), exif = exif_of(1, 300), turned = exif_of(6, 0);
    insert_segment(&jpeg, 0xe1, bare.data, bare.size);
    assert_density(&jpeg, 0, 0, 0);
    store32(jpeg.data + 14, 2 << 16 | 3);
    assert_density(&jpeg, 2, 3, 0);
    insert_segment(&jpeg, 0xe1, exif.data, exif.size);
    assert_density(&jpeg, 11811, 23622, 1);
    jpeg.data[13] = 2; // centimetres
    assert_density(&jpeg, 200, 300, 1);
    jpeg.data[13] = 1; // inches
    insert_segment(&jpeg, 0xe1, turned.data, turned.size);
    assert_density(&jpeg, 118, 79, 1);
    bytes_free(&jpeg);
    bytes_free(&bare);
    bytes_free(&exif);
    bytes_free(&turned);
}

static bool carries_profile(const char *space, const char *parts) {
    uint8_t profile[200] = {[3] = sizeof profile, [199] = 7}, segment[114] = "ICC_PROFILE";
    memcpy(profile + 16, space, 4);
    Bytes jpeg = small_jpeg();
    for (; *parts; parts++) {
        segment[12] = (uint8_t)(*parts - '0');
        segment[13] = 2;
        memcpy(segment + 14, profile + (*parts == '2' ? 100 : 0), 100);
        insert_segment(&jpeg, 0xe2, segment, sizeof segment);
    }
    Picture picture = read_bytes(&jpeg);
    const uint8_t *chunk = png_chunk_find(&picture.metadata.chunks, "iCCP");
    bool carried = chunk;
    EXPECT(carried == !picture.warning);
    if (chunk) {
        uint8_t out[sizeof profile];
        size_t skipped = strlen((const char *)chunk + 8) + 2;
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        assert_int_equal(libdeflate_zlib_decompress(inflater, chunk + 8 + skipped,
                                                    load32(chunk) - skipped, out, sizeof out, NULL),
                         LIBDEFLATE_SUCCESS);
        assert_memory_equal(out, profile, sizeof out);
        libdeflate_free_decompressor(inflater);
    }
    picture_free(&picture);
    bytes_free(&jpeg);
    return carried;
}

SCRATCH_TEST(a_profile_is_carried_if_it_is_whole_and_applies) {
    assert_true(carries_profile("RGB ", "12"));
    assert_true(carries_profile("RGB ", "21"));
    assert_false(carries_profile("RGB ", "1"));
    assert_false(carries_profile("CMYK", "12"));
    assert_false(carries_profile("GRAY", "12"));
}

int main(void) { return run_listed(NULL, NULL); }
