// The sorter: pixels in, a permutation out.
//
// A Sorter is one device and its programs, for the life of the process; one thread uses it at a
// time. A SortJob is one image. Creating a job needs no device, so it can overlap another's run.
#pragma once

#include "core/image.h"
#include "sort/options.h"

typedef struct Sorter Sorter;
typedef struct SortJob SortJob;

typedef struct {
    uint32_t index;
    const char *kind; // "gpu", "cpu" or "other"
    const char *name, *platform;
    uint64_t memory_bytes;
} DeviceListing;

bool sorter_list_devices(void (*each)(void *context, const DeviceListing *device), void *context,
                         Error *error);

// Chooses the device and back end. Quick: the context and programs come with first use.
// The OpenCL runtime may install signal handlers and start threads from here on.
Sorter *sorter_open(const SorterOptions *options, Error *error);
void sorter_close(Sorter *sorter); // accepts NULL, as does sort_job_free
const char *sorter_device_name(const Sorter *sorter);

// Refuses a size that the device cannot hold. Any thread may call it at any time.
bool sorter_check_size(const Sorter *sorter, const SortOptions *options, uint32_t width,
                       uint32_t height, Error *error);

// Does the slow start-up for such a job ahead of its run, so that it can overlap decoding.
bool sorter_warm(Sorter *sorter, const SortOptions *options, uint32_t width, uint32_t height,
                 Error *error);

// Borrowed only until sort_job_create returns.
typedef struct {
    const Image *image;
    const uint8_t *pinned; // optional, a byte a pixel: not zero where the pixel must stay
    const Image *target;   // MODE_TARGET only, of the image's size; its alpha is ignored
} SortInput;

SortJob *sort_job_create(const SortInput *input, const SortOptions *options, Error *error);
void sort_job_free(SortJob *job);

// Marks, a byte a pixel, the pixels that a sort would move.
void sort_find_movable(const SortInput *input, Translucent translucent, uint8_t *movable);

// The passes that a whole run makes.
uint32_t sort_job_passes(const SortJob *job);

// Times the device on this job, then sets the job's `iters` to what fits in `seconds`.
bool sort_job_fit_time(SortJob *job, Sorter *sorter, double seconds, uint32_t *iters, Error *error);

typedef struct SortRun SortRun;

typedef struct {
    uint32_t passes, total_passes;
    double seconds; // of sorting so far
    // The observer may lower this to be called again after exactly that many passes.
    uint32_t next_stop;
    SortRun *run; // for sort_snapshot, during the call
} SortProgress;

// Called before the first pass, then several times a second, but not after the last pass.
// Returning false ends the run early. Observing never changes the result.
typedef struct {
    bool (*call)(void *context, SortProgress *progress);
    void *context;
} SortObserver;

// The arrangement so far, as in SortResult. It belongs to the run and lasts for this call of the
// observer.
const uint32_t *sort_snapshot(SortRun *run, Error *error);

typedef struct {
    uint32_t *origins; // a checked permutation, for image_permute; the caller frees it
    uint32_t passes;
    uint64_t swaps;
    double seconds; // first pass enqueued to last pass finished, less the observer's time
    bool stopped;   // by the observer; `origins` is the arrangement so far
} SortResult;

// Every run starts from the job's input, and gives the same result. `observer` may be NULL.
bool sort_job_run(const SortJob *job, Sorter *sorter, const SortObserver *observer,
                  SortResult *result, Error *error);

// The mean distance between visible 4-neighbours, in the space's usual units (Oklab times 100).
bool sort_mean_distance(const Image *image, Space space, double *distance, Error *error);
