// Writes pictures, palettes, grids and animations. Each file appears whole or not at all, and
// threads may write different ones at once.
#pragma once

#include "formats/footage.h"
#include "formats/table.h"

// Files that are in place, while those that they replaced can still be put back. An old file waits
// beside the new one, under a hidden name. A trial starts zeroed, and may not move in memory while
// it has files.
typedef struct Trial {
    Bytes names; // for each file its path, then the old one's or else an empty one
    struct Trial *next;
} Trial;

// One lets the old files go. The other puts them back, and removes those that replaced nothing.
// Both leave the trial empty.
void trial_confirm(Trial *trial);
void trial_undo(Trial *trial);

// Confirms the trials of all threads, and removes the drafts that were lent to children, for a
// process that is about to end. Any later use of either waits for ever.
void trial_end_all(void);

// A file is built out of sight. On commit it is synced and put in place, behind any symbolic links.
// Stdout ("-"), a FIFO or a device is written to directly. The process must ignore SIGPIPE and
// SIGXFSZ for a closed pipe or a file size limit to come back as an error.
typedef struct Output Output;

// Whether `path` is stdout, a FIFO or a device.
bool output_is_stream(const char *path);

// Whether `path` is "-" or another name for stdout, such as /dev/stdout. The null device is not.
bool output_is_stdout(const char *path);

// Finds a destination that cannot be written, without changing it or waiting for a FIFO's reader.
bool output_check(const char *path, Error *error);

// Makes a folder and its missing parents.
bool output_make_folder(const char *path, Error *error);
bool output_make_parent(const char *path, Error *error); // the folder that a file lies in

Output *output_open(const char *path, Error *error);
bool output_write(Output *output, const void *data, size_t size, Error *error);

// Both free `output`, whatever happens. Discarding accepts NULL. A `trial`, which is optional,
// keeps the file that was replaced.
bool output_commit(Output *output, Trial *trial, Error *error);
void output_discard(Output *output);

typedef struct {
    const char *path;         // "-" is stdout
    Format format;            // from format_of_output
    const Metadata *metadata; // optional
    const char *comment;      // optional, ASCII; a PNG keeps it in a text chunk named Software
    const char **warning;     // optional; set if there is something to tell of the file
} SaveOptions;

// Finds, before the work, what would make save_image fail for `image` or any rearrangement of it:
// all that output_check finds, a PNG bound for a terminal, and an image that no palette can hold.
// `image` may be NULL while it is not yet known.
bool save_check(const Image *image, const SaveOptions *options, Error *error);

// A palette lists the pixels in row order, without the transparent cells.
bool save_image(const Image *image, const SaveOptions *options, Error *error);

// The same, but the caller commits or discards it.
Output *save_uncommitted(const Image *image, const SaveOptions *options, Error *error);

// Has a PNG with this metadata keep a checksum of what it was made from, for mark_read.
bool mark_add_sources(Metadata *metadata, uint32_t sources, Error *error);

// Finds, before the work, a destination that cannot take a grid.
bool table_check_output(const char *path, TableFormat format, Error *error);

// Writes the cells as .npy, or else the label, row and column of each item that has a cell. The
// caller commits or discards the output. NULL on failure.
Output *table_save_uncommitted(const ItemGrid *grid, const char *path, TableFormat format,
                               Error *error);

// Names with fields. Every {stem} stands for `stem`, which is taken literally, % signs included.
// The one counter is %d or %0Nd, and beside it %% is a %.

#define STEM_FIELD "{stem}"

// Refuses a name that has not exactly one counter.
bool pattern_check(const char *path, Error *error);

// Gives a name for the caller to free. With a NULL `stem` or `number`, that field is ordinary text.
char *pattern_fill(const char *pattern, const char *stem, const uint32_t *number, Error *error);

// Records frames one by one, and keeps none in memory.
typedef struct Animation Animation;

typedef enum {
    ANIMATION_NUMBERED, // a name ending in .png, with a counter that runs from 0
    ANIMATION_APNG,
    ANIMATION_Y4M, // also "-", a FIFO or a device
    ANIMATION_WEBP,
    ANIMATION_GIF, // from here on, through ffmpeg
    ANIMATION_MP4,
    ANIMATION_MOV,
    ANIMATION_WEBM, // from here on, Matroska
    ANIMATION_MKV,
} AnimationKind;

typedef struct {
    const char *path, *stem;    // as for pattern_fill; they must outlast the animation
    Trial *trial;               // optional, likewise; numbered frames are committed on it
    const FootageFacts *source; // it has a tick
    const char *comment;        // optional, as in SaveOptions
} AnimationOptions;

// Tells the kind from the path, and refuses one that names no kind or has a bad pattern.
bool animation_kind(const char *path, AnimationKind *kind, Error *error);

// The file that frame `index` goes to, which the caller frees.
char *animation_path(const AnimationOptions *options, uint32_t index, Error *error);

// Makes missing folders, and finds a destination that is unwritable or a terminal.
Animation *animation_open(const AnimationOptions *options, Error *error);

// Every frame has the first one's size. It may gain a warning about its colours.
bool animation_add(Animation *animation, Picture *frame, Timing timing, Error *error);

// Ends the recording, which is valid even with fewer frames than planned; with none, nothing is
// written. If it is one regular file, the caller gets that to commit or discard; otherwise NULL.
// Both free `animation`, whatever happens. Discarding accepts NULL, and leaves the numbered frames
// to their trial.
bool animation_finish(Animation *animation, Output **file, Error *error);
void animation_discard(Animation *animation);
