#include "fixture.h"

#include <libdeflate.h>
#include <pthread.h>

static void assert_comes_back(const Image *image) {
    Bytes png = png_of(image, NULL);
    Picture picture = read_bytes(&png);
    assert_same_image(image, &picture.image);
    picture_free(&picture);
    bytes_free(&png);
}

static void assert_round_trip(uint32_t width, uint32_t height, Kind kind) {
    Image image = make_image(width, height, kind, width);
    assert_comes_back(&image);
    image_free(&image);
}

static Bytes small_png(Kind kind) {
    Image image = make_image(5, 3, kind, 1);
    Bytes png = png_of(&image, NULL);
    image_free(&image);
    return png;
}

static void set_header(Bytes *png, size_t offset, uint32_t value) {
    uint8_t *header = find_chunk(png, "IHDR");
    store32(header + PNG_CHUNK_HEAD + offset, value);
    png_chunk_seal(header, "IHDR", 13);
}

SCRATCH_TEST(every_format_and_awkward_size_comes_back) {
    static const uint32_t sizes[][2] = {{1, 1}, {1, 37}, {37, 1}, {13, 67}};
    for (size_t k = 0; k < KIND_COUNT; k++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            assert_round_trip(sizes[i][0], sizes[i][1], kinds[k]);
}

SCRATCH_TEST(the_longest_sides_and_several_waves_of_strips_come_back) {
    assert_round_trip(IMAGE_MAX_SIDE, 4, (Kind){COLOUR_RGBA, 16, false});
    assert_round_trip(43691, 260, RGB8); // a strip for each row
    assert_round_trip(3, IMAGE_MAX_SIDE, RGB8);
}

// Noise gets stored blocks and flat rows get few bits, so the strips end in every way.
SCRATCH_TEST(strips_of_any_content_join_into_one_stream) {
    Image image = make_image(IMAGE_MAX_SIDE, 64, RGB8, 0);
    Random random = {1};
    size_t stride = (size_t)3 * image.width; // over half a strip, so each row is one
    for (size_t y = 0; y < image.height; y++)
        for (size_t x = 0; x < stride; x++)
            image.samples[y * stride + x] = x > y * y * y ? 0 : random_below(&random, 1U << y % 9);
    assert_comes_back(&image);
    image_free(&image);
}

static void *copy_image(void *image) {
    Picture again = {0};
    bool ok = save_image(image, &(SaveOptions){.path = "out.png"}, &problem) &&
              input_read("out.png", &again, &problem);
    picture_free(&again);
    return ok ? image : NULL;
}

// With dozens of strips, this thread joins some. The guard is too wide for a frame to step over.
SCRATCH_TEST(a_thread_stack_of_musls_size_is_enough) {
    Image image = make_image(2000, 2000, RGB8, 0);
    pthread_attr_t small;
    pthread_t thread;
    void *result = NULL;
    EXPECT(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 1 << 17) &&
           !pthread_attr_setguardsize(&small, 1 << 20));
    EXPECT(!pthread_create(&thread, &small, copy_image, &image) && !pthread_join(thread, &result) &&
           result);
    pthread_attr_destroy(&small);
    image_free(&image);
}

SCRATCH_TEST(a_pattern_with_no_runs_packs_small) {
    Image image = make_image(512, 512, RGB8, 0);
    Random random = {1};
    for (size_t i = 0; i < image_pixels(&image) * 3; i++)
        image.samples[i] = i < 21 ? (uint8_t)random_next(&random) : image.samples[i - 21];
    Bytes png = png_of(&image, NULL);
    assert_true(png.size < image_pixels(&image) / 20);
    bytes_free(&png);
    image_free(&image);
}

SCRATCH_TEST(noise_grows_by_less_than_with_stb) {
    Image image = make_image(1024, 1024, RGB8, 0);
    Random random = {1};
    size_t size = image_pixels(&image) * 3, rows = size + image.height;
    for (size_t i = 0; i < size; i++) image.samples[i] = (uint8_t)random_next(&random);
    Bytes png = png_of(&image, NULL);
    assert_true(png.size <= 63 + rows + divide_up(rows, 32767) * 5); // stb's stored blocks
    bytes_free(&png);
    image_free(&image);
}

