// libpixsort: rearranges the cells of a grid until similar ones are neighbours. A cell is a pixel,
// a tile, a picture on a sheet or a table's row. The library does all that the command does, on
// arrays instead of files. The same input, options and version give the same result on every
// device.
//
// In the order of use: arrays, options, devices, jobs, and animation. The last part is a short way
// to sort one array, with the options in a struct.
//
// Structs that the caller fills begin with `size`, which must be their sizeof, and zero is every
// other field's default. Later versions only add fields at the end, and values to the enums. A NULL
// pointer to settings, options or a recipe stands for the defaults, and `error` may always be NULL.
// Every function that frees accepts NULL.
//
// Threads: one thread at a time may use a context, but any may check a size on it. Whatever a
// function takes as const, several threads may pass at once: so a job may run on several contexts.
// Callbacks run on the calling thread, and a context's own must not use that context.
#ifndef PIXSORT_H
#define PIXSORT_H

#include <stddef.h>
#include <stdint.h>

#ifndef PIXSORT_API
#define PIXSORT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define PIXSORT_MAX_SIDE 65535U
#define PIXSORT_MAX_CELLS 134217728U
#define PIXSORT_MAX_ITEMS 16777216U // the cells of an array of numbers, empty ones included
#define PIXSORT_MAX_CHANNELS 65536U
#define PIXSORT_MAX_MARKS 4U // numbers that stand for missing values in one table
#define PIXSORT_MAX_DPQ_CELLS 4194304U
#define PIXSORT_MAX_MOSAIC_CELLS 1048576U // of a sheet with "reuse"
#define PIXSORT_EMPTY 0xFFFFFFFFU
#define PIXSORT_MAX_RADIUS 65535U
#define PIXSORT_MAX_ITERS 1000000000U
#define PIXSORT_MAX_ANGLE 360 // degrees, either way
#define PIXSORT_DEFAULT_STRENGTH 50
#define PIXSORT_DEFAULT_DARKEST 0.25
#define PIXSORT_DEFAULT_LIGHTEST 0.8

// Such as "1.2.0".
PIXSORT_API const char *pixsort_version(void);

// Errors

typedef enum {
    PIXSORT_OK,
    PIXSORT_CANCELLED,      // by the observer, or by a film's sink
    PIXSORT_INVALID,        // an argument is missing or out of range
    PIXSORT_NO_MEMORY,      // on the host
    PIXSORT_NO_RUNTIME,     // OpenCL is needed, and has no usable device at all
    PIXSORT_NO_SUCH_DEVICE, // there are some, but not the one asked for
    PIXSORT_UNSUPPORTED,    // the device lacks the back end asked for
    PIXSORT_TOO_LARGE,      // for the device's memory
    PIXSORT_DEVICE_FAILED
} pixsort_status;

// Written only by a call that does not return PIXSORT_OK.
typedef struct {
    uint32_t status;    // pixsort_status
    char message[1024]; // one line of UTF-8: the cause, then the remedy
} pixsort_error;

// Arrays

// In the host's byte order. Colours have the first two alone. The floats are IEEE 754's.
typedef enum {
    PIXSORT_U8,
    PIXSORT_U16,
    PIXSORT_U32,
    PIXSORT_U64,
    PIXSORT_I8,
    PIXSORT_I16,
    PIXSORT_I32,
    PIXSORT_I64,
    PIXSORT_F16,
    PIXSORT_F32,
    PIXSORT_F64
} pixsort_sample_type;

typedef enum {
    // Grey, grey and alpha, sRGB, or sRGB and alpha. A cell whose alpha is zero stays where it is
    // and influences nothing.
    PIXSORT_COLOURS,
    // Any numbers but infinities. Their type has no bearing: each counts as the nearest float, or
    // double in a channel that floats would blur. NaN is a missing value, and its item goes where
    // its other values would put it. An item that is all NaN counts as an empty cell.
    PIXSORT_NUMBERS
} pixsort_content;

// Of three or four channels.
typedef enum { PIXSORT_ORDER_RGBA, PIXSORT_ORDER_BGRA } pixsort_order;

typedef struct {
    size_t size;
    const void *samples;    // the first row; a cell's channels lie together, with any alignment
    ptrdiff_t row_stride;   // in bytes, and may be negative; 0 for rows with no gap between them
    const uint8_t *movable; // optional, a byte a cell with no gaps: 0 where the cell must stay
    uint32_t width, height;
    uint32_t sample_type; // pixsort_sample_type
    uint32_t channels;    // 1 to 4 for colours, or to PIXSORT_MAX_CHANNELS for numbers
    uint32_t content;     // pixsort_content

    // Numbers may come as a table instead, with an item in each of `item_count` rows. `samples` and
    // `row_stride` are then the table's. Its items fill the cells in row order, and the rest are
    // empty. An empty cell stays where it is and influences nothing. For pixsort_job_make, a width
    // and height of zero leave the grid to the options.
    uint32_t item_count;
    // Optional with a table, a word a cell with no gaps: the row that it holds, or PIXSORT_EMPTY.
    const uint32_t *items;
    // Optional with a table that has no grid, a byte a row: 1 where the row gets no cell.
    const uint8_t *left_out;

    // Colours may come in these forms too, and a picture that the library draws keeps its form.
    const uint8_t *palette;       // `palette_size` of RGBA; the one channel is then an index
    const uint16_t *clear_colour; // a sample a channel: the grey or RGB that is transparent
    uint32_t palette_size;        // up to 256, or to 2^bits. An index past it is transparent
    uint32_t bits;                // 1, 2 or 4, if a grey or an index uses only so many of its byte
    uint32_t order;               // pixsort_order
    uint32_t is_big_endian;       // 1 if PIXSORT_U16 has its high byte first, on any host
} pixsort_array;

