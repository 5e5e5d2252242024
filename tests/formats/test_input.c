#include "base/parallel.h"
#include "fixture.h"

#include <sys/wait.h>

SCRATCH_TEST(every_orientation_is_applied_from_either_side_of_the_pixels) {
    // The stored rows are abc and def. Orientations 0 and 9 are invalid.
    static const char *const upright[] = {"abcdef", "abcdef", "cbafed", "fedcba", "defabc",
                                          "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"};
    uint8_t samples[] = "abcdef";
    Image image = {.width = 3, .height = 2, .colour = COLOUR_GREY, .depth = 8, .samples = samples};
    for (uint32_t i = 0; i < 2 * COUNT_OF(upright); i++) {
        Bytes png = png_of(&image, NULL), exif = exif_of(i / 2, 0);
        insert_chunk(&png, i % 2 ? "IDAT" : "IEND", "eXIf", exif.data + 6, exif.size - 6);
        Picture picture = read_bytes(&png);
        assert_int_equal(picture.image.width, i / 2 >= 5 && i / 2 <= 8 ? 2 : 3);
        assert_memory_equal(picture.image.samples, upright[i / 2], 6);
        picture_free(&picture);
        bytes_free(&png);
        bytes_free(&exif);
    }
}

SCRATCH_TEST(a_turned_jpeg_states_its_upright_size_before_decoding) {
    Image image = make_image(40, 19, RGB8, 0);
    Bytes jpeg = jpeg_of(&image), exif = exif_of(6, 0);
    Picture stored = read_bytes(&jpeg), turned;
    insert_segment(&jpeg, 0xe1, exif.data, exif.size);
    put_file("misnamed.png", jpeg.data, jpeg.size);
    InputHeader header;
    Input *input = input_open("misnamed.png", (Wanted){0}, &header, &problem);
    EXPECT(input && header.format == FORMAT_PNG && header.width == 19 && header.height == 40);
    EXPECT(input_decode(input, &turned, &problem));
    for (size_t y = 0; y < 40; y++)
        for (size_t x = 0; x < 19; x++)
            assert_memory_equal(turned.image.samples + (y * 19 + x) * 3,
                                stored.image.samples + ((18 - x) * 40 + y) * 3, 3);
    input_close(input);
    picture_free(&stored);
    picture_free(&turned);
    bytes_free(&jpeg);
    bytes_free(&exif);
    image_free(&image);
}

SCRATCH_TEST(stdin_is_read_to_its_end_in_any_portions) {
    Image image = make_image(50, 50, RGB8, 0);
    Bytes png = png_of(&image, NULL);
    int ends[2], saved = dup(STDIN_FILENO), status = -1;
    EXPECT(saved >= 0 && pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        static const char trailing[1 << 20];
        close(ends[0]);
        for (size_t i = 0; i < png.size; i++)
            if (write(ends[1], png.data + i, 1) != 1) _exit(1);
        _exit(write(ends[1], trailing, sizeof trailing) != sizeof trailing);
    }
    EXPECT(dup2(ends[0], STDIN_FILENO) >= 0 && close(ends[0]) == 0 && close(ends[1]) == 0);
    Picture picture;
    EXPECT(input_read("-", &picture, &problem));
    EXPECT(dup2(saved, STDIN_FILENO) >= 0 && close(saved) == 0);
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    assert_same_image(&image, &picture.image);
    picture_free(&picture);
    bytes_free(&png);
    image_free(&image);
}

static void copy_picture(void *context, size_t index) {
    Error error;
    Picture picture;
    char path[] = {(char)('a' + index), '\0'};
    ((bool *)context)[index] = input_read(index % 2 ? "jpeg" : "png", &picture, &error) &&
                               save_image(&picture.image, &(SaveOptions){.path = path}, &error);
    picture_free(&picture);
}

SCRATCH_TEST(threads_reading_and_writing_at_once_give_the_same_files) {
    Image image = make_image(600, 600, RGB8, 0);
    Bytes png = png_of(&image, NULL), jpeg = jpeg_of(&image);
    Picture decoded = read_bytes(&jpeg);
    Bytes expected[] = {png, png_of(&decoded.image, NULL)};
    put_file("png", png.data, png.size);
    put_file("jpeg", jpeg.data, jpeg.size);
    bool done[8];
    parallel_for(COUNT_OF(done), copy_picture, done);
    for (size_t i = 0; i < COUNT_OF(done); i++) {
        Bytes got = get_file((char[]){(char)('a' + i), '\0'});
        EXPECT(done[i] && got.size == expected[i % 2].size);
        assert_memory_equal(got.data, expected[i % 2].data, got.size);
        bytes_free(&got);
    }
    bytes_free(&expected[0]);
    bytes_free(&expected[1]);
    bytes_free(&jpeg);
    picture_free(&decoded);
    image_free(&image);
}

SCRATCH_TEST(other_formats_are_refused_by_name) {
    static const struct {
        char start[24];
        const char *message;
    } cases[] = {{"\0\0\0\030ftypmsf1", "animated HEIC"},
                 {"\0\0\0\030ftypavis", "animated AVIF"},
                 {"\0\0\0\030ftypisom", "a video"},
                 {"P6\n1 1\n255\n", "PPM"},
                 {"\xff\x0a", "JPEG XL"},
                 {"8BPS", "PSD"},
                 {"\0\0\2", "TGA"},
                 {"<?xml ?>\n<svg xmlns=''/>", "SVG"},
                 {"\xff\xfe#\0f", "UTF-16"},
                 {"\1\2\3", "convert 'input[0]'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i].start, sizeof cases[i].start, cases[i].message);
    assert_refused("", 0, "empty");
}

SCRATCH_TEST(a_missing_file_and_a_folder_are_told_apart) {
    Picture picture;
    assert_false(input_read("missing.png", &picture, &problem));
    assert_says("No such file");
    assert_false(input_read(".", &picture, &problem));
    assert_says("Is a directory");
}

SCRATCH_TEST(an_output_name_gives_its_format) {
    static const struct {
        const char *path;
        Format otherwise, format;
    } cases[] = {{"a.PNG", &gpl_format, FORMAT_PNG}, {"a.jpg.Hex", FORMAT_PNG, &hex_format},
                 {"a.gpl", FORMAT_PNG, &gpl_format}, {"a.pal", FORMAT_PNG, &jasc_format},
                 {"-", &hex_format, &hex_format},    {"/dev/null", FORMAT_PNG, FORMAT_PNG}};
    Format format;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT(format_of_output(cases[i].path, cases[i].otherwise, &format, &problem) &&
               format == cases[i].format);
    assert_false(format_of_output("out.JPG", FORMAT_PNG, &format, &problem));
    assert_says("would change the pixels");
    assert_false(format_of_output("out.webp", FORMAT_PNG, &format, &problem));
    assert_says("cannot be saved as .webp");
    assert_false(format_of_output("out.tiff", FORMAT_PNG, &format, &problem));
    assert_says(".png");
}

int main(void) { return run_listed(NULL, NULL); }
