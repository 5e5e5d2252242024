// PIXSORT_TEST_DEVICE, which takes whatever --device does. It needs only pixsort.h.
#pragma once

#include "pixsort.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// `settings`, with that device in place of their own if it is set.
static inline pixsort_settings on_test_device(pixsort_settings settings) {
    static const char *const words[] = {[PIXSORT_DEVICE_GPU] = "gpu",
                                        [PIXSORT_DEVICE_CPU] = "cpu",
                                        [PIXSORT_DEVICE_BUILTIN] = "builtin",
                                        [PIXSORT_DEVICE_OPENCL] = "opencl"};
    const char *given = getenv("PIXSORT_TEST_DEVICE");
    settings.size = sizeof settings;
    if (!given || !*given) return settings;
    char *end;
    settings.device = PIXSORT_DEVICE_INDEX;
    settings.device_index = (uint32_t)strtoul(given, &end, 10);
    for (uint32_t i = 0; i < sizeof words / sizeof *words; i++)
        if (words[i] && strcmp(given, words[i]) == 0) settings.device = i;
    if (settings.device != PIXSORT_DEVICE_INDEX || !*end) return settings;
    (void)fprintf(stderr, "PIXSORT_TEST_DEVICE is %s, which --device does not take\n", given);
    exit(EXIT_FAILURE);
}
