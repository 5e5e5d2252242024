// One image on its way through the three stages: load, run and store.
#pragma once

#include "cli/options/command.h"
#include "cli/plan/plan.h"
#include "io/format.h"
#include "io/output.h"
#include "io/picture/picture.h"
#include "pixsort.h"

typedef enum {
    OUTCOME_GOOD, // so far
    OUTCOME_SKIPPED,
    OUTCOME_STOPPED, // by a signal; `origins` is the arrangement so far
    OUTCOME_FAILED,
    OUTCOME_MISUSED, // a usage error that only the file's content showed
    OUTCOME_FATAL,   // every other file would fail in the same way
    OUTCOME_COUNT,
} Outcome;

typedef struct {
    const Command *command;
    const Entry *entry;
    size_t index; // among the inputs or the frames, from 0
    Outcome outcome;
    Error error;
    double started; // by clock_seconds

    Format format;   // of the output
    Picture picture; // the starting arrangement
    Image indexed;   // with --reindex, the input, whose palette `picture` lays out
    Image previous;  // in a clip that is resumed at this frame, the result before it
    // For --motion travel. The input is kept if a shape or a shuffle replaces it, and what may move
    // is known unless there is a shape, which moves all.
    Image unarranged;
    uint8_t *movable;
    pixsort_options options;
    pixsort_job *job; // NULL if there are no passes to make

    char device[256];  // its name, if one was used
    uint32_t *origins; // NULL if there were no passes
    pixsort_result result;
    bool stopped;    // by a signal
    bool holds_exit; // by signals_hold, until its result is safe
    bool saved_partial;
    Output *recording_file, *result_file; // written, but the files they replace can still be kept

    bool reports_distances, knows_before;
    double distance_before, distance_after;
} Task;

// The mean distance between neighbours in one of the task's images.
bool task_distance(const Task *task, const Image *image, double *distance, Error *error);

// Whether no task after this one may be stored. A clip has no gaps, so any failure ends one.
bool task_ends_run(const Task *task);

// Frees what the task holds, and leaves what it has to report and its files.
void task_clear(Task *task);
