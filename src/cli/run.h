// The middle stage: sorts one task on the device, watched by the bar, the recording, --save-every
// and signals.
#pragma once

#include "cli/console.h"
#include "cli/device.h"
#include "cli/task.h"

// Sets the task's result and outcome, and frees its job. The task is one of `plan`.
void run_task(Task *task, const Plan *plan, Device *device, Console *console);