SCRATCH_TEST(colour_chunks_and_density_are_carried_and_nothing_else) {
    static const struct {
        const char *type;
        size_t size;
    } chunks[] = {{"iCCP", 20}, {"sRGB", 1}, {"gAMA", 4}, {"cHRM", 32}, {"cICP", 4}, {"pHYs", 9},
                  {"mDCV", 24}, {"cLLI", 8}, {"tIME", 7}, {"eXIf", 30}, {"tEXt", 9}};
    Bytes png = small_png(RGB8);
    for (size_t i = 0; i < COUNT_OF(chunks); i++)
        insert_chunk(&png, "IDAT", chunks[i].type, &"0123456789abcdefghijklmnopqrstuvwxyzABCD"[i],
                     chunks[i].size);
    Picture picture = read_bytes(&png);
    Bytes out = png_of(&picture.image, &picture.metadata);
    for (size_t i = 0; i < COUNT_OF(chunks); i++) {
        const uint8_t *chunk = find_chunk(&out, chunks[i].type);
        EXPECT((chunk != NULL) == (i < 8));
        if (chunk)
            assert_memory_equal(chunk, find_chunk(&png, chunks[i].type), png_chunk_size(chunk));
    }
    picture_free(&picture);
    bytes_free(&png);
    bytes_free(&out);
}

SCRATCH_TEST(malformed_and_repeated_chunks_are_left_behind) {
    Bytes png = small_png(RGB8);
    insert_chunk(&png, "IDAT", "pHYs", "abc", 3);
    insert_chunk(&png, "IDAT", "gAMA", "1111", 4);
    insert_chunk(&png, "IDAT", "gAMA", "2222", 4);
    Picture picture = read_bytes(&png);
    assert_int_equal(picture.metadata.chunks.size, 16);
    assert_memory_equal(picture.metadata.chunks.data + 4, "gAMA1111", 8);
    picture_free(&picture);
    bytes_free(&png);
}

SCRATCH_TEST(a_profile_follows_only_its_own_colour_model) {
    for (size_t from = 0; from < KIND_COUNT; from++) {
        Bytes png = small_png(kinds[from]);
        insert_chunk(&png, "IDAT", "iCCP", "name\0\0data", 10);
        Picture picture = read_bytes(&png);
        Image rgba = make_image(2, 2, (Kind){COLOUR_RGBA, 8, false}, 0);
        Bytes out = png_of(&rgba, &picture.metadata);
        bool grey = kinds[from].colour == COLOUR_GREY || kinds[from].colour == COLOUR_GREY_ALPHA;
        assert_int_equal(find_chunk(&out, "iCCP") == NULL, grey);
        image_free(&rgba);
        picture_free(&picture);
        bytes_free(&png);
        bytes_free(&out);
    }
}

SCRATCH_TEST(the_comment_is_a_text_chunk) {
    Image image = make_image(2, 2, RGB8, 0);
    EXPECT(save_image(&image, &(SaveOptions){.path = "a.png", .comment = "100%s"}, &problem));
    Bytes png = get_file("a.png");
    assert_memory_equal(find_chunk(&png, "tEXt"), "\0\0\0\x0etEXtSoftware\000100%s", 22);
    bytes_free(&png);
    image_free(&image);
}

SCRATCH_TEST(every_truncation_and_every_flipped_bit_is_refused) {
    Bytes png = small_png((Kind){COLOUR_INDEXED, 2, false});
    for (size_t size = 1; size < png.size; size++) assert_refused(png.data, size, "truncated PNG");
    for (size_t bit = 0; bit < png.size * 8; bit++) {
        png.data[bit / 8] ^= 1 << bit % 8;
        assert_refused(png.data, png.size, "PNG");
        png.data[bit / 8] ^= 1 << bit % 8;
    }
    bytes_free(&png);
}

