// The first stage: reads an input, and finds all that can go wrong before the sort.
#pragma once

#include "cli/batch/device.h"
#include "cli/job/arrange.h"
#include "cli/job/clip.h"

// Starts `device` as soon as the size is known, and sets the task's outcome. `clip` is NULL
// without --sequence.
void load_task(Task *task, Aids *aids, Clip *clip, Device *device);
