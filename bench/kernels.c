#include "bench/kernels.h"

#include "bench/baseline.h"
#include "bench/inputs.h"
#include "bench/measure.h"
#include "bench/retune.h"
#include "formats/read.h"

#include <stdio.h>

typedef struct {
    KernelTables asked;
    Picture picture;
    double bandwidth, baseline_seconds;
} Bench;

// The fewest bytes that each kernel must move for a pixel, when nothing is swapped.
static const double BYTES[TIMED_KINDS] = {
    [STEP_MIRROR] = 8, [TIMED_GOALS] = 8, [STEP_FAR] = 12, [STEP_NEAR] = 12, [STEP_POLISH] = 4};
static const char KERNEL_HEADINGS[] =
    "            near             far          polish          mirror            goals";

static void apply_tuning(Tuning *tuning, const void *settings) { retune(tuning, settings); }

static bool print_row(const Bench *bench, pixsort_settings device, const pixsort_options *options,
                      const char *label, Error *error) {
    Sorter *sorter = sorter_open(&device, error);
    if (!sorter) return false;
    sorter->retune = apply_tuning;
    sorter->retune_context = bench->asked.tune;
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
    if (options->mode == PIXSORT_MODE_FIXED && bench->asked.baseline)
        printf(" %6.1fx baseline", bench->baseline_seconds / timing.seconds);
    printf("\n");
    (void)fflush(stdout);
    return true;
}

static bool print_fixed(const Bench *bench, const DeviceInfo *device, Error *error) {
    static const uint32_t tiles[] = {PIXSORT_TILE_OFF, 8, 16, 32};
    pixsort_options options = {.mode = PIXSORT_MODE_FIXED,
                               .radius = bench->asked.radius,
                               .has_iters = true,
                               .iters = bench->asked.iters};
    printf("\nradius %u, %u passes\nback end, tile  seconds   us/pass      lab%s\n",
           bench->asked.radius, bench->asked.iters, KERNEL_HEADINGS);
    bool ok = print_row(bench, bench->asked.device, &options, "auto auto", error);
    for (pixsort_subgroups backend = PIXSORT_SUBGROUPS_EMULATED; backend <= PIXSORT_SUBGROUPS_OFF;
         backend++) {
        if (bench->asked.quick ||
            (backend == PIXSORT_SUBGROUPS_KHR && !device->has_khr_subgroups) ||
            (backend == PIXSORT_SUBGROUPS_PTX && !device->has_ptx))
            continue;
        for (size_t i = 0; ok && i < COUNT_OF(tiles); i++) {
            pixsort_settings chosen = bench->asked.device;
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
    pixsort_space space = bench->asked.path
                              ? PIXSORT_SPACE_LAB
                              : PIXSORT_SPACE_RGB; // the literature sorts noise in RGB
    printf("\nfull sort\neffort          seconds   us/pass      %s%s\n",
           bench->asked.path ? "lab" : "rgb", KERNEL_HEADINGS);
    bool ok = true;
    for (size_t i = 0; ok && i < MIN(bench->asked.efforts, COUNT_OF(efforts)); i++)
        ok = print_row(bench, bench->asked.device,
                       &(pixsort_options){.effort = efforts[i], .space = space}, names[i], error);
    return ok;
}

static bool run(Bench *bench, Error *error) {
    Sorter *sorter = sorter_open(&bench->asked.device, error);
    if (!sorter) return false;
    DeviceInfo device = sorter->device;
    Image *image = &bench->picture.image;
    bool gpu = device.kind == DEVICE_GPU;
    uint32_t side = bench->asked.side ? bench->asked.side : gpu ? 4096 : 512;
    bool ok = bench->asked.path ? input_read(bench->asked.path, &bench->picture, error)
                                : inputs_noise(side, side, image, error);
    ok = ok && measure_bandwidth(sorter, 4 * image_pixels(image), &bench->bandwidth, error);
    sorter_close(sorter);
    if (!ok) return false;
    printf("%s, %s %ux%u\ncopying one plane: %.1f GB/s\n"
           "each kernel: microseconds a launch, and its least traffic as a share of that rate\n",
           device.name, bench->asked.path ? bench->asked.path : "noise", image->width,
           image->height, bench->bandwidth / 1e9);
    if (bench->asked.iters && bench->asked.baseline) {
        if (!baseline_run(bench->asked.baseline, image, bench->asked.radius, bench->asked.iters,
                          gpu, &bench->baseline_seconds, error))
            return false;
        printf("baseline: %.4f s\n", bench->baseline_seconds);
    }
    return (!bench->asked.iters || print_fixed(bench, &device, error)) &&
           (!bench->asked.efforts || print_full(bench, error));
}

bool kernels_print(const KernelTables *tables, Error *error) {
    Bench bench = {.asked = *tables};
    bool ok = run(&bench, error);
    picture_free(&bench.picture);
    return ok;
}
