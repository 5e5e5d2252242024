// Runs another program, and measures it.
#pragma once

#include "base/base.h"

#include <stddef.h>

// A command line. Zeroed, it is empty.
typedef struct {
    char *words[128]; // ending in NULL
    size_t count, used;
    bool overflowed;
    char text[1 << 16];
} Words;

__attribute__((format(printf, 2, 3))) void words_add(Words *words, const char *format, ...);

typedef struct {
    double whole_seconds, peak_bytes;
    double sort_seconds;  // the sum of the JSON fields of that name
    char output[1 << 16]; // the start of what it wrote to stdout
} Process;

// Fails unless the program exits with 0. With `cache`, the OpenCL runtimes keep their compiled
// kernels in that folder. The peak is never less than the caller's own memory at the time.
bool process_run(const Words *words, const char *cache, Process *process, Error *error);
