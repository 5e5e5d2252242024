#include "bench/measure.h"

#include "base/base.h"
#include "lib/cells/layout.h"

#include <math.h>
#include <stdlib.h>

enum { TRIES = 3, LAUNCHES = 32 };

static SortJob *job_of(const Image *image, const pixsort_options *options, Error *error) {
    View view;
    SortJob *job =
        view_open(image, &view, error) ? sort_job_create(&view.array, options, error) : NULL;
    view_close(&view);
    return job;
}

bool measure_sort(Sorter *sorter, const Image *image, const pixsort_options *options,
                  SortTiming *timing, Error *error) {
    SortJob *job = job_of(image, options, error);
    SortResult result = {.origins = allocate(image_pixels(image), sizeof(uint32_t), error)};
    bool ok = job && result.origins;
    timing->seconds = INFINITY;
    for (int attempt = 0; ok && attempt < TRIES; attempt++) {
        ok = sort_job_run(job, sorter, &result, error);
        timing->seconds = fmin(timing->seconds, result.seconds);
    }
    timing->passes = result.passes;
    Image sorted = {0};
    View view = {0};
    ok = ok && image_permute(image, result.origins, &sorted, error) &&
         view_open(&sorted, &view, error) &&
         sort_mean_distance(&view.array, options->space, &timing->distance, error);
    view_close(&view);
    image_free(&sorted);
    free(result.origins);
    sort_job_free(job);
    return ok;
}

// Times a kernel's next uses from half-way through the schedule.
static bool time_kernel(Launcher *launcher, Timed kind, double *seconds, Error *error) {
    const Schedule *schedule = launcher->schedule;
    Scheduled uses[LAUNCHES];
    int count = 0;
    for (uint32_t pass = schedule->passes / 2; pass < schedule->passes && count < LAUNCHES;) {
        Scheduled next = schedule_step(schedule, pass, schedule->passes);
        pass += next.passes;
        if (kind == TIMED_GOALS ? next.window.kind != WINDOW_NONE : kind == next.step.kind)
            uses[count++] = next;
    }
    *seconds = count ? INFINITY : 0;
    for (int attempt = 0; count && attempt < TRIES; attempt++) {
        if (!device_finish(launcher->sorter, error)) return false;
        double start = clock_seconds();
        for (int i = 0; i < count; i++) {
            if (kind == TIMED_GOALS)
                launch_goals(launcher, &uses[i].window);
            else
                launch_swaps(launcher, &uses[i].step);
        }
        if (!device_finish(launcher->sorter, error)) return false;
        *seconds = fmin(*seconds, (clock_seconds() - start) / count);
    }
    return true;
}

bool measure_kernels(Sorter *sorter, const Image *image, const pixsort_options *options,
                     double seconds[TIMED_KINDS], Error *error) {
    SortJob *job = job_of(image, options, error);
    if (!job) return false;
    Descent descent;
    const Level *finest = job->plan.levels;
    bool ok = descent_begin(&descent, job, sorter, error) &&
              descent_advance(&descent, (finest->first + finest->end + 1) / 2, error);
    for (Timed kind = TIMED_KINDS; ok && kind--;) // goals first, for the others to use
        ok = time_kernel(descent.levels, kind, &seconds[kind], error);
    descent_end(&descent);
    sort_job_free(job);
    return ok;
}

bool measure_bandwidth(Sorter *sorter, size_t bytes, double *rate, Error *error) {
    // A device has buffers only after a build.
    if (!sorter_build(sorter, &(KernelSpec){.width = 1, .height = 1, .boxes = true}, error))
        return false;
    DeviceBuffer *buffers[2] = {device_buffer(sorter, bytes, NULL),
                                device_buffer(sorter, bytes, NULL)};
    bool ok = device_finish(sorter, error);
    *rate = 0;
    for (int attempt = 0; ok && attempt < TRIES; attempt++) {
        double start = clock_seconds();
        for (int i = 0; i < LAUNCHES; i++)
            device_copy(sorter, buffers[i % 2], buffers[1 - i % 2], bytes);
        ok = device_finish(sorter, error);
        *rate = fmax(*rate, 2.0 * LAUNCHES * (double)bytes / (clock_seconds() - start));
    }
    device_free(sorter, buffers[0]);
    device_free(sorter, buffers[1]);
    return ok;
}
