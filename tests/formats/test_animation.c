#include "fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

static bool finish(Animation *animation) {
    Output *file;
    return animation_finish(animation, &file, &problem) &&
           (!file || output_commit(file, NULL, &problem));
}

// Frame i is make_image with seed i.
static bool add(Animation *animation, Image frame) {
    return animation_add(animation, &(Picture){.image = frame}, (Timing){0, 1}, &problem);
}

static void record(const char *path, uint32_t planned, uint32_t made, Kind kind) {
    Animation *animation = animation_open(
        &(AnimationOptions){.path = path, .source = &(FootageFacts){planned, .tick = {1, 12}}},
        &problem);
    EXPECT(animation);
    for (uint32_t i = 0; i < made; i++) {
        Image frame = make_image(7, 5, kind, i);
        memset(frame.palette, UINT8_MAX, sizeof frame.palette); // an APNG has one for all
        EXPECT(add(animation, frame));
        image_free(&frame);
    }
    EXPECT(finish(animation));
}

// Checks the count and numbering, and that each whole frame has the data of the same still PNG.
static void assert_apng(const Bytes *apng, uint32_t declared, uint32_t made, Kind kind) {
    uint32_t sequence = 0, frames = 0;
    EXPECT(find_chunk(apng, "acTL") && find_chunk(apng, "IEND"));
    assert_int_equal(load32(find_chunk(apng, "acTL") + 8), declared);
    for (const uint8_t *chunk = apng->data + 8; chunk < apng->data + apng->size;
         chunk += png_chunk_size(chunk)) {
        assert_int_equal(png_chunk_checksum(chunk), load32(chunk + 8 + load32(chunk)));
        bool control = png_chunk_is(chunk, "fcTL"), later = png_chunk_is(chunk, "fdAT");
        if (control || later) assert_int_equal(load32(chunk + 8), sequence++);
        if (control) assert_int_equal(load32(chunk + 28), 1 << 16 | 12);
        if (control) assert_int_equal(load32(chunk + 12), frames++ < made ? 7 : 1);
        if (!(later || png_chunk_is(chunk, "IDAT")) || frames > made) continue;
        Image frame = make_image(7, 5, kind, frames - 1);
        Bytes still = png_of(&frame, NULL);
        size_t skipped = later ? 4 : 0;
        assert_memory_equal(chunk + 8 + skipped, find_chunk(&still, "IDAT") + 8,
                            load32(chunk) - skipped);
        bytes_free(&still);
        image_free(&frame);
    }
    assert_int_equal(frames, declared);
}

SCRATCH_TEST(an_apng_is_valid_whether_whole_or_cut_short) {
    for (uint32_t k = 0; k < KIND_COUNT; k++) {
        record("a.apng", 4, 1 + k % 4, kinds[k]);
        Bytes apng = get_file("a.apng");
        if (kinds[k].colour == COLOUR_GREY && kinds[k].depth == 1) // which ffmpeg cannot read
            assert_int_equal(find_chunk(&apng, "IHDR")[16], 8);
        else
            assert_apng(&apng, 1 + k % 4, 1 + k % 4, kinds[k]);
        bytes_free(&apng);
    }
}

SCRATCH_TEST(an_apng_cut_short_in_a_pipe_keeps_its_promised_count) {
    EXPECT(mkfifo("pipe.apng", 0600) == 0);
    int reader = open("pipe.apng", O_RDONLY | O_NONBLOCK);
    EXPECT(reader >= 0);
    record("pipe.apng", 5, 2, RGB8);
    uint8_t data[4096];
    ssize_t size = read(reader, data, sizeof data);
    EXPECT(size > 0 && close(reader) == 0);
    assert_apng(&(Bytes){.data = data, .size = (size_t)size}, 5, 2, RGB8);
}

SCRATCH_TEST(y4m_has_the_standard_values_on_black) {
    uint8_t rgba[] = {255, 255, 255, 255, 255, 0, 0,   255, 0,   0,
                      255, 255, 9,   99,  199, 0, 255, 255, 255, 128};
    Image frame = {.width = 5, .height = 1, .colour = COLOUR_RGBA, .depth = 8, .samples = rgba};
    Animation *animation = animation_open(
        &(AnimationOptions){.path = "a.Y4M", .source = &(FootageFacts){.tick = {1, 30}}}, &problem);
    EXPECT(animation && add(animation, frame) && add(animation, frame));
    EXPECT(count_files(".") <= 1 && access("a.Y4M", F_OK) != 0 && finish(animation));
#define FRAME "FRAME\n\xeb\x51\x29\x10\x7e\x80\x5a\xf0\x80\x80\x80\xf0\x6e\x80\x80"
    assert_file_is("a.Y4M", "YUV4MPEG2 W5 H1 F30:1 Ip A1:1 C444 XCOLORRANGE=LIMITED\n" FRAME FRAME);
}

SCRATCH_TEST(numbered_frames_are_stills_in_a_new_folder) {
    record("a/b/%03d.png", 9, 3, RGB8);
    assert_int_equal(count_files("a/b"), 3);
    Picture picture;
    Image last = make_image(7, 5, RGB8, 2);
    EXPECT(input_read("a/b/002.png", &picture, &problem));
    assert_same_image(&last, &picture.image);
    picture_free(&picture);
    image_free(&last);
}

SCRATCH_TEST(patterns_are_parsed_and_stems_are_only_text) {
    static const char *const good[][2] = {{"%d.png", "123.png"},
                                          {"%02d.PNG", "123.PNG"},
                                          {"%%%010d%%.png", "%0000000123%.png"},
                                          {"{stem}/{stem}%d.png", "%s{stem}/%s{stem}123.png"},
                                          {"50%d{stem}.apng", "50%d%s{stem}.apng"},
                                          {"-", "-"}};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        char *path = animation_path(&(AnimationOptions){.path = good[i][0], .stem = "%s{stem}"},
                                    123, &problem);
        EXPECT(path);
        assert_string_equal(path, good[i][1]);
        free(path);
    }
    static const char *const bad[] = {"a.png",   "%d%d.png", "%s%d.png",           "%n.png",
                                      "%4d.png", "%d%.png",  "%099999999999d.png", "a.avi",
                                      "%d"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        AnimationKind kind;
        assert_false(animation_kind(bad[i], &kind, &problem));
        assert_says("%04d");
    }
}

SCRATCH_TEST(an_empty_or_discarded_recording_leaves_nothing) {
    record("a.apng", 3, 0, RGB8);
    Image frame = make_image(2, 2, RGB8, 0), other = make_image(3, 2, RGB8, 0);
    Animation *animation = animation_open(
        &(AnimationOptions){.path = "a.y4m", .source = &(FootageFacts){.tick = {1, 1}}}, &problem);
    EXPECT(animation && add(animation, frame) && !add(animation, other));
    animation_discard(animation);
    assert_int_equal(count_files("."), 0);
    put_text("file", "");
    assert_null(animation_open(
        &(AnimationOptions){.path = "file/%d.png", .source = &(FootageFacts){.tick = {1, 1}}},
        &problem));
    image_free(&frame);
    image_free(&other);
}

int main(void) { return run_listed(NULL, NULL); }
