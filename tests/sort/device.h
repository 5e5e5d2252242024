// The device under test, as the environment chooses it.
//
// PIXSORT_TEST_DEVICE   as --device takes it, in place of OpenCL's best device
// PIXSORT_TEST_REQUIRE  khr or ptx: lacking that back end is a failure, not a reason to skip
// PIXSORT_TEST_SMALL    1: only as much as a simulator can run
#pragma once

#include "lib/device/opencl/opencl.h"

enum { EXIT_SKIPPED = 77 }; // Meson's

bool small_run(void);

// Fills in the choice of device.
Sorter *device_open(pixsort_settings options);
Sorter *device_open_builtin(void);

// Ends the process, as skipped or failed, unless the device has this back end.
void device_need_backend(pixsort_subgroups backend);

// Ends the process if the name is unknown.
pixsort_subgroups backend_named(const char *name);

// A cmocka group's fixture: its state is one Sorter, whose programs serve every size.
int device_setup(void **state);
int device_teardown(void **state);
