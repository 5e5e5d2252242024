// JPEG, through libjpeg-turbo.
#include "formats/picture/internal.h"
#include "formats/picture/jpeg_thin.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum { MARKER_EXIF = JPEG_APP0 + 1, MARKER_ICC = JPEG_APP0 + 2 };
enum { MARKER_LOSSLESS = 0xc3, MARKER_JPEG_LS = 0xf7 };
enum { JFIF_INCH = 1, JFIF_CENTIMETRE = 2 };
enum { MAX_SCANS = 500 }; // each can cost a pass over the image, for a few bytes of file

typedef struct {
    struct jpeg_decompress_struct in;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    int frame; // the marker that began it, which names the coding
    bool ran_out, padding_left;
    uint8_t *padded; // what `in` reads after pad_last_scan
    Bytes thinned;   // or after thin
    Reading *reading;
    Error *error;
} Codec;

// libjpeg-turbo decodes these from version 3.
static bool is_lossless(const Codec *codec) { return codec->frame == MARKER_LOSSLESS; }

// ImageMagick would use the same libjpeg.
static bool refuse_coding(const Codec *codec, bool lossless) {
    return refuse_format(lossless ? "lossless or hierarchical JPEG"
                                  : "JPEG with more than 8 bits a sample",
                         CONVERT_RARE_PICTURE, codec->reading->source->path, codec->error);
}

static bool explain(Codec *codec) {
    int code = codec->errors.msg_code;
    Error *error = codec->error;
    if (code == JERR_OUT_OF_MEMORY) return refuse_memory(error);
    if ((code == JERR_EMPTY_IMAGE ? !codec->ran_out : codec->in.comp_info != NULL) &&
        !image_check_size(codec->in.image_width, codec->in.image_height, error))
        return false;
    if (codec->ran_out || codec->in.unread_marker == JPEG_EOI)
        return refuse_truncated("JPEG", error);
    if (code == JERR_SOF_UNSUPPORTED || codec->in.unread_marker == MARKER_JPEG_LS)
        return refuse_coding(codec, true);
    if (code == JERR_BAD_PRECISION) return refuse_coding(codec, is_lossless(codec));
    char fault[JMSG_LENGTH_MAX];
    codec->errors.format_message((j_common_ptr)&codec->in, fault);
    return refuse_damaged("JPEG", fault, error);
}

static void on_error(j_common_ptr common) {
    Codec *codec = common->client_data;
    explain(codec);
    longjmp(codec->escape, 1);
}

// After any other warning, libjpeg makes pixels up. The file's end alone loses only its marker.
static void on_message(j_common_ptr common, int level) {
    int code = common->err->msg_code;
    Codec *codec = common->client_data;
    codec->padding_left |= code == JWRN_EXTRANEOUS_DATA && common->err->msg_parm.i[1] == JPEG_EOI;
    if (code == JTRC_SOF) codec->frame = common->err->msg_parm.i[0];
    if (code == JWRN_BOGUS_ICC) codec->reading->picture.warning = PROFILE_IS_UNUSABLE;
    if (code == JWRN_JPEG_EOF)
        codec->ran_out = true;
    else if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_NOT_SEQUENTIAL &&
             code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM && code != JWRN_BOGUS_ICC)
        on_error(common);
}

static void on_progress(j_common_ptr common) {
    Codec *codec = common->client_data;
    if (codec->in.input_scan_number <= MAX_SCANS) return;
    refuse_foreign("JPEG with hundreds of scans", codec->reading->source->path, codec->error);
    longjmp(codec->escape, 1);
}

// Only the powers of two have vector code in libjpeg-turbo.
static void reduce(Codec *codec) {
    struct jpeg_decompress_struct *in = &codec->in;
    Reading *reading = codec->reading;
    in->scale_num = in->scale_denom = 1;
    while (2 * in->scale_denom <= MIN(reading_reduction(reading), DCTSIZE)) in->scale_denom *= 2;
    jpeg_calc_output_dimensions(in);
    reading->picture.image.width = in->output_width;
    reading->picture.image.height = in->output_height;
    if (jpeg_has_multiple_scans(in))
        reading->held_pixels = (size_t)in->image_width * in->image_height;
}

