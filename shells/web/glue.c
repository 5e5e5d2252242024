// What engine/library.ts cannot do by calling pixsort.h directly: fill its structs, read them, and
// be its callbacks. A struct is read by giving its fields, in order, to the page.
#include <pixsort.h>

#include <stdlib.h>

#define EXPORT(type, name, ...)                                                                    \
    __attribute__((visibility("default"))) type name(__VA_ARGS__);                                 \
    type name(__VA_ARGS__)

// The page supplies these.
void page_give(const double *fields, size_t count);
int page_observe(uint32_t passes, uint32_t total_passes);

#define GIVE(...)                                                                                  \
    page_give((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define AT(pointer) ((uintptr_t)(pointer))

static pixsort_error error;
static pixsort_result result = {.size = sizeof result}; // of the last run

EXPORT(pixsort_error *, web_error, void) { return &error; }
EXPORT(void, web_give_error, void) {
    GIVE(error.status == PIXSORT_NO_MEMORY || error.status == PIXSORT_TOO_LARGE, AT(error.message));
}

// `depth` is as in a PNG, and 16 bits are big-endian. The caller frees the array, which may be
// NULL.
EXPORT(pixsort_array *, web_picture, const void *samples, uint32_t width, uint32_t height,
       uint32_t channels, uint32_t depth, const uint8_t *palette, uint32_t palette_size,
       const uint16_t *clear_colour) {
    pixsort_array *array = malloc(sizeof *array);
    if (array)
        *array = (pixsort_array){.size = sizeof *array,
                                 .samples = samples,
                                 .width = width,
                                 .height = height,
                                 .sample_type = depth == 16 ? PIXSORT_U16 : PIXSORT_U8,
                                 .channels = channels,
                                 .palette = palette,
                                 .palette_size = palette_size,
                                 .clear_colour = clear_colour,
                                 .bits = depth < 8 ? depth : 0,
                                 .is_big_endian = depth == 16};
    return array;
}

EXPORT(pixsort_array *, web_table, const float *values, uint32_t item_count, uint32_t channels) {
    pixsort_array *array = web_picture(values, 0, 0, channels, 8, NULL, 0, NULL);
    if (!array) return NULL;
    array->content = PIXSORT_NUMBERS;
    array->sample_type = PIXSORT_F32;
    array->item_count = item_count;
    return array;
}

// As web_picture takes them. A table's grid has a depth of 32.
EXPORT(void, web_give_array, const pixsort_array *array) {
    GIVE(AT(array->samples), array->width, array->height, array->channels,
         array->bits ? array->bits : 8U << array->sample_type, AT(array->palette),
         array->palette_size, AT(array->clear_colour));
}

// Those that a recipe saves, and whether each applies to the pixels of one picture.
EXPORT(void, web_give_options, void) {
    const pixsort_option *row;
    for (uint32_t i = 0; (row = pixsort_option_at(i)); i++)
        if (row->role == PIXSORT_ROLE_JOB)
            GIVE(AT(row->name), AT(row->help), AT(pixsort_option_group(row->group)), row->type,
                 AT(row->words), AT(row->placeholder), AT(row->default_value), row->least,
                 row->most,
                 row->applies_to & PIXSORT_FOR_PIXELS && row->applies_to & PIXSORT_FOR_COLOURS);
}

EXPORT(void, web_give_steps, const pixsort_history *history) {
    for (uint32_t i = 0; i < history->count; i++) GIVE(AT(history->steps[i].recipe));
}

EXPORT(void, web_give_facts, const pixsort_job *job) {
    const pixsort_facts *facts = pixsort_job_facts(job);
    GIVE(facts->width, facts->height, facts->columns, facts->rows, AT(facts->warning));
}

static int observe(void *user, pixsort_progress *progress) {
    (void)user;
    return page_observe(progress->passes, progress->total_passes);
}

EXPORT(pixsort_status, web_run, const pixsort_job *job, pixsort_context *context,
       uint32_t *origins) {
    return pixsort_job_run(job, context, observe, NULL, origins, &result, &error);
}

static int give_frame(void *user, const pixsort_array *frame, uint32_t count) {
    (void)user;
    while (count--) web_give_array(frame);
    return 1;
}

EXPORT(pixsort_status, web_film, const pixsort_job *job, pixsort_context *context,
       uint32_t *origins) {
    return pixsort_job_film(job, context, NULL, give_frame, NULL, origins, &result, &error);
}

// Why the last run changed nothing, or NULL.
EXPORT(const char *, web_explain, const pixsort_job *job, const uint32_t *origins) {
    static char why[PIXSORT_REASON_BYTES];
    return pixsort_job_explain(job, origins, &result, NULL, why) == PIXSORT_CHANGED ? NULL : why;
}
