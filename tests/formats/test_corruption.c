// A quick, seeded stand-in for the fuzzer, which matters most under the sanitizers.
#include "exercise.h"
#include "fixture.h"

static void corrupt(Bytes file, size_t rounds) {
    EXPECT(file.size && exercise(file.data, file.size));
    uint8_t *copy = malloc(file.size);
    EXPECT(copy);
    Random random = {file.size};
    size_t refused = 0;
    for (size_t round = 0; round < rounds; round++) {
        memcpy(copy, file.data, file.size);
        for (size_t edits = 1 + round % 3; edits; edits--) {
            uint8_t *byte = copy + random_next(&random) % file.size;
            uint32_t noise = (uint32_t)random_next(&random);
            *byte = (uint8_t)(noise & 256 ? noise : *byte ^ 1U << noise % 8);
        }
        refused += !exercise(copy, round % 8 ? file.size : random_next(&random) % file.size);
    }
    assert_true(refused > rounds / 8);
    free(copy);
    bytes_free(&file);
}

SCRATCH_TEST(damaged_pngs_are_refused_or_come_through_whole) {
    for (size_t k = 0; k < KIND_COUNT; k++) {
        Image image = make_image(9, 8, kinds[k], k);
        Bytes png = png_of(&image, NULL), exif = exif_of(6, 72);
        insert_chunk(&png, "IDAT", "pHYs", "\0\0\0\1\0\0\0\2\0", 9);
        insert_chunk(&png, "IEND", "eXIf", exif.data + 6, exif.size - 6);
        corrupt(png, 100);
        bytes_free(&exif);
        image_free(&image);
    }
}

SCRATCH_TEST(damaged_jpegs_are_refused_or_come_through_whole) {
    Image image = make_image(20, 17, RGB8, 0);
    Bytes jpeg = jpeg_of(&image), exif = exif_of(8, 72);
    insert_segment(&jpeg, 0xe1, exif.data, exif.size);
    corrupt(jpeg, 2000);
    bytes_free(&exif);
    image_free(&image);
}

SCRATCH_TEST(damaged_gifs_and_bmps_are_refused_or_come_through_whole) {
    static const char gif[] = "GIF89a\3\0\1\0\x80\0\0abcdef!\xf9\4\1\0\0\1\0"
                              ",\1\0\0\0\2\0\1\0\0\7\4\x80\0\1\x81\0;";
    static const uint8_t bmp[70] = {'B',      'M',      [10] = 62, [14] = 40, [18] = 3,
                                    [22] = 2, [26] = 1, [28] = 4,  [54] = 9,  [62] = 0x10};
    Bytes files[2] = {{0}};
    bytes_append(&files[0], gif, sizeof gif - 1);
    bytes_append(&files[1], bmp, sizeof bmp);
    corrupt(files[0], 1000);
    corrupt(files[1], 1000);
}

SCRATCH_TEST(damaged_palettes_are_refused_or_come_through_whole) {
    static const char *const texts[] = {
        "; a\n#ff8800 b\r\n0011AA\n#123\n", "JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n4 5 6 7\r\n",
        "GIMP Palette\nName: a\nChannels: RGBA\n#\n1 2 3 4 b\n0 0 0 0\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Bytes text = {0};
        bytes_print(&text, "%s", texts[i]);
        corrupt(text, 1000);
    }
    static const Format formats[] = {&paint_net_format, &riff_format, &aco_format, &ase_format,
                                     NULL};
    Image image = make_image(3, 2, RGB8, 0);
    for (size_t i = 0; formats[i]; i++) {
        Bytes file = {0};
        EXPECT(palette_print(&image, NULL, formats[i], &file, &problem));
        corrupt(file, 1000);
    }
    image_free(&image);
}

SCRATCH_TEST(damaged_tables_are_refused_or_come_through_whole) {
    static const char *const texts[] = {
        "Title\r\n,x,y\r\n\"a,\"\"b\",1.5,2e3\r\nc,-3,4\r\nd,5,6\r\n", "sep=;\n1,5;2\n3;4\n5;6\n",
        "\x93NUMPY\1\1<"};
    Bytes files[COUNT_OF(texts)] = {{0}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) bytes_print(&files[i], "%s", texts[i]);
    bytes_print(&files[2], "%c%-60s%s", 0, "{'descr':'>f2','fortran_order':True,'shape':(2,2,2)}",
                "0123456789abcdef");
    for (size_t i = 0; i < COUNT_OF(texts); i++) corrupt(files[i], 1000);
}

int main(void) { return run_listed(NULL, NULL); }
