// One image or table on its way through the three stages: load, run and store.
#pragma once

#include "cli/files/files.h"
#include "cli/options/command.h"
#include "formats/picture.h"
#include "formats/table.h"
#include "formats/write.h"
#include "lib/cells/layout.h"
#include "lib/cells/tiles.h"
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

// The files that are on a sheet, in the order that they were named.
typedef struct {
    const char **names;
    uint32_t *rows; // of each in `features`
    size_t count, left_out;
    Table features;                // zeroed without --features
    const TableColumn *matched_by; // of those; NULL if their rows are in the files' order
} Album;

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
    // With --block or --sheet, the cells that are sorted are tiles, and not pixels. `movable` and
    // `origins` then count tiles, and `shuffle` keeps the origins of --shuffle.
    Tiling tiling;
    uint32_t *shuffle;
    Album album;
    // For a table: the format of its output, its items, and their starting arrangement.
    TableFormat table_format;
    Table table;
    Seats seats;
    pixsort_options options;
    pixsort_job *job; // NULL if there are no passes to make

    char device[256];  // its name, if one was used
    uint32_t *origins; // NULL if there were no passes
    pixsort_result result;
    struct {
        char why[320]; // empty unless the sort changed nothing
        bool is_blank; // there was nothing to sort
    } stillness;
    const char *output_warning; // or NULL
    bool stopped;               // by a signal
    bool holds_exit;            // by signals_hold, until its result is safe
    bool saved_partial;
    Output *recording_file, *list_file, *result_file; // written, but not yet in place
    Trial trial; // the files in place, numbered frames too, until the task is reported

    bool reports_distances, knows_before;
    double distance_before, distance_after;
} Task;

// The size of the grid that is sorted, for a picture of this size.
typedef struct {
    uint32_t width, height;
} GridSize;

GridSize task_grid(const Task *task, uint32_t width, uint32_t height);
size_t task_cell_count(const Task *task);

// An image with a pixel for each cell of `image`. That is `image` itself, or else lies in
// `scratch`, for the caller to free. NULL on failure.
const Image *task_cells(const Task *task, const Image *image, Image *scratch, Error *error);

// What may move under `options` and `mask`, which is NULL or a byte a pixel: an image's pixels, or
// the task's cells. Each gives a byte for each, for the caller to free. NULL on failure.
uint8_t *find_movable_pixels(const Image *image, const uint8_t *mask, pixsort_options options,
                             Error *error);
uint8_t *task_find_movable(const Task *task, const uint8_t *mask, pixsort_options options,
                           Error *error);

// Makes `moved`, whose cell i is cell origins[i] of the task's picture.
bool task_permute(const Task *task, const uint32_t *origins, Image *moved, Error *error);

// The mean distance between neighbours in one of the task's images.
bool task_distance(const Task *task, const Image *image, double *distance, Error *error);

// Whether no task after this one may be stored. A clip has no gaps, so any failure ends one.
bool task_ends_run(const Task *task);

// Frees what the task holds, and leaves its outcome and its files.
void task_clear(Task *task);
