// Chooses the device and its back end.
#include "sort/sorter.h"

#include "sort/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *backend_name(Subgroups backend) {
    static const char *const names[] = {[SUBGROUPS_AUTO] = "auto",
                                        [SUBGROUPS_EMULATED] = "emulated",
                                        [SUBGROUPS_KHR] = "khr",
                                        [SUBGROUPS_PTX] = "ptx",
                                        [SUBGROUPS_OFF] = "off"};
    return names[backend];
}

void sorter_log(const Sorter *sorter, const char *format, ...) {
    if (!sorter->options.log) return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sorter->options.log(sorter->options.log_context, line);
}

bool sorter_list_devices(void (*each)(void *context, const DeviceListing *device), void *context,
                         Error *error) {
    static const char *const kinds[] = {
        [OCL_GPU] = "gpu", [OCL_CPU] = "cpu", [OCL_OTHER] = "other"};
    OclDevices found;
    if (!ocl_find_devices(&found, error)) return false;
    for (uint32_t i = 0; i < found.count; i++) {
        const OclDevice *device = &found.devices[i];
        each(context, &(DeviceListing){i, kinds[device->kind], device->name, device->platform,
                                       device->memory_bytes});
    }
    return true;
}

static uint32_t first_of_kind(const OclDevices *found, OclKind kind) {
    uint32_t index = 0;
    while (index < found->count && found->devices[index].kind != kind) index++;
    return index;
}

static bool choose_device(const SorterOptions *options, OclDevice *device, Error *error) {
    OclDevices found;
    if (!ocl_find_devices(&found, error)) return false;
    uint32_t gpu = first_of_kind(&found, OCL_GPU), cpu = first_of_kind(&found, OCL_CPU);
    uint32_t any = gpu < found.count ? gpu : cpu < found.count ? cpu : 0;
    uint32_t choices[] = {[DEVICE_ANY] = any,
                          [DEVICE_GPU] = gpu,
                          [DEVICE_CPU] = cpu,
                          [DEVICE_INDEX] = options->device_index};
    uint32_t index = choices[options->device];
    if (index < found.count) {
        *device = found.devices[index];
        return true;
    }
    if (options->device == DEVICE_INDEX)
        return FAIL(error, "there is no OpenCL device %u; choose one from --list-devices", index);
    return FAIL(error, "OpenCL found no %s; install %s, or choose a device from --list-devices",
                options->device == DEVICE_GPU ? "GPU" : "CPU device",
                options->device == DEVICE_GPU ? "its driver" : "pocl-opencl-icd");
}

static bool choose_backend(Sorter *sorter, Error *error) {
    const OclDevice *device = &sorter->device;
    Subgroups asked = sorter->options.subgroups;
    if ((asked == SUBGROUPS_KHR && !device->has_khr_subgroups) ||
        (asked == SUBGROUPS_PTX && !device->has_ptx))
        return FAIL(error,
                    "%s lacks the %s subgroup back end, which needs %s; use --subgroups auto",
                    device->name, backend_name(asked),
                    asked == SUBGROUPS_KHR ? "cl_khr_subgroup_shuffle and cl_khr_subgroup_ballot"
                                           : "NVIDIA's driver");
    sorter->backend = asked == SUBGROUPS_AUTO ? tuning_best_backend(device) : asked;
    return true;
}

Sorter *sorter_open(const SorterOptions *options, Error *error) {
    Sorter *sorter = allocate(1, sizeof *sorter, error);
    if (!sorter) return NULL;
    sorter->options = *options;
    if (!choose_device(options, &sorter->device, error) || !choose_backend(sorter, error)) {
        sorter_close(sorter);
        return NULL;
    }
    sorter_log(sorter, "device: %s (%s)", sorter->device.name, sorter->device.platform);
    sorter_log(sorter, "subgroups: %s", backend_name(sorter->backend));
    return sorter;
}

void sorter_close(Sorter *sorter) {
    if (!sorter) return;
    for (size_t i = 0; i < KEPT_PROGRAMS; i++) ocl_program_free(sorter->programs[i].program);
    ocl_queue_close(sorter->queue);
    free(sorter);
}

const char *sorter_device_name(const Sorter *sorter) { return sorter->device.name; }

// OpenCL 1.2 has no call that tells the width of a khr subgroup, so a kernel reports it.
static bool probe_lanes(Sorter *sorter, Error *error) {
    OclProgram *program = ocl_build(sorter->queue,
                                    "kernel void probe(global uint *to) {"
                                    "    atomic_max(to, get_sub_group_local_id() + 1);"
                                    "}",
                                    program_language(sorter), error);
    if (!program) return false;
    uint32_t lanes = 0;
    OclBuffer *result = ocl_buffer(sorter->queue, sizeof lanes, NULL);
    ocl_launch(
        sorter->queue, program,
        (OclLaunch){"probe", 1, MIN(sorter->device.max_group, 32), OCL_ARGS(OCL_ARG(result))});
    ocl_read(sorter->queue, &lanes, result, sizeof lanes);
    bool ok = ocl_finish(sorter->queue, error);
    ocl_buffer_free(result);
    ocl_program_free(program);
    if (ok) sorter->device_lanes = lanes;
    return ok;
}

bool sorter_start(Sorter *sorter, Error *error) {
    if (!sorter->queue) sorter->queue = ocl_queue_open(&sorter->device, error);
    if (!sorter->queue) return false;
    if (sorter->backend != SUBGROUPS_KHR) sorter->device_lanes = 32;
    return sorter->device_lanes || probe_lanes(sorter, error);
}
