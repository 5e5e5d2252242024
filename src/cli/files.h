// The files of a run: which becomes which, settled before any work, and which may be replaced.
#pragma once

#include "cli/command.h"
#include "system/system.h"

// One sort's files.
typedef struct {
    const char *input; // NULL for --allrgb and --sheet
    char *stem;        // the input's, for {stem}
    char *output;
    char *partial;         // NULL if the output is a pipe or a device
    const char **pictures; // of a sheet
    size_t picture_count;
} Entry;

typedef struct {
    Entry *entries;
    size_t count;
    bool streams; // the only input is a stream of frames, and the only entry is the first frame's
} Batch;

// Also makes --out-dir. Whatever it returns, free the batch.
Status batch_create(const Command *command, Batch *batch, Error *error);
void batch_free(Batch *batch);

// Makes `entry`, which is zeroed or another frame's, that of a stream's frame, counted from 0.
bool entry_name_frame(const Command *command, size_t index, Entry *entry, Error *error);
void entry_free(Entry *entry);

// Refuses an entry whose result, list or recording would replace a file that may not go. `format`
// is the result's, and `input` is the input as it was read, or NULL if it is no picture or palette.
bool guard_check(const Command *command, const Entry *entry, Format format, const Picture *input,
                 Error *error);

// Accepts NULL.
bool name_is_dash(const char *path);

// Whether it names a regular file, which a dash or NULL does not. If so, `facts` are that file's.
bool name_is_file(const char *path, FileFacts *facts);

// These give a string for the caller to free, or NULL.
char *name_copy(const char *path, Error *error);
char *name_stem(const char *path, Error *error);
char *name_in_folder(const char *folder, const char *stem, const char *extension, Error *error);
char *name_of_partial(const char *output, const char *extension, Error *error);

bool name_is_partial(const char *path);

// Puts `path` in front of the message, and yields false. A null `path` leaves the message alone.
bool blame(Error *error, const char *path);

// The rest is for files.c, paths.c, uses.c and guard.c alone.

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
uint32_t count_recorded_files(const Command *command);

// Whether the entry's partial may take its name, which is asked before the input is read.
bool guard_allows_partial(const Command *command, const Entry *entry);

// Whether a regular file has pixsort's mark and, if it is a PNG, was made with --sheet alone.
bool file_is_of_a_sheet(const char *path);
