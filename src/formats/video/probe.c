// Asks ffprobe about a video: first its streams, and then the times of its frames.
#include "formats/video/internal.h"

#include <stdio.h>
#include <stdlib.h>

enum { LINE_BYTES = 512 };

bool video_refuse(Error *error) {
    return FAIL(error,
                "cannot read the video: %s; if it is cut or damaged, get a fresh copy, or have "
                "ffmpeg convert it first",
                error->message);
}

typedef struct {
    char text[NAME_BYTES];
} Field;

// From a line such as stream|index=0|codec_name=h264. It is empty if the line lacks it, and has
// only what can be part of a name or a number.
static Field field_of(const char *line, const char *name) {
    char key[NAME_BYTES];
    Field field = {""};
    int length = snprintf(key, sizeof key, "|%s=", name);
    const char *at = strstr(line, key);
    if (at) (void)sscanf(at + length, "%31[a-zA-Z0-9_./-]", field.text);
    return field;
}

static bool field_is(const char *line, const char *name, const char *value) {
    return strcmp(field_of(line, name).text, value) == 0;
}

static int64_t number_of(const char *line, const char *name) {
    return strtoll(field_of(line, name).text, NULL, 10);
}

static Ratio ratio_of(const char *line, const char *name) {
    Field field = field_of(line, name);
    char *slash;
    uint32_t over = (uint32_t)strtoul(field.text, &slash, 10);
    return (Ratio){over, *slash ? (uint32_t)strtoul(slash + 1, NULL, 10) : 0};
}

// The field's place in a list of names, or `otherwise`.
static uint8_t code_of(const char *line, const char *name, const char *const names[], size_t count,
                       uint8_t otherwise) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && field_is(line, name, names[i])) return (uint8_t)i;
    return otherwise;
}

// What a video leaves unsaid is taken as players take it: BT.709 in HD, and else BT.601's matrix.
static void take_colours(const char *line, FootageFacts *facts, VideoStream *video) {
    static const char *const primaries[] = {[1] = "bt709", [4] = "bt470m", "bt470bg", "smpte170m",
                                            "smpte240m",   "film",         "bt2020",  "smpte428",
                                            "smpte431",    "smpte432"};
    static const char *const transfers[] = {
        [1] = "bt709", [4] = "bt470m", "bt470bg",      "smpte170m",   "smpte240m",    "linear",
        "log100",      "log316",       "iec61966-2-4", "bt1361e",     "iec61966-2-1", "bt2020-10",
        "bt2020-12",   "smpte2084",    "smpte428",     "arib-std-b67"};
    static const char *const matrices[] = {"smpte170m", "bt709",     "bt470bg",
                                           "fcc",       "smpte240m", "bt2020nc"};
    static const char *const with_alpha[] = {"yuva", "ya",   "rgba",  "bgra",
                                             "argb", "abgr", "gbrap", "pal8"};
    Field format = field_of(line, "pix_fmt");
    for (size_t i = 0; i < COUNT_OF(with_alpha); i++)
        video->has_alpha |= strncmp(format.text, with_alpha[i], strlen(with_alpha[i])) == 0;
    video->is_deep =
        format_has_extension(format.text, "le") || format_has_extension(format.text, "be");
    video->is_full_range = field_is(line, "color_range", "pc");
    bool is_rgb = strstr(format.text, "rgb") || strstr(format.text, "bgr") ||
                  strstr(format.text, "gbr") || strstr(format.text, "pal8");
    bool is_hd = number_of(line, "width") >= 1280 || number_of(line, "height") > 576;
    video->primaries = code_of(line, "color_primaries", primaries, COUNT_OF(primaries), 1);
    video->transfer =
        code_of(line, "color_transfer", transfers, COUNT_OF(transfers), is_rgb ? 13 : 1);
    if (!is_rgb)
        (void)snprintf(facts->matrix, sizeof facts->matrix, "%s",
                       matrices[code_of(line, "color_space", matrices, COUNT_OF(matrices), is_hd)]);
}

typedef struct {
    FootageFacts *facts;
    VideoStream *video;
    uint32_t most; // frames, or 0
    bool has_video;
    uint32_t streams;
    Ratio rate;
    double length; // in the stream's ticks, as the file states it, or 0

    int64_t origin, first, last, last_lasts; // in the stream's ticks
    bool is_uneven;
} Survey;

static void take_video(Survey *survey, const char *line) {
    VideoStream *video = survey->video;
    *video = (VideoStream){(uint32_t)number_of(line, "index"), .tick = ratio_of(line, "time_base")};
    *survey->facts->matrix = '\0';
    take_colours(line, survey->facts, video);
    video->is_gif = !strcmp(survey->facts->demuxer, "gif");
    // ffmpeg's own decoders leave a WebM's alpha out.
    if (number_of(line, "tag:alpha_mode") || number_of(line, "tag:ALPHA_MODE"))
        video->decoder = field_is(line, "codec_name", "vp9")   ? "libvpx-vp9"
                         : field_is(line, "codec_name", "vp8") ? "libvpx"
                                                               : NULL;
    video->has_alpha |= video->decoder != NULL;
    survey->rate = ratio_of(line, "r_frame_rate");
    survey->length = (double)number_of(line, "duration_ts");
    survey->has_video = video->tick.over && video->tick.under;
}

