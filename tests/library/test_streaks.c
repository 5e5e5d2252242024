// Streaks through the public calls, with no context.
#include "caller.h"

#include <math.h>

#define STREAKS(...) (&(pixsort_streaks){.size = sizeof(pixsort_streaks), __VA_ARGS__})
#define STREAK(...) OPTIONS(.mode = PIXSORT_MODE_STREAK, __VA_ARGS__)

static uint8_t samples[CELLS];

static pixsort_array noise(void) {
    fill_with_noise(samples, sizeof samples, 1);
    return array_of(samples, 1);
}

TEST(the_defaults_are_rows_of_the_middle_tones) {
    pixsort_array array = noise();
    Origins plain = sort(NULL, &array, STREAK());
    pixsort_streaks *stated = STREAKS(.has_threshold = 1, .darkest = 0.25, .lightest = 0.8);
    assert_true(same_origins(plain, sort(NULL, &array, STREAK(.streaks = stated))));
    assert_true(count_moved(plain) > 0);
    for (uint32_t i = 0; i < CELLS; i++) {
        assert_int_equal(plain.of[i] / WIDTH, i / WIDTH);
        assert_true(plain.of[i] == i || (samples[i] >= 64 && samples[i] <= 204));
    }
    pixsort_streaks *rays = STREAKS(.paths = PIXSORT_PATHS_RAYS), centred = *rays;
    centred.has_centre = 1;
    centred.centre_x = centred.centre_y = 0.5;
    assert_true(same_origins(sort(NULL, &array, STREAK(.streaks = rays)),
                             sort(NULL, &array, STREAK(.streaks = &centred))));
}

TEST(bad_options_are_named) {
    const struct {
        const char *name;
        const pixsort_options *options;
    } cases[] = {
        {"streaks", OPTIONS(.streaks = STREAKS())},
        {"pixsort_streaks.size", STREAK(.streaks = &(pixsort_streaks){0})},
        {"effort", STREAK(.effort = PIXSORT_EFFORT_FAST)},
        {"--iters", STREAK(.has_iters = 1)},
        {"--reach", STREAK(.has_reach = 1)},
        {"radius", STREAK(.radius = 1)},
        {"space", STREAK(.space = PIXSORT_SPACE_RGB)},
        {"edges", STREAK(.edges = PIXSORT_EDGES_WRAP)},
        {"layout", STREAK(.layout = PIXSORT_LAYOUT_LINEAR)},
        {"--streak takes", STREAK(.angle = NAN)},
        {"flow:1", STREAK(.angle = 1, .streaks = STREAKS(.paths = PIXSORT_PATHS_FLOW))},
        {"paths", STREAK(.streaks = STREAKS(.paths = 4))},
        {"--by takes", STREAK(.streaks = STREAKS(.key = 5))},
        {"has_threshold", STREAK(.streaks = STREAKS(.darkest = 0.1))},
        {"write 0:0.1", STREAK(.streaks = STREAKS(.has_threshold = 1, .darkest = 0.1))},
        {"--centre needs", STREAK(.streaks = STREAKS(.has_centre = 1))},
        {"--centre takes", STREAK(.streaks = STREAKS(.paths = 1, .has_centre = 1, .centre_y = 3))},
        {"--break-edges", STREAK(.streaks = STREAKS(.break_edges = NAN))},
        {"--break-random", STREAK(.streaks = STREAKS(.break_random = PIXSORT_MAX_SIDE + 1))},
        {"--break-waves", STREAK(.streaks = STREAKS(.break_waves = PIXSORT_MAX_SIDE + 1))},
        {"--max-length", STREAK(.streaks = STREAKS(.max_length = PIXSORT_MAX_SIDE + 1))},
        {"unsorted", STREAK(.streaks = STREAKS(.unsorted = 101))},
    };
    pixsort_array array = noise();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pixsort_error error;
        Origins origins;
        assert_int_equal(pixsort_sort(NULL, &array, cases[i].options, origins.of, &error),
                         PIXSORT_INVALID);
        if (!strstr(error.message, cases[i].name)) fail_msg("%s", error.message);
    }
}

typedef struct {
    Origins origins, seen;
    uint32_t stop_at;
    bool cancels;
} Watch;

static int observe(void *user, pixsort_progress *progress) {
    Watch *watch = user;
    if (progress->passes < watch->stop_at) progress->next_stop = watch->stop_at;
    if (progress->passes != watch->stop_at) return 1;
    assert_int_equal(pixsort_snapshot(progress, NULL), PIXSORT_OK);
    watch->seen = watch->origins;
    return !watch->cancels;
}

TEST(an_observer_sees_streaks_grow_and_can_cancel) {
    pixsort_error error;
    pixsort_array array = noise();
    const pixsort_options *options = STREAK(.streaks = STREAKS(.has_threshold = 1, .lightest = 1));
    const Origins whole = sort(NULL, &array, options);
    pixsort_job *job;
    SUCCEED(pixsort_check_size(NULL, options, WIDTH, HEIGHT, &error));
    SUCCEED(pixsort_prepare(NULL, options, WIDTH, HEIGHT, &error));
    SUCCEED(pixsort_job_create(&array, options, &job, &error));
    assert_int_equal(pixsort_job_fit_time(job, NULL, 1, &error), PIXSORT_INVALID);
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        Watch watch = {.stop_at = pixsort_job_passes(job) * quarter / 4, .cancels = quarter % 2};
        pixsort_result result = {.size = sizeof result};
        assert_int_equal(
            pixsort_job_run(job, NULL, observe, &watch, watch.origins.of, &result, &error),
            watch.cancels ? PIXSORT_CANCELLED : PIXSORT_OK);
        assert_true(same_origins(watch.origins, watch.cancels ? watch.seen : whole));
        assert_int_equal(result.swaps, count_moved(watch.origins));
        assert_true(is_permutation(watch.seen.of, CELLS));
        for (uint32_t i = 0; i < CELLS; i++) {
            const uint32_t *from = watch.seen.of + i;
            if (i % WIDTH >= WIDTH * quarter / 4)
                assert_int_equal(*from, i);
            else if (i % WIDTH)
                assert_true(samples[from[-1]] <= samples[*from]);
        }
    }
    pixsort_job_free(job);
}

int main(void) { return run_listed(NULL, NULL); }
