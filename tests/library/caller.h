// What the library's tests share. Nothing here or in them comes from src.
#pragma once

#include "../support/listed.h"

#include <pixsort.h>

#include <stdbool.h>
#include <string.h>

// For a call that reports to a local `error`.
#define SUCCEED(call)                                                                              \
    do {                                                                                           \
        if ((call) != PIXSORT_OK) fail_msg("%s", error.message);                                   \
    } while (0)

#define OPTIONS(...) (&(pixsort_options){.size = sizeof(pixsort_options), __VA_ARGS__})

// Short, and served by the kernels of every other full sort.
#define QUICK(...) OPTIONS(.has_iters = 1, .iters = PASSES, __VA_ARGS__)

enum { WIDTH = 23, HEIGHT = 14, CELLS = WIDTH * HEIGHT, PASSES = 300 };

typedef struct {
    uint32_t of[CELLS];
} Origins;

void fill_with_noise(void *bytes, size_t count, uint32_t seed);

// WIDTH by HEIGHT, of 8 bits and with no gaps.
pixsort_array array_of(const void *samples, uint32_t channels);

// Of options as a user would type them. Fails the test unless they are taken.
pixsort_recipe *recipe_of(const char *text);

// Fails the test unless the sort succeeds with a permutation.
Origins sort(pixsort_context *context, const pixsort_array *array, const pixsort_options *options);

bool is_permutation(const uint32_t *origins, size_t count);
bool same_origins(Origins a, Origins b);
size_t count_moved(Origins origins);

// The default device, or the one that PIXSORT_TEST_DEVICE names.
pixsort_settings test_settings(void);

// A cmocka group's fixture: its state is a context.
int open_context(void **state);
int close_context(void **state);
