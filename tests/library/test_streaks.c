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

TEST(a_zeroed_key_is_lightness) {
    uint8_t colours[CELLS][3];
    fill_with_noise(colours, sizeof colours, 2);
    pixsort_array array = array_of(colours, 3);
    Origins origins =
        sort(NULL, &array, STREAK(.streaks = STREAKS(.has_threshold = 1, .lightest = 1)));
    for (uint32_t i = 0, before = 0; i < CELLS; i++) {
        const uint8_t *c = colours[origins.of[i]];
        uint32_t sum = fmax(c[0], fmax(c[1], c[2])) + fmin(c[0], fmin(c[1], c[2]));
        assert_true(i % WIDTH == 0 || sum >= before);
        before = sum;
    }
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
        {"--by takes", STREAK(.streaks = STREAKS(.key = PIXSORT_KEY_CHROMA + 1))},
        {"has_threshold", STREAK(.streaks = STREAKS(.darkest = 0.1))},
        {"--threshold takes", STREAK(.streaks = STREAKS(.has_threshold = 1, .darkest = 1.1))},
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

// Travel is tested on pixels that each hold their own place, and noise to be ordered by.

enum { SIDE = 96, MIDDLE = SIDE / 2, AREA = SIDE * SIDE };

typedef struct {
    pixsort_travel *travel;
    uint32_t origins[AREA];
} Trial;

// The job is trimmed before its travel is made, and freed before that is drawn.
static void start_trial(Trial *trial, const char *options, const char *paths) {
    static uint8_t places[AREA][3], halves[] = {0, 255};
    pixsort_error error;
    fill_with_noise(places, sizeof places, 3);
    for (uint32_t i = 0; i < AREA; i++) places[i][0] = i % SIDE, places[i][1] = i / SIDE;
    const pixsort_array input = {sizeof input, places, .width = SIDE, .height = SIDE,
                                 .channels = 3};
    const pixsort_array breaks = {sizeof breaks, halves, .width = 2, .height = 1, .channels = 1};
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_job *job;
    SUCCEED(pixsort_recipe_set(recipe, "streak", paths, &error));
    SUCCEED(pixsort_recipe_set_array(recipe, "break-at", &breaks, &error));
    SUCCEED(pixsort_job_make(recipe, &(const pixsort_array *){&input}, 1, &job, &error));
    SUCCEED(pixsort_job_run(job, NULL, NULL, NULL, trial->origins, NULL, &error));
    pixsort_job_trim(job);
    SUCCEED(pixsort_travel_create(job, trial->origins, &trial->travel, &error));
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
}

static void read_frame(const Trial *trial, double time, uint32_t *origins) {
    pixsort_error error;
    const pixsort_array *frame;
    SUCCEED(pixsort_travel_draw(trial->travel, time, &frame, &error));
    const uint8_t *pixel = frame->samples;
    for (uint32_t i = 0; i < AREA; i++, pixel += 3) origins[i] = pixel[1] * SIDE + pixel[0];
}

static int x_of(uint32_t place) { return (int)(place % SIDE) - MIDDLE; }
static int y_of(uint32_t place) { return (int)(place / SIDE) - MIDDLE; }

// How far `place` lies off the path through `origin`. Flow has no formula.
static double drift(const char *paths, uint32_t origin, uint32_t place) {
    const double x0 = x_of(origin), y0 = y_of(origin), x = x_of(place), y = y_of(place);
    if (!strcmp(paths, "columns")) return x == x0 ? 0 : INFINITY;
    if (!strcmp(paths, "30")) return fabs((y - y0) * sqrt(0.75) - (x - x0) / 2);
    if (!strcmp(paths, "circles")) return fabs(fmax(hypot(x, y), 1) - fmax(hypot(x0, y0), 1));
    if (!strcmp(paths, "rays"))
        return fabs(x * y0 - y * x0) / fmax(hypot(x, y) + hypot(x0, y0), 1) / 2;
    return 0;
}

TEST(pixels_slide_along_their_paths_by_small_steps) {
    enum { STEPS = 200 };
    static const char *const kinds[] = {"columns", "30", "circles", "rays", "flow"};
    static Trial trial;
    static uint32_t frame[AREA], last_place[AREA];
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        start_trial(&trial, "--streak rows --by blue --threshold 1%:100% --unsorted 10", kinds[k]);
        double stepped = 0, whole = 0;
        for (uint32_t step = 0; step <= STEPS; step++) {
            read_frame(&trial, (double)step / STEPS, frame);
            bool seen[AREA] = {0};
            double moved = 0;
            for (uint32_t i = 0; i < AREA; i++) {
                assert_true(!seen[frame[i]] && (step || frame[i] == i));
                seen[frame[i]] = true;
                assert_true(drift(kinds[k], frame[i], i) < 1.51);
                const uint32_t before = step ? last_place[frame[i]] : i;
                moved += hypot(x_of(i) - x_of(before), y_of(i) - y_of(before));
                last_place[frame[i]] = i;
            }
            stepped = fmax(stepped, moved);
            whole += moved;
        }
        assert_memory_equal(frame, trial.origins, sizeof frame);
        assert_true(stepped > 0 && stepped < 3 * whole / STEPS);
        pixsort_travel_free(trial.travel);
    }
}

// Straight across, some would pass the centre.
TEST(tiles_go_round_their_circles) {
    enum { BLOCK = 3 };
    static Trial trial;
    static uint32_t frame[AREA];
    start_trial(&trial, "--streak rows --by blue --threshold 0:1 --block 3", "circles");
    read_frame(&trial, 0.5, frame);
    uint32_t moved = 0;
    for (uint32_t i = 0; i < AREA; i++) {
        assert_true(drift("circles", frame[i], i) < 4 * BLOCK);
        moved += frame[i] != i;
    }
    assert_true(moved > AREA / 3);
    pixsort_travel_free(trial.travel);
}

TEST(origins_that_leave_the_streaks_travel_too) {
    pixsort_error error;
    const pixsort_array array = noise(), *frame;
    static const char *const recipes[] = {"--streak rows", "--streak rows --threshold 0:1"};
    for (size_t r = 0; r < 2; r++) {
        pixsort_recipe *recipe = recipe_of(recipes[r]);
        pixsort_job *job;
        pixsort_travel *travel;
        Origins turned;
        for (uint32_t i = 0; i < CELLS; i++) turned.of[i] = CELLS - 1 - i;
        SUCCEED(pixsort_job_make(recipe, &(const pixsort_array *){&array}, 1, &job, &error));
        SUCCEED(pixsort_travel_create(job, turned.of, &travel, &error));
        SUCCEED(pixsort_travel_draw(travel, 1, &frame, &error));
        for (uint32_t i = 0; i < CELLS; i++)
            assert_int_equal(((const uint8_t *)frame->samples)[i], samples[turned.of[i]]);
        pixsort_travel_free(travel);
        pixsort_job_free(job);
        pixsort_recipe_free(recipe);
    }
}

int main(void) { return run_listed(NULL, NULL); }
