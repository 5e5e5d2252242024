// Sorts an array of random colours with libpixsort, and checks the result.
//
//     cc sort_array.c $(pkg-config --cflags --libs pixsort) && ./a.out
#include <pixsort.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, CELLS = WIDTH * HEIGHT, CHANNELS = 3 };

static uint8_t colours[CELLS][CHANNELS], sorted[CELLS][CHANNELS];
static uint32_t origins[CELLS];

static void make_noise(void) {
    uint32_t state = 1;
    for (int cell = 0; cell < CELLS; cell++)
        for (int channel = 0; channel < CHANNELS; channel++) {
            state = state * 1664525 + 1013904223;
            colours[cell][channel] = (uint8_t)(state >> 24);
        }
}

static int is_permutation(void) {
    uint8_t seen[CELLS] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        if (origins[cell] >= CELLS || seen[origins[cell]]++) return 0;
    return 1;
}

static int fail(const char *message) {
    (void)fprintf(stderr, "sort_array: %s\n", message);
    return EXIT_FAILURE;
}

int main(void) {
    make_noise();
    // Each struct states its size, and every field that is left out has its default.
    pixsort_array array = {.size = sizeof array,
                           .samples = colours,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .channels = CHANNELS};
    pixsort_options options = {.size = sizeof options, .effort = PIXSORT_EFFORT_FAST, .seed = 7};
    pixsort_error error;

    pixsort_init(); // optional: it finds OpenCL a cache where the usual one is not writable
    pixsort_context *context;
    if (pixsort_open(NULL, &context, &error) != PIXSORT_OK) return fail(error.message);
    printf("pixsort %s on %s\n", pixsort_version(), pixsort_device_name(context));
    pixsort_status status = pixsort_sort(context, &array, &options, origins, &error);
    pixsort_close(context);
    if (status != PIXSORT_OK) return fail(error.message);
    if (!is_permutation()) return fail("the result is not a permutation");

    // The library only reads the array. Moving its cells, or whatever goes with them, is up to us.
    for (int cell = 0; cell < CELLS; cell++) memcpy(sorted[cell], colours[origins[cell]], CHANNELS);

    double before, after;
    pixsort_array result = array;
    result.samples = sorted;
    if (pixsort_distance(&array, PIXSORT_SPACE_LAB, &before, &error) != PIXSORT_OK ||
        pixsort_distance(&result, PIXSORT_SPACE_LAB, &after, &error) != PIXSORT_OK)
        return fail(error.message);
    printf("neighbours were %.1f apart, and are %.1f apart\n", before, after);
    return after < before / 3 ? EXIT_SUCCESS : fail("the result is not smooth");
}
