// A job that goes on from the frame before.
#include "caller.h"

static uint8_t rgba[CELLS][4], before[CELLS][4];

static Origins follow(pixsort_context *context, const pixsort_array *array,
                      const pixsort_array *previous, const pixsort_options *options) {
    pixsort_job *job;
    pixsort_error error;
    Origins origins;
    SUCCEED(pixsort_job_create(array, options, &job, &error));
    SUCCEED(pixsort_job_follow(job, previous, &error));
    SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins.of, NULL, &error));
    pixsort_job_free(job);
    assert_true(is_permutation(origins.of, CELLS));
    return origins;
}

// Opaque noise, and as the frame before it, its sort turned upside down.
static Origins make_frames(pixsort_context *context) {
    fill_with_noise(rgba, sizeof rgba, 1);
    for (size_t i = 0; i < CELLS; i++) rgba[i][3] = UINT8_MAX;
    pixsort_array array = array_of(rgba, 4);
    Origins upright = sort(context, &array, QUICK()), origins;
    for (size_t i = 0; i < CELLS; i++) origins.of[i] = upright.of[CELLS - 1 - i];
    for (size_t i = 0; i < CELLS; i++) memcpy(before[i], rgba[origins.of[i]], 4);
    return origins;
}

// The mean difference in a colour sample, over the places that are opaque in both frames.
static int step_from_before(Origins origins) {
    int sum = 0, count = 0;
    for (size_t i = 0; i < CELLS; i++)
        for (size_t c = 0; c < 3 && rgba[i][3] && before[i][3]; c++, count++)
            sum += abs(rgba[origins.of[i]][c] - before[i][c]);
    return count ? sum / count : UINT8_MAX;
}

TEST(a_repeated_frame_keeps_its_arrangement) {
    Origins expected = make_frames(*state);
    pixsort_array array = array_of(rgba, 4), previous = array_of(before, 4);
    assert_true(same_origins(follow(*state, &array, &previous, QUICK()), expected));
}

TEST(a_cut_out_that_moves_keeps_its_colours_near_and_its_clear_cells_still) {
    make_frames(*state);
    for (size_t y = 0; y < HEIGHT; y++) rgba[y * WIDTH][3] = before[y * WIDTH + WIDTH - 1][3] = 0;
    pixsort_array array = array_of(rgba, 4), previous = array_of(before, 4);
    Origins origins = follow(*state, &array, &previous, QUICK());
    for (size_t y = 0; y < HEIGHT; y++) assert_int_equal(origins.of[y * WIDTH], y * WIDTH);
    assert_in_range(step_from_before(origins), 0,
                    step_from_before(sort(*state, &array, QUICK())) / 2);
}

TEST(a_blank_frame_before_is_no_guide) {
    make_frames(*state);
    pixsort_array array = array_of(rgba, 4);
    Origins alone = sort(*state, &array, QUICK());
    memset(before, 0, sizeof before);
    for (uint32_t channels = 1; channels <= 4; channels++) { // black, or clear
        pixsort_array previous = array_of(before, channels);
        assert_true(same_origins(follow(*state, &array, &previous, QUICK()), alone));
    }
}

TEST(a_sort_that_keeps_to_its_own_frame_is_not_changed) {
    make_frames(*state);
    pixsort_array array = array_of(rgba, 4), previous = array_of(before, 4);
    const pixsort_options *sorts[] = {
        QUICK(.mode = PIXSORT_MODE_RANGE, .radius = 4, .last_radius = 1),
        QUICK(.has_reach = 1, .reach = 3), OPTIONS(.mode = PIXSORT_MODE_STREAK),
        OPTIONS(.has_iters = 1)};
    for (size_t i = 0; i < sizeof sorts / sizeof(void *); i++)
        assert_true(same_origins(follow(*state, &array, &previous, sorts[i]),
                                 sort(*state, &array, sorts[i])));
}

TEST(a_wrong_frame_or_a_second_one_is_refused) {
    make_frames(*state);
    pixsort_array array = array_of(rgba, 4), previous = array_of(before, 4), narrow = previous;
    narrow.width--;
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_job_create(&array, NULL, &job, &error));
    assert_int_equal(pixsort_job_follow(NULL, &previous, NULL), PIXSORT_INVALID);
    assert_int_equal(pixsort_job_follow(job, NULL, NULL), PIXSORT_INVALID);
    assert_int_equal(pixsort_job_follow(job, &narrow, &error), PIXSORT_INVALID);
    assert_non_null(strstr(error.message, "22x14"));
    SUCCEED(pixsort_job_follow(job, &previous, &error));
    assert_int_equal(pixsort_job_follow(job, &previous, NULL), PIXSORT_INVALID);
    pixsort_job_free(job);
}

int main(void) { return run_listed(open_context, close_context); }
