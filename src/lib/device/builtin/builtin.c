// The built-in device: the kernels' CPU form, compiled ahead of time, on the host's own memory.
#include "base/parallel.h"
#include "kernels/builtin/unit.h"
#include "kernels/types.h"
#include "lib/device/builtin/queue.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// kernels/builtin/meson.build makes these for each instruction set.
typedef struct {
    const char *name;
    Unit *plain, *general, *vectors, *rings, *discs[MAX_DIRECT_RADIUS];
} InstructionSet;

#define OTHER_UNITS(set)                                                                           \
    pixsort_##set##_plain, pixsort_##set##_general, pixsort_##set##_vectors, pixsort_##set##_rings
#define DISC_UNITS(set)                                                                            \
    pixsort_##set##_disc1, pixsort_##set##_disc2, pixsort_##set##_disc3, pixsort_##set##_disc4,    \
        pixsort_##set##_disc5, pixsort_##set##_disc6

Unit OTHER_UNITS(baseline), DISC_UNITS(baseline), OTHER_UNITS(avx2), DISC_UNITS(avx2);

#if defined(__x86_64__) || defined(__i386__)
#define BASELINE "SSE2"
#elif defined(__aarch64__)
#define BASELINE "NEON"
#else
#define BASELINE "portable"
#endif

static const InstructionSet *choose_instructions(void) {
#ifdef __x86_64__
    static const InstructionSet avx2 = {"AVX2", OTHER_UNITS(avx2), {DISC_UNITS(avx2)}};
    const char *asked = getenv("PIXSORT_CPU");
    if (!(asked && strcmp(asked, "baseline") == 0) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("popcnt"))
        return &avx2;
#endif
    static const InstructionSet baseline = {
        BASELINE, OTHER_UNITS(baseline), {DISC_UNITS(baseline)}};
    return &baseline;
}

static bool list_device(DeviceList *found, Error *error) {
    (void)error;
    const InstructionSet *set = choose_instructions();
    uint64_t memory = memory_bytes();
    DeviceInfo *device = &found->devices[found->count++];
    *device = (DeviceInfo){&builtin_ops,
                           (void *)set,
                           DEVICE_CPU,
                           .platform = "pixsort",
                           .memory_bytes = memory,
                           .max_allocation = memory,
                           .is_narrow = strcmp(set->name, BASELINE) == 0};
    (void)snprintf(device->name, sizeof device->name, "built-in (%s)", set->name);
    return true;
}

// A sorter's `own`.
enum { KEPT_KERNELS = 8 }; // more than a pyramid has levels
typedef struct {
    Queue *queue;
    DeviceKernels kernels[KEPT_KERNELS];
    size_t builds;
} Builtin;

static Queue *queue_of(const Sorter *sorter) { return ((Builtin *)sorter->own)->queue; }

static bool open_device(Sorter *sorter, bool is_last, Error *error) {
    (void)is_last;
    sorter->backend = PIXSORT_SUBGROUPS_OFF;
    Builtin *own = sorter->own = allocate(1, sizeof *own, error);
    return own && (own->queue = queue_create(error));
}

static void close_device(Sorter *sorter) {
    if (sorter->own) queue_free(queue_of(sorter));
    free(sorter->own);
}

