// Pins how good each mode's result is, as a caller of the library sees it: test_pinned [PATTERN].
// The C reference follows the host's schedule, so only figures like these show a bad schedule.
//
// Each case prints what it measured. After a change that improves the method, copy those into PINS.
#include "base/maths.h"
#include "check.h"
#include "sorting.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *name;
    double figure; // between neighbours, in the sort's space; or from the target, in RGB
    double margin; // per cent by which a result may be worse; above what another seed changes
    const char *file, *target; // in data/
    uint32_t noise;            // with no file, the side of a square of noise
    pixsort_options options;
} Pin;

#define RGB .space = PIXSORT_SPACE_RGB
#define RANGE(first, last) .mode = PIXSORT_MODE_RANGE, .radius = (first), .last_radius = (last)
#define FIXED(size, passes)                                                                        \
    .mode = PIXSORT_MODE_FIXED, .radius = (size), .has_iters = 1, .iters = (passes)
#define TARGET .mode = PIXSORT_MODE_TARGET, RGB

// sample.png and the noise of 400 are sorted by a ladder. A reach rules that out, and leaves the
// heat for images above 2^17 pixels to be seen. Seeds differ on such noise by a tenth of a per
// cent.
// clang-format off
static const Pin PINS[] = {
    {"full sample",        0.5693, 2.0, "sample.png", .options = {0}},
    {"full large noise",   5.8609, 0.5, .noise = 400, .options = {RGB}},
    {"full large reach",   5.9223, 0.5, .noise = 400, .options = {RGB, .has_reach = 1, .reach = 398}},
    {"full long",          9.5259, 1.0, .noise = 180, .options = {RGB, .has_iters = 1, .iters = 12000}},
    {"full small",         1.4723, 2.0, "small.png",  .options = {0}},
    {"full small noise",  12.1238, 1.5, .noise = 128, .options = {RGB}},
    {"full fast",         12.5254, 1.5, .noise = 128, .options = {RGB, .effort = PIXSORT_EFFORT_FAST}},
    {"range 16:1",        18.1293, 2.0, .noise = 128, .options = {RGB, RANGE(16, 1)}},
    {"range 12:3",         2.8604, 2.0, "small.png",  .options = {RANGE(12, 3)}},
    {"fixed 3 sample",     2.3112, 3.0, "sample.png", .options = {FIXED(3, 1000)}},
    {"fixed 3 noise",     41.7441, 3.0, .noise = 128, .options = {RGB, FIXED(3, 1000)}},
    {"fixed 12",           6.6833, 4.0, "small.png",  .options = {FIXED(12, 100)}},
    {"target photograph", 34.2207, 0.5, "small.png",  .target = "planet.png", .options = {TARGET}},
    {"target noise",       8.4099, 2.0, .noise = 128, .options = {TARGET}},
};
// clang-format on

static pixsort_array noise(uint32_t side, uint64_t seed) {
    size_t count = (size_t)side * side * CHANNELS;
    uint8_t *samples = zeroed(count, 1);
    Random random = random_for(seed, side);
    for (size_t i = 0; i < count; i++) samples[i] = (uint8_t)random_next(&random);
    return array_of(samples, side, side);
}

static double distance_between(const pixsort_array *first, const pixsort_array *second) {
    const uint8_t *a = first->samples, *b = second->samples;
    double sum = 0;
    for (size_t i = 0; i < cells_of(first); i++, a += CHANNELS, b += CHANNELS)
        sum += hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
    return sum / (double)cells_of(first);
}

static double measure(const Pin *pin) {
    pixsort_array array = pin->file ? picture(pin->file) : noise(pin->noise, 1), target = {0};
    pixsort_options options = pin->options;
    if (options.mode == PIXSORT_MODE_TARGET) {
        target = pin->target ? picture(pin->target) : noise(pin->noise, 2);
        options.target = &target;
    }
    pixsort_array result = sorted(&array, options);
    double figure =
        target.samples ? distance_between(&result, &target) : distance_of(&result, options.space);
    array_free(&array);
    array_free(&target);
    array_free(&result);
    return figure;
}

static void holds(void **state) {
    const Pin *pin = *state;
    double figure = measure(pin), change = 100 * (figure / pin->figure - 1);
    print_message("%s: measured %.4f, pinned %.4f, %+.1f%%\n", pin->name, figure, pin->figure,
                  change);
    assert_true(change <= pin->margin);
}

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    struct CMUnitTest tests[COUNT_OF(PINS)];
    for (size_t i = 0; i < COUNT_OF(PINS); i++)
        tests[i] = (struct CMUnitTest){PINS[i].name, holds, NULL, NULL, (void *)&PINS[i]};
    return cmocka_run_group_tests(tests, sorting_open, sorting_close);
}
