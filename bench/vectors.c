#include "bench/vectors.h"

#include "base/base.h"
#include "base/maths.h"
#include "formats/read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Noise whose channels fall off in variance, as the main axes of real data do.
static bool make_table(size_t count, uint32_t channels, Table *table, Error *error) {
    float *values = allocate(count * channels, sizeof *values, error);
    *table = (Table){.count = count, .channels = channels, .values = values};
    Random random = random_for(count, channels);
    for (size_t i = 0; values && i < count * channels; i++)
        values[i] = (float)random_below(&random, 1000) / sqrtf((float)(i % channels + 1));
    return values != NULL;
}

static bool sort_once(pixsort_context *context, const pixsort_array *array, uint32_t *origins,
                      pixsort_result *result, Error *error) {
    pixsort_job *job = NULL;
    bool ok = !pixsort_job_create(array, NULL, &job, error) &&
              !pixsort_job_run(job, context, NULL, NULL, origins, result, error);
    pixsort_job_free(job);
    return ok;
}

static bool print_row(pixsort_context *context, const Table *table, const char *name,
                      uint32_t repeats, Error *error) {
    uint32_t count = (uint32_t)table->count, width = integer_sqrt(count - 1) + 1;
    pixsort_array array = {sizeof array,
                           table->values,
                           .width = width,
                           .height = (uint32_t)divide_up(count, width),
                           .sample_type = table->precise ? PIXSORT_F64 : PIXSORT_F32,
                           .channels = table->channels,
                           .content = PIXSORT_NUMBERS,
                           .item_count = count};
    size_t cells = (size_t)array.width * array.height;
    uint32_t *origins = allocate(cells, sizeof *origins, error);
    pixsort_result result = {.size = sizeof result};
    double seconds = INFINITY, distance = 0;
    bool ok = origins != NULL;
    for (uint32_t i = 0; ok && i < repeats; i++) {
        ok = sort_once(context, &array, origins, &result, error);
        seconds = fmin(seconds, result.seconds);
    }
    for (size_t i = count; ok && i < cells; i++) origins[i] = PIXSORT_EMPTY;
    array.items = origins;
    ok = ok && !pixsort_distance(&array, 0, &distance, error);
    if (ok)
        printf("%9u %8u %8u %8.3f %10.5g  %s\n", count, table->channels, (unsigned)result.passes,
               seconds, distance, name);
    (void)fflush(stdout);
    free(origins);
    return ok;
}

bool vectors_print(const CommandTables *tables, const pixsort_settings *device, Error *error) {
    static const uint32_t made[][2] = {{1024, 784}, {10000, 50}, {65536, 12}, {1000000, 14}};
    pixsort_settings settings = *device;
    settings.size = sizeof settings;
    pixsort_context *context;
    if (pixsort_open(&settings, &context, error)) return false;
    printf("On %s\n    items channels   passes   sort s   distance\n",
           pixsort_device_name(context));
    size_t files = tables->photograph_count;
    bool ok = true;
    for (size_t i = 0; ok && i < (files ? files : COUNT_OF(made)); i++) {
        Table table = {0};
        const char *name = files ? tables->photographs[i] : "noise";
        ok = (files ? table_read(name, NULL, &table, error)
                    : make_table(divide_up(made[i][0], (uint64_t)tables->shrink * tables->shrink),
                                 made[i][1], &table, error)) &&
             print_row(context, &table, name, tables->repeats, error);
        table_free(&table);
    }
    pixsort_close(context);
    return ok;
}