// For an array that the library made.
PIXSORT_API void pixsort_array_free(pixsort_array *array);

// The mean distance between visible 4-neighbours, in the space's usual units (Oklab times 100). For
// numbers it is Euclidean, in their own units, and `space` must be zero.
typedef enum { PIXSORT_SPACE_LAB, PIXSORT_SPACE_OKLAB, PIXSORT_SPACE_RGB } pixsort_space;
PIXSORT_API pixsort_status pixsort_distance(const pixsort_array *array, pixsort_space space,
                                            double *distance, pixsort_error *error);

// Options
//
// They have the command's names and values, and its manual defines them. Messages spell them as the
// command does, such as --radius.

// What an option takes, besides any `words`. Numbers lie from `least` to `most`.
typedef enum {
    PIXSORT_TYPE_SWITCH, // yes or no
    PIXSORT_TYPE_WORD,
    PIXSORT_TYPE_INTEGER,
    PIXSORT_TYPE_SIZE,    // an integer, or a width and a height such as 160x120
    PIXSORT_TYPE_LENGTH,  // an integer, or a share of the longer side such as 2.5%
    PIXSORT_TYPE_LENGTHS, // one, or a falling pair such as 12:1
    PIXSORT_TYPE_DECIMAL,
    PIXSORT_TYPE_POSITIVE, // a decimal above 0
    PIXSORT_TYPE_INTERVAL, // a pair of decimals such as 0.25:0.8, or of percentiles: 25%:80%
    PIXSORT_TYPE_POINT,    // such as 0.5,0.25
    PIXSORT_TYPE_DEGREES,
    PIXSORT_TYPE_DIRECTION, // a word, of which linear and bands may have degrees: linear:90
    PIXSORT_TYPE_TEXT,
    PIXSORT_TYPE_ARRAY, // see pixsort_recipe_set_array; its text is only a name
    PIXSORT_TYPE_FILE,
    PIXSORT_TYPE_FOLDER
} pixsort_type;

// Who acts on an option. The first two bear on the result, and are saved.
typedef enum {
    PIXSORT_ROLE_JOB,
    PIXSORT_ROLE_READER, // the program that reads the input; the library only checks and keeps it
    PIXSORT_ROLE_FILM,   // pixsort_job_film
    PIXSORT_ROLE_DEVICE, // pixsort_recipe_settings
    PIXSORT_ROLE_COMMAND // the command; the library only checks and keeps it
} pixsort_role;

// A job has one kind from each of these three lists, and an option applies to some of each.
enum {
    PIXSORT_FOR_FULL = 1 << 0,
    PIXSORT_FOR_RANGE = 1 << 1, // --radius A:B
    PIXSORT_FOR_FIXED = 1 << 2, // --radius R
    PIXSORT_FOR_TARGET = 1 << 3,
    PIXSORT_FOR_STREAKS = 1 << 4,

    PIXSORT_FOR_PIXELS = 1 << 8,
    PIXSORT_FOR_TILES = 1 << 9,    // --block
    PIXSORT_FOR_SHEETS = 1 << 10,  // --sheet
    PIXSORT_FOR_ENTRIES = 1 << 11, // of a picture's palette: --reindex
    PIXSORT_FOR_ROWS = 1 << 12,    // of a table

    PIXSORT_FOR_COLOURS = 1 << 16,
    PIXSORT_FOR_NUMBERS = 1 << 17 // a table, or --features
};

// Later versions may add fields.
typedef struct {
    const char *name;
    const char *help;          // a phrase, with no quote, bracket or backslash
    const char *words;         // such as "lab|oklab|rgb", or NULL
    const char *placeholder;   // for its value in help, such as "R|A:B"; NULL for a switch or words
    const char *default_value; // NULL if it has none
    double least, most;
    uint32_t type;       // pixsort_type
    uint32_t role;       // pixsort_role
    uint32_t applies_to; // PIXSORT_FOR_ bits
    uint32_t group;      // for pixsort_option_group
    char letter;         // of the command's short form, or 0
    uint32_t takes_ramp; // 1 if it may change over a clip; see pixsort_recipe_set
} pixsort_option;

// Each gives NULL past the last, or if there is none. What they give lasts for good.
PIXSORT_API const pixsort_option *pixsort_option_at(uint32_t index);
PIXSORT_API const pixsort_option *pixsort_option_find(const char *name);
PIXSORT_API const pixsort_option *pixsort_option_nearest(const char *misspelt);
PIXSORT_API const char *pixsort_option_group(uint32_t group); // its heading

// A value for each option.
typedef struct pixsort_recipe pixsort_recipe;

// It starts as a copy of `model`.
PIXSORT_API pixsort_status pixsort_recipe_create(const pixsort_recipe *model,
                                                 pixsort_recipe **recipe, pixsort_error *error);
