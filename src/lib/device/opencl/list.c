// Finds the devices of every OpenCL platform, and asks each what it can do.
#include "lib/device/opencl/opencl.h"
#include "system/runtime.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A value that the driver does not give stays zero.
#define QUERY(id, what, field) (void)cl.GetDeviceInfo(id, what, sizeof(field), &(field), NULL)

static void read_extensions(DeviceInfo *device) {
    size_t size = 0;
    (void)cl.GetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = calloc(size + 1, 1);
    if (!list) return;
    (void)cl.GetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, list, NULL);
    bool shuffle = false, ballot = false;
    char *rest = NULL;
    for (char *name = strtok_r(list, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        shuffle |= strcmp(name, "cl_khr_subgroup_shuffle") == 0;
        ballot |= strcmp(name, "cl_khr_subgroup_ballot") == 0;
        // Only NVIDIA's own compiler, which takes inline PTX, has this one.
        device->has_ptx |= strcmp(name, "cl_nv_pragma_unroll") == 0;
    }
    // Not every runtime that has these two lists cl_khr_subgroups itself.
    device->has_khr_subgroups = shuffle && ballot;
    free(list);
}

enum { TEXT_SIZE = 512 };

static const char POCL[] = "Portable Computing Language", RUSTICL[] = "rusticl";

// Reads the first "M.N" of a text such as "OpenCL C 1.2 PoCL". Gives 0 if there is none.
static uint32_t read_version(cl_device_id id, cl_device_info what) {
    char text[TEXT_SIZE] = "";
    QUERY(id, what, text);
    const char *at = strpbrk(text, "123456789");
    if (!at || at[1] != '.' || !isdigit((unsigned char)at[2])) return 0;
    return (uint32_t)((at[0] - '0') * 10 + at[2] - '0');
}

static uint64_t identify(cl_platform_id platform, const DeviceInfo *device) {
    static const cl_device_info facts[] = {CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    char text[TEXT_SIZE] = "";
    (void)cl.GetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL);
    uint64_t hash = hash_text(hash_text(HASH_START + device->kind, device->platform), text);
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        QUERY(device->id, facts[i], text);
        hash = hash_text(hash, text);
    }
    return hash_text(hash, device->name);
}

static DeviceInfo describe(cl_platform_id platform, const char *platform_name, cl_device_id id) {
    DeviceInfo device = {.ops = &opencl_ops, .id = id, .is_pocl = strcmp(platform_name, POCL) == 0};
    memcpy(device.platform, platform_name, sizeof device.platform);
    cl_device_type type = 0;
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_NAME, device.name);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, device.compute_units);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, device.max_group);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, device.memory_bytes);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.max_allocation);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, device.local_bytes);
    cl_uint vector_width = 0;
    QUERY(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, vector_width);
    device.is_scalar = vector_width == 1;
    size_t sides[16] = {0};
    QUERY(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides);
    if (sides[0] && sides[0] < device.max_group) device.max_group = sides[0];
    device.kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                  : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                              : DEVICE_OTHER;
    device.version = read_version(id, CL_DEVICE_VERSION);
    // Every OpenCL from 1.2 on reports a language of 1.2 or later, unless its compiler lags.
    uint32_t language = read_version(id, CL_DEVICE_OPENCL_C_VERSION);
    if (language && language < 12) device.version = language;
    device.identity = identify(platform, &device);
    read_extensions(&device);
    return device;
}

static void add_devices(DeviceList *found, cl_platform_id platform) {
    char name[sizeof found->devices->platform] = "";
    (void)cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, POCL) == 0) {
        found->cpu_hint = "set POCL_CACHE_DIR to a writable folder";
        if (runtime_cache_needs_moving()) {
            found->cpu_hint = "set POCL_CACHE_DIR to a writable folder, or call pixsort_init first";
            return;
        }
    }
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count)) count = 0;
    for (cl_uint i = 0; i < count && found->count < MAX_DEVICES - 1; i++)
        found->devices[found->count++] = describe(platform, name, ids[i]);
    if (strcmp(name, RUSTICL) == 0)
        found->gpu_hint = "set RUSTICL_ENABLE to Mesa's driver for it (radeonsi for AMD, iris for "
                          "Intel, asahi for Apple)";
}

bool opencl_list(DeviceList *found, Error *error) {
    if (!opencl_claim(error)) {
        found->gpu_hint = found->cpu_hint = "spawn the process instead";
        return false;
    }
    const char *cache = getenv("POCL_CACHE_DIR");
    if (cache && !*cache) {
        found->gpu_hint = found->cpu_hint = "unset it, or call pixsort_init first";
        return FAIL_AS(error, PIXSORT_NO_RUNTIME,
                       "POCL_CACHE_DIR is empty, which would make PoCL abort");
    }
    // While one thread starts PoCL, it tells any other that there are no devices.
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint count = 0, before = found->count;
    pthread_mutex_lock(&starting);
    runtime_enter();
    bool has_loader = opencl_load();
    found->gpu_hint = runtime_gpu_hint(has_loader);
    found->cpu_hint = runtime_cpu_hint();
    if (!has_loader || cl.GetPlatformIDs(MAX_DEVICES, platforms, &count)) count = 0;
    for (cl_uint i = 0; i < MIN(count, MAX_DEVICES); i++) add_devices(found, platforms[i]);
    runtime_leave();
    pthread_mutex_unlock(&starting);
    return found->count > before ||
           FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s",
                   count ? "OpenCL found no device" : "no OpenCL runtime is installed");
}
