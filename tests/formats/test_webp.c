#include "fixture.h"

#include <webp/decode.h>
#include <webp/encode.h>

static Bytes encode(const Image *image, bool lossless) {
    int width = (int)image->width, height = (int)image->height;
    bool alpha = image->colour == COLOUR_RGBA;
    int stride = width * (alpha ? 4 : 3);
    uint8_t *data = NULL;
    size_t size = lossless ? (alpha ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB)(
                                 image->samples, width, height, stride, &data)
                           : (alpha ? WebPEncodeRGBA : WebPEncodeRGB)(image->samples, width, height,
                                                                      stride, 80, &data);
    Bytes file = {0};
    EXPECT(size);
    bytes_append(&file, data, size);
    WebPFree(data);
    return file;
}

static void add_chunk(Bytes *file, const char *type, const void *data, size_t size) {
    uint8_t length[4];
    store32le(length, size);
    bytes_append(file, type, 4);
    bytes_append(file, length, 4);
    bytes_append(file, data, size);
    bytes_append(file, "", size % 2);
    store32le(file->data + 4, file->size - 8);
}

static Bytes start_extended(uint8_t flags, uint32_t width, uint32_t height) {
    uint8_t header[11] = {flags};
    store32le(header + 4, width - 1);
    store32le(header + 7, height - 1);
    Bytes file = {0};
    bytes_append(&file, "RIFF....WEBP", 12);
    add_chunk(&file, "VP8X", header, 10);
    return file;
}

static const uint8_t two_pixels[] = {1, 2, 3, 4, 5, 6};

static Bytes small_webp(void) {
    return encode(
        &(Image){.width = 2, .height = 1, .colour = COLOUR_RGB, .samples = (uint8_t *)two_pixels},
        true);
}

SCRATCH_TEST(lossless_is_exact_and_lossy_is_what_libwebp_shows) {
    for (int i = 0; i < 4; i++) {
        Image image = make_image(37, 22, (Kind){i / 2 ? COLOUR_RGBA : COLOUR_RGB, 8, false}, 1);
        size_t size = image_pixels(&image) * image_channels(&image);
        for (size_t at = 0; at < size; at++)
            image.samples[at] |= 1; // the encoder drops hidden colours
        Bytes file = encode(&image, i % 2);
        Picture picture = read_bytes(&file);
        uint8_t *shown = (i / 2 ? WebPDecodeRGBA : WebPDecodeRGB)(file.data, file.size, NULL, NULL);
        EXPECT(shown);
        if (i % 2 == 0) memcpy(image.samples, shown, size);
        assert_same_image(&image, &picture.image);
        WebPFree(shown);
        picture_free(&picture);
        bytes_free(&file);
        image_free(&image);
    }
}

SCRATCH_TEST(it_is_decoded_at_a_reduced_size) {
    for (int i = 0; i < 4; i++) {
        Image image = make_image(61, 40, (Kind){i / 2 ? COLOUR_RGBA : COLOUR_RGB, 8, false}, 1);
        memset(image.samples, 100, image_pixels(&image) * image_channels(&image));
        Bytes file = encode(&image, i % 2);
        size_t held;
        Picture picture = read_reduced(&file, 12, &held);
        assert_int_equal(picture.image.width, 21);
        assert_int_equal(picture.image.height, 14);
        assert_int_equal(held, image_pixels(i ? &image : &picture.image));
        for (size_t at = 0; at < image_pixels(&picture.image) * image_channels(&image); at++)
            assert_in_range(picture.image.samples[at], 96, 104);
        picture_free(&picture);
        bytes_free(&file);
        image_free(&image);
    }
}

SCRATCH_TEST(orientation_profile_and_density_carry_over) {
    uint8_t profile[200] = {[3] = sizeof profile, [16] = 'R', 'G', 'B', ' '};
    Bytes file = start_extended(0x28, 2, 1), still = small_webp(), exif = exif_of(8, 300);
    add_chunk(&file, "ICCP", profile, sizeof profile);
    add_chunk(&file, "VP8L", still.data + 20, load32le(still.data + 16));
    add_chunk(&file, "EXIF", exif.data + 6, exif.size - 6);
    Picture picture = read_bytes(&file);
    assert_int_equal(picture.image.width, 1);
    assert_memory_equal(picture.image.samples, "\4\5\6\1\2\3", 6);
    assert_carries(&picture, 23622, 11811);
    for (size_t size = 12; size < file.size; size++)
        assert_refused(file.data, size, "truncated WebP");
    picture_free(&picture);
    bytes_free(&file);
    bytes_free(&still);
    bytes_free(&exif);
}

SCRATCH_TEST(an_animation_is_read_only_if_it_has_one_frame_within_the_limit) {
    Bytes file = start_extended(0x02, 4, 1), frame = small_webp();
    // The header of a frame 2 from the left and 2 wide takes the place of the file's.
    insert_bytes(&frame, 0, "....", 4);
    memcpy(frame.data, (uint8_t[16]){1, [6] = 1}, 16);
    add_chunk(&file, "ANIM", (uint8_t[6]){0}, 6);
    add_chunk(&file, "ANMF", frame.data, frame.size);
    Picture picture = read_bytes(&file);
    assert_memory_equal(picture.image.samples, "\0\0\0\0\0\0\0\0\1\2\3\xff\4\5\6\xff", 16);
    file.data[26] = 1;
    assert_refused(file.data, file.size, "65540x1 is past the limit");
    file.data[26] = 0;
    add_chunk(&file, "ANMF", frame.data, frame.size);
    assert_refused(file.data, file.size, "an animation");
    picture_free(&picture);
    bytes_free(&file);
    bytes_free(&frame);
}

int main(void) { return run_listed(NULL, NULL); }
