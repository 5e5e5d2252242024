// One picture, frame, palette, table or sheet on its way through the three stages of a batch: load,
// run and store. Each stage has a thread, and a file of that name.
#pragma once

#include "cli/console.h"
#include "cli/devices.h"
#include "cli/files.h"
#include "formats/sheet/sheet.h"
#include "formats/write.h"

typedef enum {
    TASK_GOOD, // so far
    TASK_SKIPPED,
    TASK_PASSED_OVER, // as input_is_excused says; `error` has why
    TASK_STOPPED,     // by a signal; `origins` is the arrangement so far
    TASK_FAILED,
    TASK_MISUSED, // a usage error that only the file's content showed
    TASK_FATAL,   // every other file would fail in the same way
    TASK_STATES,
} TaskState;

// The files that are on a sheet, in the order that they were named.
typedef struct {
    const char **names;
    uint32_t *rows; // of each in `features`
    size_t count, left_out, passed_over;
    SheetGrid grid; // once it is sorted. It owns its cells and its list of the files that it shows
    uint32_t cell[2];              // its width and height
    Table features;                // zeroed without --features
    const TableColumn *matched_by; // of those; NULL if their rows are in the files' order
    pixsort_array own_features;    // the rows of the pictures on the sheet, in their order
} Album;

// One of the command's pictures. A guide may be a table instead.
typedef struct {
    Picture picture;
    Table table;
    char name[PIXSORT_NAME_BYTES]; // in a recipe
    atomic_uint users;
} LoadedPicture;

typedef struct {
    const Command *command;
    const Entry *entry;
    Console *console;
    size_t index; // of the entry, from 0
    TaskState state;
    Error error;
    double started; // by clock_seconds

    // The input is one of these three, or --allrgb.
    Picture picture;
    Table table;
    Album album;

    // Of a clip's frame.
    uint32_t frame; // from 0
    Timing timing;
    FootageFacts source; // it has a tick, which is from --fps unless it `has_own_times`
    bool has_own_times;
    bool ends_clip;                             // of PNGs from a pipe to PNGs, that is never known
    pixsort_recipe *moments[PIXSORT_MAX_STEPS]; // the command's steps, with each ramp's value
    Image previous; // in a clip that is resumed at this frame, the result before it

    struct {
        LoadedPicture *loaded; // until the last job is made
        bool has_changed;      // since the frame before
    } * pictures;              // one for each of the command's

    Format format;            // of the output,
    TableFormat table_format; // or of a table's
    bool writes_order;        // as .npy, in place of a picture

    // Of the step in hand.
    size_t step;
    pixsort_array *between; // its input, if the step before drew that
    pixsort_array *order;   // of that input, if the task writes one
    pixsort_job *job;
    pixsort_facts facts;
    pixsort_recipe *recorded; // with its pictures' hashes, and the passes that --time chose
    char earlier[PIXSORT_RECIPE_BYTES],
        recipe[PIXSORT_RECIPE_BYTES]; // the steps before it, and with it

    DeviceChoice choices[PIXSORT_MAX_STEPS];
    char device[256];  // its name, if one was used
    uint32_t *origins; // NULL if the job needed no run
    pixsort_result result;
    pixsort_change change;
    char stillness[PIXSORT_REASON_BYTES]; // why there was none
    bool reports_distances;
    double distance_before, distance_after;

    const char *output_warning; // or NULL
    bool stopped;               // by a signal
    bool holds_exit;            // by signals_hold, until its result is safe
    bool saved_partial;
    Output *recording_file, *list_file, *result_file; // written, but not yet in place
    Trial trial; // the files in place, numbered frames too, until the task is reported
} Task;

static inline bool task_is_well(const Task *task) {
    return task->state == TASK_GOOD || task->state == TASK_SKIPPED ||
           task->state == TASK_PASSED_OVER;
}

// The options of a step, as they are for this task.
static inline const pixsort_recipe *task_step(const Task *task, size_t step) {
    return task->moments[step] ? task->moments[step] : task->command->steps[step];
}

// For warnings and notices, which are not repeated for each frame of one input.
Console *task_notices(const Task *task);

