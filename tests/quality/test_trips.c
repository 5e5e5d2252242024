// How far pixels go under a fade or proximity, as a caller of the library sees it. Run it in data/.
#include "base/base.h"
#include "base/maths.h"
#include "check.h"
#include "sorting.h"

#include <math.h>

enum { WHITE = 255, BANDS = 6 };

// `width` by `height` pixels of sample.png, `step` apart.
static pixsort_array photograph(uint32_t width, uint32_t height, size_t step) {
    pixsort_array whole = picture("sample.png");
    uint8_t *samples = zeroed((size_t)width * height, CHANNELS);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            memcpy(samples + (y * width + x) * CHANNELS,
                   (const uint8_t *)whole.samples + (y * whole.width + x) * step * CHANNELS,
                   CHANNELS);
    array_free(&whole);
    return array_of(samples, width, height);
}

// From black in the first column to white in column `end`, and white from there on.
static uint8_t *ramp(const pixsort_array *array, size_t end) {
    uint8_t *greys = zeroed(cells_of(array), 1);
    for (size_t i = 0; i < cells_of(array); i++)
        greys[i] = (uint8_t)MIN(i % array->width * WHITE / end, WHITE);
    return greys;
}

static int trip(const pixsort_array *array, size_t from, size_t to) {
    size_t width = array->width;
    return MAX(abs((int)(from % width) - (int)(to % width)),
               abs((int)(from / width) - (int)(to / width)));
}

static double mean_trip(const pixsort_array *array, pixsort_options options) {
    uint32_t *origins = origins_of(array, options);
    double sum = 0;
    for (size_t i = 0; i < cells_of(array); i++) sum += trip(array, origins[i], i);
    free(origins);
    return sum / (double)cells_of(array);
}

// The curve is the manual's. Returns the count of pixels that moved.
static size_t check_limits(const pixsort_array *array, pixsort_options options) {
    double most = options.has_reach ? options.reach : MAX(array->width, array->height);
    uint32_t *origins = origins_of(array, options);
    size_t moved = 0;
    for (size_t i = 0; i < cells_of(array); i++) {
        double grey = MIN(options.fade[origins[i]], options.fade[i]);
        assert_in_range(trip(array, origins[i], i), 0, (int)ceil(most * pow(grey / WHITE, 3)));
        moved += origins[i] != i;
    }
    free(origins);
    return moved;
}

TEST(no_trip_passes_the_darker_grey_of_its_ends) {
    static const pixsort_options MODES[] = {
        {.iters = 150},
        {.iters = 3},
        {.iters = 150, .has_reach = 1, .reach = 25},
        {.iters = 150, .layout = PIXSORT_LAYOUT_LINEAR, .angle = 180},
        {.iters = 60, .mode = PIXSORT_MODE_RANGE, .radius = 12, .last_radius = 3},
        {.iters = 30, .mode = PIXSORT_MODE_FIXED, .radius = 9, .window = PIXSORT_WINDOW_BOX}};
    static const uint32_t SIZES[][2] = {{251, 203}, {61, 90}, {200, 1}}; // the first has a ladder
    for (size_t size = 0; size < COUNT_OF(SIZES); size++) {
        pixsort_array array = photograph(SIZES[size][0], SIZES[size][1], 2);
        uint8_t *fade = ramp(&array, array.width * 3 / 4);
        Random random = {size};
        for (size_t i = 0; i < cells_of(&array); i += 1 + random_below(&random, 400))
            fade[i] = (uint8_t)random_next(&random);
        for (size_t i = 0; i < COUNT_OF(MODES); i++) {
            pixsort_options options = MODES[i];
            options.has_iters = 1;
            options.fade = fade;
            assert_true(check_limits(&array, options) > 0);
        }
        memset(fade, 0, cells_of(&array));
        assert_int_equal(
            check_limits(&array, (pixsort_options){.effort = PIXSORT_EFFORT_FAST, .fade = fade}),
            0);
        free(fade);
        array_free(&array);
    }
}

