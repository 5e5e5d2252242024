// Takes every file of a batch through load, run and store, with a thread for each stage. So one
// image is decoded and another encoded while a third is sorted, and no more are ever in memory.
#pragma once

#include "cli/files/files.h"
#include "cli/report/console.h"

// Reports its own failures. After a signal it does not return: the process ends within it.
Status pipeline_run(const Command *command, const Batch *batch, Console *console);
