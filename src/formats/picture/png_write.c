#include "formats/picture/internal.h"

static bool append_header(Bytes *front, const Image *image, Error *error) {
    uint8_t data[13] = {[8] = (uint8_t)image->depth, [9] = (uint8_t)image->colour};
    store32(data, image->width);
    store32(data + 4, image->height);
    return bytes_append(front, PNG_SIGNATURE, PNG_SIGNATURE_BYTES, error) &&
           png_chunk_append(front, "IHDR", data, sizeof data, error);
}

// A shape can have given the image an alpha channel or colour, since the chunk was read.
static bool append_significant(Bytes *front, const Image *image, const uint8_t *chunk,
                               Error *error) {
    bool indexed = image->colour == COLOUR_INDEXED;
    size_t had = load32(chunk), count = indexed ? 3 : image_channels(image);
    const uint8_t *old = chunk + PNG_CHUNK_HEAD;
    uint8_t bits[4], depth = indexed ? 8 : image->depth;
    for (size_t i = 0; i < count; i++) {
        bool is_alpha = count % 2 == 0 && i + 1 == count;
        bits[i] = !is_alpha ? old[had < 3 ? 0 : i] : had % 2 ? depth : old[had - 1];
        if (!bits[i] || bits[i] > depth) return true;
    }
    return png_chunk_append(front, "sBIT", bits, count, error);
}

static bool append_carried(Bytes *front, const Image *image, const Metadata *metadata,
                           Error *error) {
    // A grey image takes only a grey ICC profile, and a colour image only an RGB one.
    bool profile_applies = metadata->grey == !(image->colour & COLOUR_RGB);
    for (size_t at = 0; at < metadata->chunks.size;) {
        const uint8_t *chunk = metadata->chunks.data + at;
        at += png_chunk_size(chunk);
        if (png_chunk_is(chunk, "iCCP") && !profile_applies) continue;
        if (!(png_chunk_is(chunk, "sBIT")
                  ? append_significant(front, image, chunk, error)
                  : bytes_append(front, chunk, png_chunk_size(chunk), error)))
            return false;
    }
    return true;
}

static bool append_palette(Bytes *front, const Image *image, Error *error) {
    uint8_t colours[256][3], alphas[256];
    size_t alpha_count = 0; // entries past it are opaque
    for (size_t i = 0; i < image->palette_size; i++) {
        memcpy(colours[i], image->palette[i], 3);
        alphas[i] = image->palette[i][3];
        if (alphas[i] != 255) alpha_count = i + 1;
    }
    return png_chunk_append(front, "PLTE", colours, (size_t)3 * image->palette_size, error) &&
           (!alpha_count || png_chunk_append(front, "tRNS", alphas, alpha_count, error));
}

static bool append_transparency(Bytes *front, const Image *image, Error *error) {
    if (image->colour == COLOUR_INDEXED) return append_palette(front, image, error);
    if (!image->has_clear_colour || image_channels(image) % 2 == 0) return true;
    uint8_t data[6];
    for (size_t i = 0; i < 3; i++) store16(data + 2 * i, image->clear_colour[i]);
    return png_chunk_append(front, "tRNS", data, (size_t)2 * image_channels(image), error);
}

bool png_append_text(Bytes *chunks, const char *keyword, const char *text, Error *error) {
    Bytes data = {0};
    bool ok = bytes_print(&data, error, "%s%c%s", keyword, '\0', text) &&
              png_chunk_append(chunks, "tEXt", data.data, data.size, error);
    bytes_free(&data);
    return ok;
}

bool png_build_front(Bytes *front, const Image *image, const Metadata *metadata,
                     const char *comment, Error *error) {
    return append_header(front, image, error) &&
           (!metadata || append_carried(front, image, metadata, error)) &&
           append_transparency(front, image, error) &&
           (!comment || png_append_text(front, MARK_RECIPE, comment, error));
}

bool png_write_iend(Output *output, Error *error) {
    uint8_t chunk[PNG_CHUNK_FRAME];
    png_chunk_seal(chunk, "IEND", 0);
    return output_write(output, chunk, sizeof chunk, error);
}

bool png_write(Output *output, const Image *image, const Metadata *metadata, const char *comment,
               Error *error) {
    Bytes front = {0};
    bool ok = png_build_front(&front, image, metadata, comment, error) &&
              output_write(output, front.data, front.size, error) &&
              png_compress(output, image, NULL, error) && png_write_iend(output, error);
    bytes_free(&front);
    return ok;
}
