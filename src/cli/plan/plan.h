// Which file becomes which, settled before any work.
#pragma once

#include "cli/options/command.h"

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
} Plan;

// Also makes --out-dir. Whatever it returns, free the plan.
Status plan_create(const Command *command, Plan *plan, Error *error);
void plan_free(Plan *plan);

// Makes `entry`, which is zeroed or another frame's, that of a stream's frame, counted from 0.
bool plan_name_frame(const Command *command, size_t index, Entry *entry, Error *error);
void entry_free(Entry *entry);
