// What --sequence carries from one frame to the next. A frame depends only on its own input, the
// options and the previous result as it is stored, so a clip that is resumed comes out the same.
#pragma once

#include "cli/job/aids.h"
#include "cli/job/task.h"
#include "formats/read.h"

// The first stage's side of it. Starts zeroed.
typedef struct {
    Input *stream;          // of frames, if the batch has one
    uint32_t width, height; // of the frames so far; 0 before the first
    char *skipped;          // the last frame's output, if that frame was passed over
    // Checksums of the options' pictures, and of all the pictures that the last frame depends on.
    uint32_t aids, sources;
} Clip;

void clip_free(Clip *clip);

// Has the task's result record what it is sorted from, once that is read.
bool clip_mark(Clip *clip, Task *task, const Aids *aids);

// Passes over the task's frame, as its output exists. That is refused unless this run would have
// made it: with these options, and from these pictures.
bool clip_skip(Clip *clip, Task *task, const Aids *aids);

// After a frame that was passed over, reads that frame's output as the task's `previous`.
bool clip_resume(Clip *clip, Task *task);

// Refuses a size other than that of the frames before.
bool clip_check_size(Clip *clip, uint32_t width, uint32_t height, Error *error);

// The middle stage's side is `last`, the last result, which starts zeroed. Before the sort, this
// has the task's job go on from it; after the sort, the other makes it the task's.
bool clip_follow(Image *last, Task *task);
bool clip_remember(Image *last, Task *task);
