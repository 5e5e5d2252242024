// Every refusal, and the structs of callers built against other versions. No kernel is built.
#include "caller.h"

#include <math.h>

static const uint8_t samples[CELLS * 8];
static pixsort_error error;

static void expect(pixsort_status status, pixsort_status wanted, const char *cause) {
    if (status != wanted) fail_msg("status %d, not %d, for \"%s\"", status, wanted, cause);
    assert_int_equal(error.status, wanted);
    if (!strstr(error.message, cause) || strchr(error.message, '\n'))
        fail_msg("\"%s\" should be one line with \"%s\"", error.message, cause);
    error = (pixsort_error){0};
}

static void invalid(pixsort_status status, const char *cause) {
    expect(status, PIXSORT_INVALID, cause);
}

static pixsort_status try_job(const pixsort_array *array, const pixsort_options *options) {
    pixsort_job *job = (pixsort_job *)&job;
    pixsort_status status = pixsort_job_create(array, options, &job, &error);
    assert_int_equal(job == NULL, status != PIXSORT_OK);
    pixsort_job_free(job);
    return status;
}

TEST(bad_arrays_are_refused_by_every_function) {
    const pixsort_array good = array_of(samples, 3);
    uint32_t origins[CELLS];
    uint8_t movable[CELLS];
    double distance;
#define REFUSED(change, cause)                                                                     \
    do {                                                                                           \
        pixsort_array array = good;                                                                \
        (void)(change);                                                                            \
        invalid(pixsort_sort(*state, &array, NULL, origins, &error), cause);                       \
        invalid(pixsort_find_movable(&array, NULL, movable, &error), cause);                       \
        invalid(pixsort_distance(&array, PIXSORT_SPACE_LAB, &distance, &error), cause);            \
        invalid(try_job(&good, OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &array)), cause);    \
    } while (0)
    REFUSED(array.size = 0, "pixsort_array.size");
    REFUSED(array.size = SIZE_MAX, "pixsort_array.size");
    REFUSED(array.samples = NULL, "samples");
    REFUSED(array.width = 0, "width");
    REFUSED(array.height = 0, "height");
    REFUSED(array.width = PIXSORT_MAX_SIDE + 1, "width");
    REFUSED(array.height = UINT32_MAX, "height");
    REFUSED(array.width = array.height = PIXSORT_MAX_SIDE, "134217728 cells");
    REFUSED((array.width = 16384, array.height = 8193), "134217728 cells");
    REFUSED(array.channels = 0, "channels");
    REFUSED(array.channels = 5, "channels");
    REFUSED(array.sample_type = 2, "sample_type");
    REFUSED(array.row_stride = 3 * WIDTH - 1, "row_stride");
    REFUSED(array.row_stride = 1 - 3 * WIDTH, "row_stride");
    REFUSED((array.sample_type = PIXSORT_U16, array.row_stride = 3 * WIDTH), "row_stride");
    REFUSED(array.row_stride = PTRDIFF_MAX, "row_stride");
    REFUSED(array.row_stride = PTRDIFF_MIN, "row_stride");
}