PIXSORT_API void pixsort_recipe_free(pixsort_recipe *recipe);

// Such as "radius", "12:1". A NULL value unsets the option, and a refused one leaves it as it was.
// The locale has no bearing.
//
// A number that may change over a clip also takes a ramp: evenly spaced stops, such as "0..90" or
// "0:1..0.5:0.5..0:1". No job can be made of a recipe with a ramp; see pixsort_recipe_at.
enum { PIXSORT_MAX_STOPS = 32 };
PIXSORT_API pixsort_status pixsort_recipe_set(pixsort_recipe *recipe, const char *name,
                                              const char *value, pixsort_error *error);

// Gives a mask, a target or the like a picture of any size, which "framing" fits to the input. For
// "features" it is a table with a row for each picture of the sheet. The "guide" of a table or a
// sheet may be a map: a table of two channels, with a row for each item. The recipe keeps what
// `array` points to, but reads it only while a job is being made.
PIXSORT_API pixsort_status pixsort_recipe_set_array(pixsort_recipe *recipe, const char *name,
                                                    const pixsort_array *array,
                                                    pixsort_error *error);

// Whether the option is set, and to an array's name and not to one of its words.
PIXSORT_API int pixsort_recipe_names_array(const pixsort_recipe *recipe, const char *name);

// The value in its plainest spelling, or NULL if it is not set. It lasts until it is set again.
PIXSORT_API const char *pixsort_recipe_get(const pixsort_recipe *recipe, const char *name);

// Refuses options that have no meaning together, or for such an input, of which only `content` is
// read. Making a job does this too. `input` may be NULL while it is not known.
PIXSORT_API pixsort_status pixsort_recipe_check(const pixsort_recipe *recipe,
                                                const pixsort_array *input, pixsort_error *error);

// The name of an option that has a ramp, or NULL.
PIXSORT_API const char *pixsort_recipe_find_ramp(const pixsort_recipe *recipe);

// A copy in which each ramp has its value at `frame`, from 0, of `frames`, which are 1 or more. A
// frame past the end counts as the last. "ease", "hold" and "bounce" pace the ramps as they do a
// film. The copy has no ramp, and no option of PIXSORT_ROLE_FILM.
PIXSORT_API pixsort_status pixsort_recipe_at(const pixsort_recipe *recipe, uint32_t frame,
                                             uint32_t frames, pixsort_recipe **moment,
                                             pixsort_error *error);

// Makes the recipe, and the copies that are then made of it, one clip's. With "sequence" set, their
// jobs are its frames, in the order that they are made, and flow keeps its strokes where the
// picture has not changed. Calling it again begins another clip.
PIXSORT_API pixsort_status pixsort_recipe_begin_clip(pixsort_recipe *recipe, pixsort_error *error);

// Tells pixsort_job_follow that an option, such as a mask that moves, is not as it was in the frame
// before. The mark stays with the recipe and its copies, so put it on one frame's own.
// pixsort_recipe_at marks the ramps that have changed, and all of them in the first frame.
PIXSORT_API pixsort_status pixsort_recipe_mark_changed(pixsort_recipe *recipe, const char *name,
                                                       pixsort_error *error);

// Whether an option has a meaning beside those that are set, so that a form can hide the others.
PIXSORT_API int pixsort_recipe_allows(const pixsort_recipe *recipe, const char *name);

// How well the cells of any array with a grid are arranged, by the recipe's "space", or by its
// "missing", "scale-columns" and "metric". The distance is the mean between visible 4-neighbours;
// the cosine's distance is 1 less the cosine. `dpq` is the distance preservation quality DPQ16,
// which heeds all pairs: 1 is ideal. It is estimated from a sample past 2048 cells, and refused
// past PIXSORT_MAX_DPQ_CELLS. Either may be NULL.
PIXSORT_API pixsort_status pixsort_score(const pixsort_recipe *recipe, const pixsort_array *array,
                                         double *distance, double *dpq, pixsort_error *error);

// The version and all that bears on the result, as the command keeps them in a PNG:
// "pixsort 1.2.0 --mask FILE --radius 3 --seed 0". Equal recipes give equal texts. With a ramp, it
// also has any "frames", "ease", "hold" and "bounce".
enum { PIXSORT_RECIPE_BYTES = 4096, PIXSORT_MAX_STEPS = 16, PIXSORT_NAME_BYTES = 22 };
PIXSORT_API void pixsort_recipe_save(const pixsort_recipe *recipe, char text[PIXSORT_RECIPE_BYTES]);

// FILE, a colon and a hash of the picture's colours, which is the same in any form. Set an option
// to this before giving it the array, and it is saved so. Any other name is saved as FILE.
PIXSORT_API pixsort_status pixsort_array_name(const pixsort_array *picture,
                                              char name[PIXSORT_NAME_BYTES], pixsort_error *error);

// Saves a recipe as the step after `earlier`, which is the input's own text or NULL, and may be
// `text`. Earlier steps that cannot be read, or are past the limits, are left out with a remark.
PIXSORT_API void pixsort_history_add(const char *earlier, const pixsort_recipe *recipe,
                                     char text[PIXSORT_RECIPE_BYTES]);

typedef struct {
    pixsort_recipe *recipe; // the history's own, which may be changed
    char version[16];       // that made it
    uint32_t is_partial;    // it was stopped before its end
} pixsort_step;

