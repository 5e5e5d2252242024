// Tables of how fast each back end, tile setting and kernel is on one device. Each time is the best
// of several tries. Unlike the other tables, these reach inside the library.
#include "bench/bench.h"

#include "formats/read.h"
#include "lib/device/device.h"
#include "lib/job/job.h"
#include "lib/sort/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES = 3, LAUNCHES = 32 };

typedef struct {
    double seconds, distance; // as sort_seconds and distance_after
    uint32_t passes;
} SortTiming;

// A kind of step, or the kernels that work out goals.
typedef uint32_t Timed;
enum { TIMED_GOALS = STEP_RESIDENT + 1, TIMED_KINDS };

static Job *job_of(const Image *image, const pixsort_options *options, Error *error) {
    pixsort_array array = array_copy(image, error);
    Job *job = NULL;
    pixsort_options sized = *options;
    sized.size = sizeof sized;
    if (array.samples) pixsort_job_create(&array, &sized, &job, error);
    free((void *)array.samples);
    return job;
}

static bool measure_sort(Sorter *sorter, const Image *image, const pixsort_options *options,
                         SortTiming *timing, Error *error) {
    Job *job = job_of(image, options, error);
    SortResult result = {.origins = allocate(image_pixels(image), sizeof(uint32_t), error)};
    bool ok = job && result.origins;
    timing->seconds = INFINITY;
    for (int attempt = 0; ok && attempt < TRIES; attempt++) {
        ok = sort_job_run(job->sort, sorter, &result, error);
        timing->seconds = fmin(timing->seconds, result.seconds);
    }
    timing->passes = result.passes;
    Image sorted = {0};
    ok = ok && image_permute(image, result.origins, &sorted, error) &&
         score_distance(&sorted, options->space, &timing->distance, error);
    image_free(&sorted);
    free(result.origins);
    pixsort_job_free(job);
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
                launch_swaps(launcher, &uses[i]);
        }
        if (!device_finish(launcher->sorter, error)) return false;
        *seconds = fmin(*seconds, (clock_seconds() - start) / count);
    }
    return true;
}

// Seconds a launch, half-way through the image's own passes, or 0 for a kernel that the sort does
// not use.
static bool measure_kernels(Sorter *sorter, const Image *image, const pixsort_options *options,
                            double seconds[TIMED_KINDS], Error *error) {
    Job *job = job_of(image, options, error);
    if (!job) return false;
    Descent descent;
    const Level *finest = job->sort->plan.levels;
    bool ok = descent_begin(&descent, job->sort, sorter, error) &&
              descent_advance(&descent, (finest->first + finest->end + 1) / 2, error);
    for (Timed kind = TIMED_KINDS; ok && kind--;) // goals first, for the others to use
        ok = time_kernel(descent.levels, kind, &seconds[kind], error);
    descent_end(&descent);
    pixsort_job_free(job);
    return ok;
}