TEST(bad_options_are_refused_by_every_function) {
    enum { FIXED = PIXSORT_MODE_FIXED, RANGE = PIXSORT_MODE_RANGE, TARGET = PIXSORT_MODE_TARGET };
    const struct {
        const char *cause;
        const pixsort_options *options;
    } cases[] = {
        {"pixsort_options.size", &(pixsort_options){0}},
        {"mode", OPTIONS(.mode = 5)},
        {"radius", OPTIONS(.radius = 3)},
        {"radius", OPTIONS(.mode = TARGET, .radius = 3)},
        {"radius", OPTIONS(.mode = FIXED)},
        {"radius", OPTIONS(.mode = FIXED, .radius = PIXSORT_MAX_RADIUS + 1)},
        {"radius", OPTIONS(.mode = RANGE, .last_radius = 1)},
        {"last_radius", OPTIONS(.mode = RANGE, .radius = 3)},
        {"write 4:3", OPTIONS(.mode = RANGE, .radius = 3, .last_radius = 4)},
        {"last_radius", OPTIONS(.mode = FIXED, .radius = 3, .last_radius = 1)},
        {"--effort takes one of normal, fast, best", OPTIONS(.effort = 3)},
        {"effort", OPTIONS(.effort = PIXSORT_EFFORT_FAST, .has_iters = 1, .iters = 5)},
        {"effort", OPTIONS(.effort = PIXSORT_EFFORT_FAST, .mode = FIXED, .radius = 3)},
        {"has_iters", OPTIONS(.iters = 5)},
        {"has_iters", OPTIONS(.has_iters = 2)},
        {"iters", OPTIONS(.has_iters = 1, .iters = PIXSORT_MAX_ITERS + 1)},
        {"has_reach", OPTIONS(.reach = 5)},
        {"has_reach", OPTIONS(.has_reach = 5)},
        {"space", OPTIONS(.space = 3)},
        {"edges", OPTIONS(.edges = 3)},
        {"edges", OPTIONS(.mode = TARGET, .edges = PIXSORT_EDGES_WRAP)},
        {"--kernel needs a fixed", OPTIONS(.window = PIXSORT_WINDOW_BOX)},
        {"disc, box", OPTIONS(.mode = FIXED, .radius = 3, .window = 2)},
        {"translucent", OPTIONS(.translucent = 3)},
        {"layout", OPTIONS(.layout = 5)},
        {"--layout linear and --edges wrap",
         OPTIONS(.layout = PIXSORT_LAYOUT_LINEAR, .edges = PIXSORT_EDGES_WRAP)},
        {"layout", OPTIONS(.mode = FIXED, .radius = 3, .layout = PIXSORT_LAYOUT_RADIAL)},
        {"auto:1", OPTIONS(.angle = 1)},
        {"angle is -360.5", OPTIONS(.layout = PIXSORT_LAYOUT_LINEAR, .angle = -360.5)},
        {"linear:nan", OPTIONS(.layout = PIXSORT_LAYOUT_LINEAR, .angle = NAN)},
        {"reverse", OPTIONS(.reverse = 1)},
        {"strength", OPTIONS(.layout = PIXSORT_LAYOUT_RADIAL, .has_strength = 1, .strength = 101)},
        {"has_strength", OPTIONS(.layout = PIXSORT_LAYOUT_RADIAL, .strength = 50)},
        {"finish", OPTIONS(.finish = 2)},
        {"finish", OPTIONS(.mode = TARGET, .finish = PIXSORT_FINISH_CLEAN)},
        {"dither", OPTIONS(.dither = 1)},
        {"proximity", OPTIONS(.proximity = 1)},
        {"proximity", OPTIONS(.mode = TARGET, .proximity = 101)},
    };
    pixsort_array array = array_of(samples, 3);
    uint8_t movable[CELLS];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const pixsort_options *options = cases[i].options;
        invalid(try_job(&array, options), cases[i].cause);
        invalid(pixsort_check_size(*state, options, WIDTH, HEIGHT, &error), cases[i].cause);
        invalid(pixsort_prepare(*state, options, WIDTH, HEIGHT, &error), cases[i].cause);
        invalid(pixsort_find_movable(&array, options, movable, &error), cases[i].cause);
    }
}

TEST(the_ends_of_each_range_are_taken) {
    pixsort_array array = array_of(samples, 3);
    SUCCEED(try_job(&array, OPTIONS(.mode = PIXSORT_MODE_FIXED, .radius = PIXSORT_MAX_RADIUS)));
    SUCCEED(try_job(&array, OPTIONS(.mode = PIXSORT_MODE_RANGE, .radius = 1, .last_radius = 1)));
    SUCCEED(try_job(&array, OPTIONS(.has_iters = 1, .iters = PIXSORT_MAX_ITERS)));
    SUCCEED(try_job(&array, OPTIONS(.has_reach = 1, .reach = UINT32_MAX, .seed = UINT64_MAX)));
    SUCCEED(try_job(&array, OPTIONS(.has_reach = 1)));
}

TEST(a_target_goes_with_its_mode_and_fits_the_array) {
    pixsort_array array = array_of(samples, 3), target = array_of(samples, 1);
    SUCCEED(try_job(&array, OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &target)));
    invalid(try_job(&array, OPTIONS(.target = &target)), "PIXSORT_MODE_TARGET");
    invalid(try_job(&array, OPTIONS(.mode = PIXSORT_MODE_TARGET)), "--target has no array");
    target.height--;
    invalid(try_job(&array, OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &target)), "23x13");
}

