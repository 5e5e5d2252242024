#include "device.h"

#include "check.h"
#include "test_device.h"

#include <stdio.h>

static bool variable_is(const char *name, const char *value) {
    const char *found = getenv(name);
    return found && strcmp(found, value) == 0;
}

bool small_run(void) { return variable_is("PIXSORT_TEST_SMALL", "1"); }

Sorter *device_open(pixsort_settings options) {
    options.device = PIXSORT_DEVICE_OPENCL;
    options = on_test_device(options);
    Error error;
    Sorter *sorter = sorter_open(&options, &error);
    SUCCEED(sorter);
    return sorter;
}

Sorter *device_open_builtin(void) {
    Error error;
    Sorter *sorter = sorter_open(&(pixsort_settings){.device = PIXSORT_DEVICE_BUILTIN}, &error);
    SUCCEED(sorter);
    printf("%s\n", sorter->device.name);
    return sorter;
}

void device_need_backend(pixsort_subgroups backend) {
    Sorter *sorter = device_open((pixsort_settings){0});
    const DeviceInfo *device = &sorter->device;
    const char *name = backend_name(backend);
    bool lacks = (backend == PIXSORT_SUBGROUPS_KHR && !device->has_khr_subgroups) ||
                 (backend == PIXSORT_SUBGROUPS_PTX && !device->has_ptx);
    printf("%s %s the back end %s\n", device->name, lacks ? "lacks" : "has", name);
    sorter_close(sorter);
    if (lacks) exit(variable_is("PIXSORT_TEST_REQUIRE", name) ? EXIT_FAILURE : EXIT_SKIPPED);
}

pixsort_subgroups backend_named(const char *name) {
    for (pixsort_subgroups backend = PIXSORT_SUBGROUPS_EMULATED; backend <= PIXSORT_SUBGROUPS_OFF;
         backend++)
        if (strcmp(backend_name(backend), name) == 0) return backend;
    (void)fprintf(stderr, "there is no back end called %s\n", name);
    exit(EXIT_FAILURE);
}

int device_setup(void **state) {
    *state = device_open((pixsort_settings){.build = PIXSORT_BUILD_GENERAL});
    return 0;
}

int device_teardown(void **state) {
    sorter_close(*state);
    return 0;
}
