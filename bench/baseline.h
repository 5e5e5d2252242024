// Runs another sorter for comparison.
#pragma once

#include "core/image.h"

// Runs `command IN.png OUT.png RADIUS PASSES cpu|gpu`, which must print JSON with "sort_seconds".
bool baseline_run(const char *command, const Image *image, uint32_t radius, uint32_t passes,
                  bool on_gpu, double *seconds, Error *error);
