// What the readers and writers of clips share.
#pragma once

#include "formats/picture/internal.h"

#include <math.h>

// Each kind of footage begins its own struct with this.
struct Footage {
    // `read` finds `frame` with the metadata below, and `timing` as for frames with no times.
    bool (*read)(Footage *footage, Picture *frame, Timing *timing, Error *error);
    bool (*has_frame)(Footage *footage); // optional; else the count is exact
    void (*close)(Footage *footage);     // frees what the kind has added
    FootageFacts facts;
    Picture shared; // the metadata of every frame, and a warning
    uint32_t next;  // the frames read so far
};

Footage *video_open(const char *path, const ClipHeader *header, Error *error);
Footage *webp_open_frames(const char *path, Error *error);

// Both leave copies for the caller to free. `text` may be NULL.
bool copy_text(const char *text, char **copy, Error *error);
bool share_metadata(const Picture *from, Picture *to, Error *error);

// In its lowest terms, and rounded if those have over 31 bits.
Ratio ratio_reduce(uint64_t over, uint64_t under);

// One run of ffmpeg or ffprobe, with a pipe to it or from it.

// Starts zeroed.
typedef struct Ffmpeg {
    Bytes arguments; // each ends in a zero byte
    File pipe;
    bool is_running;

    // The rest is for ffmpeg.c.
    Child child;
    struct Ffmpeg *next;
    File complaints;
    pthread_t listener;
    char complaint[400]; // a line of its stderr
    _Atomic bool has_complained;
    uint8_t buffer[4096];
    size_t taken, held;
} Ffmpeg;

// Adds the program's name, and the options for how it tells of errors.
void ffmpeg_begin(Ffmpeg *ffmpeg, const char *program);

// Adds an argument for each word of the text. So nothing in it may be a user's.
__attribute__((format(printf, 2, 3))) void ffmpeg_add(Ffmpeg *ffmpeg, const char *format, ...);

// Adds the name of a file, whatever it looks like.
void ffmpeg_add_file(Ffmpeg *ffmpeg, const char *path);

// Adds a video as an input, in such a way that no other file or address can be opened for it.
void ffmpeg_add_input(Ffmpeg *ffmpeg, const FootageFacts *video);

// Adds the limit on threads, which holds for the next input or output.
void ffmpeg_add_threads(Ffmpeg *ffmpeg);

// The pipe is from its stdout for the first, and to its stdin for the second. It may not move in
// memory while it runs. `output` may be NO_FILE.
bool ffmpeg_start_reading(Ffmpeg *ffmpeg, Error *error);
bool ffmpeg_start_writing(Ffmpeg *ffmpeg, File output, Error *error);

// False at the end. A line that does not fit is cut.
bool ffmpeg_read(Ffmpeg *ffmpeg, void *data, size_t size);
bool ffmpeg_read_line(Ffmpeg *ffmpeg, char *line, size_t size);

// Closes the pipe and waits. ffmpeg passes over much with a status of 0, so it has failed if it
// logged any error. The message is then only the cause, for the caller to add to.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);

// Kills it if it runs, and frees it in any case.
void ffmpeg_stop(Ffmpeg *ffmpeg);

// Unasked, its scaler darkens by a level or two, and repeats chroma in place of blending it.
#define SCALER_FLAGS "+accurate_rnd+full_chroma_int+full_chroma_inp"

// The scaler has a name of its own for one matrix.
static inline const char *video_scaler_matrix(const char *matrix) {
    return strcmp(matrix, "bt2020nc") ? matrix : "bt2020";
}

// What ffprobe tells of a video's main stream, beside its FootageFacts.

typedef struct {
    uint32_t stream;
    Ratio tick;          // its own
    const char *decoder; // NULL for ffmpeg's choice
    bool has_alpha, is_deep, is_full_range, is_gif;
    uint8_t primaries, transfer; // by their numbers in ITU-T H.273
} VideoStream;

