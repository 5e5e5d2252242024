// A device holds buffers and runs the kernels of kernels/ on them, in the order that they are
// launched. src/lib/sort decides what to launch, and knows a device only by this header. To add a
// kind of device, fill a DeviceOps and list it in device.c.
#pragma once

#include "base/base.h"
#include "kernels/types.h"

// One device and its programs. One thread uses it at a time.
typedef struct pixsort_context Sorter;

// Each kind of device has its own. A buffer's layout is the device's business: only what it reads
// back must be as kernels/types.h describes.
typedef struct DeviceBuffer DeviceBuffer;
typedef struct DeviceKernels DeviceKernels;

typedef struct DeviceOps DeviceOps;

typedef enum { DEVICE_GPU, DEVICE_CPU, DEVICE_OTHER } DeviceKind; // the best first

typedef struct {
    const DeviceOps *ops;
    void *id; // theirs
    DeviceKind kind;
    char name[256], platform[256];
    uint64_t memory_bytes, max_allocation;
    bool is_narrow; // the built-in device has 128-bit vectors, and not 256
    // The rest is for a device that compiles at run time.
    uint64_t identity; // a hash of all that names the device and its driver
    uint32_t version;  // 12 for OpenCL 1.2, 30 for 3.0
    uint32_t compute_units;
    size_t max_group;
    uint64_t local_bytes;
    bool has_khr_subgroups; // shuffle and ballot
    bool has_ptx;
    bool is_scalar; // it has no vector unit for one work-item: it runs work-items side by side
    bool is_pocl;
} DeviceInfo;

enum { MAX_DEVICES = 64 }; // OpenCL leaves the last place for the built-in device

typedef struct {
    DeviceInfo devices[MAX_DEVICES];
    uint32_t count;
    const char *gpu_hint, *cpu_hint; // how to get one more of that kind
} DeviceList;

// What a device must build and allocate for a grid. The flags are the kernels' defines of the same
// names.
typedef struct {
    uint32_t width, height;
    uint32_t axes;   // the most that a vector may have; 0 for colours
    uint32_t radius; // of the disc or core that is summed tap by tap; 0 for none
    bool rings;      // lie around that core. They need an integral image, as boxes do
    bool boxes;      // square windows, and all else that a shrinking radius needs
    bool resident;   // resident tiles take the place of near passes
    bool wrap, reach, fade, proximity, dither;
    bool grain;          // the dither is the clean finish's gentler one
    uint32_t most_lists; // of a word for each pixel: the opacity LUT and the curves
} KernelSpec;

// For Grid.
static inline uint32_t kernel_features(const KernelSpec *spec) {
    return spec->wrap * FEATURE_WRAP | spec->reach * FEATURE_REACH | spec->fade * FEATURE_FADE |
           spec->proximity * FEATURE_PROXIMITY | spec->dither * FEATURE_DITHER |
           spec->grain * FEATURE_GRAIN | (spec->radius && !spec->rings) * FEATURE_SMALL_DISC;
}

// How the work is shaped for a device. None of it changes a result.
typedef struct {
    pixsort_subgroups backend;                // never PIXSORT_SUBGROUPS_AUTO
    uint32_t lanes;                           // of a subgroup
    uint32_t device_lanes;                    // of the hardware's, which may hold several
    uint32_t span;                            // 1, or 8 for explicit vectors
    uint32_t tile;                            // 0 for none
    uint32_t group, column_group, solo_group; // work-items in each kind of work-group
    uint32_t most_groups;                     // in a launch that shares out tasks
    uint32_t solo_pixels;                     // the largest image that one work-group sorts alone
    uint32_t strip_group, resident_group;     // of the small disc's kernels
    uint32_t totals_width, totals_lines;      // the pixels that a work-group takes in each kernel
    uint32_t least_patches; // a small grid has fewer lines in each, to have so many
    uint32_t blur_width, blur_height;
} Tuning;

enum { SOLO_STEPS = 1024 }; // the most that the solo kernel takes at once: its ITERATIONS

typedef struct {
    DeviceKernels *kernels; // the sorter's; they outlast the builds of one pyramid
    Tuning tuning;
    bool solo; // one work-group sorts the grid alone, from a list of steps
} Program;

