// The entry points of the frei0r filter. An instance holds only its size and its parameters, and
// each frame gets all else afresh. So a frame depends on no other, and any threads may call at
// once.

// Nothing else is exported.
#pragma GCC visibility push(default)
#include <frei0r.h>
#pragma GCC visibility pop

#include "parameters.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned width, height;
    _Atomic double values[PARAMETER_COUNT];
    atomic_bool has_complained;
} Filter;

typedef struct {
    pixsort_array input;
    double values[PARAMETER_COUNT];
    pixsort_array *result; // NULL after a failure
    pixsort_error error;
} Frame;

// Hosts call these for each use of the filter, and not once as frei0r.h says.
int f0r_init(void) { return 1; }
void f0r_deinit(void) {}

void f0r_get_plugin_info(f0r_plugin_info_t *info) {
    if (!info) return;
    // The version is that of the parameters. Editors pick their controls by it.
    *info = (f0r_plugin_info_t){
        .name = "pixsort",
        .author = "The pixsort authors",
        .plugin_type = F0R_PLUGIN_TYPE_FILTER,
        .color_model = F0R_COLOR_MODEL_RGBA8888,
        .frei0r_version = FREI0R_MAJOR_VERSION,
        .major_version = 1,
        .minor_version = 0,
        .num_params = PARAMETER_COUNT,
        .explanation = "Sorts the pixels into streaks, or into smooth fields of colour",
    };
}

static bool is_parameter(int index) { return index >= 0 && index < PARAMETER_COUNT; }

void f0r_get_param_info(f0r_param_info_t *info, int param_index) {
    if (info && is_parameter(param_index)) *info = parameters[param_index].info;
}

f0r_instance_t f0r_construct(unsigned width, unsigned height) {
    Filter *filter = malloc(sizeof *filter);
    if (!filter) return NULL;
    filter->width = width;
    filter->height = height;
    for (int i = 0; i < PARAMETER_COUNT; i++) atomic_init(&filter->values[i], parameters[i].usual);
    atomic_init(&filter->has_complained, false);
    return filter;
}

void f0r_destruct(f0r_instance_t instance) { free(instance); }

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    Filter *filter = instance;
    if (filter && param && is_parameter(param_index))
        filter->values[param_index] = parameter_read(&parameters[param_index], param);
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    Filter *filter = instance;
    if (filter && param && is_parameter(param_index))
        parameter_write(&parameters[param_index], filter->values[param_index], param);
}

static bool check_words(Frame *frame) {
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        if (!parameters[i].words || frame->values[i] != UNKNOWN_WORD) continue;
        (void)snprintf(frame->error.message, sizeof frame->error.message, "'%s' takes %s",
                       parameters[i].info.name, parameters[i].info.explanation);
        return false;
    }
    return true;
}

// OpenCL is never loaded. A runtime may install signal handlers, bring a second LLVM into the
// process, or abort when memory is short, and a driver's crash would be the editor's.
static void *sort_frame(void *argument) {
    static const pixsort_settings settings = {.size = sizeof settings,
                                              .device = PIXSORT_DEVICE_BUILTIN};
    Frame *frame = argument;
    pixsort_error *error = &frame->error;
    pixsort_recipe *recipe = NULL;
    pixsort_context *context = NULL;
    (void)fesetenv(FE_DFL_ENV);
    if (check_words(frame) && !pixsort_recipe_create(NULL, &recipe, error) &&
        values_fill_recipe(frame->values, recipe, error) &&
        (!values_need_device(frame->values) || !pixsort_open(&settings, &context, error)))
        pixsort_apply(context, recipe, &frame->input, &frame->result, error);
    pixsort_close(context);
    pixsort_recipe_free(recipe);
    return NULL;
}

// The host's thread may have less stack than a sort needs, or another way of rounding.
static void sort_on_own_thread(Frame *frame) {
    enum { STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    pthread_t thread;
    strcpy(frame->error.message, "no thread could be started; close other programs");
    if (pthread_attr_init(&attributes)) return;
    if (!pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
        !pthread_create(&thread, &attributes, sort_frame, frame))
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t *inframe, uint32_t *outframe) {
    (void)time;
    Filter *filter = instance;
    if (!filter || !inframe || !outframe) return;
    Frame frame = {.input = {.size = sizeof frame.input,
                             .samples = inframe,
                             .width = filter->width,
                             .height = filter->height,
                             .channels = 4}};
    for (int i = 0; i < PARAMETER_COUNT; i++) frame.values[i] = filter->values[i];
    if (values_move_pixels(frame.values)) {
        sort_on_own_thread(&frame);
        // frei0r has no way to report a failure.
        if (!frame.result && !atomic_exchange(&filter->has_complained, true))
            (void)fprintf(stderr, "pixsort: leaving frames unsorted: %s\n", frame.error.message);
    }
    memmove(outframe, frame.result ? frame.result->samples : inframe,
            sizeof *outframe * filter->width * filter->height);
    pixsort_array_free(frame.result);
}
