// Makes and inspects the tests' pictures with stb alone, so that pixsort never judges itself.
//
//   fixture noise WIDTH HEIGHT SEED OUT   random opaque colours; a JPEG if OUT ends in .jpg
//   fixture draw WIDTH OUT RRGGBBAA...    those pixels, in row order
//   fixture dump FILE                     "WIDTH HEIGHT", then a line of 16-bit RGBA a pixel
//   fixture copy FILE OUT                 the pixels that stb finds, as a PNG or a .bmp
//   fixture crop FILE LEFT TOP W H OUT    that part of it
//   fixture cut FILE GREYS OUT            with the greys of a picture of its size as alpha
//   fixture stamp FILE TEXT OUT           a small PNG, with TEXT in a Software chunk
//   fixture deepen FILE OUT               16 bits a sample: a dim copy with a few white pixels
#include "stb.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static int number(const char *text) { return (int)strtol(text, NULL, 10); }

static bool noise(int width, int height, uint64_t state, const char *path) {
    size_t count = (size_t)width * height * 3;
    uint8_t *samples = malloc(count);
    if (!samples) return false;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        samples[i] = (uint8_t)(state >> 56);
    }
    bool ok = strstr(path, ".jpg") ? stbi_write_jpg(path, width, height, 3, samples, 90)
                                   : stbi_write_png(path, width, height, 3, samples, 0);
    free(samples);
    return ok;
}

static bool draw(int width, const char *path, char **colours, int count) {
    uint8_t *samples = calloc((size_t)count, 4);
    if (!samples) return false;
    for (int i = 0; i < count * 4; i++)
        samples[i] = (uint8_t)(strtoul(colours[i / 4], NULL, 16) >> (24 - i % 4 * 8));
    bool ok = stbi_write_png(path, width, count / width, 4, samples, 0);
    free(samples);
    return ok;
}

static bool dump(const char *path) {
    int width, height, channels;
    uint16_t *samples = stbi_load_16(path, &width, &height, &channels, 4);
    if (!samples) return false;
    printf("%d %d\n", width, height);
    for (const uint16_t *at = samples; at < samples + (size_t)width * height * 4; at += 4)
        printf("%04x%04x%04x%04x\n", at[0], at[1], at[2], at[3]);
    stbi_image_free(samples);
    return true;
}

static bool copy(const char *from, const char *to) {
    int width, height, channels;
    uint8_t *samples = stbi_load(from, &width, &height, &channels, 0);
    bool ok =
        samples && (strstr(to, ".bmp") ? stbi_write_bmp(to, width, height, channels, samples)
                                       : stbi_write_png(to, width, height, channels, samples, 0));
    stbi_image_free(samples);
    return ok;
}

static bool crop(const char *from, char **box, const char *to) {
    int left = number(box[0]), top = number(box[1]), across = number(box[2]), down = number(box[3]);
    int width, height, channels;
    uint8_t *samples = stbi_load(from, &width, &height, &channels, 0);
    bool ok = samples && left + across <= width && top + down <= height &&
              stbi_write_png(to, across, down, channels,
                             samples + ((size_t)top * width + left) * channels, width * channels);
    stbi_image_free(samples);
    return ok;
}

static bool cut(const char *from, const char *greys, const char *to) {
    int width, height, across, down, channels;
    uint8_t *samples = stbi_load(from, &width, &height, &channels, 4);
    uint8_t *alphas = stbi_load(greys, &across, &down, &channels, 1);
    bool ok = samples && alphas && across == width && down == height;
    for (size_t i = 0; ok && i < (size_t)width * height; i++) samples[4 * i + 3] = alphas[i];
    ok = ok && stbi_write_png(to, width, height, 4, samples, 0);
    stbi_image_free(samples);
    stbi_image_free(alphas);
    return ok;
}

static void put_big_endian(uint8_t *at, uint32_t value, int bytes) {
    for (int i = 0; i < bytes; i++) at[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
}

// stb writes only 8 bits a sample. Unfiltered rows of twice the width have the same bytes, so only
// the header needs correcting.
static void write_as_16_bits(void *file, void *data, int size) {
    enum { TYPE = 12, WIDTH = 16, DEPTH = 24, CHECKSUM = 29 }; // offsets of the IHDR chunk's fields
    uint8_t *png = data;
    put_big_endian(png + WIDTH, (uint32_t)(png[WIDTH + 2] << 8 | png[WIDTH + 3]) / 2, 4);
    png[DEPTH] = 16;
    put_big_endian(png + CHECKSUM, (uint32_t)crc32(0, png + TYPE, CHECKSUM - TYPE), 4);
    (void)fwrite(png, 1, (size_t)size, file);
}

static bool deepen(const char *from, const char *to) {
    int width, height, channels;
    uint16_t *samples = stbi_load_16(from, &width, &height, &channels, 3);
    FILE *file = samples ? fopen(to, "wb") : NULL;
    for (size_t i = 0; file && i < (size_t)width * height * 3; i++)
        put_big_endian((uint8_t *)&samples[i], i / 3 % 3001 ? 20000 + samples[i] / 50 : 65535, 2);
    stbi_write_force_png_filter = 0;
    bool ok =
        file && stbi_write_png_to_func(write_as_16_bits, file, 2 * width, height, 3, samples, 0);
    stbi_image_free(samples);
    return file && fclose(file) == 0 && ok;
}

static bool stamp(const char *from, const char *text, const char *to) {
    enum { FRONT = 33, ROOM = 1 << 16 }; // the signature and IHDR
    static uint8_t png[ROOM], chunk[ROOM];
    FILE *file = fopen(from, "rb");
    size_t size = file ? fread(png, 1, ROOM, file) : 0;
    int typed = snprintf((char *)chunk + 4, ROOM - 8, "tEXtSoftware%c%s", 0, text);
    if (!file || fclose(file) != 0 || size < FRONT || size == ROOM || typed >= ROOM - 8)
        return false;
    put_big_endian(chunk, (uint32_t)typed - 4, 4);
    put_big_endian(chunk + 4 + typed, (uint32_t)crc32(0, chunk + 4, (uInt)typed), 4);
    bool ok = (file = fopen(to, "wb")) && fwrite(png, FRONT, 1, file) &&
              fwrite(chunk, (size_t)typed + 8, 1, file) &&
              fwrite(png + FRONT, size - FRONT, 1, file);
    return file && fclose(file) == 0 && ok;
}

int main(int count, char **words) {
    bool ok = false;
    if (count == 6 && strcmp(words[1], "noise") == 0)
        ok = noise(number(words[2]), number(words[3]), (uint64_t)number(words[4]), words[5]);
    else if (count > 4 && strcmp(words[1], "draw") == 0)
        ok = draw(number(words[2]), words[3], words + 4, count - 4);
    else if (count == 3 && strcmp(words[1], "dump") == 0)
        ok = dump(words[2]);
    else if (count == 4 && strcmp(words[1], "copy") == 0)
        ok = copy(words[2], words[3]);
    else if (count == 8 && strcmp(words[1], "crop") == 0)
        ok = crop(words[2], words + 3, words[7]);
    else if (count == 5 && strcmp(words[1], "cut") == 0)
        ok = cut(words[2], words[3], words[4]);
    else if (count == 4 && strcmp(words[1], "deepen") == 0)
        ok = deepen(words[2], words[3]);
    else if (count == 5 && strcmp(words[1], "stamp") == 0)
        ok = stamp(words[2], words[3], words[4]);
    if (!ok) (void)fprintf(stderr, "fixture: bad arguments, or a file that stb cannot handle\n");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