TEST(a_guide_goes_with_a_full_sort_and_fits_the_array) {
    pixsort_array array = array_of(samples, 3), guide = array_of(samples, 2);
    SUCCEED(try_job(&array, OPTIONS(.guide = &guide, .has_strength = 1, .strength = 100)));
    invalid(try_job(&array, OPTIONS(.guide = &guide, .layout = PIXSORT_LAYOUT_RADIAL)), "guide");
    invalid(try_job(&array, OPTIONS(.guide = &guide, .mode = PIXSORT_MODE_FIXED, .radius = 1)),
            "guide");
    invalid(try_job(&array, OPTIONS(.has_strength = 1)), "needs --guide or --layout");
    guide.height--;
    invalid(try_job(&array, OPTIONS(.guide = &guide)), "the guide is 23x13");
}

TEST(sizes_past_the_limits_are_refused_ahead) {
    invalid(pixsort_check_size(*state, NULL, 0, 1, &error), "width");
    invalid(pixsort_check_size(*state, NULL, 1, PIXSORT_MAX_SIDE + 1, &error), "height");
    invalid(pixsort_prepare(*state, NULL, 16384, 8193, &error), "cells");
    SUCCEED(pixsort_check_size(*state, NULL, PIXSORT_MAX_SIDE, 1, &error));
}

static pixsort_status try_settings(pixsort_settings settings) {
    pixsort_context *context = (pixsort_context *)&context;
    settings.size = sizeof settings;
    pixsort_status status = pixsort_open(&settings, &context, &error);
    assert_null(context);
    return status;
}

TEST(bad_settings_are_refused) {
    pixsort_context *context;
    invalid(pixsort_open(&(pixsort_settings){0}, &context, &error), "pixsort_settings.size");
    invalid(try_settings((pixsort_settings){.device = 6}), "device");
    invalid(try_settings((pixsort_settings){.device = PIXSORT_DEVICE_BUILTIN, .tile = 8}),
            "OpenCL");
    invalid(try_settings((pixsort_settings){.device_index = 1}), "device_index");
    invalid(try_settings((pixsort_settings){.subgroups = 5}), "subgroups");
    invalid(try_settings((pixsort_settings){.tile = 12}), "tile");
    invalid(try_settings((pixsort_settings){.build = 3}), "build");
    invalid(try_settings((pixsort_settings){.reserved = 1}), "reserved");
    expect(try_settings((pixsort_settings){.device = PIXSORT_DEVICE_INDEX, .device_index = 999}),
           PIXSORT_NO_SUCH_DEVICE, "999");
}

TEST(missing_pointers_are_named) {
    pixsort_array array = array_of(samples, 3);
    uint32_t origins[CELLS];
    invalid(pixsort_list_devices(NULL, NULL, &error), "each");
    invalid(pixsort_open(NULL, NULL, &error), "context");
    invalid(pixsort_sort(NULL, &array, NULL, origins, &error), "context");
    invalid(pixsort_sort(*state, NULL, NULL, origins, &error), "array");
    invalid(pixsort_sort(*state, &array, NULL, NULL, &error), "origins");
    invalid(pixsort_check_size(NULL, NULL, 1, 1, &error), "context");
    invalid(pixsort_prepare(NULL, NULL, 1, 1, &error), "context");
    invalid(pixsort_job_create(&array, NULL, NULL, &error), "job");
    invalid(pixsort_job_fit_time(NULL, *state, 1, &error), "job");
    invalid(pixsort_job_run(NULL, *state, NULL, NULL, origins, NULL, &error), "job");
    invalid(pixsort_snapshot(NULL, &error), "progress");
    invalid(pixsort_snapshot(&(pixsort_progress){0}, &error), "progress");
    invalid(pixsort_find_movable(&array, NULL, NULL, &error), "movable");
    invalid(pixsort_distance(&array, PIXSORT_SPACE_LAB, NULL, &error), "distance");
    assert_int_equal(pixsort_sort(NULL, NULL, NULL, NULL, NULL), PIXSORT_INVALID);
    assert_string_equal(pixsort_device_name(NULL), "");
    assert_int_equal(pixsort_job_passes(NULL), 0);
    pixsort_close(NULL);
    pixsort_job_free(NULL);
}

