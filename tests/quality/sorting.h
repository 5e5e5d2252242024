// Sorting through the library's header, on one context.
#pragma once

#include "pixsort.h"

enum { CHANNELS = 3 };

// A cmocka group's fixture.
int sorting_open(void **state);
int sorting_close(void **state);

// Of 8-bit RGB.
pixsort_array array_of(const uint8_t *samples, uint32_t width, uint32_t height);

// These give an array for array_free.
pixsort_array picture(const char *file);
pixsort_array sorted(const pixsort_array *array, pixsort_options options);
pixsort_array sorted_after(const pixsort_array *array, const pixsort_array *previous,
                           pixsort_options options);
void array_free(const pixsort_array *array);

// For the caller to free.
uint32_t *origins_of(const pixsort_array *array, pixsort_options options);

double distance_of(const pixsort_array *array, pixsort_space space);

static inline size_t cells_of(const pixsort_array *array) {
    return (size_t)array->width * array->height;
}
