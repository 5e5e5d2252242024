// Writes MP4, QuickTime, Matroska, WebM and GIF through ffmpeg, with the source's sound.
#include "formats/video/internal.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const char *options, *pixels;
    bool needs_even_size;
} Codec;

static const Codec h264 = {"h264 -crf 18 -preset veryfast", "yuv420p", true};
static const Codec hevc = {"hevc -crf 20 -preset veryfast -tag:v hvc1 -x265-params log-level=error",
                           "yuv420p10le", true};
static const Codec prores = {"prores_ks -profile:v 4444", "yuva444p10le", false};

#define VP9 "libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1"
#define FFV1 "ffv1 -g 1"

typedef struct {
    const char *muxer;
    Codec codecs[2][2]; // by whether the frames have 16 bits, and alpha
    const char *sounds; // the codecs that it takes as they are, each between spaces
    const char *other_sound;
} Container;

#define PCM " pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_s32le pcm_s32be pcm_f32le "

static Container container_of(AnimationKind kind) {
    switch (kind) {
    case ANIMATION_MP4:
        return (Container){"mp4", {{h264, h264}, {hevc, hevc}}, " aac ac3 eac3 alac ", "aac"};
    case ANIMATION_MOV:
        return (Container){
            "mov", {{h264, prores}, {hevc, prores}}, " aac ac3 eac3 alac" PCM, "aac"};
    case ANIMATION_MKV:
        return (Container){"matroska",
                           {{{FFV1, "bgr0", false}, {FFV1, "bgra", false}},
                            {{FFV1, "gbrp16le", false}, {FFV1, "gbrap16le", false}}},
                           " aac mp2 mp3 ac3 eac3 alac opus vorbis flac dts truehd" PCM,
                           "flac"};
    default:
        return (Container){"webm",
                           {{{VP9, "yuv420p", false}, {VP9, "yuva420p", false}},
                            {{VP9, "yuv420p10le", false}, {VP9, "yuva420p", false}}},
                           " opus vorbis ",
                           "libopus"};
    }
}

const uint8_t *video_space_of(const Metadata *metadata) {
    enum { UNSPECIFIED = 2 };
    const uint8_t *chunk = png_chunk_find(&metadata->chunks, "cICP");
    const uint8_t *space = chunk ? chunk + PNG_CHUNK_HEAD : NULL;
    return space && space[0] != UNSPECIFIED && space[1] != UNSPECIFIED ? space : NULL;
}

// The ticks in a second of the file. The pipe and the encoder use the same, as ffmpeg 5 gives setts
// the encoder's tick for times that are in the file's.
static uint32_t unit_of(const Animation *animation) {
    enum { MATROSKA_UNIT = 1000, LEAST_UNIT = 10000 };
    uint32_t under = animation->source.tick.under;
    AnimationKind kind = animation->format->kind;
    return kind == ANIMATION_GIF    ? GIF_UNIT
           : kind >= ANIMATION_WEBM ? MATROSKA_UNIT
                                    : under * (uint32_t)divide_up(LEAST_UNIT, under);
}

static Timing timing_in_file(const Animation *animation, Timing timing) {
    Ratio tick = animation->source.tick;
    uint32_t unit = unit_of(animation);
    int64_t delay = animation->source.sound_count && animation->format->kind != ANIMATION_GIF
                        ? llround(animation->source.delay * unit)
                        : 0;
    return (Timing){delay + ticks_to_units(timing.start, tick, unit),
                    delay + ticks_to_units(timing.end, tick, unit)};
}

