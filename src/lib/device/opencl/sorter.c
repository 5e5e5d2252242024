// A sorter's life: opening it, starting its device and closing it.
#include "lib/device/opencl/sorter.h"

#include "base/base.h"
#include "lib/device/opencl/choose.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sorter_say(const Sorter *sorter, pixsort_log_level level, const char *format, ...) {
    if (!sorter->settings.log) return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sorter->settings.log(sorter->settings.user, level, line);
}

bool sorter_list_devices(void (*each)(void *context, const pixsort_device *device), void *context,
                         Error *error) {
    static const char *const kinds[] = {
        [OCL_GPU] = "gpu", [OCL_CPU] = "cpu", [OCL_OTHER] = "other"};
    OclDevices found;
    if (!ocl_find_devices(&found, error)) return false;
    for (uint32_t i = 0; i < found.count; i++) {
        const OclDevice *device = &found.devices[i];
        each(context, &(pixsort_device){device->name, device->platform, kinds[device->kind],
                                        device->memory_bytes, i});
    }
    return true;
}

Sorter *sorter_open(const pixsort_settings *settings, Error *error) {
    Sorter *sorter = allocate(1, sizeof *sorter, error);
    if (!sorter) return NULL;
    sorter->settings = *settings;
    if (!choose_device(sorter, error)) {
        sorter_close(sorter);
        return NULL;
    }
    sorter_log(sorter, "device: %s (%s)", sorter->device.name, sorter->device.platform);
    sorter_log(sorter, "subgroups: %s", backend_name(sorter->backend));
    return sorter;
}

void sorter_stop(Sorter *sorter) {
    for (size_t i = 0; i < KEPT_PROGRAMS; i++) ocl_program_free(sorter->programs[i].program);
    memset(sorter->programs, 0, sizeof sorter->programs);
    ocl_queue_close(sorter->queue);
    sorter->queue = NULL;
    sorter->device_lanes = 0;
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    sorter_stop(sorter);
    free(sorter);
}

const char *sorter_device_name(const Sorter *sorter) { return sorter->device.name; }

bool sorter_start(Sorter *sorter, Error *error) {
    if (!sorter->queue) sorter->queue = ocl_queue_open(&sorter->device, error);
    if (!sorter->queue) return false;
    return sorter->device_lanes ||
           backend_count_lanes(sorter->queue, &sorter->device, sorter->backend,
                               &sorter->device_lanes, error);
}

bool sorter_narrow_groups(Sorter *sorter, const OclProgram *kernels) {
    size_t limit = ocl_group_limit(kernels);
    if (limit >= sorter->device.max_group) return false;
    sorter_log(sorter, "a kernel allows only %zu work-items in a group", limit);
    sorter->device.max_group = limit;
    return true;
}
