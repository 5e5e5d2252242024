// What all devices share: listing them, choosing one, and keeping the first failure.
#include "lib/device/device.h"

#include "base/parallel.h"
#include "system/runtime.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if HAS_BUILTIN
static const DeviceOps *const BUILTIN = &builtin_ops;
#else
static const DeviceOps *const BUILTIN = NULL;
#endif

// Devices are numbered in this order. `error` gets the reason if OpenCL is asked and has none.
static void find_devices(bool asks_opencl, DeviceList *found, Error *error) {
    found->count = 0;
    if (asks_opencl) opencl_ops.list(found, error);
    if (BUILTIN) BUILTIN->list(found, error);
}

#define NO_RUNTIME "%s; for a GPU, %s; for the CPU, %s"

static bool explain_no_runtime(const DeviceList *found, Error *error) {
    return FAIL_AS(error, PIXSORT_NO_RUNTIME, NO_RUNTIME, error->message, found->gpu_hint,
                   found->cpu_hint);
}

bool sorter_list_devices(void (*each)(void *context, const pixsort_device *device), void *context,
                         Error *error) {
    static const char *const kinds[] = {
        [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu", [DEVICE_OTHER] = "other"};
    DeviceList found;
    find_devices(true, &found, error);
    if (!found.count) return explain_no_runtime(&found, error);
    for (uint32_t i = 0; i < found.count; i++) {
        const DeviceInfo *device = &found.devices[i];
        each(context, &(pixsort_device){device->name, device->platform, kinds[device->kind],
                                        device->memory_bytes, i});
    }
    return true;
}

// Two threads are 1.7 times as fast as one, and sixteen 8 times.
double builtin_speed(void) {
    DeviceList found;
    find_devices(false, &found, &(Error){0});
    return pow(parallel_threads(), 0.75) / (found.count && found.devices->is_narrow ? 2 : 1);
}

void sorter_log(const Sorter *sorter, pixsort_log_level level, const char *format, ...) {
    if (!sorter->settings.log) return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sorter->settings.log(sorter->settings.user, level, line);
}

const char *backend_name(pixsort_subgroups backend) {
    static const char *const names[] = {[PIXSORT_SUBGROUPS_AUTO] = "auto",
                                        [PIXSORT_SUBGROUPS_EMULATED] = "emulated",
                                        [PIXSORT_SUBGROUPS_KHR] = "khr",
                                        [PIXSORT_SUBGROUPS_PTX] = "ptx",
                                        [PIXSORT_SUBGROUPS_OFF] = "off"};
    return names[backend];
}

static bool allows_builtin(const pixsort_settings *settings) {
    return BUILTIN && !settings_shape_opencl(settings) && settings->device != PIXSORT_DEVICE_GPU &&
           settings->device != PIXSORT_DEVICE_OPENCL;
}

static bool needs_opencl(const pixsort_settings *settings) {
    if (settings->device == PIXSORT_DEVICE_BUILTIN) return false;
    if (!allows_builtin(settings) || settings->device == PIXSORT_DEVICE_INDEX) return true;
    return settings->device == PIXSORT_DEVICE_ANY && runtime_may_have_gpu("");
}

static bool allows(const pixsort_settings *settings, const DeviceInfo *device, uint32_t index) {
    if (device->ops == BUILTIN && !allows_builtin(settings)) return false;
    switch ((pixsort_device_choice)settings->device) {
    case PIXSORT_DEVICE_GPU:
        return device->kind == DEVICE_GPU;
    case PIXSORT_DEVICE_CPU:
        return device->kind == DEVICE_CPU;
    case PIXSORT_DEVICE_INDEX:
        return index == settings->device_index;
    default:
        return device->ops == BUILTIN || device->kind == DEVICE_GPU || !allows_builtin(settings);
    }
}

// Writes the devices that the settings allow, best first, and returns their count.
static uint32_t list_candidates(const pixsort_settings *settings, const DeviceList *found,
                                const DeviceInfo **candidates) {
    uint32_t count = 0;
    for (DeviceKind kind = DEVICE_GPU; kind <= DEVICE_OTHER; kind++)
        for (uint32_t i = 0; i < found->count; i++)
            if (found->devices[i].kind == kind && allows(settings, &found->devices[i], i))
                candidates[count++] = &found->devices[i];
    return count;
}

static bool explain_absence(const pixsort_settings *settings, const DeviceList *found,
                            Error *error) {
    if (settings->device == PIXSORT_DEVICE_BUILTIN)
        return FAIL_AS(error, PIXSORT_NO_SUCH_DEVICE,
                       "this pixsort was built without the built-in device; build it again with "
                       "clang installed, or choose another device");
    if (!found->count) return explain_no_runtime(found, error);
    if (settings->device == PIXSORT_DEVICE_INDEX)
        return FAIL_AS(error, PIXSORT_NO_SUCH_DEVICE, "there is no %sdevice %u; choose another",
                       allows_builtin(settings) ? "" : "OpenCL ", settings->device_index);
    bool gpu = settings->device == PIXSORT_DEVICE_GPU;
    const char *other = BUILTIN && !gpu && settings_shape_opencl(settings)
                            ? "drop --subgroups, --tile and --build, which need OpenCL"
                            : "choose another device";
    const char *hint = gpu ? found->gpu_hint : found->cpu_hint;
    if (found->devices->ops == &opencl_ops)
        return FAIL_AS(error, PIXSORT_NO_SUCH_DEVICE, "OpenCL found no %s; %s, or %s",
                       gpu ? "GPU" : "CPU device", hint, other);
    // The error says why OpenCL has no device at all.
    if (gpu || settings->device == PIXSORT_DEVICE_CPU)
        return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s; %s, or %s", error->message, hint, other);
    return FAIL_AS(error, PIXSORT_NO_RUNTIME, NO_RUNTIME ", or %s", error->message, found->gpu_hint,
                   found->cpu_hint, other);
}

static bool choose_device(Sorter *sorter, Error *error) {
    DeviceList found;
    const DeviceInfo *candidates[MAX_DEVICES];
    find_devices(needs_opencl(&sorter->settings), &found, error);
    uint32_t count = list_candidates(&sorter->settings, &found, candidates);
    if (!count) return explain_absence(&sorter->settings, &found, error);
    for (uint32_t i = 0; i < count; i++) {
        if (i) sorter_log(sorter, PIXSORT_LOG_NOTICE, "passing over a device: %s", error->message);
        sorter->device = *candidates[i];
        sorter->own = NULL;
        if (sorter->device.ops->open(sorter, i + 1 == count, error)) return true;
        sorter->device.ops->close(sorter);
        if (error->status == PIXSORT_UNSUPPORTED) return false;
    }
    if (sorter->settings.device != PIXSORT_DEVICE_ANY || sorter->device.ops == BUILTIN)
        return false;
    if (BUILTIN || sorter->device.is_pocl)
        return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s", error->message);
    return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s; to sort on the CPU, %s", error->message,
                   found.cpu_hint);
}

Sorter *sorter_open(const pixsort_settings *settings, Error *error) {
    Sorter *sorter = allocate(1, sizeof *sorter, error);
    if (!sorter) return NULL;
    sorter->settings = *settings;
    if (!choose_device(sorter, error)) {
        free(sorter);
        return NULL;
    }
    sorter_log(sorter, PIXSORT_LOG_DETAIL, "device: %s (%s)", sorter->device.name,
               sorter->device.platform);
    sorter_log(sorter, PIXSORT_LOG_DETAIL, "subgroups: %s", backend_name(sorter->backend));
    return sorter;
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    sorter->device.ops->close(sorter);
    free(sorter);
}

bool sorter_build(Sorter *sorter, const KernelSpec *spec, Error *error) {
    Program program;
    return sorter->device.ops->build(sorter, spec, true, &program, error);
}

DeviceBuffer *device_buffer(Sorter *sorter, size_t bytes, const void *contents) {
    if (sorter->failure.status) return NULL;
    return sorter->device.ops->make_buffer(sorter, bytes, contents, &sorter->failure);
}

void device_free(Sorter *sorter, DeviceBuffer *buffer) {
    if (buffer) sorter->device.ops->free_buffer(sorter, buffer);
}

void device_write(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from, size_t bytes) {
    if (!sorter->failure.status)
        sorter->device.ops->write(sorter, to, offset, from, bytes, &sorter->failure);
}

void device_read(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes) {
    if (!sorter->failure.status)
        sorter->device.ops->read(sorter, to, from, bytes, &sorter->failure);
}

void device_copy(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes) {
    if (!sorter->failure.status)
        sorter->device.ops->copy(sorter, to, from, bytes, &sorter->failure);
}

void device_launch(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch) {
    if (!sorter->failure.status && launch.groups)
        sorter->device.ops->launch(sorter, kernels, launch, &sorter->failure);
}

bool device_finish(Sorter *sorter, Error *error) {
    bool finished = sorter->device.ops->finish(sorter, error);
    if (!sorter->failure.status) return finished;
    *error = sorter->failure;
    sorter->failure.status = PIXSORT_OK;
    return false;
}