static bool read_header(Codec *codec) {
    struct jpeg_decompress_struct *in = &codec->in;
    Reading *reading = codec->reading;
    // A download that stopped can end in zeros, which would decode. One may follow a coded 0xff.
    const Bytes *file = &reading->source->bytes;
    size_t size = file->size;
    while (!file->data[size - 1] && file->data[size - 2] != 0xff) size--;
    jpeg_create_decompress(in);
    in->progress = &codec->progress;
    jpeg_mem_src(in, file->data, size);
    jpeg_save_markers(in, MARKER_EXIF, UINT16_MAX);
    jpeg_save_markers(in, MARKER_ICC, UINT16_MAX);
    jpeg_read_header(in, TRUE);
    // In a lossless file libjpeg converts no colours, and assumes RGB where nothing is marked.
    bool is_plain = in->jpeg_color_space == in->out_color_space &&
                    (in->num_components == 1 || in->saw_Adobe_marker);
    if (in->data_precision != 8 || (is_lossless(codec) && !is_plain))
        return refuse_coding(codec, is_lossless(codec));
    in->do_block_smoothing = FALSE; // its guess at missing detail differs between versions
    if (in->out_color_space == JCS_UNKNOWN)
        return refuse_foreign("JPEG that is not grey, colour or CMYK", reading->source->path,
                              codec->error);
    // JFIF's density counts if it has a unit, then EXIF's, then JFIF's bare aspect ratio.
    if (in->density_unit == JFIF_INCH || in->density_unit == JFIF_CENTIMETRE) {
        reading->density[0] = pixels_per_metre(in->X_density, in->density_unit == JFIF_CENTIMETRE);
        reading->density[1] = pixels_per_metre(in->Y_density, in->density_unit == JFIF_CENTIMETRE);
    }
    for (jpeg_saved_marker_ptr marker = in->marker_list; marker; marker = marker->next)
        if (marker->marker == MARKER_EXIF) exif_take(reading, marker->data, marker->data_length);
    if ((reading->density_is_ratio = !reading->density[0] && in->X_density != in->Y_density)) {
        reading->density[0] = in->X_density;
        reading->density[1] = in->Y_density;
    }
    reading->picture.image = (Image){.width = in->image_width,
                                     .height = in->image_height,
                                     .depth = 8,
                                     .colour = in->num_components == 1 ? COLOUR_GREY : COLOUR_RGB};
    if (reading->least_side) reduce(codec);
    return image_check_size(in->image_width, in->image_height, codec->error);
}

// Arithmetic coding may leave out the zeros that end a scan, so libjpeg supplies any number without
// a warning. A flat end of a picture takes a few, and a lost end goes on taking them. To tell
// which, enough for a flat one are put before the end marker.
static bool pad_last_scan(Codec *codec) {
    enum { LEAST_ZEROS = 48, PIXELS_TO_A_ZERO = 1 << 16 };
    struct jpeg_source_mgr *source = codec->in.src;
    const uint8_t *rest = source->next_input_byte;
    size_t size = source->bytes_in_buffer;
    if (!codec->in.arith_code || size < 2 || load16(rest + size - 2) != (0xff00 | JPEG_EOI))
        return true;
    size_t pixels = (size_t)codec->in.image_width * codec->in.image_height;
    size_t zeros = LEAST_ZEROS + pixels / PIXELS_TO_A_ZERO;
    for (size--; size && rest[size - 1] == 0xff;) size--; // a marker may have several
    if (!(codec->padded = allocate(size + zeros + 2, 1, codec->error))) return false;
    memcpy(codec->padded, rest, size);
    store16(codec->padded + size + zeros, 0xff00 | JPEG_EOI);
    source->next_input_byte = codec->padded;
    source->bytes_in_buffer = size + zeros + 2;
    return true;
}

// Only a file that is whole, and has all its detail, is thinned.
static bool thin(Codec *codec) {
    if (is_lossless(codec) ||
        !jpeg_thin(&codec->in, &codec->reading->source->bytes, &codec->thinned))
        return false;
    codec->in.src->next_input_byte = codec->thinned.data;
    codec->in.src->bytes_in_buffer = codec->thinned.size;
    return true;
}