TEST(the_other_arguments_are_checked) {
    pixsort_array array = array_of(samples, 3);
    uint32_t origins[CELLS];
    double distance;
    pixsort_job *job;
    SUCCEED(pixsort_job_create(&array, OPTIONS(.has_iters = 1), &job, &error));
    invalid(pixsort_job_fit_time(job, *state, 0, &error), "seconds");
    invalid(pixsort_job_fit_time(job, *state, NAN, &error), "seconds");
    invalid(pixsort_job_fit_time(job, *state, INFINITY, &error), "seconds");
    invalid(pixsort_job_run(job, *state, NULL, NULL, origins, &(pixsort_result){0}, &error),
            "pixsort_result.size");
    invalid(pixsort_distance(&array, (pixsort_space)3, &distance, &error), "space");
    pixsort_job_free(job);
}

TEST(success_leaves_the_error_alone) {
    pixsort_array array = array_of(samples, 3);
    error = (pixsort_error){99, "earlier"};
    assert_int_equal(try_job(&array, NULL), PIXSORT_OK);
    assert_int_equal(error.status, 99);
    assert_string_equal(error.message, "earlier");
}

// The structs of the first release, frozen. Each is on the heap, where a sanitizer sees its end.
TEST(a_caller_of_the_first_version_is_understood) {
    struct {
        size_t size;
        const void *samples;
        ptrdiff_t row_stride;
        const uint8_t *movable;
        uint32_t width, height, sample_type, channels;
    } *array = calloc(1, sizeof *array);
    struct {
        size_t size;
        const void *target;
        uint64_t seed;
        uint32_t mode, radius, last_radius, effort, has_iters, iters, has_reach, reach, space,
            edges, window, translucent;
    } *options = calloc(1, sizeof *options);
    struct {
        size_t size;
        uint64_t passes, swaps;
        double seconds;
    } *result = calloc(1, sizeof *result);
    if (!array || !options || !result) abort();
    *array = (__typeof__(*array)){sizeof *array, samples, .width = 1, .height = 1, .channels = 3};
    *options = (__typeof__(*options)){sizeof *options, .has_iters = 1, .iters = 77};
    *result = (__typeof__(*result)){sizeof *result, .swaps = 5};
    pixsort_job *job;
    uint32_t origin = 9;
    SUCCEED(pixsort_job_create((void *)array, (void *)options, &job, &error));
    SUCCEED(pixsort_job_run(job, *state, NULL, NULL, &origin, (void *)result, &error));
    assert_true(origin == 0 && result->passes == pixsort_job_passes(job) && result->swaps == 0);
    pixsort_job_free(job);

    options->size--; // older than any release
    invalid(try_job((void *)array, (void *)options), "pixsort_options.size");
    free(array);
    free(options);
    free(result);
}

TEST(a_later_caller_is_understood_unless_it_sets_a_later_field) {
#define LATER(type)                                                                                \
    struct {                                                                                       \
        type known;                                                                                \
        uint64_t field;                                                                            \
    }
    LATER(pixsort_array) array = {array_of(samples, 3), 0};
    LATER(pixsort_options) options = {{.size = sizeof options, .has_iters = 1}, 0};
    LATER(pixsort_settings) settings = {test_settings(), 0};
    LATER(pixsort_result) result = {{.size = sizeof result}, 123};
    array.known.size = sizeof array;
    settings.known.size = sizeof settings;
    pixsort_context *context;
    pixsort_job *job;
    uint32_t origins[CELLS];
    SUCCEED(pixsort_open(&settings.known, &context, &error));
    SUCCEED(pixsort_job_create(&array.known, &options.known, &job, &error));
    SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins, &result.known, &error));
    assert_true(result.known.size == sizeof result && result.field == 0);
    pixsort_job_free(job);
    pixsort_close(context);

    array.field = options.field = settings.field = 1ULL << 63;
    pixsort_array plain = array_of(samples, 3);
    invalid(try_job(&array.known, NULL), "later library");
    invalid(try_job(&plain, &options.known), "later library");
    invalid(pixsort_open(&settings.known, &context, &error), "later library");
}

int main(void) { return run_listed(open_context, close_context); }
