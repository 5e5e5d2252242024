// Shapes the kernels for an OpenCL device, and builds them once for each set of defines.
#include "kernels/types.h"
#include "lib/device/opencl/opencl.h"

#include <stdio.h>
#include <string.h>

extern const char kernel_source[], vector_source[];

// One work-item a group, with explicit vectors: PoCL does not vectorise these kernels itself.
static const Tuning VECTORS = {
    .span = 8,
    .group = 1,
    .column_group = 1,
    .solo_group = 1,
    .most_groups = 4, // for each compute unit
    .solo_pixels = 160 * 160,

    .strip_group = 1,
    .totals_width = 64,
    .totals_lines = 64,
    .resident_group = 1,

    .blur_width = 256,
    .blur_height = 16,
};

static const Tuning LANES = {
    .span = 1,
    .group = 128,
    .column_group = 256,
    .solo_group = 256,
    .most_groups = 1024,
    .solo_pixels = 64 * 64,

    .strip_group = 64,
    .totals_lines = 16,
    .least_patches = 8, // for each compute unit
    .resident_group = 128,

    .blur_width = 32,
    .blur_height = 16,
};

Tuning tuning_for(const DeviceInfo *device, pixsort_subgroups backend, uint32_t device_lanes,
                  uint32_t tile) {
    bool vectors = device->kind == DEVICE_CPU && !device->is_scalar;
    Tuning tuning = vectors && backend == PIXSORT_SUBGROUPS_OFF ? VECTORS : LANES;

    tuning.backend = backend;
    tuning.device_lanes = device_lanes;
    tuning.lanes = backend == PIXSORT_SUBGROUPS_OFF ? 1 : MIN(device_lanes, 32);
    tuning.tile = tile == PIXSORT_TILE_AUTO || tile == PIXSORT_TILE_OFF ? 0 : tile;
    tuning.most_groups *= MAX(device->compute_units, 1);
    tuning.least_patches *= device->compute_units;
    return tuning;
}

void tuning_settle(Tuning *tuning, const DeviceInfo *device) {
    // The emulated back end takes a word of local memory for each work-item.
    uint32_t most = 1024;
    while (most > 1 && most > MIN(device->max_group, device->local_bytes / 4)) most /= 2;
    tuning->lanes = MIN(tuning->lanes, most);
    tuning->group = MIN(tuning->group, most);
    tuning->column_group = MIN(tuning->column_group, MAX(most / 4, 1)); // it takes four words each
    tuning->solo_group = MIN(tuning->solo_group, most);
    tuning->strip_group = MIN(tuning->strip_group, most);
    tuning->resident_group = MIN(tuning->resident_group, most);
    if (tuning->span == 1) tuning->totals_width = tuning->strip_group;
}

