#include "probe.h"

#include "check.h"
#include "device.h"

extern const char probe_source[];

Probe probe_open(pixsort_subgroups backend) {
    Sorter *sorter = device_open((pixsort_settings){.subgroups = backend});
    Error error;
    SUCCEED(opencl_count_lanes(sorter, &error));
    sorter->device.kind = DEVICE_GPU; // for work-groups of many items
    Tuning tuning =
        tuning_for(&sorter->device, backend, opencl_of(sorter)->lanes, PIXSORT_TILE_OFF);
    tuning_settle(&tuning, &sorter->device);
    return (Probe){.sorter = sorter, .tuning = tuning};
}

void probe_build(Probe *probe) {
    char options[BUILD_OPTIONS_SIZE];
    tuning_describe(&probe->tuning, &probe->sorter->device, options, sizeof options);
    Error error;
    probe->program = opencl_compile(probe->sorter, probe_source, options, &error);
    SUCCEED(probe->program);
}

void probe_close(Probe *probe) {
    opencl_free_kernels(probe->program);
    sorter_close(probe->sorter);
}

void probe_run(const Probe *probe, const char *kernel, size_t items,
               const DeviceArgument *arguments, DeviceBuffer *result, void *to, size_t bytes) {
    Sorter *sorter = probe->sorter;
    uint32_t group = probe->tuning.group;
    device_launch(sorter, probe->program,
                  (DeviceLaunch){kernel, divide_up(items, group), group, arguments});
    device_read(sorter, to, result, bytes);
    Error error;
    SUCCEED(device_finish(sorter, &error));
}
