#include "formats/picture/internal.h"

enum { ACTL_BYTES = 8, FCTL_BYTES = 26 };

static void build_control(uint8_t chunk[PNG_CHUNK_FRAME + ACTL_BYTES], uint32_t frames) {
    store32(chunk + PNG_CHUNK_HEAD, frames);
    store32(chunk + PNG_CHUNK_HEAD + 4, 0); // plays: no end
    png_chunk_seal(chunk, "acTL", ACTL_BYTES);
}

static bool write_front(Apng *apng, Output *output, const Image *frame,
                        const AnimationOptions *options, Error *error) {
    Bytes front = {0};
    uint8_t control[PNG_CHUNK_FRAME + ACTL_BYTES];
    build_control(control, options->frames);
    bool ok = png_build_front(&front, frame, options->metadata, options->comment, error) &&
              output_write(output, front.data, front.size, error) &&
              output_write(output, control, sizeof control, error);
    apng->control_offset = front.size;
    bytes_free(&front);
    return ok;
}

static bool write_frame(Apng *apng, Output *output, const Image *frame, uint32_t fps,
                        Error *error) {
    // The zeros put the frame at the top left, with no blending and no disposal.
    uint8_t chunk[PNG_CHUNK_FRAME + FCTL_BYTES] = {0}, *data = chunk + PNG_CHUNK_HEAD;
    store32(data, apng->sequence++);
    store32(data + 4, frame->width);
    store32(data + 8, frame->height);
    store16(data + 20, 1); // the delay in seconds, as a fraction
    store16(data + 22, fps);
    png_chunk_seal(chunk, "fcTL", FCTL_BYTES);
    bool first = apng->frames++ == 0;
    return output_write(output, chunk, sizeof chunk, error) &&
           png_compress(output, frame, first ? NULL : &apng->sequence, error);
}

bool apng_add(Apng *apng, Output *output, const Image *frame, const AnimationOptions *options,
              Error *error) {
    if (!apng->frames && !write_front(apng, output, frame, options, error)) return false;
    apng->corner = (Image){.width = 1, .height = 1, .colour = frame->colour, .depth = frame->depth};
    memcpy(apng->corner_samples, frame->samples, image_pixel_bytes(frame));
    return write_frame(apng, output, frame, options->fps, error);
}

bool apng_finish(Apng *apng, Output *output, const AnimationOptions *options, Error *error) {
    if (output_can_rewrite(output)) {
        uint8_t control[PNG_CHUNK_FRAME + ACTL_BYTES];
        build_control(control, apng->frames);
        return output_rewrite(output, apng->control_offset, control, sizeof control, error) &&
               png_write_iend(output, error);
    }
    // A pipe has already been told the count, which is made up with frames that change nothing.
    Image corner = apng->corner;
    corner.samples = apng->corner_samples;
    while (apng->frames < options->frames)
        if (!write_frame(apng, output, &corner, options->fps, error)) return false;
    return png_write_iend(output, error);
}
