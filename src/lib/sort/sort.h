// The sorter: pixels in, a permutation out. src/lib/api checks the arguments, so these trust them.
//
// A Sorter is one device and its programs, for the life of the process; one thread uses it at a
// time. A SortJob is one image. Creating a job needs no device, so it can overlap another's run.
#pragma once

#include "lib/device/device.h"
#include "lib/engine.h"

typedef struct SortJob SortJob;

// What a device would build and hold for such a sort, of an image that is not yet at hand.
KernelSpec plan_kernels(const SortOptions *options, uint32_t width, uint32_t height);

// About how many seconds a GPU that has started would save on it, against the built-in device. If
// the sort is `allowed` a time, which is else 0, it makes the passes that the latter fits in that.
double plan_gpu_saving(const SortOptions *options, uint32_t width, uint32_t height, double allowed);

// Refuses a sort that the device has no room for. Any thread may call it at any time.
bool sorter_holds(const Sorter *sorter, const KernelSpec *spec, Error *error);

// Such a fade counts as none.
bool fade_is_white(const uint8_t *fade, size_t count);

// The options' `iters`, if they have any, are above 0.
SortJob *sort_job_create(const pixsort_array *array, const SortOptions *options, Error *error);
void sort_job_free(SortJob *job); // accepts NULL

// sorter_holds, for the job's own kernels.
bool sort_job_check_size(const SortJob *job, const Sorter *sorter, Error *error);

// Marks, a byte a pixel, the pixels that a sort would move.
void sort_find_movable(const pixsort_array *array, pixsort_translucent translucent,
                       uint8_t *movable);

// Fails, saying where, if a number is infinite. `target` may be NULL. Creating a job checks this.
bool sort_check_finite(const pixsort_array *array, const pixsort_array *target, Error *error);

// The passes that a whole run makes.
uint32_t sort_job_passes(const SortJob *job);

// Makes the job go on from the frame before, as pixsort_job_follow describes. `previous` has
// colours, and the job's size.
bool sort_job_follow(SortJob *job, const pixsort_array *previous, Error *error);

// Times the device on this job, then sets the job's `iters` to what fits in `seconds`.
bool sort_job_fit_time(SortJob *job, Sorter *sorter, double seconds, Error *error);

// Every run starts from the job's input, and gives the same result.
bool sort_job_run(const SortJob *job, Sorter *sorter, SortResult *result, Error *error);

// The mean distance between visible 4-neighbours of a picture, in the space's usual units (Oklab
// times 100).
bool sort_mean_distance(const pixsort_array *array, pixsort_space space, double *distance,
                        Error *error);
