// PIXSORT_TEST_DEVICE, which takes whatever --device does. It needs only pixsort.h.
#pragma once

#include "pixsort.h"

#include <stdio.h>
#include <stdlib.h>

// `settings`, with that device in place of their own if it is set.
static inline pixsort_settings on_test_device(pixsort_settings settings) {
    const char *given = getenv("PIXSORT_TEST_DEVICE");
    settings.size = sizeof settings;
    if (!given || !*given) return settings;
    pixsort_recipe *recipe = NULL;
    pixsort_error error;
    if (pixsort_recipe_create(NULL, &recipe, &error) ||
        pixsort_recipe_set(recipe, "device", given, &error)) {
        (void)fprintf(stderr, "PIXSORT_TEST_DEVICE: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
    pixsort_settings named = {.size = sizeof named};
    pixsort_recipe_settings(recipe, &named);
    pixsort_recipe_free(recipe);
    settings.device = named.device;
    settings.device_index = named.device_index;
    return settings;
}
