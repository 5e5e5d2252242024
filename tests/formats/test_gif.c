#include "fixture.h"

enum { SCREEN_END = 13 + 12 };

// A screen with four colours and no frame.
static Bytes start_gif(uint8_t width, uint8_t height) {
    uint8_t screen[] = "GIF89a\0\0\0\0\x81\2\0abcdefghijkl;";
    screen[6] = width;
    screen[8] = height;
    Bytes file = {0};
    bytes_append(&file, screen, sizeof screen - 1);
    return file;
}

// Adds a frame whose place is left, top, width and height. Each index is a code of 8 bits, in a
// sub-block of its own. Any `colours` are two.
static void add_frame(Bytes *file, const char *place, bool interlaced, const char *colours,
                      const char *indices) {
    uint8_t head[10] = {',', [9] = (colours ? 0x80 : 0) | (interlaced ? 0x40 : 0)};
    for (size_t i = 0; i < 4; i++) head[1 + 2 * i] = place[i];
    file->size--;
    bytes_append(file, head, sizeof head);
    bytes_append(file, colours, colours ? 6 : 0);
    bytes_append(file, "\7\1\x80", 3);
    for (; *indices; indices++) bytes_append(file, (uint8_t[]){1, *indices - '0'}, 2);
    bytes_append(file, "\1\x81\0;", 4);
}

static void assert_gif(Bytes *file, const char *indices, const char *palette, size_t colours) {
    Picture picture = read_bytes(file);
    const Image *image = &picture.image;
    EXPECT(image->colour == COLOUR_INDEXED && image_pixels(image) == strlen(indices));
    for (size_t i = 0; indices[i]; i++) assert_int_equal(image->samples[i], indices[i] - '0');
    assert_int_equal(image->palette_size, colours);
    assert_memory_equal(image->palette, palette, 4 * colours);
    picture_free(&picture);
    bytes_free(file);
}

#define OPAQUE "abc\377def\377ghi\377jkl\377"

SCRATCH_TEST(indices_and_palette_are_kept) {
    Bytes file = start_gif(3, 2);
    add_frame(&file, "\0\0\3\2", false, NULL, "012321");
    assert_gif(&file, "012321", OPAQUE, 4);
    file = start_gif(1, 5);
    add_frame(&file, "\0\0\1\5", true, NULL, "01233");
    assert_gif(&file, "03231", OPAQUE, 4);
    file = start_gif(3, 1);
    add_frame(&file, "\0\0\3\1", false, "mnopqr", "102");
    assert_gif(&file, "102", "mno\377pqr\377\0\0\0\377", 3);
}

SCRATCH_TEST(transparency_and_the_canvas_around_a_frame_are_clear) {
    Bytes file = start_gif(3, 2);
    add_frame(&file, "\1\1\2\1", false, NULL, "03");
    assert_gif(&file, "444403", OPAQUE "\0\0\0\0", 5);
    file = start_gif(0, 0); // the frame outgrows it
    add_frame(&file, "\1\0\2\1", false, NULL, "03");
    insert_bytes(&file, SCREEN_END, "!\xf9\4\1\0\0\1\0\0!\xfe\2,;\0", 15);
    assert_gif(&file, "103", "abc\377def\0ghi\377jkl\377", 4);
}

SCRATCH_TEST(a_profile_carries_over) {
    uint8_t block[216] = "!\xff\x0bICCRGBG1012\xc8\0\0\0\xc8            RGB ";
    Bytes file = start_gif(1, 1);
    add_frame(&file, "\0\0\1\1", false, NULL, "0");
    insert_bytes(&file, SCREEN_END, block, sizeof block);
    Picture picture = read_bytes(&file);
    assert_carries(&picture, 0, 0);
    picture_free(&picture);
    bytes_free(&file);
}

SCRATCH_TEST(cut_oversized_and_animated_files_are_refused) {
    Bytes file = start_gif(3, 2);
    add_frame(&file, "\0\0\3\2", false, "mnopqr", "01010");
    assert_refused(file.data, file.size, "cut short");
    for (size_t size = 4; size < file.size; size++)
        assert_refused(file.data, size, "truncated GIF");
    file.data[7] = file.data[9] = 200;
    assert_refused(file.data, file.size, "51203x51202 is past the limit");
    add_frame(&file, "\0\0\1\1", false, NULL, "0");
    assert_refused(file.data, file.size, "an animation");
    bytes_free(&file);
}

int main(void) { return run_listed(NULL, NULL); }