// The steps that made a picture, each from the result of the one before. Later versions may add
// fields.
typedef struct {
    pixsort_step steps[PIXSORT_MAX_STEPS];
    uint32_t count;  // from 1
    uint32_t is_cut; // there were earlier ones
} pixsort_history;

// Reads such a text, of this version or an earlier one. As it may be a stranger's, it can set only
// options that are saved, and can name no file. A value that starts with FILE or is COLUMNS stands
// for what is still to be given.
PIXSORT_API pixsort_status pixsort_history_read(const char *text, pixsort_history **history,
                                                pixsort_error *error);
PIXSORT_API void pixsort_history_free(pixsort_history *history);

// Devices

typedef enum {
    PIXSORT_DEVICE_ANY, // a GPU that works, else as PIXSORT_DEVICE_CPU
    PIXSORT_DEVICE_GPU,
    PIXSORT_DEVICE_CPU, // the built-in device, or OpenCL's CPU if the library was built without it
    PIXSORT_DEVICE_INDEX,
    PIXSORT_DEVICE_BUILTIN, // the library's own code for the CPU, which never loads OpenCL
    PIXSORT_DEVICE_OPENCL   // its best device: a GPU, else a CPU
} pixsort_device_choice;

// How a GPU's lanes share their cells.
typedef enum {
    PIXSORT_SUBGROUPS_AUTO,
    PIXSORT_SUBGROUPS_EMULATED,
    PIXSORT_SUBGROUPS_KHR,
    PIXSORT_SUBGROUPS_PTX,
    PIXSORT_SUBGROUPS_OFF
} pixsort_subgroups;

enum { PIXSORT_TILE_AUTO, PIXSORT_TILE_OFF };

// Whether an array's size is compiled into the kernels, which costs a compile for each new size.
typedef enum { PIXSORT_BUILD_AUTO, PIXSORT_BUILD_SIZED, PIXSORT_BUILD_GENERAL } pixsort_build;

typedef enum {
    PIXSORT_LOG_NOTICE, // what a user should know, such as a device being passed over
    PIXSORT_LOG_DETAIL  // the device, the back end, each build and each plan
} pixsort_log_level;

// Nothing here bears on the result. A `subgroups` or a `tile` that is not automatic, or
// PIXSORT_BUILD_SIZED, leaves only OpenCL's devices to choose from.
typedef struct {
    size_t size;
    void (*log)(void *user, pixsort_log_level level, const char *line); // optional
    void *user;
    uint32_t device;       // pixsort_device_choice
    uint32_t device_index; // for PIXSORT_DEVICE_INDEX
    uint32_t subgroups;    // pixsort_subgroups
    uint32_t tile;         // PIXSORT_TILE_AUTO or _OFF, or 8, 16 or 32 work-groups to a column
    uint32_t build;        // pixsort_build
    uint32_t reserved;     // zero
} pixsort_settings;

// Sets the fields that the recipe has options for.
PIXSORT_API void pixsort_recipe_settings(const pixsort_recipe *recipe, pixsort_settings *settings);

// It and its strings last for one call of the callback. Later versions may add fields.
typedef struct {
    const char *name, *platform;
    const char *kind; // "gpu", "cpu" or "other"
    uint64_t memory_bytes;
    uint32_t index;
} pixsort_device;

// Lets the library adapt the process to OpenCL, which it never does unasked. If PoCL cannot use its
// cache, this points POCL_CACHE_DIR at a private folder under TMPDIR; under a limit on the address
// space, it holds glibc's malloc to one arena. Call it before any device call and before other
// threads start. Without it, such a cache leaves no PoCL device, and the error says so.
PIXSORT_API void pixsort_init(void);

// How many threads the library's own work may use, the built-in device's included, in the whole
// process. 0 is one for each core, and with 1 it starts none. It has no bearing on a result, nor on
// an OpenCL runtime's threads.
PIXSORT_API void pixsort_set_threads(uint32_t count);

// OpenCL's come first, and then the built-in one.
PIXSORT_API pixsort_status pixsort_list_devices(void (*each)(void *user,
                                                             const pixsort_device *device),
                                                void *user, pixsort_error *error);

// One device and its compiled kernels. Keep it for as many arrays as there are.
typedef struct pixsort_context pixsort_context;

// An OpenCL device is checked once against a known answer. One that fails is passed over with a
// notice, if the settings allow another.
PIXSORT_API pixsort_status pixsort_open(const pixsort_settings *settings, pixsort_context **context,
                                        pixsort_error *error);
PIXSORT_API void pixsort_close(pixsort_context *context);

// The name lasts as long as the context.
PIXSORT_API const char *pixsort_device_name(const pixsort_context *context);

// Jobs
//
// Streaks, and a job of no passes, need no device: their `context` may be NULL.

// Makes a job of one input, runs it and draws the result.
PIXSORT_API pixsort_status pixsort_apply(pixsort_context *context, const pixsort_recipe *recipe,
                                         const pixsort_array *input, pixsort_array **result,
                                         pixsort_error *error);

// These two come before the inputs are at hand, and look only at the size and content of `like`,
// the names of the recipe's arrays, and a target's size if it is set. One refuses a size past the
// limits, or past the device's memory if there is a `context`. The other compiles the kernels, so
// that this can overlap reading.
PIXSORT_API pixsort_status pixsort_recipe_check_size(const pixsort_recipe *recipe,
                                                     const pixsort_context *context,
                                                     const pixsort_array *like, size_t count,
                                                     pixsort_error *error);