static bool build(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error) {
    // A thread's share of a launch must outlast its wait for the others, and has several
    // work-groups, so that others can help one that is slow. A vector's chunk is about as much work
    // as four pixels.
    enum { LEAST_PIXELS_EACH = 1500, GROUPS_EACH = 8, CHUNK_PIXELS = 4 };
    (void)is_image, (void)error;
    const InstructionSet *set = sorter->device.id;
    Builtin *own = sorter->own;
    uint64_t work =
        (uint64_t)spec->width * spec->height * MAX(spec->axes / CHUNK_AXES * CHUNK_PIXELS, 1);
    uint64_t shares = MAX(work / LEAST_PIXELS_EACH, 1);
    uint32_t threads = (uint32_t)MIN(shares, parallel_threads());
    uint32_t groups = threads > 1 ? (uint32_t)MIN(shares, (uint64_t)threads * GROUPS_EACH) : 1;
    Unit *rest = spec->axes ? set->vectors : kernel_features(spec) ? set->general : set->plain;
    Unit *disc = spec->rings ? set->rings : spec->radius ? set->discs[spec->radius - 1] : rest;
    *program = (Program){&own->kernels[own->builds++ % KEPT_KERNELS],
                         .tuning = {.backend = PIXSORT_SUBGROUPS_OFF,
                                    .lanes = 1,
                                    .span = UNIT_SPAN,
                                    .group = 1,
                                    .column_group = 1,
                                    .strip_group = 1,
                                    .most_groups = groups,
                                    .totals_width = UNIT_TOTALS_WIDTH,
                                    .totals_lines = 64,
                                    .least_patches = threads,
                                    .resident_group = 1,
                                    .blur_width = UNIT_BLUR_WIDTH,
                                    .blur_height = UNIT_BLUR_HEIGHT}};
    *program->kernels = (DeviceKernels){disc, rest, threads};
    Tuning retuned = program->tuning;
    if (sorter->retune) sorter->retune(&retuned, sorter->retune_context);
    program->tuning.most_groups = retuned.most_groups; // the rest is compiled in
    return true;
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} Copy;

enum { COPIED_BYTES = 1 << 21 };

static void copy_part(void *context, size_t part) {
    const Copy *copy = context;
    size_t at = part * COPIED_BYTES;
    memcpy(copy->to + at, copy->from + at, MIN(copy->bytes - at, COPIED_BYTES));
}

static bool copy_memory(Sorter *sorter, void *to, const void *from, size_t bytes) {
    queue_run(queue_of(sorter));
    parallel_for(divide_up(bytes, COPIED_BYTES), copy_part, &(Copy){to, from, bytes});
    return true;
}

static bool write_buffer(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from,
                         size_t bytes, Error *error) {
    (void)error;
    return copy_memory(sorter, (char *)to + offset, from, bytes);
}

static bool read_buffer(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes, Error *error) {
    (void)error;
    return copy_memory(sorter, to, from, bytes);
}

static bool copy_buffer(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes,
                        Error *error) {
    return read_buffer(sorter, to, from, bytes, error);
}

enum { ALIGNMENT = 64 }; // that of the widest vector that a buffer holds

// A DeviceBuffer is the memory itself, as a kernel takes it. Its block's address lies just before.
static DeviceBuffer *make_buffer(Sorter *sorter, size_t bytes, const void *contents, Error *error) {
    char *block = allocate(sizeof block + ALIGNMENT + bytes, 1, error);
    if (!block) return NULL;
    char *memory = block + sizeof block;
    memory += -(uintptr_t)memory % ALIGNMENT;
    ((void **)memory)[-1] = block;
    if (contents) copy_memory(sorter, memory, contents, bytes);
    return (DeviceBuffer *)memory;
}

static void free_buffer(Sorter *sorter, DeviceBuffer *buffer) {
    queue_run(queue_of(sorter));
    free(((void **)buffer)[-1]);
}

static bool launch_kernel(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch,
                          Error *error) {
#define KERNEL_NAME(name) #name,
    static const char *const NAMES[] = {EACH_KERNEL(KERNEL_NAME)};
    for (unsigned kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        if (strcmp(NAMES[kernel], launch.kernel) != 0) continue;
        queue_add(queue_of(sorter), kernels, kernel, launch);
        return true;
    }
    return FAIL_AS(error, PIXSORT_DEVICE_FAILED, "%s has no kernel %s", sorter->device.name,
                   launch.kernel);
}

static bool finish(Sorter *sorter, Error *error) {
    (void)error;
    queue_run(queue_of(sorter));
    return true;
}

const DeviceOps builtin_ops = {
    .list = list_device,
    .open = open_device,
    .close = close_device,
    .build = build,
    .make_buffer = make_buffer,
    .free_buffer = free_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .copy = copy_buffer,
    .launch = launch_kernel,
    .finish = finish,
};
