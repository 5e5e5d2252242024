#include "fixture.h"

// A picture of 1x2, whose rows are four bytes each.
typedef struct {
    uint32_t header, bits, method;
    int32_t height;
    uint32_t masks[4];
    uint32_t gap; // between the header and the rows, for any masks or palette
    char rows[9];
    uint8_t expected[8]; // RGBA
} Case;

static Bytes bmp_of(const Case *c) {
    size_t start = 14 + c->header + c->gap;
    Bytes file = {zeroed(start + 200, 1), start + 8, .capacity = start + 200};
    uint8_t *at = file.data;
    bool os2 = c->header == 12;
    store16(at, 'B' << 8 | 'M');
    store32le(at + 10, start);
    store32le(at + 14, c->header);
    store32le(at + 18, 1);
    store32le(at + (os2 ? 20 : 22), c->height);
    store32le(at + (os2 ? 22 : 26), c->bits << 16 | 1);
    store32le(at + 30, c->method);
    for (size_t i = 0; i < 4; i++) store32le(at + 54 + 4 * i, c->masks[i]);
    for (size_t i = 0; c->bits <= 8 && i < c->gap; i++) at[14 + c->header + i] = 10 + i;
    memcpy(at + start, c->rows, 8);
    return file;
}

#define RGB565                                                                                     \
    { 0xf800, 0x7e0, 0x1f }
#define RGBA32                                                                                     \
    { 0xff000000, 0xff0000, 0xff00, 0xff }

static const Case cases[] = {
    {40, 24, 0, 2, {0}, 0, "\1\2\3.\4\5\6.", {6, 5, 4, 255, 3, 2, 1, 255}},
    {124, 24, 0, -2, {0}, 7, "\1\2\3.\4\5\6.", {3, 2, 1, 255, 6, 5, 4, 255}},
    {12, 24, 0, 2, {0}, 0, "\1\2\3.\4\5\6.", {6, 5, 4, 255, 3, 2, 1, 255}},
    {40, 32, 0, 2, {0}, 0, "\1\2\3\0\4\5\6\0", {6, 5, 4, 255, 3, 2, 1, 255}},
    {40, 32, 0, 2, {0}, 0, "\1\2\3\0\4\5\6\7", {6, 5, 4, 7, 3, 2, 1, 0}},
    {56, 32, 3, 2, RGBA32, 0, "\0\1\2\3\4\5\6\7", {7, 6, 5, 4, 3, 2, 1, 0}},
    {40, 32, 6, 2, RGBA32, 16, "\0\1\2\3\4\5\6\7", {7, 6, 5, 4, 3, 2, 1, 0}},
    {52, 32, 3, 2, RGBA32, 4, "\0\1\2\3\4\5\6\7", {7, 6, 5, 255, 3, 2, 1, 255}},
    {40, 16, 3, 2, RGB565, 12, "\x1f\xf8..\xe0\7..", {0, 255, 0, 255, 255, 0, 255, 255}},
    {108, 16, 0, 2, {0}, 0, "\x1f\x7c..\xe0\3..", {0, 255, 0, 255, 255, 0, 255, 255}},
    {40, 8, 0, 2, {0}, 8, "\1...\5...", {0, 0, 0, 255, 16, 15, 14, 255}},
    {108, 4, 0, 2, {0}, 64, "\xf0...\x01...", {12, 11, 10, 255, 72, 71, 70, 255}},
    {40, 2, 0, 2, {0}, 16, "\xc0...\x40...", {16, 15, 14, 255, 24, 23, 22, 255}},
    {12, 1, 0, 2, {0}, 6, "\x80...\x7f...", {12, 11, 10, 255, 15, 14, 13, 255}},
};

SCRATCH_TEST(every_header_and_depth_gives_its_colours_unless_it_is_cut) {
    for (const Case *c = cases; c < cases + COUNT_OF(cases); c++) {
        Bytes file = bmp_of(c);
        Picture picture = read_bytes(&file);
        EXPECT(picture.image.width == 1 && picture.image.height == 2);
        bool opaque = c->expected[3] == 255;
        assert_int_equal(picture.image.colour, c->bits <= 8 ? COLOUR_INDEXED
                                               : opaque     ? COLOUR_RGB
                                                            : COLOUR_RGBA);
        Rgba got[2];
        image_read(&picture.image, 0, 2, got);
        uint8_t narrow[] = {got[0].r, got[0].g, got[0].b, got[0].a,
                            got[1].r, got[1].g, got[1].b, got[1].a};
        assert_memory_equal(narrow, c->expected, sizeof narrow);
        for (size_t size = 3; size < file.size; size++)
            assert_refused(file.data, size, "truncated BMP");
        picture_free(&picture);
        bytes_free(&file);
    }
}

SCRATCH_TEST(profile_and_density_carry_over) {
    uint8_t profile[200] = {[3] = sizeof profile, [16] = 'R', 'G', 'B', ' '};
    Bytes file = bmp_of(&cases[1]);
    store32le(file.data + 38, 2835);
    store32le(file.data + 42, 11811);
    store32le(file.data + 70, load32((const uint8_t *)"MBED"));
    store32le(file.data + 126, file.size - 14);
    store32le(file.data + 130, sizeof profile);
    bytes_append(&file, profile, sizeof profile);
    Picture picture = read_bytes(&file);
    assert_carries(&picture, 2835, 11811);
    assert_refused(file.data, file.size - 1, "truncated BMP");
    picture_free(&picture);
    bytes_free(&file);
}

SCRATCH_TEST(runs_literals_and_moves_give_their_indices_unless_they_are_cut) {
    static const struct {
        uint32_t bits, method, size;
        char data[24];
        uint8_t expected[15]; // 5x3, from the top
    } runs[] = {
        {8,
         1,
         20,
         "\0\3\1\2\3.\5\4\0\0\0\2\2\1\2\5\1\1\0\1",
         {0, 0, 5, 5, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4, 4}},
        {4,
         2,
         16,
         "\5\x12\0\0\0\5\x34\x51\x20.\0\0\1\x30\0\0",
         {3, 0, 0, 0, 0, 3, 4, 5, 1, 2, 1, 2, 1, 2, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        Bytes file = bmp_of(&(Case){40, runs[i].bits, runs[i].method, 3, .gap = 24});
        file.data[18] = 5;
        file.size -= 8;
        bytes_append(&file, runs[i].data, runs[i].size);
        Picture picture = read_bytes(&file);
        EXPECT(picture.image.colour == COLOUR_INDEXED && picture.image.palette_size == 6);
        assert_memory_equal(picture.image.samples, runs[i].expected, sizeof runs[i].expected);
        for (size_t size = 3; size < file.size; size++)
            assert_refused(file.data, size, "truncated BMP");
        picture_free(&picture);
        bytes_free(&file);
    }
}

SCRATCH_TEST(compressed_and_oversized_files_are_refused_from_the_header) {
    Bytes file = bmp_of(&(Case){40, 24, 1, 2, .gap = 0});
    assert_refused(file.data, 54, "BMP with this compression");
    file.data[28] = 1, file.data[30] = 3; // which to OS/2 is fax coding
    assert_refused(file.data, 54, "BMP with this compression");
    store32le(file.data + 22, 1U << 31);
    assert_refused(file.data, 54, "1x2147483648 is past the limit");
    bytes_free(&file);
}

int main(void) { return run_listed(NULL, NULL); }