PIXSORT_API pixsort_status pixsort_recipe_prepare(const pixsort_recipe *recipe,
                                                  pixsort_context *context,
                                                  const pixsort_array *like, size_t count,
                                                  pixsort_error *error);

// This looks at the same, and needs no context. It estimates how much sooner a GPU that has started
// would end the job than the built-in device, with the threads that it has. If that comes to less
// than a GPU's start for all of a program's jobs, PIXSORT_DEVICE_CPU is the quicker choice.
#define PIXSORT_GPU_START_SECONDS 0.25 // with its end, and with the kernels in the driver's cache
PIXSORT_API pixsort_status pixsort_recipe_gpu_saving(const pixsort_recipe *recipe,
                                                     const pixsort_array *like, size_t count,
                                                     double *seconds, pixsort_error *error);

// An input, laid out as a grid of cells and ready to sort.
typedef struct pixsort_job pixsort_job;

// There is one input, a picture or a table; or none, with "allrgb"; or any count of pictures, with
// "sheet" set to any name. The job may read its input's samples for as long as it lasts, but keeps
// nothing of a sheet's pictures or of the recipe. Making one needs no device, so it can overlap
// another's run.
PIXSORT_API pixsort_status pixsort_job_make(const pixsort_recipe *recipe,
                                            const pixsort_array *const *inputs, size_t count,
                                            pixsort_job **job, pixsort_error *error);
PIXSORT_API void pixsort_job_free(pixsort_job *job);

// Gives the width and height of a cell, and of the whole sheet before "scale", for `count`
// pictures. It refuses what pixsort_job_make would. With "reuse", it needs the target's size. If
// there is no "cell", and at the default the sheet or all its pictures would pass the limit, a job
// takes the largest that fits. This sets the option to that, for shrinking the pictures and for the
// record.
PIXSORT_API pixsort_status pixsort_recipe_fit_sheet(pixsort_recipe *recipe, size_t count,
                                                    uint32_t cell[2], uint32_t sheet[2],
                                                    pixsort_error *error);

// Shrinks a picture as a sheet would, so that all need not be held at their full size.
PIXSORT_API pixsort_status pixsort_shrink(const pixsort_recipe *recipe,
                                          const pixsort_array *picture, pixsort_array **small,
                                          pixsort_error *error);

// Later versions may add fields.
typedef struct {
    uint32_t width, height; // of the result, before "scale"
    uint32_t columns, rows; // of the cells
    uint32_t kinds;         // its three PIXSORT_FOR_ bits
    const char *warning;    // about the guide, or NULL
    // The numbers that "missing" took for missing values, and how many values were such.
    uint32_t mark_count;
    double marks[PIXSORT_MAX_MARKS];
    uint64_t marked;
    uint32_t cell_width, cell_height, gap; // in pixels, before "scale"
    // NULL but for a sheet: the picture that each cell holds before the run, or PIXSORT_EMPTY. With
    // "reuse", a picture may be in many cells or in none.
    const uint32_t *pictures;
} pixsort_facts;

// They last as long as the job.
PIXSORT_API const pixsort_facts *pixsort_job_facts(const pixsort_job *job);

// Writes a byte a cell: 1 where the sort may move it. It is 0 where the cell is empty or is held by
// its alpha, the mask, the fade or the streaks' threshold, and everywhere if the options allow no
// move.
PIXSORT_API pixsort_status pixsort_job_find_movable(const pixsort_job *job, uint8_t *movable,
                                                    pixsort_error *error);

// Counts the visible cells of a job of streaks by what its threshold tests, in equal steps from 0
// to 1. A grey has no hue, and is not counted by that.
enum { PIXSORT_HISTOGRAM_STEPS = 256 };
PIXSORT_API pixsort_status pixsort_job_histogram(const pixsort_job *job,
                                                 uint32_t counts[PIXSORT_HISTOGRAM_STEPS],
                                                 pixsort_error *error);

// These two find the columns that would decide a table's layout for no good reason, and write a
// byte for each of `count`. A column has as many of the channels as its entry in `widths`: several
// for a list, none for text, or one each if that is NULL.
//
// The first finds IDs and counters, which the command leaves out of a CSV. A heading may be NULL.
PIXSORT_API pixsort_status pixsort_find_id_columns(const pixsort_array *table,
                                                   const uint32_t *widths,
                                                   const char *const *headings, size_t count,
                                                   uint8_t *is_id, pixsort_error *error);

// The second finds the few of a job's table or "features" that hold nearly all the variance, before
// any "scale-columns". The command warns of them.
PIXSORT_API pixsort_status pixsort_job_find_wide_columns(const pixsort_job *job,
                                                         const uint32_t *widths, size_t count,
                                                         uint8_t *is_wide, pixsort_error *error);

// The passes that a whole run makes.
PIXSORT_API uint32_t pixsort_job_passes(const pixsort_job *job);

