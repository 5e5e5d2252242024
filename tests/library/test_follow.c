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

static Origins flow(const pixsort_recipe *recipe) {
    pixsort_array array = array_of(rgba, 4);
    pixsort_recipe *moment;
    pixsort_job *job;
    pixsort_error error;
    Origins origins;
    SUCCEED(pixsort_recipe_at(recipe, 0, 1, &moment, &error));
    SUCCEED(pixsort_job_make(moment, &(const pixsort_array *){&array}, 1, &job, &error));
    pixsort_recipe_free(moment);
    SUCCEED(pixsort_job_run(job, NULL, NULL, NULL, origins.of, NULL, &error));
    pixsort_job_free(job);
    return origins;
}

// Grain is in red, and the order goes by green, so only other strokes can give other origins.
TEST(flow_keeps_its_strokes_under_grain_and_gets_them_back_after_a_flash) {
    static const char *const options[][2] = {
        {"streak", "flow"}, {"threshold", "0:1"}, {"by", "green"}, {"sequence", "yes"}};
    pixsort_recipe *alone, *clip;
    pixsort_error error;
    SUCCEED(pixsort_recipe_create(NULL, &alone, &error));
    for (size_t i = 0; i < 4; i++)
        SUCCEED(pixsort_recipe_set(alone, options[i][0], options[i][1], &error));
    SUCCEED(pixsort_recipe_create(alone, &clip, &error));
    SUCCEED(pixsort_recipe_begin_clip(clip, &error));
    make_frames(*state);
    Origins first = flow(clip);
    assert_true(same_origins(first, flow(alone)));
    for (size_t i = 0; i < CELLS; i++) rgba[i][0] ^= before[i][0] & 7;
    assert_false(same_origins(first, flow(alone)));
    assert_true(same_origins(first, flow(clip)));
    for (size_t i = 0; i < CELLS; i++) rgba[i][2] ^= 128;
    assert_true(same_origins(flow(alone), flow(clip)));
    for (size_t i = 0; i < CELLS; i++) rgba[i][2] ^= 128;
    assert_true(same_origins(first, flow(clip)));
    pixsort_recipe_free(alone);
    pixsort_recipe_free(clip);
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

// The frames of a clip of one still, which is large enough for a pyramid.
enum {
    STILL_WIDTH = 240,
    STILL_HEIGHT = 136,
    STILL_CELLS = STILL_WIDTH * STILL_HEIGHT,
    FRAMES = 9
};

static uint8_t still[STILL_CELLS], results[FRAMES][STILL_CELLS];

static pixsort_array still_array(const uint8_t *greys) {
    return (pixsort_array){sizeof(pixsort_array), greys, .width = STILL_WIDTH,
                           .height = STILL_HEIGHT, .channels = 1};
}

// Grainy stripes, which are lighter on the right. The `moving` option, if any, gets a picture with
// white on its right, and more of that in each frame.
static void film_still(pixsort_context *context, const char *options, const char *moving) {
    static uint8_t greys[STILL_CELLS];
    static uint32_t origins[STILL_CELLS];
    fill_with_noise(still, sizeof still, 2);
    for (size_t i = 0; i < STILL_CELLS; i++)
        still[i] = still[i] / 16 + i % STILL_WIDTH / 2 + i / STILL_WIDTH % 40 * 3;
    pixsort_array input = still_array(still), picture = still_array(greys);
    pixsort_recipe *recipe = recipe_of(options), *moment;
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_recipe_set(recipe, "sequence", "yes", &error));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < STILL_CELLS; i++)
            greys[i] = i % STILL_WIDTH >= STILL_WIDTH * (FRAMES - frame) / (FRAMES + 1) ? 255 : 0;
        SUCCEED(pixsort_recipe_at(recipe, frame, FRAMES, &moment, &error));
        if (moving) SUCCEED(pixsort_recipe_set_array(moment, moving, &picture, &error));
        if (moving) SUCCEED(pixsort_recipe_mark_changed(moment, moving, &error));
        SUCCEED(pixsort_job_make(moment, &(const pixsort_array *){&input}, 1, &job, &error));
        pixsort_array previous = still_array(results[frame ? frame - 1 : 0]);
        if (frame) SUCCEED(pixsort_job_follow(job, &previous, &error));
        SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins, NULL, &error));
        for (size_t i = 0; i < STILL_CELLS; i++) results[frame][i] = still[origins[i]];
        pixsort_job_free(job);
        pixsort_recipe_free(moment);
    }
    pixsort_recipe_free(recipe);
}

// The mean, in tenths of a level.
static int difference(const uint8_t *one, const uint8_t *other) {
    int sum = 0;
    for (size_t i = 0; i < STILL_CELLS; i++) sum += abs(one[i] - other[i]);
    return 10 * sum / STILL_CELLS;
}

// The clip comes a long way, and no step is half of that.
static void moves_in_steps(void) {
    int whole = difference(results[0], results[FRAMES - 1]);
    assert_in_range(whole, 100, 2550);
    for (size_t i = 1; i < FRAMES; i++)
        assert_in_range(difference(results[i - 1], results[i]), 1, whole / 2);
}

TEST(a_layout_turns_with_its_ramp_and_rests_in_a_hold) {
    film_still(*state, "--layout linear:0..180 --effort fast", NULL);
    moves_in_steps();
    assert_true(results[0][0] < 80 && results[FRAMES - 1][0] > 170);
    film_still(*state, "--layout linear:0..90 --hold 2 --effort fast", NULL);
    assert_memory_equal(results[0], results[2], STILL_CELLS);
    assert_memory_equal(results[FRAMES - 3], results[FRAMES - 1], STILL_CELLS);
}

// A mask that only grows has the same colours under it as the frame before had there.
TEST(a_still_goes_with_a_picture_that_moves) {
    film_still(*state, "--effort fast", "mask");
    moves_in_steps();
    film_still(*state, "--effort fast", "guide");
    assert_in_range(difference(results[0], results[FRAMES - 1]), 100, 2550);
}

TEST(a_ramp_of_passes_or_of_reach_leaves_the_picture_by_degrees) {
    film_still(*state, "--iters 0..300", NULL);
    assert_memory_equal(results[0], still, STILL_CELLS);
    assert_in_range(difference(still, results[1]), 1, difference(still, results[FRAMES - 1]) / 4);
    static uint8_t sorted[STILL_CELLS];
    memcpy(sorted, results[FRAMES - 1], STILL_CELLS);
    film_still(*state, "--iters 300..0", NULL);
    assert_memory_equal(results[0], sorted, STILL_CELLS);
    // A free sort of it is light on the left.
    film_still(*state, "--reach 100%..90% --effort fast", NULL);
    assert_in_range(difference(results[0], results[1]), 1, 100);
}

TEST(each_seed_of_a_ramp_has_its_own_arrangement) {
    static uint8_t alone[STILL_CELLS];
    film_still(*state, "--seed 1 --effort fast", NULL);
    memcpy(alone, results[0], STILL_CELLS);
    film_still(*state, "--seed 0..1 --effort fast", NULL);
    assert_memory_equal(results[0], results[3], STILL_CELLS);
    assert_memory_not_equal(results[3], alone, STILL_CELLS);
    assert_memory_equal(results[FRAMES - 1], alone, STILL_CELLS);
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
