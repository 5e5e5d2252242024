// The first stage: reads an input, and finds all that can go wrong before the sort.
#pragma once

#include "cli/batch/device.h"
#include "cli/job/arrange.h"

// Starts `device` as soon as the size is known, and sets the task's outcome.
void load_task(Task *task, Aids *aids, Device *device);
