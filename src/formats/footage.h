// Reads the frames of a clip, one at a time, and keeps none.
#pragma once

#include "formats/picture.h"

// Seconds, as a fraction.
typedef struct {
    uint32_t over, under;
} Ratio;

static inline double ratio_value(Ratio ratio) { return (double)ratio.over / ratio.under; }

// When a frame comes and goes, in ticks. The first comes at 0.
typedef struct {
    int64_t start, end;
} Timing;

enum { MAX_SOUNDS = 32, NAME_BYTES = 32 };

// All that a recording takes over from its source, but for what each frame's Metadata has.
typedef struct {
    uint32_t count; // of frames, or 0 if that is not known. A video's may be a little out
    Ratio tick;     // zero if the frames have no times of their own; each then lasts one tick
    Timing last;    // the last frame's, if the count is known
    uint32_t plays; // how often an animation runs through; 0 for ever

    // The rest is a video's.
    const char *path, *demuxer;
    char matrix[NAME_BYTES];  // between YUV and RGB, by ffmpeg's name; empty if it is in RGB
    double file_start, delay; // seconds: by the file's clock, and from then to the first frame
    bool is_trimmed;          // an edit hides some of what the file holds
    uint32_t sound_count;
    struct Sound {
        uint32_t stream;
        char codec[NAME_BYTES];
    } sounds[MAX_SOUNDS];
} FootageFacts;

static inline FootageFacts footage_untimed(uint32_t count) {
    return (FootageFacts){count, .last = {count - 1, count}};
}

// The mean time from one frame to the next, for facts that have a tick.
Ratio footage_frame_time(const FootageFacts *facts);

typedef struct Footage Footage;

// Whether `path` is a video, an animation, or a name such as frames/%04d.png that is no file's.
// If so, `extension`, which is optional, is that of the nearest format that can be written.
bool footage_is_at(const char *path, const char **extension);

// Opens one of those. Every `path` must outlast the footage and its facts.
Footage *footage_open(const char *path, Error *error);

// Opens PNGs that lie back to back in a pipe. It never waits for a byte past the frame in hand.
Footage *footage_open_stream(const char *path, Error *error);

// Gives a picture `count` times. It takes the picture over, even if it fails.
Footage *footage_repeat(Picture *picture, uint32_t count, Error *error);

const FootageFacts *footage_facts(const Footage *footage);

// There is always a first frame. In a pipe this waits for the next one's first byte; after a
// failure to read that it is true, and footage_read reports the failure.
bool footage_has_frame(Footage *footage);

// The caller frees `frame`, even after a failure.
bool footage_read(Footage *footage, Picture *frame, Timing *timing, Error *error);

// Accepts NULL.
void footage_close(Footage *footage);

// For the process as a whole: how many threads each ffmpeg may use, or 0 for its own choice.
void ffmpeg_set_threads(uint32_t count);

// Kills every ffmpeg, for a process that is about to end. Any later use of one waits for ever.
void ffmpeg_end_all(void);
