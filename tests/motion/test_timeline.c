#include "lib/motion/motion.h"

#include "check.h"

TEST(the_parts_add_up_to_the_frames) {
    for (uint32_t hold = 0; hold < 4; hold++)
        for (uint32_t frames = 2 * (hold + 1); frames < 30; frames++) {
            Timeline one_way = timeline_of(frames, hold, false),
                     loop = timeline_of(frames, hold, true);
            assert_int_equal(one_way.steps_back, 0);
            assert_int_equal(2 * hold + one_way.steps_out + 1, frames);
            assert_int_equal(2 * hold + loop.steps_out + loop.steps_back, frames);
            assert_int_equal(loop.steps_out - loop.steps_back, frames % 2);
            assert_true(one_way.steps_out && loop.steps_back);
        }
}

TEST(every_ease_rises_from_end_to_end) {
    static const uint32_t counts[] = {1, 2, 59, 1000000};
    for (Ease ease = EASE_LINEAR; ease <= EASE_OUT; ease++)
        for (const uint32_t *steps = counts; steps < counts + COUNT_OF(counts); steps++) {
            assert_int_equal(ease_moment(ease, 0, *steps), 0);
            assert_int_equal(ease_moment(ease, *steps, *steps), MOMENT_END);
            for (uint32_t step = 0; step < *steps; step++)
                REQUIRE(ease_moment(ease, step, *steps) < ease_moment(ease, step + 1, *steps));
        }
}

static bool is_slow(Ease ease, uint32_t tenth) {
    return ease_moment(ease, tenth + 1, 10) - ease_moment(ease, tenth, 10) < MOMENT_END / 20;
}

TEST(each_ease_is_slow_where_it_says) {
    for (Ease ease = EASE_LINEAR; ease <= EASE_OUT; ease++) {
        assert_int_equal(is_slow(ease, 0), ease == EASE_SMOOTH || ease == EASE_IN);
        assert_false(is_slow(ease, 5));
        assert_int_equal(is_slow(ease, 9), ease == EASE_SMOOTH || ease == EASE_OUT);
    }
    assert_int_equal(ease_moment(EASE_SMOOTH, 5, 10), MOMENT_END / 2);
}

int main(void) { return run_listed(NULL, NULL); }
