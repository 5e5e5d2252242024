#include "fixture.h"

static Picture read_palette(const char *text, uint32_t columns) {
    put_text("input", text);
    InputHeader header;
    Input *input = input_open("input", (Wanted){.columns = columns}, &header, &problem);
    Picture picture;
    EXPECT(input && input_decode(input, &picture, &problem) && format_is_palette(header.format));
    EXPECT(header.width == picture.image.width && header.height == picture.image.height);
    input_close(input);
    return picture;
}

static bool save(const Image *image, const Metadata *metadata, Format format) {
    SaveOptions options = {.path = "output", .format = format, .metadata = metadata};
    bool checked = save_check(image, &options, &problem);
    EXPECT(save_image(image, &options, &problem) == checked);
    if (checked && format->has_mark) {
        Bytes file = get_file("output");
        drop_mark(&file);
        put_file("output", file.data, file.size);
        bytes_free(&file);
    }
    return checked;
}

static void assert_converts(const char *text, Format format, const char *expected) {
    Picture picture = read_palette(text, 0);
    EXPECT(save(&picture.image, &picture.metadata, format));
    assert_file_is("output", expected);
    picture_free(&picture);
}

SCRATCH_TEST(files_as_people_save_them_give_the_same_colours) {
    static const char *const texts[] = {
        "ff8800\n0011aa\nff8800\n",
        "; For a WEBP or <svg>\nff8800\n0011aa\nff8800\n",
        "FF8800\r\n0011AA\r\nFF8800",
        "ff8800\r0011aa\rff8800\r\x1a",
        "\xef\xbb\xbf#ff8800\n\n  #01A\t\n0xFF8800 ; again\n\n",
        "# Sunset\n#Colors: 3\n; by me\n// 2 tones\n#\n#comment\nff8800 orange\n0011aa\nff8800\n",
        "\xef\xbb\xbfGIMP Palette\nColumns: 3\n#\n255 136   0\tRed\n  0  17 170\n255 136 0 A\n",
        "GIMP Palette\r\n#Palette Name: A\r\n255\t136\t0\tff8800\r\n0\t17\t170\r\n255\t136\t0",
        "Mine\n\ngimp palette \nCHANNELS: rgba\n255 136 0 255\n0 17 170 255\n255 136 0 255",
        ";paint.net Palette File\r\n;Colors: 3\r\nFFff8800\r\nFF0011aa\r\nFFff8800\r\n",
        "\xef\xbb\xbf; Paint.NET\n\n  ffff8800;warm\n#FF0011AA ; cold\nff8800 Orange",
        "; paint.net Palette File\nff8800\n0011aa\nff8800\n",
        "#ff8800, #0011aa, #ff8800",
        "ff8800 0011aa\tff8800 // three\n",
        "ff8800;0011aa;\nff8800;;\n",
        "#ff8800; #01a; #f80;",
        "#ff8800#0011aa#ff8800",
        "ff8800-0011aa-ff8800\n",
        "[\"#ff8800\",\"#0011aa\",\"#ff8800\"]",
        "[\n  \"#ff8800\", // warm\n  \"#0011aa\",\n  \"#ff8800\"\n]\n",
        "('ff8800', '0011aa', 'ff8800')  # mine",
        "{0xFF8800, 0x0011AA, 0xFF8800};",
        "#ff8800ff, #0011aaff, #ff8800ff",
        "#bad colours\n#add more\n#face tones\n#decade of 1970\nff8800\n0011aa\nff8800\n",
        "#bad colours\n#ff8800\n#add more\n#0011aa ; cold\n#f80\n",
        "#ff8800 #0011aa ; warm, then cold\n#ff8800 ; ; once more\n",
        "#red shades\n#faded tones\n#f80 Red500\n#01a Blue #2\n#ff8800 ; was #ff8801\n",
        "JASC-PAL\r\n0100\r\n3\r\n255 136 0\r\n0 17 170\r\n255 136 0\r\n",
        "\njasc-pal\n0100\n\n3\n# warm\n255 136 0 255\n000 017 170 255\n\n255 136 0 255\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_converts(texts[i], &hex_format, "ff8800\n0011aa\nff8800\n");
}

SCRATCH_TEST(a_bad_line_is_named_by_its_number) {
    static const char *const cases[][2] = {
        {"ff8800\r\n\r\nff88zz\r\n", "line 3 "},
        {"ff8800\n#ff880\n", "line 2 "},
        {"ff8800\n#gggggg\n", "line 2 "},
        {"Sunset\nff8800\n", "if the line is a title"},
        {"ff8800\nbad\n", "line 2 "},
        {"ff8800\n#102030,midnight-purple\n", "line 2 "},
        {"ffff8800\n", "line 1 has 8 digits"},
        {"; paint.net\nffff8800\nfff8800\n", "line 3 "},
        {"#102030, #c8282, #f0e0a0\n", "line 1 has several colours, and \"#c8282\""},
        {"#102030 #c8282\n", "\"#c8282\""},
        {"102030 c82828 red\n", "\"red\""},
        {"102030; c82828; f0e0zz\n", "\"f0e0zz\""},
        {"colours = ['#102030']\n", "line 1 has colours after"},
        {"102030 facade\n", "\"facade\""},
        {"#102030 navy, #c82828 red\n", "line 1 has both a name and several"},
        {"#ff0000 ; red ; #0000ff\n", "line 1 has both a name and several"},
        {"#ff0000 ; red, #0000ff ; blue\n", "line 1 has both a name and several"},
        {"102030 ; c82828 ; f0e0zz\n", "\"f0e0zz\""},
        {"#102030 navy\n#bee yellow\n", "line 2 could be a colour or a comment"},
        {"#256 colours\n#102030\n", "line 1 could be a colour or a comment"},
        {"#256 colours\n102030\n", "line 1 could be a colour or a comment"},
        {"#facade\n102030\n", "line 1 could be a colour or a comment"},
        {"#FF102030\n#FFC82828\n#FFF0E0A0\n", "line 1 has 8 digits, and seems"},
        {"GIMP Palette\n#\n1 2 256\n", "line 3 "},
        {"GIMP Palette\n1 2\n", "line 2 "},
        {"GIMP Palette\n1 2 -3\n", "line 2 "},
        {"GIMP Palette\n1 2 3.5\n", "line 2 "},
        {"GIMP Palette\n1 2 99999999999999999999\n", "line 2 "},
        {"GIMP Palette\nChannels: CMYK\n", "line 2 "},
        {"1 2 3\nGIMP Palette\n4 5 6\n", "line 1 "},
        {"GIMP Palette\n#\n", "no colours"},
        {"\n\n", "no colours"},
        {"JASC-PAL\n1\n1 2 3\n", "line 2 "},
        {"JASC-PAL\n0100\n1 2 3\n", "line 3 "},
        {"JASC-PAL\n0100\n1\n1 2 x\n", "line 4 "},
        {"JASC-PAL\n0100\n2\n1 2 3\n", "line 3 declares 2 colours but 1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
}

SCRATCH_TEST(a_name_that_would_make_the_output_look_binary_is_refused) {
    Bytes text = {0};
    bytes_print(&text, "%*s\nff8800 a\1\n", PROBE_BYTES, "");
    assert_refused(text.data, text.size, "line 2 holds a control character");
    bytes_free(&text);
}

SCRATCH_TEST(names_follow_their_colours_and_stay_as_typed) {
    Picture picture = read_palette("GIMP Palette\nName: Caf\xc3\xa9 %s\n1 1 1 007\n2 2 2 # 50%n  "
                                   "grey\n1 1 1 \xe9t\xe9\n3 3 3\n",
                                   0);
    Image moved;
    EXPECT(image_permute(&picture.image, (uint32_t[]){3, 1, 0, 2}, &moved, &problem));
    EXPECT(save(&moved, &picture.metadata, &gpl_format));
    assert_file_is("output",
                   "GIMP Palette\nName: Caf\xc3\xa9 %s\nColumns: 2\n#\n  3   3   3\t#030303\n"
                   "  2   2   2\t# 50%n  grey\n  1   1   1\t007\n  1   1   1\t\xe9t\xe9\n");
    image_free(&moved);
    picture_free(&picture);
}

SCRATCH_TEST(any_count_fits_any_grid_and_spare_cells_never_come_out) {
    Bytes text = {0};
    for (uint32_t count = 1; count <= 20; count++) {
        bytes_print(&text, "%06x\n", count / 2);
        for (uint32_t columns = 0; columns < 5; columns++) {
            Picture picture = read_palette((char *)text.data, columns);
            uint32_t width = picture.image.width;
            EXPECT(columns ? width == (columns < count ? columns : count)
                           : width * width >= count && (width - 1) * (width - 1) < count);
            assert_int_equal(picture.image.height, divide_up(count, width));
            Bytes png = png_of(&picture.image, &picture.metadata);
            Picture swatch = read_bytes(&png);
            EXPECT(save(&swatch.image, &swatch.metadata, &hex_format));
            assert_file_is("output", (char *)text.data);
            picture_free(&swatch);
            picture_free(&picture);
            bytes_free(&png);
        }
    }
    bytes_free(&text);
}

SCRATCH_TEST(alpha_is_kept_or_refused_but_never_dropped) {
    const char *aseprite = "GIMP Palette\nChannels: RGBA\nName: A\n#\n0 0 0 0 Clear\n1 2 3 128\n"
                           "4 5 6 255\n";
    // GIMP would show a black swatch for any line here that is neither a colour nor a comment.
    const char *gpl = "GIMP Palette\nName: A\nColumns: 2\n#\n#Alpha: 0\n  0   0   0\tClear\n"
                      "#Alpha: 128\n  1   2   3\t#010203\n  4   5   6\t#040506\n";
    const char *paint_net =
        "; paint.net Palette File\r\n; Palette Name: A\r\n00000000\r\n80010203\r\nFF040506\r\n";
    assert_converts(aseprite, &gpl_format, gpl);
    assert_converts(gpl, &gpl_format, gpl);
    assert_converts(gpl, &paint_net_format, paint_net);
    assert_converts(paint_net, &paint_net_format, paint_net);
    assert_converts(gpl, &jasc_format,
                    "JASC-PAL\r\n0100\r\n3\r\n0 0 0 0\r\n1 2 3 128\r\n4 5 6 255\r\n");
    Picture picture = read_palette(gpl, 0);
    static const Format opaque[] = {&hex_format, &riff_format, &act_format,
                                    &aco_format, &ase_format,  NULL};
    for (size_t i = 0; opaque[i]; i++) {
        assert_false(save(&picture.image, &picture.metadata, opaque[i]));
        assert_says("translucent");
    }
    Image visible = {.width = 2,
                     .height = 1,
                     .colour = COLOUR_RGBA,
                     .depth = 8,
                     .samples = picture.image.samples + 4};
    EXPECT(save(&visible, &picture.metadata, &jasc_format));
    assert_file_is("output", "JASC-PAL\r\n0100\r\n3\r\n1 2 3 128\r\n4 5 6 255\r\n0 0 0 0\r\n");
    picture_free(&picture);
}

static Format format_of_txt(const char *text) {
    Recognised found;
    Probe probe = {"a.TXT", (const uint8_t *)text, strlen(text)};
    EXPECT(format_recognise(&probe, TABLE_IF_NAMED, &found, &problem));
    return found.palette;
}

SCRATCH_TEST(a_txt_with_no_header_is_paint_nets_unless_it_reads_better_otherwise) {
    assert_ptr_equal(format_of_txt("FFFF8800\n800011AA\n"), &paint_net_format);
    assert_ptr_equal(format_of_txt("FFFFFFFF\n"), &paint_net_format);
    put_text("rgba.txt", "ff8800ff\n0011aaff\n");
    Picture picture;
    assert_false(input_read("rgba.txt", &picture, &problem));
    assert_says("line 1 has 8 digits");
}

SCRATCH_TEST(eight_digits_after_a_hash_are_in_the_order_of_css) {
    const char *css = "#ff000080\n#0000ffcc\n#102030\n";
    assert_ptr_equal(format_of_txt("#ff000080\n"), &hex_format);
    assert_converts(css, &jasc_format,
                    "JASC-PAL\r\n0100\r\n3\r\n255 0 0 128\r\n0 0 255 204\r\n16 32 48 255\r\n");
    assert_converts(css, &hex_format, css);
    const char *reds = "; CSS\n#ff000040\n#ff000080\n#ff0000c0\n";
    assert_converts(reds, &hex_format, reds);
}

SCRATCH_TEST(a_colour_that_could_open_a_comment_is_kept_where_it_does_not) {
    assert_converts("#facade ; pink\n#bee\n#333 ink\n", &hex_format, "facade\nbbeeee\n333333\n");
    assert_converts("#333 ink\n#102030\n", &hex_format, "333333\n102030\n");
    assert_converts("#369 blue\n#fff\n", &hex_format, "336699\nffffff\n");
}

SCRATCH_TEST(an_output_name_keeps_the_inputs_format_where_two_share_it) {
    const struct {
        const char *path;
        Format input, output;
    } cases[] = {{"a.pal", &riff_format, &riff_format},
                 {"a.pal", &ase_format, &jasc_format},
                 {"a.txt", &hex_format, &paint_net_format},
                 {"a.txt", format_of_txt("ff8800\n"), &paint_net_format},
                 {"a.ACT", FORMAT_PNG, &act_format},
                 {"a.aco", &riff_format, &aco_format},
                 {"a.ase", &hex_format, &ase_format}};
    Format format;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT(format_of_output(cases[i].path, cases[i].input, &format, &problem) &&
               format == cases[i].output);
}

SCRATCH_TEST(the_stated_columns_are_the_grid_and_last_unless_it_changes) {
    static const struct {
        const char *line;
        uint32_t asked, width;
        const char *written;
    } cases[] = {{"Columns: 2", 0, 2, "Columns: 2\n"},   {"columns:16", 0, 5, "Columns: 16\n"},
                 {"Columns: 0", 0, 3, "Columns: 0\n"},   {"", 0, 3, "Columns: 3\n"},
                 {"Columns: 999", 0, 3, "Columns: 3\n"}, {"Columns: 2", 4, 4, "Columns: 4\n"},
                 {"Columns: 0", 3, 3, "Columns: 3\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes text = {0}, file = {0};
        bytes_print(&text, "GIMP Palette\n%s\n1 1 1\n2 2 2\n3 3 3\n4 4 4\n5 5 5", cases[i].line);
        Picture picture = read_palette((char *)text.data, cases[i].asked);
        assert_int_equal(picture.image.width, cases[i].width);
        EXPECT(palette_print(&picture.image, &picture.metadata, &gpl_format, &file, &problem));
        EXPECT(strstr((char *)file.data, cases[i].written));
        picture.image.height *= picture.image.width;
        picture.image.width = 1;
        file.size = 0;
        EXPECT(palette_print(&picture.image, &picture.metadata, &gpl_format, &file, &problem));
        EXPECT(strstr((char *)file.data, "Columns: 1\n"));
        picture_free(&picture);
        bytes_free(&text);
        bytes_free(&file);
    }
}

SCRATCH_TEST(dropping_repeats_keeps_the_first_of_each_with_its_name) {
    Picture picture = read_palette("GIMP Palette\nChannels: RGBA\n0 0 0 0 a\n1 1 1 255 b\n"
                                   "0 0 0 0 c\n1 1 1 255 d\n1 1 1 9 e\n",
                                   0);
    EXPECT(palette_drop_repeats(&picture, 1, &problem));
    EXPECT(save(&picture.image, &picture.metadata, &gpl_format));
    assert_file_is("output",
                   "GIMP Palette\nName: Untitled\nColumns: 1\n#\n#Alpha: 0\n  0   0   0\ta\n"
                   "  1   1   1\tb\n#Alpha: 9\n  1   1   1\te\n");
    picture_free(&picture);
}

SCRATCH_TEST(too_many_colours_get_advice_that_works) {
    Image noise = make_image(40, 40, RGB8, 0),
          greys = make_image(600, 600, (Kind){COLOUR_GREY, 8, false}, 0);
    assert_false(save(&noise, NULL, &act_format));
    assert_says(".act holds at most 256 colours, and there are more; save it as .gpl");
    assert_false(save(&greys, NULL, &act_format));
    assert_says("add --unique");
    assert_false(save(&greys, NULL, &aco_format));
    assert_says("at most 65535");
    image_free(&noise);
    image_free(&greys);
}

SCRATCH_TEST(an_image_that_no_palette_can_hold_is_refused) {
    Image large = make_image(513, 512, RGB8, 0),
          deep = make_image(4, 4, (Kind){COLOUR_RGB, 16, false}, 0);
    Image clear = make_image(1, 1, (Kind){COLOUR_RGB, 8, true}, 0);
    assert_false(save(&large, NULL, &gpl_format));
    assert_says("at most 262144");
    assert_false(save(&deep, NULL, &gpl_format));
    assert_says("16-bit");
    assert_false(save(&clear, NULL, &gpl_format));
    assert_says("all transparent");
    assert_int_equal(count_files("."), 0);
    image_free(&large);
    image_free(&deep);
    image_free(&clear);
}

int main(void) { return run_listed(NULL, NULL); }
