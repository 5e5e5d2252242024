// Records frames one by one, and keeps none in memory.
#pragma once

#include "formats/output.h"
#include "formats/picture/picture.h"

enum { ANIMATION_MAX_FPS = 1000 };

typedef enum {
    ANIMATION_NUMBERED, // a name ending in .png with one %d or %0Nd, counted from 0; %% is a %
    ANIMATION_APNG,     // .apng
    ANIMATION_Y4M,      // .y4m, "-", a FIFO or a device; composited on black
} AnimationKind;

typedef struct {
    // Every {stem} in `path` stands for `stem`, which is taken literally, % signs included.
    const char *path;
    const char *stem;         // optional: without it, {stem} is ordinary text
    uint32_t frames, fps;     // frames planned, at least 1; fps from 1 to ANIMATION_MAX_FPS
    const Metadata *metadata; // optional; these two are borrowed until the animation is freed
    const char *comment;      // optional, as in SaveOptions
    Trial *trial;             // optional; numbered frames are committed on it
} AnimationOptions;

typedef struct Animation Animation;

// Tells the kind from the path, and refuses one that names no kind or has a bad pattern.
bool animation_kind(const char *path, AnimationKind *kind, Error *error);

// The file that frame `index` goes to, which the caller frees.
char *animation_path(const AnimationOptions *options, uint32_t index, Error *error);

// Makes missing folders, and finds a destination that is unwritable or a terminal.
Animation *animation_open(const AnimationOptions *options, Error *error);

// Every frame has the first one's size, format and palette.
bool animation_add(Animation *animation, const Image *frame, Error *error);

// Ends the recording, which is valid even with fewer frames than planned; with none, nothing is
// written. If it is one regular file, the caller gets that to commit or discard; otherwise NULL.
// Both free `animation`, whatever happens. Discarding accepts NULL, and leaves the numbered frames
// to their trial.
bool animation_finish(Animation *animation, Output **file, Error *error);
void animation_discard(Animation *animation);
