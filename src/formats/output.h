// A destination that appears whole or not at all.
//
// A file is built out of sight. On commit it is synced and put in place, behind any symbolic links.
// Stdout ("-"), a FIFO or a device is written to directly. The process must ignore SIGPIPE and
// SIGXFSZ for a closed pipe or a file size limit to come back as an error.
#pragma once

#include "formats/trial.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Output Output;

// Whether `path` is stdout, a FIFO or a device.
bool output_is_stream(const char *path);

// Whether `path` is "-" or another name for stdout, such as /dev/stdout. The null device is not.
bool output_is_stdout(const char *path);

// Finds a destination that cannot be written, without changing it or waiting for a FIFO's reader.
bool output_check(const char *path, Error *error);

bool output_is_terminal(const char *path);

// Refuses a terminal, for data that is not text.
bool output_check_not_terminal(const char *path, Error *error);

// Makes a folder and its missing parents.
bool output_make_folder(const char *path, Error *error);

Output *output_open(const char *path, Error *error);
bool output_write(Output *output, const void *data, size_t size, Error *error);

// Only a file, not a stream, can have bytes replaced after they were written.
bool output_can_rewrite(const Output *output);
bool output_rewrite(Output *output, uint64_t offset, const void *data, size_t size, Error *error);

// Both free `output`, whatever happens. Discarding accepts NULL.
bool output_commit(Output *output, Error *error);
void output_discard(Output *output);

// As output_commit, but `trial` keeps the file that was replaced, unless it is NULL.
bool output_commit_on_trial(Output *output, Trial *trial, Error *error);
