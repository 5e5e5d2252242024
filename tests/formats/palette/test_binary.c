// The binary formats, against files spelled out from their specifications.
#include "fixture.h"

#define FILE_OF(text) ((Bytes){(uint8_t *)(text), .size = sizeof(text) - 1})

// Each holds ff8800 and 0011aa. Their names are "Café" and a palette emoji, past the 16-bit plane.
#define CAFE "\0C\0a\0f\0\xe9\0\0"
#define EMOJI "\xd8\x3c\xdf\xa8\0\0"
#define GPL_COLOURS "Columns: 2\n#\n255 136   0\tCaf\xc3\xa9\n  0  17 170\t\xf0\x9f\x8e\xa8\n"

#define ACO_ORANGE "\0\0\xff\xff\x88\x88\0\0\0\0"
#define ACO_BLUE "\0\0\0\0\x11\x11\xaa\xaa\0\0"
#define ACO_1 "\0\1\0\2" ACO_ORANGE ACO_BLUE
#define ACO_2 "\0\2\0\2" ACO_ORANGE "\0\0\0\5" CAFE ACO_BLUE "\0\0\0\3" EMOJI

#define ASE(blocks) "ASEF\0\1\0\0\0\0\0" blocks
#define ASE_ORANGE "\0\1\0\0\0\x1e\0\5" CAFE "RGB \x3f\x80\0\0\x3f\x08\x88\x89\0\0\0\0\0\2"
#define ASE_BLUE "\0\1\0\0\0\x1a\0\3" EMOJI "RGB \0\0\0\0\x3d\x88\x88\x89\x3f\x2a\xaa\xab\0\2"
#define ASE_GROUP "\xc0\1\0\0\0\6\0\2\0G\0\0"
#define ASE_END "\xc0\2\0\0\0\0"
#define ASE_GROUPED ASE("\4") ASE_GROUP ASE_ORANGE ASE_BLUE ASE_END

#define RIFF_DATA "data\x0c\0\0\0\0\3\2\0\xff\x88\0\0\0\x11\xaa\0"
#define RIFF "RIFF\x18\0\0\0PAL " RIFF_DATA

static const char plain[] = "ff8800\n0011aa\n";

static void assert_prints(const Picture *picture, Format format, Bytes expected) {
    Bytes file = {0};
    EXPECT(palette_print(&picture->image, &picture->metadata, format, &file, &problem));
    drop_mark(&file);
    assert_int_equal(file.size, expected.size);
    assert_memory_equal(file.data, expected.data, file.size);
    bytes_free(&file);
}

// The input's name says nothing of its format.
static void assert_converts(Bytes input, Format format, Bytes expected) {
    Picture picture = read_bytes(&input);
    assert_prints(&picture, format, expected);
    picture_free(&picture);
}

static void assert_file_refused(Bytes file, const char *part) {
    assert_refused(file.data, file.size, part);
}

static void assert_refused_as(const char *path, const void *data, size_t size, const char *part) {
    Picture picture;
    put_file(path, data, size);
    assert_false(input_read(path, &picture, &problem));
    assert_says(part);
}

SCRATCH_TEST(each_form_that_programs_save_gives_the_same_colours) {
    const Bytes files[] = {
        FILE_OF(ACO_1), FILE_OF(ACO_2), FILE_OF(ACO_1 ACO_2 "8BIMphry\0\0\0\0"),
        FILE_OF("\0\1\0\2\0\0\xff\0\x88\0\0\0\0\0\0\0\0\1\x11\x10\xaa\xab\0\0"), // not doubled, or
                                                                                 // 1 off
        FILE_OF(ASE("\2") ASE_ORANGE ASE_BLUE "\0\0\0\0\0\0\0\0"),
        FILE_OF(ASE("\2") ASE_GROUP ASE_ORANGE ASE_BLUE ASE_END), // it counts only the colours
        FILE_OF(ASE("\3") ASE_ORANGE "\0\7\0\0\0\2.." ASE_BLUE), FILE_OF(RIFF),
        FILE_OF("RIFF\0\0\0\0PAL LIST\1\0\0\0x\0" RIFF_DATA "offl\0\0\0\0")};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_converts(files[i], &hex_format, FILE_OF(plain));
}