// Makes a full sort go on from `previous`, the result for the frame before its own in a clip, so
// that the colours stay where they were. `previous` has the facts' width and height, and any form.
// If it holds the input's own colours, and no option is marked as changed, the run only copies its
// arrangement. A job with a reach, a fade, a changed seed, a ramp of "iters" under way or another
// kind of sort stays as it is, as does one whose colours are those of another scene. Call it once,
// before the job runs; the job keeps no pointer to `previous`. Tiles need "sequence" to be set, and
// numbers are refused.
PIXSORT_API pixsort_status pixsort_job_follow(pixsort_job *job, const pixsort_array *previous,
                                              pixsort_error *error);

// Times the device on the job, then gives the job as many passes as fit in `seconds`. The same
// count as "iters" repeats the result. The job must not be running. One that was made for no
// passes, or with nothing to move, stays as it is. Without this call, a job that has "time" does so
// at the start of each run, and so may have only one run at a time.
PIXSORT_API pixsort_status pixsort_job_fit_time(pixsort_job *job, pixsort_context *context,
                                                double seconds, pixsort_error *error);

typedef enum {
    PIXSORT_STAGE_SORTING,
    PIXSORT_STAGE_REHEARSING, // the first run of a film of passes, which finds when they change
    PIXSORT_STAGE_RECORDING,  // its second, which gives the frames
    PIXSORT_STAGE_DRAWING     // its other frames; `passes` then counts frames
} pixsort_stage;

// Later versions may add fields.
typedef struct {
    struct pixsort_run *run; // the library's own
    double seconds;          // of sorting so far
    uint32_t passes, total_passes;
    uint32_t next_stop; // the observer may lower this, to be called after exactly that many passes
    uint32_t stage;     // pixsort_stage
} pixsort_progress;

// It is called before the first pass and then several times a second, but not after the last pass.
// A run with nothing to do never calls it, and streaks call it again only at a `next_stop` that it
// lowered. Returning zero cancels the run. Observing never changes the result.
typedef int pixsort_observer(void *user, pixsort_progress *progress);

// From within an observer, writes the arrangement so far to the run's `origins`.
PIXSORT_API pixsort_status pixsort_snapshot(const pixsort_progress *progress, pixsort_error *error);

typedef enum {
    PIXSORT_OUTCOME_SORTED,    // which leaves an array that is in order as it is
    PIXSORT_OUTCOME_HELD,      // no two cells were free to move
    PIXSORT_OUTCOME_INPUT_KEPT // the sort came out rougher than the input, and was dropped
} pixsort_outcome;

typedef struct {
    size_t size;
    uint64_t passes, swaps; // for streaks, `swaps` is the cells that moved
    double seconds;         // as the manual page defines sort_seconds
    uint32_t outcome;       // pixsort_outcome
    uint32_t reserved;
} pixsort_result;

// Yields a permutation, `origins`, with an index for each cell: in row order, cell i of the result
// is cell origins[i] of the input as it was laid out. So a sheet's then has picture
// pictures[origins[i]] of the facts. Every run starts from the input. `observer` and `result` may
// be NULL. After PIXSORT_CANCELLED, `origins` and `result` hold the arrangement so far.
PIXSORT_API pixsort_status pixsort_job_run(const pixsort_job *job, pixsort_context *context,
                                           pixsort_observer *observer, void *user,
                                           uint32_t *origins, pixsort_result *result,
                                           pixsort_error *error);

// Frees all that only a run needs, which is most of a job's memory. It cannot run after this.
PIXSORT_API void pixsort_job_trim(pixsort_job *job);

// Below, `origins` is a run's or a snapshot's. NULL is the arrangement that a run starts from.

// The picture in that arrangement, in the input's form. It gains alpha, or a palette entry, only if
// it has empty cells and no way to show them; a sheet is 8-bit RGB or RGBA. For a table it is the
// grid: a PIXSORT_U32 for each cell, with its row or PIXSORT_EMPTY.
PIXSORT_API pixsort_status pixsort_job_draw(const pixsort_job *job, const uint32_t *origins,
                                            pixsort_array **picture, pixsort_error *error);

enum {
    PIXSORT_DRAW_UNSCALED = 1, // passes over "scale"
    // Saves memory and time. The picture may lie in `origins`, which it overwrites, or if that is
    // NULL, in the input or the job. It lasts no longer than they do, and is still to be freed.
    PIXSORT_DRAW_IN_PLACE = 2,
    // Draws where each pixel came from: a PIXSORT_U32 with its index in the input, in row order, or
    // PIXSORT_EMPTY where there was none. It is not for a table, a sheet or "reindex".
    PIXSORT_DRAW_ORDER = 4
};

PIXSORT_API pixsort_status pixsort_job_draw_as(const pixsort_job *job, uint32_t *origins,
                                               uint32_t flags, pixsort_array **picture,
                                               pixsort_error *error);

// pixsort_score's distance, for the input as it came and for a `result` that the job drew. A sheet
// is measured as a picture, even if it has "features".
PIXSORT_API pixsort_status pixsort_job_measure(const pixsort_job *job, const pixsort_array *result,
                                               double *before, double *after, pixsort_error *error);

typedef enum {
    PIXSORT_CHANGED,
    PIXSORT_UNCHANGED,
    PIXSORT_NOTHING_TO_SORT // unchanged, as no two cells that may move are different
} pixsort_change;