typedef struct {
    size_t size;
    const void *value;
} DeviceArgument;

// `variable` is a buffer pointer or any plain value.
#define DEVICE_ARG(variable)                                                                       \
    { sizeof(__typeof__(variable)), &(variable) }
#define DEVICE_ARGS(...) ((const DeviceArgument[]){__VA_ARGS__, {0, NULL}})

typedef struct {
    const char *kernel;
    size_t groups, group_size;
    const DeviceArgument *arguments; // up to one of size zero
} DeviceLaunch;

struct DeviceOps {
    // Adds its devices. If it has none, it fails with the reason, and the hints are the remedy.
    bool (*list)(DeviceList *found, Error *error);

    // Takes up the sorter's device, sets its `backend`, and may set its `own`. Slow work waits for
    // the first build, unless it tells whether to pass on to another device: `is_last` says that
    // there is none. `close` follows whether or not this succeeds.
    bool (*open)(Sorter *sorter, bool is_last, Error *error);
    void (*close)(Sorter *sorter);

    // `is_image` is false for a coarser grid, whose size is never compiled in.
    bool (*build)(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error);

    // These come after a build, and are called through the functions below.
    DeviceBuffer *(*make_buffer)(Sorter *sorter, size_t bytes, const void *contents, Error *error);
    void (*free_buffer)(Sorter *sorter, DeviceBuffer *buffer);
    bool (*write)(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from, size_t bytes,
                  Error *error);
    bool (*read)(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes, Error *error);
    bool (*copy)(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes, Error *error);
    bool (*launch)(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch, Error *error);
    bool (*finish)(Sorter *sorter, Error *error);
};

extern const DeviceOps opencl_ops, builtin_ops; // the second exists only with HAS_BUILTIN

struct pixsort_context {
    pixsort_settings settings;
    DeviceInfo device;
    pixsort_subgroups backend; // the settings' own, but never PIXSORT_SUBGROUPS_AUTO
    void *own;                 // for the device's functions
    Error failure;             // the first since device_finish; its status is 0 if there is none
    // For the tests and the benchmark: a count of builds, and a way to try other shapes, or NULL.
    size_t builds;
    void (*retune)(Tuning *tuning, const void *context);
    const void *retune_context;
};

bool sorter_list_devices(void (*each)(void *context, const pixsort_device *device), void *context,
                         Error *error);

// How many times as fast the built-in device is as one core with AVX2.
double builtin_speed(void);

// Whether they say how OpenCL is to run the kernels, which rules out the built-in device.
static inline bool settings_shape_opencl(const pixsort_settings *settings) {
    return settings->subgroups != PIXSORT_SUBGROUPS_AUTO || settings->tile != PIXSORT_TILE_AUTO ||
           settings->build == PIXSORT_BUILD_SIZED;
}

// Chooses the device and back end. The first time for a device, this builds and runs kernels. After
// that it is quick, and programs come with first use. A runtime may start threads from here on.
Sorter *sorter_open(const pixsort_settings *settings, Error *error);
void sorter_close(Sorter *sorter); // accepts NULL

// Does the slow start-up for such a sort ahead of its run.
bool sorter_build(Sorter *sorter, const KernelSpec *spec, Error *error);

__attribute__((format(printf, 3, 4))) void sorter_log(const Sorter *sorter, pixsort_log_level level,
                                                      const char *format, ...);

// A back end is a way for a work-group's lanes to share their keys.
const char *backend_name(pixsort_subgroups backend);

// The calls that follow may return before the device has done the work, though never before it is
// done with the host's memory. They report nothing: the sorter keeps the first failure, skips what
// follows, and device_finish gives it back.

// Filled from `contents`, or with zeros if that is NULL. `bytes` is a multiple of four, or 0.
DeviceBuffer *device_buffer(Sorter *sorter, size_t bytes, const void *contents);
void device_free(Sorter *sorter, DeviceBuffer *buffer); // accepts NULL

void device_write(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from, size_t bytes);
void device_read(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes);
void device_copy(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes);
void device_launch(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch);

// Waits for all that was asked, and clears any failure after reporting it.
bool device_finish(Sorter *sorter, Error *error);
