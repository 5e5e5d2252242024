// Baseline JPEG through libjpeg, with a chroma sample for every pixel, so that no cell's colour
// runs into the next. A sheet is encoded in bands, on all cores, which are joined at restart
// markers.
#include "base/parallel.h"
#include "formats/sheet/internal.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

_Static_assert(JPEG_MOST_SIDE == JPEG_MAX_DIMENSION, "the limit is libjpeg's");

typedef struct {
    struct jpeg_compress_struct out;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    Bytes *file;
} Encoder;

// The size has been checked, so only memory can run out.
static void on_error(j_common_ptr common) { longjmp(((Encoder *)common->client_data)->escape, 1); }

static void offer_room(j_compress_ptr out) {
    Encoder *encoder = out->client_data;
    Bytes *file = encoder->file;
    if (!bytes_reserve(file, 1 << 14)) longjmp(encoder->escape, 1);
    out->dest->next_output_byte = file->data + file->size;
    out->dest->free_in_buffer = file->capacity - file->size;
}

static boolean on_full(j_compress_ptr out) {
    Bytes *file = ((Encoder *)out->client_data)->file;
    file->size = file->capacity;
    offer_room(out);
    return TRUE;
}

static void on_end(j_compress_ptr out) {
    Bytes *file = ((Encoder *)out->client_data)->file;
    file->size = file->capacity - out->dest->free_in_buffer;
}

static bool encode(Encoder *encoder, const Image *image, Box part, JpegStyle style, uint8_t *room) {
    struct jpeg_compress_struct *out = &encoder->out;
    if (setjmp(encoder->escape)) return false;
    jpeg_create_compress(out);
    out->dest = &encoder->destination;
    out->image_width = part.width;
    out->image_height = part.height;
    out->input_components = 3;
    out->in_color_space = JCS_RGB;
    jpeg_set_defaults(out);
    jpeg_set_quality(out, style.quality, TRUE);
    out->comp_info[0].h_samp_factor = out->comp_info[0].v_samp_factor = 1;
    out->scan_info = NULL; // mozjpeg's default is a progression
    out->num_scans = 0;
    out->optimize_coding = !style.is_band;
    out->restart_in_rows = style.is_band;
    jpeg_start_compress(out, TRUE);
    while (out->next_scanline < part.height) {
        JSAMPROW row = (JSAMPROW)sheet_read_row(image, part.x, part.y + out->next_scanline,
                                                part.width, style.ground, room);
        jpeg_write_scanlines(out, &row, 1);
    }
    jpeg_finish_compress(out);
    return true;
}

void jpeg_print_part(const Image *image, Box part, JpegStyle style, Bytes *file) {
    Encoder encoder = {.destination = {.init_destination = offer_room,
                                       .empty_output_buffer = on_full,
                                       .term_destination = on_end},
                       .file = file};
    encoder.out.err = jpeg_std_error(&encoder.errors);
    encoder.out.client_data = &encoder;
    encoder.errors.error_exit = on_error;
    uint8_t *room = allocate(part.width, 3, &(Error){0});
    file->failed = !room || !encode(&encoder, image, part, style, room);
    jpeg_destroy_compress(&encoder.out);
    free(room);
}

// Restart markers count to eight, a row of blocks each, so every band's start from zero.
enum { RESTARTS = 8, BAND_ROWS = 2 * RESTARTS * DCTSIZE };
enum { QUALITY = 92, WHITE = 255, DARK = 32 };
enum { MARKER_BYTES = 2, MARKER_FRAME = 0xc0, FRAME_HEIGHT_AT = 5 };

typedef struct {
    const Image *image;
    JpegStyle style;
    Bytes *bands;
} Banding;

static void print_band(void *context, size_t index) {
    const Banding *job = context;
    uint32_t top = (uint32_t)index * BAND_ROWS;
    Box band = {0, top, job->image->width, MIN(BAND_ROWS, job->image->height - top)};
    jpeg_print_part(job->image, band, job->style, &job->bands[index]);
}

static size_t find_segment(const Bytes *band, uint8_t marker) {
    size_t at = MARKER_BYTES;
    while (band->data[at + 1] != marker) at += jpeg_segment_size(band->data + at);
    return at;
}

// The first band's header serves for all.
static void join_band(Bytes *file, Bytes *band, uint32_t height, const char *recipe) {
    size_t from = find_segment(band, JPEG_MARKER_SCAN);
    if (file->size) {
        bytes_append_number(file, 0xff00 | (JPEG_RST0 + RESTARTS - 1), MARKER_BYTES);
        from += jpeg_segment_size(band->data + from);
    } else {
        store16(band->data + find_segment(band, MARKER_FRAME) + FRAME_HEIGHT_AT, height);
        bytes_append(file, band->data, from);
        mark_append_to_jpeg(file, recipe);
    }
    bytes_append(file, band->data + from, band->size - from - MARKER_BYTES);
}

bool jpeg_print(const Image *image, const char *recipe, Bytes *file, Error *error) {
    size_t count = divide_up(image->height, BAND_ROWS);
    JpegStyle style = {QUALITY, sheet_is_lost_on(image, WHITE) ? DARK : WHITE, true};
    Banding job = {image, style, allocate(count, sizeof *job.bands, error)};
    if (!job.bands) return false;
    parallel_for(count, print_band, &job);
    for (Bytes *band = job.bands; band < job.bands + count; band++) {
        if (!(file->failed |= band->failed)) join_band(file, band, image->height, recipe);
        bytes_free(band);
    }
    free(job.bands);
    bytes_append_number(file, 0xff00 | JPEG_EOI, MARKER_BYTES);
    return bytes_check(file, error);
}