// Tells whether a run changed anything. If not, `why` gets one line with the cause and the remedy,
// in which a pixel is called by `noun`, such as "colour", unless that is NULL.
enum { PIXSORT_REASON_BYTES = 320 };
PIXSORT_API pixsort_change pixsort_job_explain(const pixsort_job *job, const uint32_t *origins,
                                               const pixsort_result *result, const char *noun,
                                               char why[PIXSORT_REASON_BYTES]);

// Animation

// The cells' way from the input to an arrangement. It keeps no pointer to the job or `origins`.
typedef struct pixsort_travel pixsort_travel;

PIXSORT_API pixsort_status pixsort_travel_create(const pixsort_job *job, const uint32_t *origins,
                                                 pixsort_travel **travel, pixsort_error *error);
PIXSORT_API void pixsort_travel_free(pixsort_travel *travel);

// The frame at any `time` from 0, the input, to 1, the result. It lasts until the next call.
PIXSORT_API pixsort_status pixsort_travel_draw(pixsort_travel *travel, double time,
                                               const pixsort_array **frame, pixsort_error *error);

// Takes the next frame, which is shown `count` times and lasts for the call. Zero ends the film.
typedef int pixsort_frame_sink(void *user, const pixsort_array *frame, uint32_t count);

// pixsort_job_run, which also makes the frames that "motion", "frames", "ease", "hold" and "bounce"
// ask for. If the observer cancels on the way out, the arrangement so far is the last frame. A
// bounce that shows a sort's passes keeps them in a temporary file.
PIXSORT_API pixsort_status pixsort_job_film(const pixsort_job *job, pixsort_context *context,
                                            pixsort_observer *observer, pixsort_frame_sink *sink,
                                            void *user, uint32_t *origins, pixsort_result *result,
                                            pixsort_error *error);

// Options in a struct
//
// A short way to set the options of the sort itself, for an array whose cells are the grid's.

typedef enum {
    PIXSORT_MODE_FULL,   // the whole array becomes one smooth field
    PIXSORT_MODE_RANGE,  // the neighbourhood shrinks from `radius` to `last_radius`
    PIXSORT_MODE_FIXED,  // it stays at `radius`
    PIXSORT_MODE_TARGET, // cells seek the colours of `target`, and ignore their neighbours
    PIXSORT_MODE_STREAK  // runs of cells are sorted along paths, on the host: no context is needed
} pixsort_mode;

typedef enum { PIXSORT_EFFORT_NORMAL, PIXSORT_EFFORT_FAST, PIXSORT_EFFORT_BEST } pixsort_effort;
typedef enum { PIXSORT_EDGES_NEUTRAL, PIXSORT_EDGES_DARK, PIXSORT_EDGES_WRAP } pixsort_edges;
typedef enum { PIXSORT_WINDOW_DISC, PIXSORT_WINDOW_BOX } pixsort_window;

// How unlike two items of numbers are. The cosine heeds only their directions from zero.
typedef enum { PIXSORT_METRIC_EUCLIDEAN, PIXSORT_METRIC_COSINE } pixsort_metric;

// For channels in mixed units. It comes before the metric.
typedef enum {
    PIXSORT_SCALE_NONE,
    PIXSORT_SCALE_STANDARD, // each gets a mean of 0 and a variance of 1
    PIXSORT_SCALE_RANGE     // each runs from 0 to 1
} pixsort_scale;

// Whether partly transparent cells move. By default they do only if they outnumber the opaque ones.
typedef enum {
    PIXSORT_TRANSLUCENT_AUTO,
    PIXSORT_TRANSLUCENT_KEEP,
    PIXSORT_TRANSLUCENT_MOVE
} pixsort_translucent;

// Where dark and light go in a full sort.
typedef enum {
    PIXSORT_LAYOUT_AUTO,   // wherever is smoothest, or where `guide` says
    PIXSORT_LAYOUT_LINEAR, // dark to light along `angle`; not with wrapped edges
    PIXSORT_LAYOUT_RADIAL, // dark to light from the centre outward
    PIXSORT_LAYOUT_RANDOM, // a composition of its own for each seed
    PIXSORT_LAYOUT_BANDS   // the main axis of colour along `angle`; not with wrapped edges
} pixsort_layout;

typedef enum {
    PIXSORT_FINISH_SMOOTH, // neighbours are as alike as they can be
    PIXSORT_FINISH_CLEAN   // even colour, at the price of fine grain
} pixsort_finish;

typedef enum {
    PIXSORT_PATHS_LINES,   // at the options' `angle`
    PIXSORT_PATHS_CIRCLES, // clockwise
    PIXSORT_PATHS_RAYS,    // outward
    PIXSORT_PATHS_FLOW     // along the array's own contours
} pixsort_paths;

// The first three are HSL's. Then come the sum of red, green and blue, and the least of them.
// Luma is Rec. 709's, value is the greatest of the three, and chroma is that less the least.
typedef enum {
    PIXSORT_KEY_LIGHTNESS,
    PIXSORT_KEY_HUE,
    PIXSORT_KEY_SATURATION,
    PIXSORT_KEY_INTENSITY,
    PIXSORT_KEY_MINIMUM,
    PIXSORT_KEY_LUMA,
    PIXSORT_KEY_RED,
    PIXSORT_KEY_GREEN,
    PIXSORT_KEY_BLUE,
    PIXSORT_KEY_VALUE,
    PIXSORT_KEY_CHROMA
} pixsort_key;