// Takes every file of a batch through the stages. So one image is decoded and another encoded while
// a third is sorted, and no more are ever in memory. It reports its own failures. After a signal it
// does not return: the process ends within it.
Status pipeline_run(const Command *command, const Batch *batch, Console *console);

// Loading

// What a clip carries from one frame to the next. A frame depends only on the inputs so far, the
// options and the previous result as it is stored, so a clip that is resumed comes out the same.
typedef struct {
    Footage *footage;                         // unless the frames are the batch's files
    pixsort_recipe *steps[PIXSORT_MAX_STEPS]; // the command's, as this clip's
    FootageFacts facts;                       // these two are as a Task has them
    bool has_own_times;
    uint32_t width, height; // of the frames so far; 0 before the first
    char *skipped;          // the last frame's output, if that frame was passed over
    uint32_t sources;       // a checksum of all the pictures that the last frame depends on
} Clip;

// Where one of the command's pictures comes from. It starts zeroed.
typedef struct {
    const char *path;   // an entry's
    LoadedPicture *now; // NULL if it cannot be read
    Error error;        // why not
    bool is_fresh;      // its warnings are still to be told
    bool has_changed;   // since the frame before, or it is the first of a clip
    Footage *footage;   // if it moves
    Timing timing;
    uint32_t frames, overruns; // that were read, and that were wanted past its end
} Feed;

// What loading keeps from one task to the next. All but the first two start zeroed.
typedef struct {
    Devices *devices; // of which it chooses one as soon as a size is known
    const Batch *batch;
    Feed *feeds;            // one for each of the command's pictures
    pixsort_recipe *recipe; // of the task in hand: the command's, fitted to its files
    Clip clip;
} Loader;

// Reads the input, makes the job, and finds all that can go wrong before the sort. It sets the
// task's state.
void load_task(Task *task, Loader *loader);

// Brings the feed of the command's picture `index` up to the task. Threads may do several at once.
void feed_advance(const Task *task, Feed *feed, size_t index);
void feeds_close(Loader *loader, const Command *command);

// After that, gives the task its pictures, or the first one's failure.
bool pictures_take(Task *task, Feed *feeds);
void pictures_drop(Task *task);

// The last part of that, once the inputs and the command's pictures are read.
bool load_job(Task *task, Loader *loader, const pixsort_array *const *inputs, size_t count);

pixsort_array table_as_array(const Table *table);

// Finds, before the work, that --sheet-list cannot be written.
bool sheet_check_list(Task *task);

// Refuses a width and a height, before --scale, that are too large for the sheet's format.
bool sheet_check_format(Task *task, const uint32_t size[2]);

// Finds every fault of a sheet that needs no decoding, and reads --features.
bool sheet_open(Task *task, pixsort_recipe *recipe);

// Once the options' pictures are read, settles the cell, and refuses a sheet that cannot be made.
bool sheet_fit(Task *task, pixsort_recipe *recipe);

// Reads the pictures on all cores, and makes the job of those that can be read.
bool sheet_gather(Task *task, Loader *loader);

// Sets rows[i] to the row of --features for files[i]. `by` becomes the column that names them, or
// NULL if none does and the rows are taken in order. `label` is --label's value, or NULL.
bool features_match(Table *table, const char *label, const char *const *files, size_t count,
                    uint32_t *rows, const TableColumn **by, Error *error);

// Copies their values, for the caller to free.
uint8_t *pick_rows(const Table *table, const uint32_t *rows, size_t count, Error *error);

// Leaves a sheet's map with a row for each file that has a thumbnail, in their order.
bool map_order_by_files(Task *task, Table *map, const Image *thumbnails);

// If a table and its map have names in common, points the map's `array` to the rows that have the
// table's names, in its order. They lie in `*copy`, for the caller to free.
bool map_order_by_names(const Table *table, const Table *map, pixsort_array *array, void **copy,
                        Error *error);

// In turn, these start a clip for the task that is its first frame. The first refuses options that
// no clip can have. For the second, a still needs its feeds.
bool clip_begin(Task *task, Clip *clip);
bool clip_open(Task *task, Loader *loader);
void clip_close(Clip *clip);