SCRATCH_TEST(names_survive_between_the_formats_that_have_them) {
    const Bytes gpl = FILE_OF("GIMP Palette\nName: G\n" GPL_COLOURS);
    const Bytes untitled = FILE_OF("GIMP Palette\nName: Untitled\n" GPL_COLOURS);
    assert_converts(gpl, &aco_format, FILE_OF(ACO_1 ACO_2));
    assert_converts(gpl, &ase_format, FILE_OF(ASE_GROUPED));
    assert_converts(FILE_OF(ASE_GROUPED), &gpl_format, gpl);
    assert_converts(FILE_OF(ACO_1 ACO_2), &gpl_format, untitled);
    assert_converts(FILE_OF(ACO_2), &ase_format, FILE_OF(ASE("\2") ASE_ORANGE ASE_BLUE));
    assert_converts(FILE_OF(ASE("\6") ASE_GROUP ASE_ORANGE ASE_END ASE_GROUP ASE_BLUE ASE_END),
                    &gpl_format, untitled);
    assert_converts(FILE_OF("ff8800\n"), &aco_format,
                    FILE_OF("\0\1\0\1" ACO_ORANGE "\0\2\0\1" ACO_ORANGE
                            "\0\0\0\x08\0#\0f\0f\0\x38\0\x38\0\x30\0\x30\0\0"));
}

SCRATCH_TEST(a_name_stays_text) {
    assert_converts(FILE_OF("\0\2\0\1" ACO_ORANGE "\0\0\0\x08\0 \0a\0\n\0\x31\0%\0n\0\r\0\0"),
                    &gpl_format,
                    FILE_OF("GIMP Palette\nName: Untitled\nColumns: 1\n#\n255 136   0\ta 1%n\n"));
    assert_file_refused(FILE_OF("\0\2\0\1" ACO_ORANGE "\0\0\0\2\xd8\x3c\0\0"), "UTF-16");
    Picture picture = read_bytes(&FILE_OF("GIMP Palette\n1 2 3 \xe9t\xe9\n"));
    Bytes file = {0};
    assert_false(palette_print(&picture.image, &picture.metadata, &ase_format, &file, &problem));
    assert_says("is not UTF-8");
    bytes_free(&file);
    picture_free(&picture);
}

SCRATCH_TEST(what_8_bits_cannot_say_lasts_in_the_same_format) {
#define FINE_ACO "\0\0\x12\x34\x56\x78\xfe\xdc\0\0"
    const struct {
        Bytes file;
        Format format;
        Bytes rounded;
    } cases[] = {{FILE_OF("\0\1\0\1" FINE_ACO "\0\2\0\1" FINE_ACO "\0\0\0\5" CAFE), &aco_format,
                  FILE_OF("1256fe\n")},
                 // A spot colour of 0.5, 0.25 and 0.1, and a global grey of 0.75.
                 {FILE_OF(ASE("\2") "\0\1\0\0\0\x1e\0\5" CAFE
                                    "RGB \x3f\0\0\0\x3e\x80\0\0\x3d\xcc\xcc\xcd\0\1"
                                    "\0\1\0\0\0\x12\0\3" EMOJI "Gray\x3f\x40\0\0\0\0"),
                  &ase_format, FILE_OF("80401a\nbfbfbf\n")},
                 {FILE_OF("RIFF\x14\0\0\0PAL data\x08\0\0\0\0\3\1\0\1\2\3\4"), &riff_format,
                  FILE_OF("010203\n")}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_converts(cases[i].file, cases[i].format, cases[i].file);
        assert_converts(cases[i].file, &hex_format, cases[i].rounded);
    }
    assert_converts(FILE_OF(plain), &riff_format, FILE_OF(RIFF));
}