static const char *language_option(const DeviceInfo *device, pixsort_subgroups backend) {
    // Compilers declare the khr subgroup functions only from OpenCL C 2.0 on.
    if (backend != PIXSORT_SUBGROUPS_KHR) return "-cl-std=CL1.2";
    return device->version >= 30 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

void tuning_describe(const Tuning *tuning, const DeviceInfo *device, char *text, size_t size) {
    // Without -w, PoCL prints a count of warnings about vector ABIs on the user's stderr.
    (void)snprintf(
        text, size,
        "%s -w -D BACKEND=BACKEND_%s -D LANES=%u -D DEVICE_LANES=%u -D SPAN=%u -D TILE=%u "
        "-D GROUP=%u -D COLUMN_GROUP=%u -D SOLO_GROUP=%u "
        "-D STRIP_GROUP=%u -D TOTALS_WIDTH=%u -D RESIDENT_GROUP=%u "
        "-D BLUR_WIDTH=%u -D BLUR_HEIGHT=%u",
        language_option(device, tuning->backend), backend_name(tuning->backend), tuning->lanes,
        tuning->device_lanes, tuning->span, tuning->tile, tuning->group, tuning->column_group,
        tuning->solo_group, tuning->strip_group, tuning->totals_width, tuning->resident_group,
        tuning->blur_width, tuning->blur_height);
}

// OpenCL 1.2 has no call that tells the width of a khr subgroup, so a kernel reports it.
bool opencl_count_lanes(Sorter *sorter, Error *error) {
    enum { WARP = 32 };
    static const char source[] = "kernel void probe(global uint *to) {"
                                 "    atomic_max(to, get_sub_group_local_id() + 1);"
                                 "}";
    Opencl *own = opencl_of(sorter);
    if (sorter->backend != PIXSORT_SUBGROUPS_KHR) own->lanes = WARP;
    if (own->lanes) return true;
    DeviceKernels *kernels =
        opencl_compile(sorter, source, language_option(&sorter->device, sorter->backend), error);
    if (!kernels) return false;
    uint32_t found = 0;
    DeviceBuffer *result = device_buffer(sorter, sizeof found, NULL);
    device_launch(sorter, kernels,
                  (DeviceLaunch){"probe", 1, MIN(sorter->device.max_group, WARP),
                                 DEVICE_ARGS(DEVICE_ARG(result))});
    device_read(sorter, &found, result, sizeof found);
    bool ok = device_finish(sorter, error);
    device_free(sorter, result);
    opencl_free_kernels(kernels);
    if (ok) own->lanes = found;
    return ok;
}

// Puts the program first among those that are kept. The one asked for longest ago makes way: a
// pyramid holds one program while it asks for another.
static DeviceKernels *find_or_build(Sorter *sorter, const char *source, const char *options,
                                    Error *error) {
    KeptProgram *kept = opencl_of(sorter)->programs;
    size_t at = 0;
    while (at + 1 < KEPT_PROGRAMS && strcmp(kept[at].options, options) != 0) at++;
    KeptProgram wanted = kept[at];
    if (strcmp(wanted.options, options) != 0) {
        sorter_log(sorter, PIXSORT_LOG_DETAIL, "build: %s", options);
        if (!(wanted.kernels = opencl_compile(sorter, source, options, error))) return NULL;
        (void)snprintf(wanted.options, sizeof wanted.options, "%s", options);
        opencl_free_kernels(kept[at].kernels);
        sorter->builds++;
    }
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = wanted;
    return wanted.kernels;
}

// Vectors use no subgroups, and have one build for each shape of work-group.
static void describe_vectors(const Sorter *sorter, const KernelSpec *spec, Program *program,
                             char options[BUILD_OPTIONS_SIZE]) {
    enum { CHUNK_PIXELS = 4 }; // a chunk is about as much work as so many pixels
    const Tuning *tuning = &program->tuning;
    uint64_t chunks = (uint64_t)spec->width * spec->height * spec->axes / CHUNK_AXES;
    program->solo = chunks * CHUNK_PIXELS <= tuning->solo_pixels;
    (void)snprintf(options, BUILD_OPTIONS_SIZE, "%s -w -D SPAN=%u -D GROUP=%u",
                   language_option(&sorter->device, PIXSORT_SUBGROUPS_OFF), tuning->span,
                   tuning->group);
}

static void describe_colours(const Sorter *sorter, const KernelSpec *spec, bool sized,
                             Program *program, char options[BUILD_OPTIONS_SIZE]) {
    const Tuning *tuning = &program->tuning;
    program->solo = spec->width * spec->height <= tuning->solo_pixels && !spec->resident;
    char shape[BUILD_OPTIONS_SIZE - 224], size[48] = "";
    tuning_describe(tuning, &sorter->device, shape, sizeof shape);
    if (sized)
        (void)snprintf(size, sizeof size, "-D WIDTH=%u -D HEIGHT=%u ", spec->width, spec->height);
    bool has_solo = sized ? program->solo : tuning->solo_pixels > 0;
    (void)snprintf(options, BUILD_OPTIONS_SIZE,
                   "%s-D RADIUS=%u -D ITERATIONS=%d -D RINGS=%d -D RESIDENT=%d -D BOXES=%d -D "
                   "WRAP=%d -D REACH=%d -D FADE=%d -D PROXIMITY=%d -D DITHER=%d -D GRAIN=%d -D "
                   "SMALL_DISC=%d %s",
                   size, spec->radius,
                   spec->resident ? RESIDENT_PASSES
                   : has_solo     ? SOLO_STEPS
                                  : 1,
                   spec->rings, spec->resident, spec->boxes, spec->wrap, spec->reach, spec->fade,
                   spec->proximity, spec->dither, spec->grain, spec->radius && !spec->rings, shape);
}

bool opencl_build(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error) {
    if (!opencl_claim(error))
        return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s; open another context", error->message);
    if (!opencl_count_lanes(sorter, error)) return false;
    Tuning *tuning = &program->tuning;
    DeviceInfo shape = sorter->device;
    // The CPU's form of the kernels needs no local memory, and runs anywhere.
    bool lacks_room = spec->resident && shape.local_bytes < RESIDENT_LOCAL_BYTES;
    if (lacks_room) shape.kind = DEVICE_CPU, shape.is_scalar = false;
    *tuning = tuning_for(&shape, spec->axes || lacks_room ? PIXSORT_SUBGROUPS_OFF : sorter->backend,
                         opencl_of(sorter)->lanes, sorter->settings.tile);
    bool sized = is_image && sorter->settings.build == PIXSORT_BUILD_SIZED;
    // The solo kernel has no use for subgroups or tiles, so asking for either turns it off.
    if (sorter->settings.subgroups != PIXSORT_SUBGROUPS_AUTO ||
        sorter->settings.tile != PIXSORT_TILE_AUTO)
        tuning->solo_pixels = 0;
    if (sorter->retune) sorter->retune(tuning, sorter->retune_context);
    tuning_settle(tuning, &sorter->device);

    char options[BUILD_OPTIONS_SIZE];
    if (spec->axes)
        describe_vectors(sorter, spec, program, options);
    else
        describe_colours(sorter, spec, sized, program, options);
    program->kernels =
        find_or_build(sorter, spec->axes ? vector_source : kernel_source, options, error);
    if (!program->kernels) return false;
    size_t limit = program->kernels->group_limit;
    if (limit >= sorter->device.max_group) return true;
    // A kernel may allow smaller work-groups than its device does.
    sorter_log(sorter, PIXSORT_LOG_DETAIL, "a kernel allows only %zu work-items in a group", limit);
    sorter->device.max_group = limit;
    return opencl_build(sorter, spec, is_image, program, error);
}
