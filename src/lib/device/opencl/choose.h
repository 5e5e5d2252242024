// Finds the device that the settings ask for, and trusts none that has not passed a check.
#pragma once

#include "lib/device/opencl/sorter.h"

// Sets the sorter's device and back end. The first time for a device, this builds and runs kernels.
bool choose_device(Sorter *sorter, Error *error);
