// The middle stage: sorts one task on the device, watched by the bar, the recording, --save-every
// and signals.
#pragma once

#include "cli/batch/device.h"
#include "cli/job/task.h"
#include "cli/report/console.h"

// Sets the task's result and outcome, and frees its job. The task is one of `batch`. `last` is
// kept from one task to the next, for clip_follow.
void run_task(Task *task, const Batch *batch, Image *last, Device *device, Console *console);