// A progression may stop short of every coefficient's last bit, and still be valid.
static bool has_all_detail(const struct jpeg_decompress_struct *in) {
    for (int c = 0; in->coef_bits && c < in->num_components; c++)
        for (int k = 0; k < DCTSIZE2; k++)
            if (in->coef_bits[c][k]) return false;
    return true;
}

// If the padding was not all taken, libjpeg has either stopped in it or warned of the rest.
static bool took_padding(const Codec *codec) {
    return codec->padded && !codec->in.src->bytes_in_buffer && !codec->padding_left;
}

// A cut between two scans draws no warning, nor does any cut in arithmetic coding. A scan that adds
// only the coefficients' last bit takes all the padding in a valid file too, if the picture ends in
// a drawn pattern.
static bool is_whole(const Codec *codec) {
    const struct jpeg_decompress_struct *in = &codec->in;
    for (int c = 0; c < in->num_components; c++)
        if (!is_lossless(codec) && !in->comp_info[c].quant_table) // set by its first scan
            return false;
    if (codec->ran_out) return !in->arith_code && has_all_detail(in);
    return !took_padding(codec) || (in->progressive_mode && in->Ah && has_all_detail(in));
}

// In a drawn gradient, which makes a very small file, the last scan is often nothing but zeros.
static bool may_lack_detail(const Codec *codec) {
    enum { PIXELS_TO_A_DRAWN_BYTE = 128 };
    size_t pixels = (size_t)codec->in.image_width * codec->in.image_height;
    bool is_drawn = codec->reading->source->bytes.size < pixels / PIXELS_TO_A_DRAWN_BYTE;
    return !has_all_detail(&codec->in) || (took_padding(codec) && !is_drawn);
}

static bool carry(Codec *codec) {
    Reading *reading = codec->reading;
    JOCTET *data = NULL;
    unsigned size = 0;
    jpeg_read_icc_profile(&codec->in, &data, &size);
    Bytes profile = {data, size, .capacity = size};
    if (!size && reading->is_adobe_rgb && codec->in.num_components == 3)
        profile_append_adobe_rgb(&profile);
    bool ok = bytes_check(&profile, codec->error) &&
              reading_carry(reading, profile.data, profile.size, codec->error);
    bytes_free(&profile);
    return ok;
}

static bool decode(Codec *codec) {
    struct jpeg_decompress_struct *in = &codec->in;
    Picture *picture = &codec->reading->picture;
    Image *image = &picture->image;
    // CMYK is taken as inverted, as Adobe writes it, with or without Adobe's marker.
    if ((codec->reading->has_inks = in->num_components == 4)) image->colour = COLOUR_RGBA;
    if (!image_allocate(image, codec->error) || !pad_last_scan(codec)) return false;
    bool is_thinned = thin(codec);
    jpeg_start_decompress(in);
    size_t stride = image->width * image_pixel_bytes(image);
    while (in->output_scanline < image->height)
        jpeg_read_scanlines(in, (JSAMPROW[]){image->samples + in->output_scanline * stride}, 1);
    if (!is_thinned && !is_whole(codec)) return refuse_truncated("JPEG", codec->error);
    if (!is_thinned && may_lack_detail(codec))
        picture->warning = "its progressive scans may stop short of full detail; if it looks "
                           "coarse, get a fresh copy";
    return carry(codec);
}

static bool attempt(Codec *codec) {
    if (setjmp(codec->escape)) return false;
    return read_header(codec) && (codec->reading->header_only || decode(codec));
}

static bool read_jpeg(Reading *reading, Error *error) {
    Codec codec = {.progress.progress_monitor = on_progress, .reading = reading, .error = error};
    codec.in.err = jpeg_std_error(&codec.errors);
    codec.in.client_data = &codec;
    codec.errors.error_exit = on_error;
    codec.errors.emit_message = on_message;
    bool ok = source_fill(reading->source, SIZE_MAX, error) && attempt(&codec);
    jpeg_destroy_decompress(&codec.in);
    free(codec.padded);
    bytes_free(&codec.thinned);
    return ok;
}

static bool is_jpeg(const Probe *probe) { return PROBE_HAS(probe, 0, "\xff\xd8"); }

const PictureFormat jpeg_format = {.recognises = is_jpeg, .read = read_jpeg};
