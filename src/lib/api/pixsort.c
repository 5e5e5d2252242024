// The public functions. Each checks its arguments, calls the sorter, and hands back its failure.
#include "pixsort.h"

#include "base/array.h"
#include "base/base.h"
#include "lib/api/arguments.h"
#include "lib/sort/sort.h"
#include "lib/streak/streak.h"
#include "system/runtime.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// It has one or the other.
struct pixsort_job {
    SortJob *sort;
    StreakJob *streak;
};

static pixsort_status conclude(bool ok, const Error *own, pixsort_error *error) {
    if (ok) return PIXSORT_OK;
    if (error) *error = *own;
    return (pixsort_status)own->status;
}

const char *pixsort_version(void) { return PIXSORT_VERSION; }

void pixsort_init(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, runtime_prepare);
}

static void pass_over(void *user, const pixsort_device *device) {
    (void)user;
    (void)device;
}

static void find_devices(void) {
    Error unheard; // the caller's own search meets the same failure
    sorter_list_devices(pass_over, NULL, &unheard);
}

// While one thread starts PoCL, it tells any other that there are no devices.
static void start_runtimes(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
}

pixsort_status pixsort_list_devices(void (*each)(void *user, const pixsort_device *device),
                                    void *user, pixsort_error *error) {
    Error own;
    start_runtimes();
    bool ok = argument_given(each, "each", &own) && sorter_list_devices(each, user, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_open(const pixsort_settings *settings, pixsort_context **context,
                            pixsort_error *error) {
    Error own;
    pixsort_settings checked;
    start_runtimes();
    if (context) *context = NULL;
    bool ok = argument_given(context, "context", &own) &&
              argument_settings(settings, &checked, &own) &&
              (*context = sorter_open(&checked, &own));
    return conclude(ok, &own, error);
}

void pixsort_close(pixsort_context *context) { sorter_close(context); }

const char *pixsort_device_name(const pixsort_context *context) {
    return context ? sorter_device_name(context) : "";
}

static bool check_size(const pixsort_context *context, const pixsort_options *given,
                       pixsort_options *options, uint32_t width, uint32_t height, Error *error) {
    return argument_options(given, options, error) && argument_size(width, height, error) &&
           argument_content(options, NULL, error) &&
           (!options->number_channels || argument_items(width, height, error)) &&
           (options->mode == PIXSORT_MODE_STREAK ||
            (argument_given(context, "context", error) &&
             sorter_check_size(context, options, width, height, error)));
}

pixsort_status pixsort_check_size(const pixsort_context *context, const pixsort_options *options,
                                  uint32_t width, uint32_t height, pixsort_error *error) {
    Error own;
    pixsort_options checked;
    return conclude(check_size(context, options, &checked, width, height, &own), &own, error);
}

pixsort_status pixsort_prepare(pixsort_context *context, const pixsort_options *options,
                               uint32_t width, uint32_t height, pixsort_error *error) {
    Error own;
    pixsort_options checked;
    bool ok = check_size(context, options, &checked, width, height, &own) &&
              (checked.mode == PIXSORT_MODE_STREAK ||
               sorter_warm(context, &checked, width, height, &own));
    return conclude(ok, &own, error);
}

static pixsort_job *create_job(const pixsort_array *array, const pixsort_options *options,
                               Error *error) {
    pixsort_job *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    if (options->mode == PIXSORT_MODE_STREAK)
        job->streak = streak_job_create(array, options, error);
    else
        job->sort = sort_job_create(array, options, error);
    if (job->sort || job->streak) return job;
    free(job);
    return NULL;
}

pixsort_status pixsort_job_create(const pixsort_array *array, const pixsort_options *options,
                                  pixsort_job **job, pixsort_error *error) {
    Error own;
    pixsort_array cells, picture;
    pixsort_options checked;
    pixsort_streaks streaks;
    if (job) *job = NULL;
    bool ok =
        argument_given(job, "job", &own) && argument_array(array, &cells, &own) &&
        argument_options(options, &checked, &own) && argument_content(&checked, &cells, &own) &&
        argument_pictures(&checked, &cells, &picture, &own) &&
        argument_streaks(&checked, &streaks, &own) && (*job = create_job(&cells, &checked, &own));
    return conclude(ok, &own, error);
}

void pixsort_job_free(pixsort_job *job) {
    if (!job) return;
    sort_job_free(job->sort);
    streak_job_free(job->streak);
    free(job);
}

uint32_t pixsort_job_passes(const pixsort_job *job) {
    return !job ? 0 : job->streak ? STREAK_PASSES : sort_job_passes(job->sort);
}

pixsort_status pixsort_job_follow(pixsort_job *job, const pixsort_array *previous,
                                  pixsort_error *error) {
    Error own;
    pixsort_array cells;
    bool ok = argument_given(job, "job", &own) && argument_array(previous, &cells, &own) &&
              (job->streak || sort_job_follow(job->sort, &cells, &own));
    return conclude(ok, &own, error);
}

static bool check_job(const pixsort_job *job, const pixsort_context *context, Error *error) {
    return argument_given(job, "job", error) &&
           (job->streak || (argument_given(context, "context", error) &&
                            sort_job_check_size(job->sort, context, error)));
}

pixsort_status pixsort_job_fit_time(pixsort_job *job, pixsort_context *context, double seconds,
                                    pixsort_error *error) {
    Error own;
    bool ok =
        check_job(job, context, &own) &&
        (job->sort || FAIL(&own, "streaks take the time that they take; run the job as it is")) &&
        ((seconds > 0 && isfinite(seconds)) ||
         FAIL(&own, "seconds is %g; it must be finite and above 0", seconds)) &&
        sort_job_fit_time(job->sort, context, seconds, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_snapshot(const pixsort_progress *progress, pixsort_error *error) {
    Error own;
    bool ok = argument_given(progress && progress->run, "progress", &own) &&
              progress->run->snapshot(progress->run, &own);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_run(const pixsort_job *job, pixsort_context *context,
                               pixsort_observer *observer, void *user, uint32_t *origins,
                               pixsort_result *result, pixsort_error *error) {
    Error own;
    SortResult run = {.observer = observer, .user = user};
    run.origins = origins;
    bool ok = check_job(job, context, &own) && argument_given(origins, "origins", &own) &&
              argument_result(result, &own) &&
              (job->streak ? streak_job_run(job->streak, &run, &own)
                           : sort_job_run(job->sort, context, &run, &own));
    if (ok)
        argument_give_result(
            (pixsort_result){0, run.passes, run.swaps, run.seconds, run.outcome, 0}, result);
    ok = ok &&
         (!run.stopped || FAIL_AS(&own, PIXSORT_CANCELLED,
                                  "the observer cancelled the sort after %u passes", run.passes));
    return conclude(ok, &own, error);
}

pixsort_status pixsort_sort(pixsort_context *context, const pixsort_array *array,
                            const pixsort_options *options, uint32_t *origins,
                            pixsort_error *error) {
    pixsort_job *job = NULL;
    pixsort_status status = pixsort_job_create(array, options, &job, error);
    if (!status) status = pixsort_job_run(job, context, NULL, NULL, origins, NULL, error);
    pixsort_job_free(job);
    return status;
}

static void find_movable(const pixsort_array *array, const pixsort_options *options,
                         uint8_t *movable) {
    sort_find_movable(array, options->translucent, movable);
    for (size_t i = 0; options->fade && i < array_cells(array); i++)
        if (!options->fade[i]) movable[i] = 0;
    if (options->streaks) streak_narrow_movable(array, options->streaks, movable);
    if (options_copy_only(options) || (options->has_reach && !options->reach))
        memset(movable, 0, array_cells(array));
}

pixsort_status pixsort_find_movable(const pixsort_array *array, const pixsort_options *options,
                                    uint8_t *movable, pixsort_error *error) {
    Error own;
    pixsort_array cells;
    pixsort_options checked;
    pixsort_streaks streaks;
    bool ok = argument_array(array, &cells, &own) && argument_options(options, &checked, &own) &&
              argument_content(&checked, &cells, &own) &&
              argument_streaks(&checked, &streaks, &own) &&
              argument_given(movable, "movable", &own);
    if (ok) find_movable(&cells, &checked, movable);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_distance(const pixsort_array *array, pixsort_space space, double *distance,
                                pixsort_error *error) {
    Error own;
    pixsort_array cells;
    bool ok = argument_array(array, &cells, &own) &&
              argument_within(space, 0, cells.content ? 0 : PIXSORT_SPACE_RGB, "space", &own) &&
              argument_given(distance, "distance", &own) &&
              sort_mean_distance(&cells, space, distance, &own);
    return conclude(ok, &own, error);
}