// The filters from RGB to the codec's pixels, and the tags that say what those mean.
static void add_colours(Animation *animation, const Codec *codec, const Image *frame) {
    enum { BT709 = 1, BT2020 = 9, SRGB = 13 };
    const Metadata *metadata = &animation->space.metadata;
    const uint8_t *space = video_space_of(metadata),
                  *density = png_chunk_find(&metadata->chunks, "pHYs");
    uint32_t primaries = space ? space[0] : BT709, transfer = space ? space[1] : SRGB;
    uint32_t across = density ? load32(density + PNG_CHUNK_HEAD) : 1;
    uint32_t down = density ? load32(density + PNG_CHUNK_HEAD + 4) : 1;
    const char *matrix = *animation->source.matrix ? animation->source.matrix
                         : primaries == BT2020     ? "bt2020nc"
                                                   : "bt709";
    bool is_yuv = *codec->pixels == 'y';
    char padding[128] = "", to_yuv[160] = "";
    if (codec->needs_even_size && (frame->width | frame->height) & 1)
        (void)snprintf(padding, sizeof padding,
                       "format=%s,pad=iw+%u:ih+%u,fillborders=right=%u:bottom=%u:mode=smear,",
                       frame->depth == 16 ? "gbrp16le" : "gbrp", frame->width & 1,
                       frame->height & 1, frame->width & 1, frame->height & 1);
    if (is_yuv)
        (void)snprintf(to_yuv, sizeof to_yuv,
                       "scale=flags=bilinear" SCALER_FLAGS ":out_color_matrix=%s:out_range=tv,",
                       video_scaler_matrix(matrix));
    ffmpeg_add(&animation->encoder,
               "-vf %s%sformat=%s,setsar=%u/%u:65535,"
               "setparams=range=%s:colorspace=%s:color_primaries=%u:color_trc=%u -c:v %s",
               padding, to_yuv, codec->pixels, across && down ? down : 1,
               across && down ? across : 1, is_yuv ? "tv" : "pc", is_yuv ? matrix : "gbr",
               primaries, transfer, codec->options);
}

// The source gives its sound and its chapters.
static void add_source(Ffmpeg *encoder, const FootageFacts *source, const Container *container) {
    ffmpeg_add(encoder, "-itsoffset %f", -source->file_start);
    ffmpeg_add_input(encoder, source);
    ffmpeg_add(encoder, "-map 0:v");
    for (uint32_t i = 0; i < source->sound_count; i++) {
        char word[NAME_BYTES + 2];
        (void)snprintf(word, sizeof word, " %s ", source->sounds[i].codec);
        bool fits = strstr(container->sounds, word);
        ffmpeg_add(encoder, "-map 1:%u -c:a:%u %s", source->sounds[i].stream, i,
                   fits ? "copy" : container->other_sound);
        if (!fits && !strcmp(container->other_sound, "libopus")) // which refuses other layouts
            ffmpeg_add(encoder, "-filter:a:%u aformat=channel_layouts=7.1|5.1|stereo|mono", i);
    }
}

static void add_video(Animation *animation, const Image *frame) {
    enum { LEAST_SLICED = 64 };
    const FootageFacts *source = &animation->source;
    Ffmpeg *encoder = &animation->encoder;
    AnimationKind kind = animation->format->kind;
    Container container = container_of(kind);
    // Matroska would show the sound that an edit hides, if that were copied.
    if (source->is_trimmed && kind >= ANIMATION_WEBM) container.sounds = "";
    if (source->demuxer && strcmp(source->demuxer, "gif") != 0 &&
        strcmp(source->demuxer, "apng") != 0)
        add_source(encoder, source, &container);
    add_colours(animation, &container.codecs[frame->depth == 16][frame->colour == COLOUR_RGBA],
                frame);
    // The pipe tells only when a frame comes. So the last one's end must be stated.
    Timing last = timing_in_file(animation, source->last);
    if (source->count)
        ffmpeg_add(encoder,
                   "-bsf:v setts=pts=PTS:dts=DTS:duration=if(gte(PTS\\,%" PRId64 ")\\,%" PRId64
                   "\\,DURATION)",
                   last.start, last.end - last.start);
    // Level 3 has slices, which threads share. ffmpeg 5 loses the pixels if it cannot cut them.
    if (kind == ANIMATION_MKV)
        ffmpeg_add(encoder, "-level %d", MIN(frame->width, frame->height) < LEAST_SLICED ? 1 : 3);
    // With frames out of order, an MP4 at a variable rate would state a wrong length.
    bool is_even = source->last.end == source->count * (source->last.end - source->last.start);
    if (kind < ANIMATION_WEBM)
        ffmpeg_add(encoder, "%s-movflags +faststart -video_track_timescale %u",
                   is_even ? "" : "-bf 0 ", unit_of(animation));
    ffmpeg_add(encoder, "-f %s", container.muxer);
}

