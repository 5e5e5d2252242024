// Runs another sorter for comparison.
#pragma once

#include "base/image.h"
#include "bench/process.h"

// Runs `command IN.png OUT.png RADIUS PASSES cpu|gpu`, which must print JSON with "sort_seconds".
bool baseline_run_files(const char *command, const char *input, const char *output, uint32_t radius,
                        uint32_t passes, bool on_gpu, Process *process, Error *error);

// The same on an image in memory, for its time alone.
bool baseline_run(const char *command, const Image *image, uint32_t radius, uint32_t passes,
                  bool on_gpu, double *seconds, Error *error);