// Gives the task its timing, its moments and, unless it is one of the batch's files, its picture.
bool clip_read(Task *task, Clip *clip);

// Has the task's result record what it is sorted from, once that is read.
bool resume_mark(Task *task, Clip *clip);

// Passes over the task's frame, as its output exists. That is refused unless this run would have
// made it: with these options, and from these pictures.
bool resume_skip(Task *task, Clip *clip);

// After a frame that was passed over, reads that frame's output as the task's `previous`.
bool resume_go_on(Task *task, Clip *clip);

// Refuses a size other than that of the frames before.
bool clip_check_size(Clip *clip, uint32_t width, uint32_t height, Error *error);

// Steps

// In turn, these give the caller a copy of the step in hand to free, fit it to the input's format,
// and make the job from it. For any step but the first, the last does all three.
bool step_begin(Task *task, pixsort_recipe **recipe);
bool step_fit(Task *task, pixsort_recipe *recipe, Format input);
bool step_make(Task *task, pixsort_recipe *recipe, const pixsort_array *const *inputs,
               size_t count);
bool step_make_later(Task *task, const pixsort_array *input);

// A palette lists each colour once, though its frames and its partial are enlarged.
static inline uint32_t step_draw_flags(const Task *task) {
    return format_is_palette(task->format) ? PIXSORT_DRAW_UNSCALED : 0;
}

// Writes the task's `recipe`.
void step_record(Task *task);

// After a run, takes the task's `order` on to its result.
bool step_draw_order(Task *task);

// Frees the job, and the samples that it was made from.
void step_drop_input(Task *task);

static inline bool step_is_last(const Task *task) {
    return task->step + 1 == task->command->step_count;
}

// After a run, makes the next step's job from its result.
bool step_advance(Task *task);

// Running

// Sorts the task, watched by the bar, the recording, --save-every and signals, and sets its
// state. `last`, which starts zeroed, has each step's result, for a clip's next frame to go on
// from.
void run_task(Task *task, const Batch *batch, pixsort_array *last[PIXSORT_MAX_STEPS],
              Devices *devices);

// Storing

// What storing keeps from one frame of a clip to the next. It starts zeroed.
typedef struct {
    Animation *animation; // of a SINK_FILM
    Progress bar;         // if the count of frames is known
} Film;

// With the last frame, the task gets the film as its `result_file`.
bool film_add(Film *film, Task *task, const pixsort_array *drawn);
void film_show(Film *film, const Task *task, size_t files); // moves the bar
void film_close(Film *film);                                // and discards what is unfinished

// Writes STEM.partial.png, or a table's like, for a task that has such a name.
bool store_partial(const Task *task, uint32_t passes, Error *error);

// Sets the task's distances to those between the pictures' features, if they can be had.
bool sheet_measure_features(Task *task);

// After the first step's run, fills the album's grid.
bool sheet_describe(Task *task);

// From that, each of these writes a file for the caller to commit: the sheet itself, and
// --sheet-list.
Output *sheet_write(const pixsort_array *drawn, const SheetGrid *grid, const SaveOptions *options,
                    Error *error);
bool sheet_write_list(Task *task);

// Puts the task's files in place, takes the distances if they are reported, and sets the state.
// If that is a failure, the old files stand.
void store_task(Task *task, Film *film);

// One of these follows the task's report, which can fail too. Undoing puts the old files back, and
// is also for a task that will never be stored.
void store_confirm(Task *task);
void store_undo(Task *task);

// Frees what the task holds, and leaves its state and its files.
void task_clear(Task *task);

// Reporting, to people on stderr and to programs on stdout

// False if stdout cannot take the JSON line, which it has then reported.
bool report_task(const Task *task, const Film *film);

// Flushes stdout, and reports a failure to write it.
bool report_flush(Console *console);

// Names a file that a sheet goes without. `error` has been blamed on it.
void report_left_out(const Task *task, const char *path, const Error *error);

void report_passed_over(Console *console, const Error *error);

// How the task's table, or its sheet's features, were read. The line and its warnings come before
// the sort, which may be long, and after the making of the job, which finds the missing values.
bool reading_conclude(Task *task);
void reading_add_json(const Task *task, Json *json);
