// Sorts a picture of random colours with libpixsort, and checks the result.
//
//     cc sort_array.c $(pkg-config --cflags --libs pixsort) && ./a.out
#include <pixsort.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 48, CHANNELS = 3 };

static uint8_t colours[WIDTH * HEIGHT * CHANNELS];

static void make_noise(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof colours; i++) {
        state = state * 1664525 + 1013904223;
        colours[i] = (uint8_t)(state >> 24);
    }
}

int main(void) {
    make_noise();
    // A struct states its size, and every field that is left out has its default.
    pixsort_array input = {.size = sizeof input,
                           .samples = colours,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .channels = CHANNELS};
    pixsort_recipe *recipe = NULL;
    pixsort_context *context = NULL;
    pixsort_array *result = NULL;
    pixsort_error error;
    double before = 0, after = 0;

    pixsort_init();
    // Success is zero, so the first failure ends the chain.
    int failed = pixsort_recipe_create(NULL, &recipe, &error) ||
                 pixsort_recipe_set(recipe, "effort", "fast", &error) ||
                 pixsort_recipe_set(recipe, "layout", "linear:90", &error) ||
                 pixsort_open(NULL, &context, &error) ||
                 pixsort_apply(context, recipe, &input, &result, &error) ||
                 pixsort_distance(&input, PIXSORT_SPACE_LAB, &before, &error) ||
                 pixsort_distance(result, PIXSORT_SPACE_LAB, &after, &error);
    if (failed) {
        (void)fprintf(stderr, "sort_array: %s\n", error.message);
    } else {
        char text[PIXSORT_RECIPE_BYTES];
        pixsort_recipe_save(recipe, text);
        printf("%s, on %s\n", text, pixsort_device_name(context));
        printf("neighbours were %.1f apart, and are %.1f apart\n", before, after);
    }
    pixsort_array_free(result);
    pixsort_close(context);
    pixsort_recipe_free(recipe);
    return failed || after > before / 3 ? EXIT_FAILURE : EXIT_SUCCESS;
}
