// Clips whose frames follow one another, beside the same frames sorted alone. Run it in data/.
#include "bench/clips.h"
#include "check.h"
#include "formats/read.h"
#include "test_device.h"

static Picture portrait, coffee;
static pixsort_context *context;

static int open_all(__attribute__((unused)) void **state) {
    pixsort_settings settings = on_test_device((pixsort_settings){.build = PIXSORT_BUILD_GENERAL});
    Error error;
    SUCCEED(pixsort_open(&settings, &context, &error) == PIXSORT_OK);
    SUCCEED(input_read("sample.png", &portrait, &error) &&
            input_read("coffee.png", &coffee, &error));
    REQUIRE(portrait.image.colour == COLOUR_RGB && coffee.image.colour == COLOUR_RGB);
    return 0;
}

static int close_all(__attribute__((unused)) void **state) {
    picture_free(&portrait);
    picture_free(&coffee);
    pixsort_close(context);
    return 0;
}

// Too small for a ladder.
static Clip small_clip(Shot shot, uint32_t frames) {
    return (Clip){{&portrait.image, &portrait.image},
                  shot,
                  80,
                  60,
                  frames,
                  .options = {.size = sizeof(pixsort_options), .effort = PIXSORT_EFFORT_FAST}};
}

static ClipScores smooth_scores(Clip clip, double most_ratio) {
    ClipScores scores;
    Error error;
    SUCCEED(clip_score(context, &clip, &scores, &error));
    CHECK(scores.most_ratio <= most_ratio, "a frame is %.3f times as rough", scores.most_ratio);
    return scores;
}

TEST(a_long_pan_neither_flickers_nor_decays) {
    ClipScores scores = smooth_scores(small_clip(SHOT_PAN, 40), 1.1);
    CHECK(scores.together.most_jump <= 4, "it jumps by %.2f", scores.together.most_jump);
}

// Sorted alone, a tile's colours lie anywhere.
TEST(a_tile_holds_its_layout) {
    Clip clip = small_clip(SHOT_PAN, 6);
    clip.options.edges = PIXSORT_EDGES_WRAP;
    ClipScores scores = smooth_scores(clip, 1.1);
    CHECK(scores.together.most_jump <= 4 && scores.alone.most_jump > 8,
          "jumps of %.2f, and alone %.2f", scores.together.most_jump, scores.alone.most_jump);
}

// With this seed, an axis of the layout turns round from one frame to the next.
TEST(a_layout_does_not_turn_round) {
    Clip clip = small_clip(SHOT_PAN, 12);
    clip.scenes[0] = clip.scenes[1] = &coffee.image;
    clip.options.layout = PIXSORT_LAYOUT_RANDOM;
    clip.options.seed = 3;
    ClipScores scores = smooth_scores(clip, 1.1);
    CHECK(scores.together.most_jump <= 4 && scores.alone.most_jump > 8,
          "jumps of %.2f, and alone %.2f", scores.together.most_jump, scores.alone.most_jump);
}

// Blocks cut from the frame before, and not dealt afresh, are over 5% rougher even here.
TEST(a_frame_with_a_ladder_is_as_smooth_as_one_alone) {
    Clip clip = small_clip(SHOT_PAN, 3);
    clip.width = 482;
    clip.height = 270;
    ClipScores scores = smooth_scores(clip, 1.05);
    CHECK(scores.together.most_jump <= 4, "it jumps by %.2f", scores.together.most_jump);
}

TEST(grain_does_not_move_a_still_scene) {
    ClipScores scores = smooth_scores(small_clip(SHOT_STILL, 20), 1.1);
    CHECK(scores.together.most_jump <= 1 && scores.drift <= 3, "jumps of %.2f add up to %.2f",
          scores.together.most_jump, scores.drift);
}

TEST(a_cut_leaves_no_rough_frame) {
    Clip clip = small_clip(SHOT_PAN, 6);
    clip.scenes[1] = &coffee.image;
    smooth_scores(clip, 1.1);
}

int main(void) { return run_listed(open_all, close_all); }
