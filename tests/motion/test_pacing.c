#include "lib/motion/motion.h"

#include <math.h>

#include "images.h"

enum { PAIRS = 10000 };

// The share of the pairs that have swapped at `time`, which runs from 0 to 1.
typedef double Course(double time);

static double still(double time) { return 0 * time; }
static double steady(double time) { return time; }
static double early(double time) { return pow(time, .25); }
static double late(double time) { return pow(time, 4); }
static double sudden(double time) { return time < 1 ? .5 : 1; }
static double paused(double time) { return time < .1 ? 5 * time : time > .9 ? 5 * time - 4 : .5; }

// Plays a run in which black and white neighbours swap, one pair after another. They are followed
// by `margin` transparent pixels.
static Pacing *observe(Course *course, uint32_t passes, uint32_t margin) {
    Image image = blank_image(PAIRS, 2 + margin / PAIRS, COLOUR_GREY, 2);
    image.has_clear_colour = true;
    for (size_t i = 0; i < 2 * (size_t)PAIRS; i++) image.samples[i] = i % 2 ? 3 : 1;
    Error error;
    uint32_t *origins = allocate(image_pixels(&image), sizeof *origins, &error);
    Pacing *pacing = pacing_create(&image, NULL, passes, &error);
    REQUIRE(origins && pacing);
    uint32_t pass = 0, snapshots = 0;
    while (pacing_wanted(pacing) != PACING_DONE) {
        assert_in_range(pacing_wanted(pacing), pass + 1, passes);
        pass = pacing_wanted(pacing);
        uint32_t swapped = course((double)pass / passes) * PAIRS;
        for (uint32_t i = 0; i < image_pixels(&image); i++) origins[i] = i ^ (i / 2 < swapped);
        pacing_observe(pacing, origins);
        REQUIRE(++snapshots <= 256);
    }
    assert_int_equal(pass, passes);
    free(origins);
    image_free(&image);
    return pacing;
}

static double next_pass(Pacing *pacing) { return (double)pacing_next_frame(pacing) / PASS_TICKS; }

TEST(frames_run_from_start_to_result_and_never_repeat) {
    static const uint32_t runs[] = {1, 2, 9, 10, 11, 1000, 1000000000},
                          counts[] = {2, 3, 10, 11, 12, 999};
    for (size_t r = 0; r < COUNT_OF(runs); r++) {
        Pacing *pacing = observe(r % 2 ? early : late, runs[r], 0);
        uint64_t end = (uint64_t)runs[r] * PASS_TICKS;
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            pacing_plan(pacing, counts[c], c % 2 ? EASE_LINEAR : EASE_SMOOTH);
            uint64_t tick = pacing_next_frame(pacing);
            assert_int_equal(tick, 0);
            for (uint32_t frame = 1; frame < counts[c]; frame++) {
                uint64_t next = pacing_next_frame(pacing);
                assert_in_range(next, tick + 1, end);
                tick = next;
            }
            assert_int_equal(tick, end);
        }
        pacing_free(pacing);
    }
}

// Half of the change is in the first pass, and the rest in the last.
TEST(a_pass_that_changes_much_gets_many_frames) {
    enum { PASSES = 5000, STEPS = 20 };
    Pacing *pacing = observe(sudden, PASSES, 0);
    pacing_plan(pacing, STEPS + 1, EASE_LINEAR);
    for (int step = 0; step <= STEPS; step++) {
        double pass = next_pass(pacing);
        double made = MIN(pass, 1) + MAX(pass - (PASSES - 1), 0);
        REQUIRE(fabs(made * STEPS / 2 - step) < 1);
    }
    pacing_free(pacing);
}

// `measure` is the course whose steps must be even.
static void assert_even(Course *course, Course *measure, uint32_t passes, uint32_t margin) {
    enum { STEPS = 15 };
    Pacing *pacing = observe(course, passes, margin);
    pacing_plan(pacing, STEPS + 1, EASE_LINEAR);
    double before = measure(next_pass(pacing));
    for (int step = 0; step < STEPS; step++) {
        double after = measure(next_pass(pacing) / passes);
        assert_in_range((int)((after - before) * STEPS * 100), 88, 112);
        before = after;
    }
    pacing_free(pacing);
}

TEST(each_frame_changes_as_much) {
    assert_even(steady, steady, 3000, 0);
    assert_even(early, early, 1000000000, 0);
    assert_even(late, late, 5000, 0);
    assert_even(paused, paused, 100000, 0);
}

TEST(an_ease_shares_out_the_change) {
    enum { STEPS = 15 };
    static const uint32_t runs[] = {10, 100000}; // fewer than the frames, and many more
    for (size_t r = 0; r < COUNT_OF(runs); r++) {
        Pacing *pacing = observe(steady, runs[r], 0);
        for (Ease ease = EASE_SMOOTH; ease <= EASE_OUT; ease++) {
            pacing_plan(pacing, STEPS + 1, ease);
            for (uint32_t step = 0; step <= STEPS; step++) {
                double wanted = (double)ease_moment(ease, step, STEPS) / MOMENT_END * runs[r];
                REQUIRE(fabs(next_pass(pacing) - wanted) <= runs[r] * .03);
            }
        }
        pacing_free(pacing);
    }
}

TEST(a_mostly_transparent_image_is_paced_as_well) { assert_even(late, late, 5000, 40 * PAIRS); }

TEST(frames_are_even_in_time_when_nothing_moves) { assert_even(still, steady, 1000000000, 0); }

// Black and white start shuffled. For half the run they only churn; then they separate.
TEST(smoothing_gets_more_frames_than_churning) {
    enum { PIXELS = 4000, PASSES = 2 * PIXELS, FRAMES = 21 };
    Image image = blank_image(PIXELS, 1, COLOUR_GREY, 1);
    uint32_t origins[PIXELS];
    Random random = {1};
    for (uint32_t i = 0; i < PIXELS; i++) {
        origins[i] = i;
        image.samples[i] = random_below(&random, 2);
    }
    Error error;
    Pacing *pacing = pacing_create(&image, NULL, PASSES, &error);
    REQUIRE(pacing);
    for (uint32_t pass = 0, blacks = 0; pass < PASSES; pass++) {
        uint32_t here = pass % PIXELS, there = random_below(&random, PIXELS), pixel = origins[here];
        if (pass >= PIXELS) there = image.samples[pixel] ? here : blacks++;
        origins[here] = origins[there];
        origins[there] = pixel;
        if (pass + 1 == pacing_wanted(pacing)) pacing_observe(pacing, origins);
    }
    pacing_plan(pacing, FRAMES, EASE_LINEAR);
    uint32_t smoothing = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) smoothing += next_pass(pacing) > PIXELS;
    assert_in_range(smoothing, 14, 18);
    pacing_free(pacing);
    image_free(&image);
}

TEST(a_wholly_transparent_image_has_frames) {
    Image image = blank_image(1, 1, COLOUR_RGBA, 8);
    Error error;
    Pacing *pacing = pacing_create(&image, NULL, 10, &error);
    REQUIRE(pacing);
    while (pacing_wanted(pacing) != PACING_DONE) pacing_observe(pacing, (const uint32_t[]){0});
    pacing_plan(pacing, 3, EASE_LINEAR);
    for (uint32_t frame = 0; frame < 3; frame++)
        assert_int_equal(pacing_next_frame(pacing), 5 * frame * PASS_TICKS);
    pacing_free(pacing);
    image_free(&image);
}

int main(void) { return run_listed(NULL, NULL); }
