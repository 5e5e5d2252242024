#include "caller.h"

#include "../support/test_device.h"
#include "../support/typed.h"

void fill_with_noise(void *bytes, size_t count, uint32_t seed) {
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        ((uint8_t *)bytes)[i] = (uint8_t)(seed >> 24);
    }
}

pixsort_array array_of(const void *samples, uint32_t channels) {
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = samples,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .channels = channels};
}

pixsort_recipe *recipe_of(const char *text) {
    pixsort_recipe *recipe;
    pixsort_error error;
    SUCCEED(pixsort_recipe_create(NULL, &recipe, &error));
    if (!set_typed(recipe, text, &error)) fail_msg("%s", error.message);
    return recipe;
}

Origins sort(pixsort_context *context, const pixsort_array *array, const pixsort_options *options) {
    Origins origins = {0};
    pixsort_error error;
    SUCCEED(pixsort_sort(context, array, options, origins.of, &error));
    assert_true(is_permutation(origins.of, (size_t)array->width * array->height));
    return origins;
}

bool is_permutation(const uint32_t *origins, size_t count) {
    bool *seen = test_calloc(count, sizeof *seen);
    size_t i = 0;
    for (; i < count && origins[i] < count && !seen[origins[i]]; i++) seen[origins[i]] = true;
    test_free(seen);
    return i == count;
}

bool same_origins(Origins a, Origins b) { return memcmp(a.of, b.of, sizeof a.of) == 0; }

size_t count_moved(Origins origins) {
    size_t moved = 0;
    for (size_t i = 0; i < CELLS; i++) moved += origins.of[i] != i;
    return moved;
}

pixsort_settings test_settings(void) { return on_test_device((pixsort_settings){0}); }

int open_context(void **state) {
    pixsort_settings settings = test_settings();
    pixsort_context *context;
    pixsort_error error;
    SUCCEED(pixsort_open(&settings, &context, &error));
    *state = context;
    return 0;
}

int close_context(void **state) {
    pixsort_close(*state);
    return 0;
}
