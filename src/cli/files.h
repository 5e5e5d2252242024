// The files of a run: which becomes which, settled before any work, and which may be replaced.
#pragma once

#include "cli/inputs.h"
#include "system/system.h"

// Where a clip's frames come from.
typedef enum {
    FRAMES_NONE,    // it is no clip
    FRAMES_FILES,   // --sequence: each entry of the batch is a frame
    FRAMES_STREAM,  // PNGs in a pipe
    FRAMES_FOOTAGE, // a video, an animation or numbered files
    FRAMES_STILL,   // one picture, while an option changes
} FrameSource;

// Where they go.
typedef enum {
    SINK_OUTPUT,   // to the entry's output, as a still would
    SINK_FOLDER,   // to --out-dir, by their numbers
    SINK_NUMBERED, // to a name with a counter
    SINK_FILM,     // all into the entry's output
} FrameSink;

// What one of the command's pictures is for an entry.
typedef struct {
    char *path;
    bool moves; // it is a clip
} OptionFile;

// One sort's files, or one clip's.
typedef struct {
    const char *input;     // NULL for --allrgb and --sheet
    char *stem;            // for the outputs' names; it has the input's folders in a tree
    char *output;          // of frames that have files of their own, the first one's
    char *partial;         // NULL if the output is a pipe, a device or a film
    const char *recording; // of the sort, by --animate; a clip's frames take its place
    bool only_records;     // no output was named
    const char **pictures; // of a sheet
    size_t picture_count;
    const char *order_warning; // for a table whose rows are taken in their order, or NULL
    size_t passed_over;        // in all of the run's folders and its list
    bool tells_passed_over;    // it is a sheet, or the run has any of those
    bool needs_folder;         // for its output, which lies in a tree
    OptionFile *options;
    FrameSource frames;
    FrameSink sink;
    bool changes; // an option has a ramp, or a picture that moves
} Entry;

// Whether it has a task for each frame.
static inline bool entry_has_footage(const Entry *entry) { return entry->frames > FRAMES_FILES; }

static inline bool entry_numbers_frames(const Entry *entry) {
    return entry->sink == SINK_FOLDER || entry->sink == SINK_NUMBERED;
}

typedef struct {
    Entry *entries;
    size_t count;
    Inputs inputs;
} Batch;

// Also makes --out-dir. Whatever it returns, free the batch.
Status batch_create(const Command *command, Batch *batch, Console *console, Error *error);
void batch_free(Batch *batch, const Command *command);

// Makes `own`, which is zeroed or another frame's, the entry of a frame that has a number, from 0.
// It borrows all but the output and the partial from `clip`.
bool entry_name_frame(const Command *command, const Entry *clip, uint32_t frame, Entry *own,
                      Error *error);
void entry_free_outputs(Entry *entry);

// Refuses options and outputs that do not suit a clip.
bool rules_check_clip(const Command *command, const Entry *entry, Error *error);

// Refuses an entry whose result, list or recording would replace a file that may not go. `format`
// is the result's, and `input` is the input as it was read, or NULL if it is no picture or palette.
bool guard_check(const Command *command, const Entry *entry, Format format, const Picture *input,
                 Error *error);

// Accepts NULL.
bool name_is_dash(const char *path);

// These give a string for the caller to free, or NULL.
char *name_copy(const char *path, Error *error);
char *name_in_folder(const char *folder, const char *stem, const char *extension, Error *error);
char *name_of_partial(const char *output, const char *extension, Error *error);

bool name_is_partial(const char *path);

// Puts `path` in front of the message, and yields false. A null `path` leaves the message alone.
bool blame(Error *error, const char *path);

// The rest is for files.c, own.c, paths.c, uses.c and guard.c alone.

// Where a path leads, however it is spelled, and whether or not its file or folders exist yet.
typedef struct {
    char *path;       // with links followed, and no dots among the folders that are missing
    const char *tail; // the part of `path` below `folder`
    FileId folder;    // the deepest one that exists; if it is unknown, `tail` is the whole path
} Place;

// The caller frees its `path`.
bool place_find(const char *path, Place *place, Error *error);

// Sets first[i] to the index of a place that stands for all those which are one with places[i].
bool places_match(const Place *places, size_t count, size_t *first, Error *error);

// STATUS_USAGE if two outputs are one file, or an output is one of the files read.
Status batch_check_clashes(const Command *command, const Batch *batch, Error *error);

// Whether `path` is, under any name, a file that the entry's sort reads; or its very input.
bool entry_reads(const Command *command, const Entry *entry, const char *path);
bool entry_has_input(const Entry *entry, const char *path);

// How many files one recording writes.
uint32_t count_recorded_files(const Command *command, const Entry *entry);

// Whether the entry's partial may take its name, which is asked before the input is read.
bool guard_allows_partial(const Command *command, const Entry *entry);

// Whether a regular file has pixsort's mark and, if it is a PNG, was made with --sheet alone.
bool file_is_of_a_sheet(const char *path);