static void take_stream(Survey *survey, const char *line) {
    FootageFacts *facts = survey->facts;
    if (!strncmp(line, "format|", 7)) {
        facts->file_start = strtod(field_of(line, "start_time").text, NULL);
        // Matroska states only the whole file's length.
        if (survey->has_video && survey->streams == 1 && facts->file_start == 0)
            survey->length = MAX(survey->length, strtod(field_of(line, "duration").text, NULL) /
                                                     ratio_value(survey->video->tick));
    }
    uint32_t index = (uint32_t)number_of(line, "index");
    if (!strstr(line, "stream|index=")) return;
    // Those of a program or a group are listed before the list of all.
    if (!index) survey->has_video = false, facts->sound_count = 0;
    survey->streams = index + 1;
    Field codec = field_of(line, "codec_name");
    if (field_is(line, "codec_type", "video") && !survey->has_video &&
        !number_of(line, "disposition:attached_pic"))
        take_video(survey, line);
    // Some phones add a spatial track, which ffmpeg can neither decode nor copy.
    if (!field_is(line, "codec_type", "audio") || !*codec.text || !strcmp(codec.text, "unknown") ||
        !strcmp(codec.text, "apple_apac") || facts->sound_count == MAX_SOUNDS)
        return;
    struct Sound *sound = &facts->sounds[facts->sound_count++];
    sound->stream = index;
    memcpy(sound->codec, codec.text, sizeof codec.text);
}

// The stream's ticks in a frame at its stated rate.
static double period_of(const Survey *survey) {
    return survey->rate.under / (survey->rate.over * ratio_value(survey->video->tick));
}

// Packets come in the order of decoding. Those that an edit hides are flagged D.
static void take_packet(Survey *survey, const char *line) {
    if (strncmp(line, "packet|", 7) != 0) return;
    if (strchr(field_of(line, "flags").text, 'D')) {
        survey->facts->is_trimmed = true;
        return;
    }
    // Later versions of ffmpeg make a packet of a comment at a GIF's end.
    if (survey->most && survey->facts->count == survey->most) return;
    int64_t time = number_of(line, field_is(line, "pts", "N/A") ? "dts" : "pts");
    int64_t lasts = number_of(line, "duration");
    if (survey->video->is_gif)
        time = survey->last + survey->last_lasts, lasts = gif_shown_for(lasts), survey->length = 0;
    if (!survey->facts->count++) survey->origin = survey->first = survey->last = time;
    survey->first = MIN(survey->first, time);
    if (time >= survey->last) survey->last = time, survey->last_lasts = lasts;
    survey->is_uneven |=
        !(fabs(remainder((double)time - (double)survey->origin, period_of(survey))) <= 1);
}

static bool ask(const char *options, void take(Survey *, const char *), Survey *survey,
                Error *error) {
    char line[LINE_BYTES];
    Ffmpeg ffprobe = {0};
    ffmpeg_begin(&ffprobe, "ffprobe");
    ffmpeg_add(&ffprobe, "-of compact %s", options);
    ffmpeg_add_input(&ffprobe, survey->facts);
    bool ok = ffmpeg_start_reading(&ffprobe, error);
    while (ok && ffmpeg_read_line(&ffprobe, line, sizeof line)) take(survey, line);
    ok = ok && (ffmpeg_finish(&ffprobe, error) || video_refuse(error));
    ffmpeg_stop(&ffprobe);
    return ok;
}

// Matroska rounds times to the millisecond. An even rate gets its exact times back, as editors
// would otherwise take it for a variable one.
static void settle_times(const Survey *survey) {
    FootageFacts *facts = survey->facts;
    Ratio tick = survey->video->tick;
    double last = (double)survey->last - (double)survey->first, period = period_of(survey);
    double end = survey->length > last ? survey->length : last + (double)survey->last_lasts;
    bool is_even = !survey->is_uneven && ratio_value(tick) <= 0.001 && period > 2 &&
                   fabs(remainder(end - last, period)) <= 0.001 / ratio_value(tick);
    facts->tick = is_even ? (Ratio){survey->rate.under, survey->rate.over} : tick;
    facts->last.start = llround(is_even ? last / period : last);
    facts->last.end = MAX(llround(is_even ? end / period : end), facts->last.start + 1);
}

bool video_probe(FootageFacts *facts, uint32_t frames, VideoStream *video, Error *error) {
    Survey survey = {.facts = facts, .video = video, .most = frames};
    static const char streams[] =
        "-show_entries format=start_time,duration:stream_disposition=attached_pic:"
        "stream_tags=alpha_mode:stream=index,codec_type,codec_name,width,height,pix_fmt,"
        "color_range,color_space,color_transfer,color_primaries,time_base,r_frame_rate,duration_ts";
    char packets[96];
    if (!ask(streams, take_stream, &survey, error)) return false;
    (void)snprintf(packets, sizeof packets,
                   "-select_streams %u -show_entries packet=pts,dts,duration,flags", video->stream);
    if (survey.has_video && !ask(packets, take_packet, &survey, error)) return false;
    if (!facts->count) return FAIL(error, "it holds no video; give a file with pictures in it");
    if (facts->count < frames) return refuse_truncated("animation", error);
    settle_times(&survey);
    return true;
}