// One palette for all would have ffmpeg keep every frame in memory.
static void add_gif(Animation *animation) {
    const FootageFacts *source = &animation->source;
    Timing last = timing_in_file(animation, source->last);
    ffmpeg_add(&animation->encoder,
               "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 "
               "-f gif -loop %d -final_delay %d",
               source->plays == 1 ? -1 : (int)MIN(MAX(source->plays, 1) - 1, UINT16_MAX),
               source->count ? (int)MIN(MAX(last.end - last.start, GIF_LEAST), UINT16_MAX) : -1);
}

static bool start(Animation *animation, const Image *frame, Error *error) {
    Ffmpeg *encoder = &animation->encoder;
    const char *name;
    File file;
    if (!output_lend(animation->output, &name, &file, error)) return false;
    ffmpeg_begin(encoder, "ffmpeg");
    ffmpeg_add(encoder, "-nostdin -y -copyts -f nut -i pipe:0");
    if (animation->format->kind == ANIMATION_GIF)
        add_gif(animation);
    else
        add_video(animation, frame);
    ffmpeg_add_threads(encoder);
    ffmpeg_add(encoder, "-fps_mode passthrough -enc_time_base:v 1/%u", unit_of(animation));
    ffmpeg_add_file(encoder, name);
    return ffmpeg_start_writing(encoder, file, error);
}

static bool conclude(Animation *animation, bool took_all, Error *error) {
    return (ffmpeg_finish(&animation->encoder, error) &&
            (took_all || FAIL(error, "ffmpeg ended early"))) ||
           FAIL(error, "cannot write the video: %s; check the disk%s, or choose another format",
                error->message, animation->source.sound_count ? " and the input's sound" : "");
}

bool video_add(Animation *animation, const Image *frame, Timing timing, Error *error) {
    Ffmpeg *encoder = &animation->encoder;
    int64_t time = timing_in_file(animation, timing).start;
    if (animation->frames && animation->format->kind == ANIMATION_GIF &&
        time < animation->shown + GIF_LEAST)
        return true;
    animation->shown = animation->frames ? MAX(time, animation->shown + 1) : time;
    Bytes head = {0};
    if (!animation->frames)
        nut_append_header(&head, frame, unit_of(animation), footage_frame_time(&animation->source));
    nut_append_frame_head(&head, frame, animation->shown);
    bool ok = bytes_check(&head, error) && (animation->frames || start(animation, frame, error)) &&
              ((file_write(encoder->pipe, head.data, head.size) == 0 &&
                file_write(encoder->pipe, frame->samples, frame_bytes(frame)) == 0) ||
               conclude(animation, false, error));
    bytes_free(&head);
    return ok;
}

bool video_finish(Animation *animation, Error *error) {
    AnimationKind kind = animation->format->kind;
    uint64_t size;
    if (!conclude(animation, true, error) || !output_take_back(animation->output, &size, error))
        return false;
    if (!size) return FAIL(error, "ffmpeg wrote nothing; check its installation");
    Bytes mark = {0};
    mark_append_to_clip(&mark, kind, animation->comment);
    // A GIF's comes before the byte that ends the file, and has another.
    bool ok = output_seek(animation->output, size - (kind == ANIMATION_GIF), error) &&
              output_send(animation->output, &mark, error);
    bytes_free(&mark);
    return ok;
}