// Bytes read plus bytes written in a second, for a buffer of this size.
static bool measure_bandwidth(Sorter *sorter, size_t bytes, double *rate, Error *error) {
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

#define FIELD(name)                                                                                \
    { #name "=", offsetof(Tuning, name) }

// `settings` is "name=value,name=value". Returns false at a name that Tuning lacks, or a zero.
static bool retune(Tuning *tuning, const char *settings) {
    static const struct {
        const char *prefix;
        size_t offset;
    } fields[] = {FIELD(group),        FIELD(column_group), FIELD(solo_group),
                  FIELD(most_groups),  FIELD(solo_pixels),  FIELD(least_patches),
                  FIELD(totals_width), FIELD(totals_lines), FIELD(resident_group),
                  FIELD(strip_group),  FIELD(blur_width),   FIELD(blur_height)};
    while (*settings) {
        size_t i = 0;
        while (i < COUNT_OF(fields) &&
               strncmp(settings, fields[i].prefix, strlen(fields[i].prefix)) != 0)
            i++;
        if (i == COUNT_OF(fields)) return false;
        char *end = NULL;
        uint32_t value = (uint32_t)strtoul(settings + strlen(fields[i].prefix), &end, 10);
        if (!value) return false;
        memcpy((char *)tuning + fields[i].offset, &value, sizeof value);
        settings = end + (*end == ',');
    }
    return true;
}

bool kernels_can_tune(const char *settings) { return retune(&(Tuning){0}, settings); }

typedef struct {
    const Request *request;
    Picture picture;
    double bandwidth, baseline_seconds;
} Bench;

// The fewest bytes that each kernel must move for a pixel, when nothing is swapped.
static const double BYTES[TIMED_KINDS] = {
    [STEP_RESIDENT] = 4, [TIMED_GOALS] = 8, [STEP_FAR] = 12, [STEP_NEAR] = 12, [STEP_POLISH] = 4};
static const char KERNEL_HEADINGS[] =
    "            near             far          polish        resident           goals";

static void apply_tuning(Tuning *tuning, const void *settings) { retune(tuning, settings); }

static bool print_row(const Bench *bench, pixsort_settings device, const pixsort_options *options,
                      const char *label, Error *error) {
    Sorter *sorter = sorter_open(&device, error);
    if (!sorter) return false;
    sorter->retune = apply_tuning;
    sorter->retune_context = bench->request->tune;
    const Image *image = &bench->picture.image;
    SortTiming timing;
    double seconds[TIMED_KINDS];
    bool ok = measure_sort(sorter, image, options, &timing, error) &&
              measure_kernels(sorter, image, options, seconds, error);
    sorter_close(sorter);
    if (!ok) return false;
    printf("%-14s %8.4f %9.1f %8.4f", label, timing.seconds, timing.seconds / timing.passes * 1e6,
           timing.distance);
    for (Timed kind = 0; kind < TIMED_KINDS; kind++) {
        double limit = BYTES[kind] * (double)image_pixels(image) / bench->bandwidth;
        if (seconds[kind] > 0)
            printf(" %9.1f %4.0f%%", seconds[kind] * 1e6, 100 * limit / seconds[kind]);
        else
            printf("%16s", "-");
    }
    if (options->mode == PIXSORT_MODE_FIXED && bench->request->baseline)
        printf(" %6.1fx baseline", bench->baseline_seconds / timing.seconds);
    printf("\n");
    (void)fflush(stdout);
    return true;
}

static bool print_fixed(const Bench *bench, const DeviceInfo *device, Error *error) {
    static const uint32_t tiles[] = {PIXSORT_TILE_OFF, 8, 16, 32};
    pixsort_options options = {.mode = PIXSORT_MODE_FIXED,
                               .radius = bench->request->radius,
                               .has_iters = true,
                               .iters = bench->request->iters};
    printf("\nradius %u, %u passes\nback end, tile  seconds   us/pass      lab%s\n",
           bench->request->radius, bench->request->iters, KERNEL_HEADINGS);
    bool ok = print_row(bench, request_settings(bench->request), &options, "auto auto", error);
    for (pixsort_subgroups backend = PIXSORT_SUBGROUPS_EMULATED; backend <= PIXSORT_SUBGROUPS_OFF;
         backend++) {
        if (bench->request->quick || device->ops != &opencl_ops ||
            (backend == PIXSORT_SUBGROUPS_KHR && !device->has_khr_subgroups) ||
            (backend == PIXSORT_SUBGROUPS_PTX && !device->has_ptx))
            continue;
        for (size_t i = 0; ok && i < COUNT_OF(tiles); i++) {
            pixsort_settings chosen = request_settings(bench->request);
            chosen.subgroups = backend;
            chosen.tile = tiles[i];
            char label[32];
            (void)snprintf(label, sizeof label, i ? "%s %u" : "%s off", backend_name(backend),
                           tiles[i]);
            ok = print_row(bench, chosen, &options, label, error);
        }
    }
    return ok;
}

static bool print_full(const Bench *bench, Error *error) {
    static const pixsort_effort efforts[] = {PIXSORT_EFFORT_FAST, PIXSORT_EFFORT_NORMAL,
                                             PIXSORT_EFFORT_BEST};
    static const char *const names[] = {"fast", "normal", "best"};
    pixsort_space space = *bench->request->files
                              ? PIXSORT_SPACE_LAB
                              : PIXSORT_SPACE_RGB; // the literature sorts noise in RGB
    printf("\nfull sort\neffort          seconds   us/pass      %s%s\n",
           *bench->request->files ? "lab" : "rgb", KERNEL_HEADINGS);
    bool ok = true;
    for (size_t i = 0; ok && i < MIN(bench->request->efforts, COUNT_OF(efforts)); i++)
        ok = print_row(bench, request_settings(bench->request),
                       &(pixsort_options){.effort = efforts[i], .space = space}, names[i], error);
    return ok;
}

static bool time_baseline(Bench *bench, bool on_gpu, Error *error) {
    const Request *request = bench->request;
    Path folder;
    if (!scratch_open(&folder, error)) return false;
    Path input = path_in(&folder, "in.png");
    bool ok = inputs_save_png(&bench->picture.image, input, error) &&
              baseline_run(request->baseline, input, path_in(&folder, "out.png"), request->radius,
                           request->iters, on_gpu, &bench->baseline_seconds, error);
    scratch_close(&folder);
    if (ok) printf("baseline: %.4f s\n", bench->baseline_seconds);
    return ok;
}

static bool run(Bench *bench, Error *error) {
    pixsort_settings settings = request_settings(bench->request);
    Sorter *sorter = sorter_open(&settings, error);
    if (!sorter) return false;
    DeviceInfo device = sorter->device;
    Image *image = &bench->picture.image;
    bool gpu = device.kind == DEVICE_GPU;
    uint32_t side = bench->request->noise ? bench->request->noise : gpu ? 4096 : 512;
    bool ok = *bench->request->files ? input_read(*bench->request->files, &bench->picture, error)
                                     : inputs_noise(side, side, 0, image, error);
    ok = ok && measure_bandwidth(sorter, 4 * image_pixels(image), &bench->bandwidth, error);
    sorter_close(sorter);
    if (!ok) return false;
    printf("%s, %s %ux%u\ncopying one plane: %.1f GB/s\n"
           "each kernel: microseconds a launch, and its least traffic as a share of that rate\n",
           device.name, *bench->request->files ? *bench->request->files : "noise", image->width,
           image->height, bench->bandwidth / 1e9);
    if (bench->request->iters && bench->request->baseline && !time_baseline(bench, gpu, error))
        return false;
    return (!bench->request->iters || print_fixed(bench, &device, error)) &&
           (!bench->request->efforts || print_full(bench, error));
}

bool kernels_print(const Request *request, Error *error) {
    Bench bench = {.request = request};
    bool ok = run(&bench, error);
    picture_free(&bench.picture);
    return ok;
}
