#include "sorting.h"

#include "check.h"
#include "formats/read.h"
#include "test_device.h"

static pixsort_context *context;

int sorting_open(__attribute__((unused)) void **state) {
    pixsort_settings settings = on_test_device((pixsort_settings){.build = PIXSORT_BUILD_GENERAL});
    pixsort_error error;
    SUCCEED(pixsort_open(&settings, &context, &error) == PIXSORT_OK);
    return 0;
}

int sorting_close(__attribute__((unused)) void **state) {
    pixsort_close(context);
    return 0;
}

pixsort_array array_of(const uint8_t *samples, uint32_t width, uint32_t height) {
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = samples,
                           .width = width,
                           .height = height,
                           .channels = CHANNELS};
}

pixsort_array picture(const char *file) {
    Picture read;
    pixsort_error error;
    CHECK(input_read(file, &read, &error), "cannot read %s; run this test from data/", file);
    Image *image = &read.image;
    REQUIRE(image->colour == COLOUR_RGB && image->depth == 8);
    pixsort_array array = array_of(image->samples, image->width, image->height);
    image->samples = NULL;
    picture_free(&read);
    return array;
}

uint32_t *origins_of(const pixsort_array *array, pixsort_options options) {
    uint32_t *origins = zeroed(cells_of(array), sizeof *origins);
    pixsort_error error;
    options.size = sizeof options;
    SUCCEED(pixsort_sort(context, array, &options, origins, &error) == PIXSORT_OK);
    return origins;
}

// It frees the origins.
static pixsort_array permuted(const pixsort_array *array, uint32_t *origins) {
    size_t bytes = (size_t)array->channels * (array->sample_type == PIXSORT_U16 ? 2 : 1);
    const uint8_t *from = array->samples;
    uint8_t *to = zeroed(cells_of(array), bytes);
    for (size_t i = 0; i < cells_of(array); i++)
        memcpy(to + i * bytes, from + origins[i] * bytes, bytes);
    free(origins);
    pixsort_array result = *array;
    result.samples = to;
    return result;
}

pixsort_array sorted(const pixsort_array *array, pixsort_options options) {
    return permuted(array, origins_of(array, options));
}

pixsort_array sorted_after(const pixsort_array *array, const pixsort_array *previous,
                           pixsort_options options) {
    uint32_t *origins = zeroed(cells_of(array), sizeof *origins);
    pixsort_error error;
    pixsort_job *job;
    options.size = sizeof options;
    SUCCEED(pixsort_job_create(array, &options, &job, &error) == PIXSORT_OK);
    SUCCEED(pixsort_job_follow(job, previous, &error) == PIXSORT_OK);
    SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins, NULL, &error) == PIXSORT_OK);
    pixsort_job_free(job);
    return permuted(array, origins);
}

void array_free(const pixsort_array *array) { free((void *)array->samples); }

double distance_of(const pixsort_array *array, pixsort_space space) {
    double distance = 0;
    pixsort_error error;
    SUCCEED(pixsort_distance(array, space, &distance, &error) == PIXSORT_OK);
    return distance;
}
