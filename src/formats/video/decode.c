// A video's frames through ffmpeg: upright, in RGB, and with the times that they have.
#include "formats/video/internal.h"

#include <stdio.h>

typedef struct {
    Footage footage;
    VideoStream stream;
    Ffmpeg decoder;
    NutReader nut;
    int64_t origin, time; // the first frame's by `nut`, and the next one's as a Timing has it
} Video;

static void add_arguments(Video *video) {
    static const char *const formats[2][2] = {{"rgb24", "rgba"}, {"rgb48be", "rgba64be"}};
    const FootageFacts *facts = &video->footage.facts;
    const VideoStream *stream = &video->stream;
    Ffmpeg *decoder = &video->decoder;
    char from_yuv[128] = "";
    if (*facts->matrix)
        (void)snprintf(from_yuv, sizeof from_yuv, ":in_color_matrix=%s:in_range=%s",
                       video_scaler_matrix(facts->matrix), stream->is_full_range ? "pc" : "auto");
    ffmpeg_begin(decoder, "ffmpeg");
    ffmpeg_add(decoder, "-nostdin -xerror -copyts");
    ffmpeg_add_threads(decoder);
    if (stream->decoder) ffmpeg_add(decoder, "-c:v %s", stream->decoder);
    ffmpeg_add_input(decoder, facts);
    // Browsers record frames with equal times, which -xerror would take for damage. Bilinear is
    // twice as fast, but ffmpeg 9 gets the colours of deep video wrong with it.
    ffmpeg_add(decoder,
               "-map 0:%u -map_metadata -1 -map_chapters -1 -fps_mode passthrough "
               "-enc_time_base %u/%u -vf setpts='if(gte(PREV_OUTPTS,PTS),PREV_OUTPTS+1,PTS)',"
               "scale=flags=%s" SCALER_FLAGS "%s,format=%s "
               "-threads 1 -c:v rawvideo -f nut -write_index 0 pipe:1",
               stream->stream, stream->tick.over, stream->tick.under,
               stream->is_deep ? "bicubic" : "bilinear", from_yuv,
               formats[stream->is_deep][stream->has_alpha]);
}

// Waits for ffmpeg's end, and tells whether the frames were all that the video has.
static bool conclude(Video *video, Error *error) {
    if (!ffmpeg_finish(&video->decoder, error)) return video_refuse(error);
    return !video->nut.is_broken ||
           FAIL(error, "ffmpeg gave no whole frame; check that it can play the file");
}

static bool read_frame(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    Video *video = (Video *)footage;
    NutReader *nut = &video->nut;
    const FootageFacts *facts = &footage->facts;
    frame->image = (Image){.width = nut->width,
                           .height = nut->height,
                           .colour = video->stream.has_alpha ? COLOUR_RGBA : COLOUR_RGB,
                           .depth = video->stream.is_deep ? 16 : 8};
    if (!image_allocate(&frame->image, error)) return false;
    int64_t own_time = nut->time;
    *timing = (Timing){video->time, video->time + facts->last.end - facts->last.start};
    if (!nut_read_frame(nut, &video->decoder, &frame->image) ||
        !nut_find_frame(nut, &video->decoder))
        return conclude(video, error);
    if (video->decoder.has_complained) {
        child_kill(&video->decoder.child);
        return conclude(video, error);
    }
    double since = (double)nut->time - (double)(video->stream.is_gif ? own_time : video->origin);
    int64_t ticks = llround(since * ratio_value(nut->tick) / ratio_value(facts->tick));
    timing->end = video->time =
        video->stream.is_gif ? video->time + gif_shown_for(ticks) : MAX(ticks, video->time + 1);
    return true;
}

static bool has_frame(Footage *footage) { return ((Video *)footage)->decoder.is_running; }

static void close_video(Footage *footage) { ffmpeg_stop(&((Video *)footage)->decoder); }

// What a PNG would say of these frames.
static void describe(const Video *video, Bytes *chunks) {
    const uint8_t space[4] = {video->stream.primaries, video->stream.transfer, 0, 1};
    Ratio pixel = video->nut.pixel;
    uint8_t density[9] = {0}; // with no unit, it gives only the pixels' shape
    store32(density, pixel.under);
    store32(density + 4, pixel.over);
    png_chunk_append(chunks, "cICP", space, sizeof space);
    if (pixel.over != pixel.under) png_chunk_append(chunks, "pHYs", density, sizeof density);
}

static bool start(Video *video, const ClipHeader *header, Error *error) {
    FootageFacts *facts = &video->footage.facts;
    if (!video_probe(facts, header->frames, &video->stream, error)) return false;

    add_arguments(video);
    if (!ffmpeg_start_reading(&video->decoder, error)) return false;
    if (!nut_find_frame(&video->nut, &video->decoder)) {
        video->nut.is_broken = true;
        return conclude(video, error);
    }
    video->origin = video->nut.time;
    facts->delay = MAX((double)video->origin * ratio_value(video->nut.tick) - facts->file_start, 0);
    if (!header->frames) describe(video, &video->footage.shared.metadata.chunks);
    return image_check_size(video->nut.width, video->nut.height, error);
}

Footage *video_open(const char *path, const ClipHeader *header, Error *error) {
    Video *video = allocate(1, sizeof *video, error);
    if (!video) return NULL;
    video->footage = (Footage){read_frame, has_frame, close_video,
                               .facts = {.path = path, .demuxer = header->demuxer}};
    if (start(video, header, error)) return &video->footage;
    footage_close(&video->footage);
    return NULL;
}