SCRATCH_TEST(an_optional_chunk_that_fails_its_checksum_is_left_out_with_a_warning) {
    static const char *const places[] = {"PLTE", "IDAT", "IEND"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Bytes png = small_png((Kind){COLOUR_INDEXED, 8, false});
        Picture clean = read_bytes(&png);
        insert_chunk(&png, places[i], "gAMA", "1111", 4);
        find_chunk(&png, "gAMA")[PNG_CHUNK_HEAD]++;
        Picture picture = read_bytes(&png);
        assert_same_image(&clean.image, &picture.image);
        EXPECT(!clean.warning && picture.warning && !picture.metadata.chunks.size);
        picture_free(&clean);
        picture_free(&picture);
        bytes_free(&png);
    }
}

SCRATCH_TEST(surplus_data_is_passed_over_and_missing_data_is_refused) {
    Image image = make_image(1000, 400, RGB8, 0);
    Bytes png = png_of(&image, NULL);
    set_header(&png, 4, image.height = 399);
    Picture picture = read_bytes(&png);
    assert_same_image(&image, &picture.image);
    set_header(&png, 4, 1);
    assert_refused(png.data, png.size, "inflates far beyond");
    set_header(&png, 4, 401);
    assert_refused(png.data, png.size, "falls short");
    picture_free(&picture);
    bytes_free(&png);
    image_free(&image);
}

SCRATCH_TEST(the_size_is_known_or_refused_from_the_header_alone) {
    Bytes png = small_png(RGB8);
    set_header(&png, 0, 16384);
    set_header(&png, 4, 8192);
    put_file("front", png.data, 41);
    InputHeader header;
    Input *input = input_open("front", (Wanted){0}, &header, &problem);
    EXPECT(input && header.format == FORMAT_PNG && header.width == 16384 && header.height == 8192);
    input_close(input);
    assert_refused(png.data, png.size, "falls short");
    set_header(&png, 4, 8193);
    assert_refused(png.data, 33, "past the limit");
    set_header(&png, 4, 0);
    assert_refused(png.data, 33, "no pixels");
    bytes_free(&png);
}

