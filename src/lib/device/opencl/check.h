// A small sum with a known answer, which a device must get right before it sorts.
#pragma once

#include "lib/device/opencl/queue.h"

extern const char check_source[];

// Fails if the device cannot build or run the check. Otherwise `mistake` names what it got wrong,
// or is NULL.
bool check_device(OclQueue *queue, const OclDevice *device, const char **mistake, Error *error);
