// WebP, through libwebp.
#include "formats/picture/internal.h"

#include <webp/decode.h>
#include <webp/demux.h>

static WebPData find_chunk(const WebPDemuxer *file, const char *type) {
    WebPChunkIterator found = {0};
    WebPDemuxGetChunk(file, type, 1, &found);
    return found.chunk;
}

// Unless it is reduced to the image's size, the frame lies at its offset.
static bool decode(const WebPIterator *frame, bool reduces, const Image *image) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return false;
    size_t step = image_pixel_bytes(image), stride = image->width * step;
    size_t corner = frame->y_offset * stride + frame->x_offset * step;
    config.options.use_scaling = reduces;
    config.options.scaled_width = (int)image->width;
    config.options.scaled_height = (int)image->height;
    config.output.colorspace = image->colour == COLOUR_RGBA ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){image->samples + corner, (int)stride, image->height * stride - corner};
    return WebPDecode(frame->fragment.bytes, frame->fragment.size, &config) == VP8_STATUS_OK;
}

// Such a frame is decoded a few rows at a time. The others keep all their pixels, or their alpha.
static bool is_lossy_and_opaque(const WebPIterator *frame) {
    enum { LOSSY = 1 };
    WebPBitstreamFeatures features;
    return WebPGetFeatures(frame->fragment.bytes, frame->fragment.size, &features) ==
               VP8_STATUS_OK &&
           features.format == LOSSY && !frame->has_alpha;
}

static bool read_parts(const WebPDemuxer *file, Reading *reading, Error *error) {
    WebPIterator frame;
    if (!WebPDemuxGetFrame(file, 1, &frame)) return refuse_damaged("WebP", "it is invalid", error);
    if (frame.num_frames > 1 && !reading->takes_first)
        reading->clip =
            (ClipHeader){"webp", frame.num_frames, WebPDemuxGetI(file, WEBP_FF_LOOP_COUNT)};
    Image *image = &reading->picture.image;
    *image = (Image){.width = WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH),
                     .height = WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT),
                     .depth = 8};
    // A frame of an animation may leave some of the canvas clear.
    bool is_part = (size_t)frame.width * frame.height < image_pixels(image);
    image->colour = frame.has_alpha || is_part ? COLOUR_RGBA : COLOUR_RGB;
    WebPData exif = find_chunk(file, "EXIF"), profile = find_chunk(file, "ICCP");
    if (exif.size) exif_take(reading, exif.bytes, exif.size);
    if (!image_check_size(image->width, image->height, error)) return false;
    if (!is_lossy_and_opaque(&frame)) reading->held_pixels = image_pixels(image);
    uint32_t reduction = is_part ? 1 : reading_reduction(reading);
    image->width = divide_up(image->width, reduction);
    image->height = divide_up(image->height, reduction);
    if (reading->header_only)
        return !reading->clip.demuxer || reading_carry(reading, profile.bytes, profile.size, error);
    if (!image_allocate(image, error)) return false;
    if (!decode(&frame, reduction > 1, image))
        return refuse_damaged("WebP", "its picture data is invalid or cut short", error);
    return reading_carry(reading, profile.bytes, profile.size, error);
}

static bool read_webp(Reading *reading, Error *error) {
    const Bytes *bytes = &reading->source->bytes;
    uint64_t size = (uint64_t)load32le(bytes->data + 4) + 8;
    if (!source_need(reading->source, size, "WebP", error)) return false;
    WebPDemuxer *file = WebPDemux(&(WebPData){bytes->data, (size_t)size});
    bool ok = read_parts(file, reading, error); // which finds no frame in NULL
    WebPDemuxDelete(file);
    return ok;
}

static bool is_webp(const Probe *probe) {
    return PROBE_HAS(probe, 0, "RIFF") && PROBE_HAS(probe, 8, "WEBP");
}

const PictureFormat webp_format = {.recognises = is_webp, .read = read_webp, .may_move = true};