SCRATCH_TEST(other_colour_models_are_refused_by_name) {
    static const char *const models[] = {[1] = "colour 2 is HSB",
                                         [2] = "colour 2 is CMYK",
                                         [3] = "Pantone",
                                         [7] = "Lab",
                                         [8] = "Grayscale"};
    for (size_t model = 1; model < COUNT_OF(models); model++) {
        char aco[] = ACO_1;
        aco[15] = (char)model;
        if (models[model]) assert_file_refused(FILE_OF(aco), models[model]);
    }
#define ASE_WITH(record)                                                                           \
    FILE_OF(ASE("\2") ASE_ORANGE "\0\1\0\0\0\x18\0\0" record "\0\0\0\0\0\0\0\0\0\0\0\0\0\2")
    assert_file_refused(ASE_WITH("CMYK\0\0\0\0"), "colour 2 is CMYK");
    assert_file_refused(ASE_WITH("LAB \0\0\0\0"), "colour 2 is Lab");
    assert_file_refused(ASE_WITH("RGB \x40\0\0\0"), "outside 0 to 1");
    assert_file_refused(ASE_WITH("RGB \x7f\xc0\0\0"), "outside 0 to 1");
    assert_file_refused(FILE_OF("RIFF\0\0\0\0PAL plth\0\0\0\0"), "YUV");
    assert_file_refused(FILE_OF("\0\1\0\0\xe0\xa5\1\0"), "Aseprite sprite");
}

SCRATCH_TEST(a_file_cut_anywhere_is_refused) {
    const struct {
        const char *path;
        Bytes file;
        size_t first; // below it, the file is text or shows no format
    } cases[] = {{"a.aco", FILE_OF(ACO_1 ACO_2), 1},
                 {"a.ase", FILE_OF(ASE_GROUPED), 4},
                 {"a.pal", FILE_OF(RIFF), 12}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t size = cases[i].first; size < cases[i].file.size; size++)
            if (i || size != sizeof ACO_1 - 1) // which is whole, without names
                assert_refused_as(cases[i].path, cases[i].file.data, size, "truncated");
    assert_refused_as("a.act", (uint8_t[767]){9, 9}, 767, "truncated");
    assert_file_refused(FILE_OF(ASE("\1") "\0\1\xff\xff\xff\xff"), "truncated");
}

SCRATCH_TEST(an_act_has_a_count_and_one_transparent_colour) {
    uint8_t table[772] = {0xff, 0x88, 0, 0, 0x11, 0xaa, [769] = 2, 0xff, 0xff};
    Bytes act = {table, .size = sizeof table};
    assert_converts(act, &hex_format, FILE_OF(plain));
    assert_converts(FILE_OF(plain), &act_format, act);

    store16(table + 770, 1);
    const Bytes jasc = FILE_OF("JASC-PAL\r\n0100\r\n2\r\n255 136 0 255\r\n0 17 170 0\r\n");
    assert_converts(act, &jasc_format, jasc);
    assert_converts(jasc, &act_format, act);
    assert_converts(act, &hex_format, FILE_OF(plain));

    store16(table + 768, 257);
    assert_refused_as("a.act", table, sizeof table, "257 colours");
    act.size = 768;
    assert_converts(act, &act_format, act);
}

SCRATCH_TEST(an_act_may_start_like_anything) {
    static const char *const starts[] = {"BM\0\0\0",   "\xff\xd8\xff\0\0", "\xff\xfe\0\0\0",
                                         "\0\0\1\0\0", "\0\0\2\0\0",       "\0\2\0\1\0",
                                         "ASEF\0"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        uint8_t table[768] = {0};
        memcpy(table, starts[i], 5);
        put_file("a.act", table, sizeof table);
        Picture picture;
        EXPECT(input_read("a.act", &picture, &problem) && image_pixels(&picture.image) == 256);
        assert_memory_equal(picture.image.samples, table, sizeof table);
        picture_free(&picture);
    }
}

SCRATCH_TEST(every_level_comes_back_from_every_format) {
    static const Format formats[] = {&hex_format,  &paint_net_format, &gpl_format,
                                     &jasc_format, &riff_format,      &act_format,
                                     &aco_format,  &ase_format,       NULL};
    Image image = make_image(16, 16, RGB8, 0);
    for (size_t i = 0; i < 3 * 256; i++)
        image.samples[i] = (uint8_t)(i / 3 * (2 * (i % 3) + 1) + 7);
    for (size_t i = 0; formats[i]; i++) {
        Bytes file = {0};
        EXPECT(palette_print(&image, NULL, formats[i], &file, &problem));
        Picture picture = read_bytes(&file);
        assert_ptr_equal(picture.metadata.format, formats[i]);
        assert_same_image(&picture.image, &image);
        picture_free(&picture);
        bytes_free(&file);
    }
    image_free(&image);
}

int main(void) { return run_listed(NULL, NULL); }
