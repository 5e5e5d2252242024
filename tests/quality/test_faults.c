// Inputs on which a sort is apt to go wrong, as a caller of the library sees them. Run it in data/.
#include "base/maths.h"
#include "check.h"
#include "sorting.h"

static void shuffle(uint8_t *cells, size_t count, size_t bytes) {
    Random random = {1};
    for (size_t i = 1; i < count; i++) {
        uint8_t held[8], *other = cells + random_below(&random, (uint32_t)i + 1) * bytes;
        memcpy(held, cells + i * bytes, bytes);
        memmove(cells + i * bytes, other, bytes);
        memcpy(other, held, bytes);
    }
}

TEST(a_depth_map_with_stray_extremes_is_sorted_to_its_last_bit) {
    enum { SIDE = 96, CELLS = SIDE * SIDE };
    static uint16_t depths[CELLS];
    Random random = {1};
    for (size_t i = 0; i < CELLS; i++) depths[i] = (uint16_t)(30000 + random_below(&random, 41));
    depths[77] = 0;
    depths[5000] = UINT16_MAX;
    pixsort_array array = array_of((uint8_t *)depths, SIDE, SIDE);
    array.channels = 1;
    array.sample_type = PIXSORT_U16;
    for (uint32_t space = PIXSORT_SPACE_LAB; space <= PIXSORT_SPACE_RGB; space++) {
        pixsort_array result = sorted(&array, (pixsort_options){.space = space});
        const uint16_t *after = result.samples;
        size_t rough = 0;
        for (size_t i = SIDE; i < CELLS; i++) rough += abs(after[i] - after[i - SIDE]) > 1;
        assert_in_range(rough, 0, CELLS / 20);
        array_free(&result);
    }
}

static double sorted_distance(const pixsort_array *array, pixsort_options options) {
    pixsort_array result = sorted(array, options);
    double distance = distance_of(&result, options.space);
    array_free(&result);
    return distance;
}

TEST(a_short_run_makes_a_photograph_smoother) {
    static const char *const FILES[] = {"sample.png", "small.png"}; // with a ladder, and without
    static const uint32_t ITERS[] = {1, 2, 10, 30, 60, 150, 300};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        pixsort_array photograph = picture(FILES[i]);
        double before = distance_of(&photograph, PIXSORT_SPACE_LAB);
        for (size_t k = 0; k < COUNT_OF(ITERS); k++) {
            double after =
                sorted_distance(&photograph, (pixsort_options){.has_iters = 1, .iters = ITERS[k]});
            CHECK(after < before, "%s, %u passes: %.3f from %.3f", FILES[i], ITERS[k], after,
                  before);
        }
        array_free(&photograph);
    }
}

static pixsort_array gradient(uint32_t width, uint32_t height, bool third) {
    uint8_t *samples = zeroed((size_t)width * height, CHANNELS), *cell = samples;
    for (uint32_t i = 0; i < width * height; i++, cell += CHANNELS) {
        cell[0] = (uint8_t)(i % width);
        cell[1] = (uint8_t)(i / width);
        cell[2] = third ? (uint8_t)((cell[0] + cell[1]) / 2) : 0;
    }
    return array_of(samples, width, height);
}

TEST(a_shuffled_gradient_comes_back_perfect) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        pixsort_array array = seed < 3 ? gradient(200, 200, false) : gradient(187, 251, false);
        shuffle((uint8_t *)array.samples, cells_of(&array), CHANNELS);
        double after =
            sorted_distance(&array, (pixsort_options){.space = PIXSORT_SPACE_RGB, .seed = seed});
        CHECK(after <= 1.02, "seed %u: %.3f", seed, after);
        array_free(&array);
    }
}

TEST(what_the_passes_cannot_better_comes_back_as_it_was) {
    pixsort_array array = gradient(90, 70, true);
    double before = distance_of(&array, PIXSORT_SPACE_LAB);
    assert_true(sorted_distance(&array, (pixsort_options){0}) <= before);
    assert_true(sorted_distance(&array, (pixsort_options){.has_iters = 1, .iters = 200}) <= before);
    array_free(&array);
}

// Every third pixel of it is inside a stripe, so by those alone it could not be smoother.
TEST(stripes_do_not_pass_for_sorted) {
    enum { WIDTH = 600, HEIGHT = 330, STRIPE = 30 };
    uint8_t *samples = zeroed((size_t)WIDTH * HEIGHT, CHANNELS);
    pixsort_array array = array_of(samples, WIDTH, HEIGHT);
    for (size_t i = 0; i < cells_of(&array); i++)
        samples[CHANNELS * i] = i / STRIPE % 2 * UINT8_MAX;
    double after = sorted_distance(&array, (pixsort_options){.effort = PIXSORT_EFFORT_FAST});
    assert_true(after < distance_of(&array, PIXSORT_SPACE_LAB) / 4);
    array_free(&array);
}

// The pixels that are lighter or darker, by `least`, than all of a ring that is itself flat.
static size_t count_specks(const pixsort_array *array, int least, int flat) {
    enum { RING = 3 };
    const uint8_t *green = (const uint8_t *)array->samples + 1;
    int width = (int)array->width, height = (int)array->height;
    size_t specks = 0;
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width, low = UINT8_MAX, high = 0,
            own = green[(ptrdiff_t)CHANNELS * i];
        if (MIN(x, y) < RING || x + RING >= width || y + RING >= height) continue;
        for (int k = 0; k < (2 * RING + 1) * (2 * RING + 1); k++) {
            int dx = k % (2 * RING + 1) - RING, dy = k / (2 * RING + 1) - RING;
            if (MAX(abs(dx), abs(dy)) < RING) continue;
            int value = green[(ptrdiff_t)CHANNELS * (i + dy * width + dx)];
            low = MIN(low, value), high = MAX(high, value);
        }
        specks += high - low <= flat && (own > high + least || own < low - least);
    }
    return specks;
}

static void check_specks(pixsort_options options, int least, int flat, size_t most) {
    pixsort_array photograph = picture("sample.png"), result = sorted(&photograph, options);
    size_t specks = count_specks(&result, least, flat);
    print_message("%zu specks\n", specks);
    assert_in_range(specks, 0, most);
    array_free(&result);
    array_free(&photograph);
}

TEST(a_small_radius_leaves_no_sparkles_on_flat_areas) {
    check_specks((pixsort_options){.mode = PIXSORT_MODE_FIXED, .radius = 3}, 15, 15, 10);
}

TEST(a_reach_strands_few_specks) {
    check_specks((pixsort_options){.has_reach = 1, .reach = 40}, 25, UINT8_MAX, 100);
}

int main(void) { return run_listed(sorting_open, sorting_close); }
