// Animated WebP, through libwebp. Its own writer of animations would keep every frame in memory,
// so the chunks are put together here.
#include "formats/video/internal.h"

#include <webp/demux.h>
#include <webp/encode.h>

// In milliseconds. Browsers show a frame that is too brief for the usual time.
enum { UNIT = 1000, TOO_BRIEF = 10, USUAL = 100 };

typedef struct {
    Footage footage;
    Source source;
    WebPAnimDecoder *decoder;
    WebPAnimInfo canvas;
    int64_t time;
} WebpFrames;

static int64_t time_of(const WebpFrames *webp, uint32_t index) {
    WebPIterator frame = {0};
    WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(webp->decoder), (int)index + 1, &frame);
    return frame.duration > TOO_BRIEF ? frame.duration : USUAL;
}

static bool read_frame(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    WebpFrames *webp = (WebpFrames *)footage;
    Image canvas = {.width = webp->canvas.canvas_width,
                    .height = webp->canvas.canvas_height,
                    .colour = COLOUR_RGBA,
                    .depth = 8};
    if (!WebPAnimDecoderGetNext(webp->decoder, &canvas.samples, &(int){0}))
        return refuse_damaged("WebP", "its picture data is invalid or cut short", error);
    timing->start = webp->time;
    timing->end = webp->time += time_of(webp, footage->next);
    return image_copy(&canvas, &frame->image, error);
}

static void close_frames(Footage *footage) {
    WebpFrames *webp = (WebpFrames *)footage;
    WebPAnimDecoderDelete(webp->decoder);
    source_close(&webp->source);
}

static bool start_reading(WebpFrames *webp, const char *path, Error *error) {
    const Bytes *file = &webp->source.bytes;
    if (!source_open(&webp->source, path, error) || !source_fill(&webp->source, SIZE_MAX, error))
        return false;
    if (!(webp->decoder = WebPAnimDecoderNew(&(WebPData){file->data, file->size}, NULL)) ||
        !WebPAnimDecoderGetInfo(webp->decoder, &webp->canvas))
        return refuse_damaged("WebP", "it is invalid", error);
    FootageFacts *facts = &webp->footage.facts;
    *facts = (FootageFacts){webp->canvas.frame_count, .tick = {1, UNIT}};
    for (uint32_t i = 0; i < facts->count; i++)
        facts->last = (Timing){facts->last.end, facts->last.end + time_of(webp, i)};
    return true;
}

Footage *webp_open_frames(const char *path, Error *error) {
    WebpFrames *webp = allocate(1, sizeof *webp, error);
    if (!webp) return NULL;
    webp->footage = (Footage){read_frame, .close = close_frames};
    if (start_reading(webp, path, error)) return &webp->footage;
    footage_close(&webp->footage);
    return NULL;
}

// Writing

enum { RIFF_HEAD = 12, CHUNK_HEAD = 8, VP8X_BYTES = 10, MOST_24 = (1 << 24) - 1 };

static void append_little(Bytes *out, uint32_t value, size_t size) {
    uint8_t bytes[4];
    store32le(bytes, value);
    bytes_append(out, bytes, size);
}

static void append_chunk_head(Bytes *out, const char *type, size_t size) {
    bytes_append(out, type, 4);
    append_little(out, (uint32_t)size, 4);
}

static void append_size(Bytes *out, const Image *frame) {
    append_little(out, frame->width - 1, 3);
    append_little(out, frame->height - 1, 3);
}

static void append_front(Bytes *out, const Image *frame, uint32_t plays) {
    enum { MOVES = 2, HAS_ALPHA = 16 };
    bytes_append(out, "RIFF....WEBP", RIFF_HEAD);
    append_chunk_head(out, "VP8X", VP8X_BYTES);
    append_little(out, MOVES | (frame->colour == COLOUR_RGBA ? HAS_ALPHA : 0), 4);
    append_size(out, frame);
    append_chunk_head(out, "ANIM", 6);
    append_little(out, 0, 4); // a clear background
    append_little(out, MIN(plays, UINT16_MAX), 2);
}

static bool send(Animation *animation, Bytes *bytes, Error *error) {
    if ((animation->bytes += bytes->size) < UINT32_MAX)
        return output_send(animation->output, bytes, error);
    bytes_free(bytes);
    return FAIL(error, "a WebP holds at most 4 GiB; end the name in .mp4 or .webm");
}

bool webp_add(Animation *animation, const Image *frame, Timing timing, Error *error) {
    enum { QUALITY = 90, FRAME_HEAD = 16, REPLACES = 2 };
    if (MAX(frame->width, frame->height) > WEBP_MAX_DIMENSION)
        return FAIL(error, "a WebP has at most %d pixels a side; end the name in .apng or .mkv",
                    WEBP_MAX_DIMENSION);
    Ratio tick = animation->source.tick;
    // Frames that would be too brief give their time to the next.
    int64_t end = ticks_to_units(timing.end, tick, UNIT), lasts = end - animation->shown;
    if (lasts <= TOO_BRIEF && animation->frames) return true;
    animation->shown += lasts = MAX(lasts, TOO_BRIEF + 1);
    uint8_t *still = NULL;
    size_t size = (frame->colour == COLOUR_RGBA ? WebPEncodeRGBA : WebPEncodeRGB)(
        frame->samples, (int)frame->width, (int)frame->height,
        (int)(frame->width * image_pixel_bytes(frame)), QUALITY, &still);
    if (!size) return FAIL(error, "libwebp cannot encode a frame so large; end the name in .mp4");
    size_t front = RIFF_HEAD + (memcmp(still + RIFF_HEAD, "VP8X", 4) ? 0 : CHUNK_HEAD + VP8X_BYTES);
    Bytes out = {0};
    if (!animation->frames) append_front(&out, frame, animation->source.plays);
    append_chunk_head(&out, "ANMF", FRAME_HEAD + size - front);
    bytes_append(&out, (uint8_t[6]){0}, 6); // at the top left
    append_size(&out, frame);
    append_little(&out, (uint32_t)MIN(lasts, MOST_24), 3);
    append_little(&out, REPLACES, 1);
    bytes_append(&out, still + front, size - front);
    WebPFree(still);
    return send(animation, &out, error);
}

bool webp_finish(Animation *animation, Error *error) {
    Bytes mark = {0};
    uint8_t size[4];
    mark_append_to_clip(&mark, ANIMATION_WEBP, animation->comment);
    if (!send(animation, &mark, error)) return false;
    store32le(size, (uint32_t)animation->bytes - CHUNK_HEAD);
    return output_seek(animation->output, 4, error) &&
           output_write(animation->output, size, sizeof size, error);
}
