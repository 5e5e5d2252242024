// Trials that a device must pass before it sorts. Each is held once for each device, driver and
// version of pixsort, and its verdict is kept in the user's cache.
#pragma once

#include "lib/device/device.h"

// Whether it gets a small sum with a known answer right.
bool check_answers(Sorter *sorter, Error *error);

// Whether it can build the kernels of an ordinary sort.
bool check_builds(Sorter *sorter, Error *error);