static void check_rise(pixsort_options options) {
    pixsort_array array = photograph(256, 256, 2);
    uint8_t *fade = ramp(&array, array.width - 1);
    options.fade = fade;
    uint32_t *origins = origins_of(&array, options);
    double sums[BANDS] = {0};
    for (size_t i = 0; i < cells_of(&array); i++)
        sums[origins[i] % array.width * BANDS / array.width] += trip(&array, origins[i], i);
    for (size_t band = 1; band < BANDS; band++)
        CHECK(sums[band] > 1.1 * sums[band - 1] &&
                  (band < BANDS / 2 || sums[band] < 4 * sums[band - 1]),
              "band %zu: %g after %g", band, sums[band], sums[band - 1]);
    free(origins);
    free(fade);
    array_free(&array);
}

TEST(mean_travel_rises_along_a_ramp_with_no_leap) {
    check_rise((pixsort_options){0});
    check_rise((pixsort_options){
        .layout = PIXSORT_LAYOUT_LINEAR, .angle = 90, .finish = PIXSORT_FINISH_CLEAN});
}

TEST(a_white_fade_is_no_fade) {
    pixsort_array array = photograph(200, 180, 2);
    uint8_t *fade = memset(zeroed(cells_of(&array), 1), WHITE, cells_of(&array));
    pixsort_options options = {.has_iters = 1, .iters = 100};
    uint32_t *plain = origins_of(&array, options);
    options.fade = fade;
    uint32_t *faded = origins_of(&array, options);
    assert_memory_equal(plain, faded, cells_of(&array) * sizeof *plain);
    free(plain);
    free(faded);
    free(fade);
    array_free(&array);
}

TEST(the_white_of_a_fade_is_nearly_as_smooth_as_a_free_sort) {
    pixsort_array array = photograph(256, 256, 2);
    uint8_t *fade = memset(zeroed(cells_of(&array), 1), WHITE, cells_of(&array));
    fade[0] = 0;
    pixsort_array plain = sorted(&array, (pixsort_options){0});
    pixsort_array faded = sorted(&array, (pixsort_options){.fade = fade});
    double ratio = distance_of(&faded, PIXSORT_SPACE_LAB) / distance_of(&plain, PIXSORT_SPACE_LAB);
    CHECK(ratio < 1.2, "it is %g times as rough", ratio);
    array_free(&plain);
    array_free(&faded);
    free(fade);
    array_free(&array);
}

// A short run roughens a sorted picture, and with no fade would give it back as it was.
TEST(a_fade_is_not_undone_for_being_rougher) {
    pixsort_array array = photograph(96, 96, 5), smooth = sorted(&array, (pixsort_options){0});
    uint8_t *fade = ramp(&array, array.width / 2);
    pixsort_array faded =
        sorted(&smooth, (pixsort_options){.has_iters = 1, .iters = 300, .fade = fade});
    assert_true(distance_of(&faded, PIXSORT_SPACE_LAB) > distance_of(&smooth, PIXSORT_SPACE_LAB));
    array_free(&faded);
    free(fade);
    array_free(&smooth);
    array_free(&array);
}

static void check_proximity(const pixsort_array *array, const pixsort_array *target) {
    enum { STEPS = 4 };
    double trips[STEPS + 1];
    for (uint32_t i = 0; i <= STEPS; i++) {
        trips[i] = mean_trip(array, (pixsort_options){.mode = PIXSORT_MODE_TARGET,
                                                      .target = target,
                                                      .effort = PIXSORT_EFFORT_FAST,
                                                      .proximity = 100 * i / STEPS});
        // Each quarter of the scale shortens trips by a fifth, so each half by over a third.
        CHECK(!i || (trips[i] < trips[i - 1] * 0.8 && trips[i] > 0.25), "step %u: %g", i, trips[i]);
    }
}

TEST(proximity_shortens_trips_along_its_whole_scale) {
    pixsort_array first = picture("small.png"), second = picture("planet.png");
    check_proximity(&first, &second);
    check_proximity(&second, &first);
    uint8_t *faint = (uint8_t *)second.samples;
    for (size_t i = 0; i < cells_of(&second) * CHANNELS; i++) faint[i] = 100 + faint[i] / 10;
    check_proximity(&first, &second);
    array_free(&first);
    array_free(&second);
}

int main(void) { return run_listed(sorting_open, sorting_close); }