// One row of 8-bit pixels, given with its filter.
static Bytes png_of_row(ColourType colour, uint8_t width, const char *row, size_t size,
                        bool apple) {
    uint8_t header[13] = {0, 0, 0, width, 0, 0, 0, 1, 8, colour}, packed[64];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size = (apple ? libdeflate_deflate_compress : libdeflate_zlib_compress)(compressor, row, size,
                                                                            packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    Bytes png = {0};
    bytes_append(&png, PNG_SIGNATURE, 8);
    png_chunk_append(&png, "IEND", NULL, 0);
    if (apple) insert_chunk(&png, "IEND", "CgBI", "\x50\0\x20\2", 4);
    insert_chunk(&png, "IEND", "IHDR", header, sizeof header);
    if (colour == COLOUR_INDEXED) insert_chunk(&png, "IEND", "PLTE", "abcdef", 6);
    insert_chunk(&png, "IEND", "IDAT", packed, size);
    return png;
}

SCRATCH_TEST(an_index_past_the_palette_is_opaque_black) {
    Bytes png = png_of_row(COLOUR_INDEXED, 2, "\0\1\3", 3, false);
    Picture picture = read_bytes(&png);
    assert_memory_equal(picture.image.samples, "\1\3", 2);
    assert_int_equal(picture.image.palette_size, 4);
    assert_memory_equal(picture.image.palette[1], "def\xff\0\0\0\xff\0\0\0\xff", 12);
    picture_free(&picture);
    bytes_free(&png);
}

SCRATCH_TEST(an_unknown_filter_is_refused) {
    Bytes png = png_of_row(COLOUR_GREY, 1, "\5\0", 2, false);
    assert_refused(png.data, png.size, "unknown filter");
    bytes_free(&png);
}

SCRATCH_TEST(apples_variant_gives_plain_colours) {
    Bytes png = png_of_row(COLOUR_RGBA, 3, "\0abc\xff\0\x11\x33\x33\0\0\0\0", 13, true);
    Picture picture = read_bytes(&png);
    assert_memory_equal(picture.image.samples, "cba\xff\xff\x55\0\x33\0\0\0\0", 12);
    picture_free(&picture);
    bytes_free(&png);
}

SCRATCH_TEST(orientation_is_found_in_each_kind_of_text_chunk) {
    static const struct {
        const char *type, *head;
        size_t size;
        bool packed;
    } cases[] = {{"tEXt", "Raw profile type exif", 22, false},
                 {"zTXt", "Raw profile type APP1\0", 23, true},
                 {"iTXt", "Raw profile type exif\0\0\0en\0x", 29, false},
                 {"iTXt", "Raw profile type exif\0\1\0\0", 26, true}};
    Bytes exif = exif_of(8, 0), text = {0};
    bytes_print(&text, "\nexif\n%8zu", exif.size);
    for (size_t i = 0; i < exif.size; i++)
        bytes_print(&text, "%s%02x", i % 9 ? "" : "\n", exif.data[i]);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t data[400];
        size_t size = text.size;
        memcpy(data, cases[i].head, cases[i].size);
        memcpy(data + cases[i].size, text.data, size);
        if (cases[i].packed)
            size = libdeflate_zlib_compress(compressor, text.data, size, data + cases[i].size, 300);
        Bytes png = png_of_row(COLOUR_GREY, 2, "\0ab", 3, false);
        insert_chunk(&png, i % 2 ? "IDAT" : "IEND", cases[i].type, data, cases[i].size + size);
        Picture picture = read_bytes(&png);
        assert_int_equal(picture.image.width, 1);
        assert_memory_equal(picture.image.samples, "ba", 2);
        picture_free(&picture);
        bytes_free(&png);
    }
    libdeflate_free_compressor(compressor);
    bytes_free(&exif);
    bytes_free(&text);
}

SCRATCH_TEST(significant_bits_follow_the_colour_type) {
    static const struct {
        ColourType from, to;
        const char *before, *after;
    } cases[] = {{COLOUR_RGB, COLOUR_RGB, "\5\6\4", "\5\6\4"},
                 {COLOUR_INDEXED, COLOUR_RGBA, "\5\6\4", "\5\6\4\10"},
                 {COLOUR_GREY_ALPHA, COLOUR_RGBA, "\5\1", "\5\5\5\1"},
                 {COLOUR_GREY, COLOUR_GREY, "\11", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes png = small_png((Kind){cases[i].from, 8, false});
        insert_chunk(&png, "IDAT", "sBIT", cases[i].before, strlen(cases[i].before));
        Picture picture = read_bytes(&png);
        Image image = make_image(2, 2, (Kind){cases[i].to, 8, false}, 0);
        Bytes out = png_of(&image, &picture.metadata);
        const uint8_t *chunk = find_chunk(&out, "sBIT");
        assert_int_equal(chunk ? load32(chunk) : 0, strlen(cases[i].after));
        if (chunk) assert_memory_equal(chunk + PNG_CHUNK_HEAD, cases[i].after, load32(chunk));
        image_free(&image);
        picture_free(&picture);
        bytes_free(&png);
        bytes_free(&out);
    }
}

SCRATCH_TEST(animations_and_unknown_essential_chunks_are_refused) {
    static const char *const cases[][3] = {{"IDAT", "acTL", "an animation"},
                                           {"IEND", "fdAT", "an animation"},
                                           {"IDAT", "ABCD", "essential"},
                                           {"IEND", "PLTE", "out of order"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes png = small_png(RGB8);
        insert_chunk(&png, cases[i][0], cases[i][1], "\0\0\0\2\0\0\0\0", 8);
        assert_refused(png.data, png.size, cases[i][2]);
        bytes_free(&png);
    }
}

int main(void) { return run_listed(NULL, NULL); }
