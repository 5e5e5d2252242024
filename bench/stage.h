// Writes a case's input files, and the command line that sorts them.
#pragma once

#include "bench/cases.h"
#include "bench/process.h"
#include "bench/scratch.h"

// One input of one case.
typedef struct {
    const Case *test;
    Source source;
    const char *photograph, *target; // files, where the case uses them
    uint32_t width, height;          // 0 for the photograph's own
    bool is_default;                 // the case's options and fade are left out
    uint32_t frames;                 // of travel, recorded as Y4M to the null device; or 0
} Subject;

typedef struct {
    Subject subject; // with its size filled in
    Path folder, target;
} Stage;

// Writes the inputs in a new folder of that name.
bool stage_create(const Subject *subject, Path folder, Stage *stage, Error *error);

// The file to sort, or the first of a batch, and where its result goes.
Path stage_input(const Stage *stage);
Path stage_output(const Stage *stage);

// Adds all of pixsort's arguments but the device.
void stage_arguments(const Stage *stage, Words *words);