// `facts` has its path and its demuxer. `frames` is as in a ClipHeader.
bool video_probe(FootageFacts *facts, uint32_t frames, VideoStream *video, Error *error);

// Browsers show a GIF's frame for a tenth of a second if it is briefer than the least. Not every
// ffmpeg does.
enum { GIF_UNIT = 100, GIF_LEAST = 2 };
static inline int64_t gif_shown_for(int64_t delay) {
    return delay < GIF_LEAST ? GIF_UNIT / 10 : delay;
}

// Says that the video is damaged, as the message has it, and yields false.
bool video_refuse(Error *error);

// NUT is the container in the pipes. It alone holds raw frames with their exact times.

typedef struct {
    uint32_t width, height;
    Ratio tick, pixel; // the second is a pixel's width over its height, or zero

    // The rest is for nut.c.
    struct NutCode {
        uint64_t flags, size_step, size, spare_count, prefix;
        int64_t time_step;
    } codes[256];
    uint8_t prefixes[128][256]; // each a length, and then that many bytes
    uint64_t time_bits;
    int64_t time;
    const uint8_t *prefix; // of the frame in hand
    uint64_t size;
    bool is_broken;
} NutReader;

// Reads up to the next frame's samples, and sets its `time`. False at the end, or if `is_broken`.
bool nut_find_frame(NutReader *nut, Ffmpeg *from);
bool nut_read_frame(NutReader *nut, Ffmpeg *from, Image *frame);

// A frame is RGB or RGBA, of 8 or 16 bits. Times are in 1/`unit` of a second, and `usual` is about
// how long a frame lasts. Its samples follow its head.
void nut_append_header(Bytes *out, const Image *frame, uint32_t unit, Ratio usual);
void nut_append_frame_head(Bytes *out, const Image *frame, int64_t time);

static inline size_t frame_bytes(const Image *frame) {
    return image_pixels(frame) * image_pixel_bytes(frame);
}

// The writers of one file with all the frames.

struct Animation {
    AnimationOptions options;
    FootageFacts source;
    const struct AnimationFormat *format;
    Output *output;  // NULL for numbered frames, and before the first frame
    uint32_t frames; // so far
    Image first;     // its size and format, without samples
    bool failed;     // so a frame may be half written
    Picture space;   // the first frame's metadata
    char *comment;

    Apng apng;
    uint8_t *planes; // a Y4M's, which are kept as fresh pages cost more than filling them
    Ffmpeg encoder;
    int64_t shown;  // the time so far, in the file's units
    uint64_t bytes; // of a WebP so far
};

bool y4m_add(Animation *animation, const Image *frame, Timing timing, Error *error);
bool video_add(Animation *animation, const Image *frame, Timing timing, Error *error);
bool video_finish(Animation *animation, Error *error);
bool webp_add(Animation *animation, const Image *frame, Timing timing, Error *error);
bool webp_finish(Animation *animation, Error *error);

// The primaries and the curve that a picture's cICP chunk states for a video, or NULL.
const uint8_t *video_space_of(const Metadata *metadata);

// A time in whole 1/`unit` of a second.
static inline int64_t ticks_to_units(int64_t ticks, Ratio tick, uint32_t unit) {
    return llround((double)ticks * tick.over * unit / tick.under);
}

typedef struct AnimationFormat {
    const char *extension;
    AnimationKind kind;
    bool (*add)(Animation *animation, const Image *frame, Timing timing, Error *error);
    bool (*finish)(Animation *animation, Error *error); // optional
    enum { ANY_FORM, OPAQUE, WITH_ALPHA } takes;        // the last two are RGB, and RGB or RGBA
    enum {
        COLOURS_KEPT,  // with any profile
        COLOURS_EXACT, // the samples stay, though only a video's space can be stated
        COLOURS_VIDEO, // a space that is no video's becomes sRGB
        COLOURS_SRGB,
    } colours;
} AnimationFormat;