// Paths cover the array, and each segment of a path gets a stable sort. A segment is a run of cells
// that may move and are within the threshold, with no break in it. Lengths are in cells, and at
// most PIXSORT_MAX_SIDE.
typedef struct {
    size_t size;
    // Optional, a byte a cell with no gaps: a break is wherever it passes between 127 and 128.
    const uint8_t *break_map;
    // The threshold of lightness, inclusive, from 0 to 1. If it falls, it takes what lies outside.
    double darkest, lightest;
    double centre_x, centre_y; // 0 is the first cell of an axis and 1 the last; from -1 to 2
    // A break is at each step of this size, up to 1, in lightness or else in `break_map`'s bytes.
    double break_edges;
    uint32_t has_threshold; // else it is from 0.25 to 0.8
    uint32_t has_centre;    // of circles or rays; else it is the middle
    uint32_t paths;         // pixsort_paths
    uint32_t key;           // pixsort_key
    uint32_t break_random;  // the mean length between breaks that fall by chance
    uint32_t break_waves;   // the length between wavy bands of breaks
    uint32_t max_length;    // a longer segment is cut into pieces of at most this
    uint32_t unsorted;      // 0 to 100: the chance that a segment is left as it is
} pixsort_streaks;

// Everything here bears on the result. A field that the mode has no use for must be zero, and each
// `has_` field is 0 or 1.
typedef struct {
    size_t size;
    const pixsort_array *target; // of the array's width and height; its alpha is ignored
    uint64_t seed;
    uint32_t mode;             // pixsort_mode
    uint32_t radius;           // from 1
    uint32_t last_radius;      // from 1 to `radius`; PIXSORT_MODE_RANGE only
    uint32_t effort;           // pixsort_effort; not at a fixed radius, nor with `has_iters`
    uint32_t has_iters, iters; // the count of passes; else 1000 at a fixed radius, or by `effort`
    uint32_t has_reach, reach; // no cell moves farther than this along either axis
    uint32_t space;            // pixsort_space, in which likeness is measured
    uint32_t edges;            // pixsort_edges; not toward a target
    uint32_t window;           // pixsort_window, the neighbourhood's shape; at a fixed radius only
    uint32_t translucent;      // pixsort_translucent

    // A full sort's colours go where this picture has them. It has the array's width and height,
    // and asks for nothing where it is transparent. Not with a layout.
    const pixsort_array *guide;
    // Optional, a byte a cell with no gaps: how far the cell may go. 0 is nowhere, 255 anywhere.
    // Between them, it is (byte / 255)^3 of the longer side, or of `reach`, along either axis.
    const uint8_t *fade;
    double angle;                    // of a ramp, bands or lines: 0 is rightward, 90 downward
    uint32_t layout;                 // pixsort_layout; in a full sort only
    uint32_t reverse;                // 1 turns a layout or a streak's order round
    uint32_t has_strength, strength; // 0 to 100: how closely a guide or a layout is followed
    uint32_t finish;                 // pixsort_finish; in a full sort only
    uint32_t dither;                 // 1 matches a target as it is seen from afar
    uint32_t proximity;              // 0 to 100: how much short trips to a target are preferred
    uint32_t reserved;               // zero

    // Optional in PIXSORT_MODE_STREAK, which also heeds seed, translucent, fade, angle and reverse.
    const pixsort_streaks *streaks;

    // An array of numbers heeds these, and target, seed, mode (FULL, RANGE or TARGET), radius,
    // last_radius, effort, iters, reach and edges (not DARK). Its target has the same channels.
    // It also heeds strength, and a guide of two channels of numbers, which maps its items.
    uint32_t metric; // pixsort_metric
    uint32_t scale;  // pixsort_scale
    // Its channels, for pixsort_check_size and pixsort_prepare, which see no array. The other calls
    // take that or zero.
    uint32_t number_channels;
    uint32_t reserved_too; // zero
} pixsort_options;

// `origins` has room for width * height indices.
PIXSORT_API pixsort_status pixsort_sort(pixsort_context *context, const pixsort_array *array,
                                        const pixsort_options *options, uint32_t *origins,
                                        pixsort_error *error);

// Refuses a size that the device cannot hold. Like pixsort_prepare, it needs no `target` yet,
// and notes only whether there is a `fade`.
PIXSORT_API pixsort_status pixsort_check_size(const pixsort_context *context,
                                              const pixsort_options *options, uint32_t width,
                                              uint32_t height, pixsort_error *error);

// Compiles the kernels for such a sort ahead of time, so that this can overlap other work.
PIXSORT_API pixsort_status pixsort_prepare(pixsort_context *context, const pixsort_options *options,
                                           uint32_t width, uint32_t height, pixsort_error *error);

// Unlike a job from pixsort_job_make, it keeps no pointer to the array. So it can follow and run,
// but not draw.
PIXSORT_API pixsort_status pixsort_job_create(const pixsort_array *array,
                                              const pixsort_options *options, pixsort_job **job,
                                              pixsort_error *error);

// pixsort_job_find_movable, with no job.
PIXSORT_API pixsort_status pixsort_find_movable(const pixsort_array *array,
                                                const pixsort_options *options, uint8_t *movable,
                                                pixsort_error *error);

#ifdef __cplusplus
}
#endif

#endif
