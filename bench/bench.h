// What the benchmark's files share: the request, its tables, other processes, inputs and scores.
#pragma once

#include "base/image.h"

enum { MAX_REPEATS = 99 };

// The command line. The fields are the options of the same names.
typedef struct {
    const char *cases, *program, *tune;
    const char *against, *baseline, *device; // optional
    bool quick;
    uint32_t noise, radius, iters, efforts, repeats, shrink, clips, rates;
    char *const *files; // ending in NULL
    size_t file_count;
} Request;

// Its device is PIXSORT_DEVICE_ANY if the request has none, or names none that there can be.
pixsort_settings request_settings(const Request *request);

typedef struct {
    uint32_t width, height;
} Size;

// Of the clips.
static inline Size request_frame_size(const Request *request) {
    return (Size){MAX(1920 / request->shrink, 1), MAX(1080 / request->shrink, 1)};
}

// Each prints the table of one line of the usage.
bool kernels_print(const Request *request, Error *error);
bool commands_print(const Request *request, Error *error);
bool vectors_print(const Request *request, Error *error);
bool clips_print(const Request *request, Error *error);
bool rates_print(const Request *request, Error *error);

// Whether this is a valid value of --tune.
bool kernels_can_tune(const char *settings);

// process.c

typedef struct {
    char text[1024];
} Path;

// Makes a temporary folder, in TMPDIR. Closing removes it with all that it holds.
bool scratch_open(Path *folder, Error *error);
void scratch_close(const Path *folder);

// The name must be shorter than 64 bytes.
__attribute__((format(printf, 2, 3))) Path path_in(const Path *folder, const char *format, ...);

// A command line. Zeroed, it is empty.
typedef struct {
    char *words[128]; // ending in NULL
    size_t count, used;
    bool overflowed;
    char text[1 << 16];
} Words;

__attribute__((format(printf, 2, 3))) void words_add(Words *words, const char *format, ...);

// Adds each word of a text in which spaces divide them.
void words_split(Words *words, const char *text);

typedef struct {
    double whole_seconds, peak_bytes;
    char output[1 << 16]; // the start of what it wrote to stdout
} Process;

// Fails unless the program exits with 0. With `cache`, the OpenCL runtimes keep their compiled
// kernels in that folder. The peak is never less than the caller's own memory at the time.
bool process_run(const Words *words, const char *cache, Process *process, Error *error);

// The sum of the JSON fields of that name in its output.
double process_field(const Process *process, const char *name);

// Runs `command IN.png OUT.png RADIUS PASSES cpu|gpu`, another sorter, which must print JSON with
// "sort_seconds".
bool baseline_run(const char *command, Path input, Path output, uint32_t radius, uint32_t passes,
                  bool on_gpu, double *seconds, Error *error);

// inputs.c. The same call gives the same pixels.

// Uniform random RGB.
bool inputs_noise(uint32_t width, uint32_t height, uint64_t seed, Image *image, Error *error);

// Noise inside the largest ellipse, and transparent outside it.
bool inputs_disc(uint32_t width, uint32_t height, Image *image, Error *error);

// The same outline, of an 8-bit RGB image, or of white if that is NULL.
bool inputs_cut_out(const Image *rgb, uint32_t width, uint32_t height, Image *image, Error *error);

// Grey, from black in the first column to white in column `end` and past it.
bool inputs_ramp(uint32_t width, uint32_t height, uint32_t end, Image *image, Error *error);

// The picture in that file as 8-bit RGB, stretched to the size. A width of 0 keeps its own.
bool inputs_photograph(const char *path, uint32_t width, uint32_t height, Image *image,
                       Error *error);

typedef struct {
    uint32_t left, top, width, height;
} Crop;

// That part of an 8-bit RGB image, stretched to the size.
bool inputs_stretch(const Image *rgb, Crop crop, uint32_t width, uint32_t height, Image *image,
                    Error *error);

bool inputs_save_png(const Image *image, Path path, Error *error);
bool inputs_save_jpeg(const Image *rgb, Crop crop, Path path, Error *error);

// A .npy of noise whose channels fall off in variance, as the main axes of real data do.
bool inputs_save_table(size_t items, uint32_t channels, Path path, Error *error);

// score.c

// A copy as the library takes it. The caller frees its samples, which are NULL on failure.
pixsort_array array_copy(const Image *image, Error *error);

// The mean between neighbours.
bool score_distance(const Image *image, pixsort_space space, double *distance, Error *error);

enum { DPQ_EXACT_PIXELS = 1024, DPQ_SAMPLES = 400 };

// Distance Preservation Quality leaves out transparent pixels. With more than DPQ_EXACT_PIXELS
// others, it is estimated from the surroundings of DPQ_SAMPLES. It is NAN where no arrangement
// could gain, as with one colour.
bool dpq16(const Image *image, double *quality, Error *error);

typedef struct {
    double lab, rgb; // mean distances between neighbours
    double dpq;      // NAN if it was not worked out
} Score;

// DPQ takes seconds at 256 pixels a side, so it is left out above `dpq_pixels`.
bool score_file(const char *path, size_t dpq_pixels, Score *score, Error *error);

// The summed squared RGB distance of a result from its target, over the least that any arrangement
// has. Both files must be 8-bit RGB of one size. The time is cubic in the pixels.
bool score_against_best(const char *path, const char *target_path, double *ratio, Error *error);
