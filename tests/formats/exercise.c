#include "exercise.h"

#include "formats/palette/internal.h"
#include "formats/picture/internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_PIXELS = 1 << 16 }; // larger ones only slow the search

static void require(bool condition) {
    if (!condition) abort();
}

static void mend_checksums(Bytes *file) {
    if (file->size < PNG_SIGNATURE_BYTES || memcmp(file->data, PNG_SIGNATURE, 4) != 0) return;
    for (size_t at = PNG_SIGNATURE_BYTES; file->size - at >= PNG_CHUNK_FRAME;) {
        uint8_t *chunk = file->data + at;
        if (png_chunk_size(chunk) > file->size - at) return;
        at += png_chunk_size(chunk);
        store32(file->data + at - 4, png_chunk_checksum(chunk));
    }
}

static void save_and_compare(const Picture *picture, const InputHeader *header, const char *path) {
    Error error;
    SaveOptions options = {.path = path,
                           .metadata = &picture->metadata,
                           .format = format_is_palette(header->format) ? &gpl_format : FORMAT_PNG};
    Picture again;
    const Image *image = &picture->image;
    require(save_image(image, &options, &error) && input_read(path, &again, &error));
    require(image_pixels(&again.image) == (size_t)header->width * header->height);
    require(again.image.colour == image->colour && again.image.depth == image->depth);
    require(!memcmp(again.image.samples, image->samples,
                    image_pixels(image) * image_pixel_bytes(image)));
    picture_free(&again);
}

static void print_and_compare(const Picture *picture, Format format) {
    Error error;
    Bytes file = {0};
    Picture again = {0};
    const Image *image = &picture->image;
    require(palette_print(image, &picture->metadata, format, &file, &error) &&
            palette_read(&file, format, image->width, &again, &error));
    require(again.image.height == image->height && again.image.colour == image->colour &&
            !memcmp(again.image.samples, image->samples,
                    image_pixels(image) * image_pixel_bytes(image)));
    picture_free(&again);
    bytes_free(&file);
}

static void require_message(const Error *error) {
    require(strstr(error->message, "; ") && !strchr(error->message, '\n'));
}

static bool read_as_table(const char *path) {
    Error error = {0};
    Table table;
    bool accepted = table_read(path, NULL, &table, &error);
    if (!accepted) require_message(&error);
    require(!accepted || (table.count && table.channels));
    for (size_t i = 0; accepted && i < table.count * table.channels; i++)
        require(!isinf(table_value(&table, i)));
    for (size_t i = 0; accepted && table.label && i < table.count; i++)
        require(table.label->cells[i] < (char *)table.label->text.data + table.label->text.size);
    table_free(&table);
    return accepted;
}

// A video is left out, as it would start ffmpeg.
static void read_for_sheet(const char *path, const uint8_t *data, size_t size) {
    Error error = {0};
    Recognised found;
    InputHeader header;
    format_recognise(&(Probe){path, data, MIN(size, PROBE_BYTES)}, TABLE_IF_NAMED, &found, &error);
    if (!found.picture) return;
    Wanted wanted = {WANT_PICTURE, .least_side = 2, .least_preview = 1, .takes_first = true};
    Input *input = input_open(path, wanted, &header, &error);
    Picture picture = {0};
    if (!input || (header.held_pixels <= MAX_PIXELS && !input_decode(input, &picture, &error)))
        require_message(&error);
    picture_free(&picture);
    input_close(input);
}

bool exercise(const uint8_t *data, size_t size) {
    Error error = {0};
    Bytes file = {0};
    bytes_append(&file, data, size);
    mend_checksums(&file);
    int memory = memfd_create("input", 0);
    require(memory >= 0 && write(memory, file.data, size) == (ssize_t)size);
    bytes_free(&file);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", memory);

    read_for_sheet(path, data, size); // these come first, as what follows writes to the file
    bool is_table = read_as_table(path);
    InputHeader header;
    Picture picture = {0};
    Input *input = input_open(path, (Wanted){0}, &header, &error);
    bool skipped = input && header.width * header.height > MAX_PIXELS;
    bool accepted = input && !skipped && input_decode(input, &picture, &error);
    input_close(input);
    if (accepted) save_and_compare(&picture, &header, path);
    if (accepted && format_is_palette(header.format)) print_and_compare(&picture, header.format);
    if (accepted) require(recolour_to_srgb(&picture, &error));
    if (!accepted && !skipped) require_message(&error);
    picture_free(&picture);
    close(memory);
    return accepted || is_table;
}
