// The recipe that a PNG keeps: a stored format, which may come from a stranger.
#include "caller.h"

#include <stdio.h>

static pixsort_error error;

static const char *options_of(const pixsort_recipe *recipe) {
    static char text[PIXSORT_RECIPE_BYTES];
    pixsort_recipe_save(recipe, text);
    return strstr(text, "--");
}

static pixsort_history *read_text(const char *text) {
    pixsort_history *history;
    SUCCEED(pixsort_history_read(text, &history, &error));
    return history;
}

static void refused(const char *text, const char *words) {
    pixsort_history *history;
    assert_int_equal(pixsort_history_read(text, &history, &error), PIXSORT_INVALID);
    assert_null(history);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

TEST(version_1_reads_whole) {
    static const char *const stored[] = {
        "--radius 3 --iters 1000 --reach 0 --space rgb --edges wrap --kernel box --seed "
        "18446744073709551615 --scale 2",
        "--block 8 --mask FILE --fade FILE --guide FILE --invert-mask --invert-fade --framing pad "
        "--strength 80 --finish clean --effort best --sequence --seed 0",
        "--allrgb 12 --shape FILE --target FILE --fit --shuffle --dither --proximity 20 --effort "
        "fast --translucent keep --seed 3",
        "--break-at FILE --streak 30.5 --by hue --threshold 0:1 --break-edges 0.08 --break-random "
        "9 --break-waves 7 --max-length 40 --unsorted 5 --reverse --seed 0",
        "--sheet FILE --cell 64 --gap 2 --features FILE --metric cosine --scale-columns range "
        "--columns 4 --radius 9:2 --effort normal --seed 1",
    };
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        char text[PIXSORT_RECIPE_BYTES];
        (void)snprintf(text, sizeof text, "pixsort 1.1.0 %s%s", stored[i],
                       i % 2 ? " (partial: stopped after 9 passes)" : "");
        pixsort_history *history = read_text(text);
        assert_int_equal(history->count, 1);
        assert_string_equal(options_of(history->steps->recipe), stored[i]);
        assert_string_equal(history->steps->version, "1.1.0");
        assert_int_equal(history->steps->is_partial, i % 2);
        pixsort_history_free(history);
    }
}

TEST(version_1_sorted_streaks_by_lightness) {
    pixsort_history *history = read_text("pixsort 1.1.0 --streak columns --seed 0");
    assert_string_equal(options_of(history->steps->recipe),
                        "--streak columns --by lightness --seed 0");
    pixsort_history_free(history);
}

TEST(version_2_reads_whole) {
    pixsort_history *history = read_text(
        "pixsort 1.2.0 --layout bands:90 --effort normal --reach 2.5% --seed 7 (partial: stopped "
        "after 3 passes) | pixsort 1.2.0 --mask FILE:0123456789abcdef --streak flow --by "
        "FILE:fedcba9876543210 --threshold-by hue --threshold 80%:25% --seed 0 (earlier steps are "
        "not recorded)");
    const pixsort_step *steps = history->steps;
    assert_true(history->count == 2 && history->is_cut);
    assert_true(steps[0].is_partial && !steps[1].is_partial);
    assert_string_equal(options_of(steps[0].recipe),
                        "--layout bands:90 --effort normal --reach 2.5% --seed 7");
    assert_string_equal(options_of(steps[1].recipe),
                        "--mask FILE:0123456789abcdef --streak flow --by FILE:fedcba9876543210 "
                        "--threshold-by hue --threshold 80%:25% --seed 0");
    pixsort_history_free(history);
}

TEST(no_option_can_name_a_file_or_reach_past_the_picture) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "pixsort 1.2.0 --%s ../a.png", option->name);
        refused(text, option->role > PIXSORT_ROLE_READER  ? "no part of a recipe"
                      : option->type >= PIXSORT_TYPE_TEXT ? "names a file"
                                                          : "'../a.png'");
    }
    refused("pixsort 1.2.0 --mask FILE:../../0123456789", "names a file");
    refused("pixsort 1.2.0 --mask -", "names a file");
}

TEST(what_is_not_a_recipe_is_refused) {
    refused("", "does not start with pixsort");
    refused("pixsort $(x) --seed 0", "does not start with pixsort");
    refused("pixsort 1.2.0 --seed 0 | rm x", "does not start with pixsort");
    refused("pixsort 1.2.0 --seed 0 ; rm x", "is no option");
    refused("pixsort 1.2.0 --seed 0 (rm x)", "is no option");
    refused("pixsort 1.2.0 --seed 0\nrm x", "not plain text");
    refused("pixsort 1.2.0 --seed", "--seed takes");
    refused("pixsort 1.2.0 --streak rows --radius 3", "do not combine");
    refused("pixsort 1.2.0 --seed 0 | pixsort 1.2.0 --allrgb 24", "only the first step");
    refused("pixsort 9.0.0 --sparkle 3", "pixsort 9.0.0 made it");
}

TEST(size_and_steps_are_limited) {
    char text[2 * PIXSORT_RECIPE_BYTES];
    int used = sprintf(text, "pixsort 1.2.0");
    for (int steps = 1; steps < PIXSORT_MAX_STEPS; steps++)
        used += sprintf(text + used, " | pixsort 1.2.0");
    pixsort_history_free(read_text(text));
    (void)sprintf(text + used, " | pixsort 1.2.0");
    refused(text, "limit of 16 steps");
    while (used < PIXSORT_RECIPE_BYTES) used += sprintf(text + used, " --seed 0");
    refused(text, "limit of 4095 bytes");
}

// The second's steps are so long that the bytes run out first.
TEST(a_long_chain_keeps_its_latest_steps) {
    static const char *const options[] = {
        "", "--mask FILE:0123456789abcdef --fade FILE:0123456789abcdef --break-at "
            "FILE:0123456789abcdef --by FILE:0123456789abcdef --streak rays --centre "
            "0.123456789012345,0.123456789012345 --threshold 0.123456789012345:0.987654321098765 "
            "--break-edges 0.123456789012345 --max-length 1.23456789012345%"};
    for (size_t i = 0; i < 2; i++) {
        pixsort_recipe *recipe = recipe_of(options[i]);
        char text[PIXSORT_RECIPE_BYTES] = "", seed[16];
        for (uint32_t steps = 1; steps < 40; steps++) {
            (void)snprintf(seed, sizeof seed, "%u", steps);
            SUCCEED(pixsort_recipe_set(recipe, "seed", seed, &error));
            pixsort_history_add(text, recipe, text);
            pixsort_history *history = read_text(text);
            uint32_t count = history->count;
            assert_true(count >= (steps < 10 ? steps : 10));
            assert_int_equal(history->is_cut, count < steps);
            assert_string_equal(pixsort_recipe_get(history->steps[count - 1].recipe, "seed"), seed);
            pixsort_history_free(history);
        }
        pixsort_recipe_free(recipe);
    }
}

TEST(earlier_text_that_does_not_read_is_not_passed_on) {
    char text[PIXSORT_RECIPE_BYTES];
    pixsort_history_add("pixsort 1.2.0 --mask /secret/place.png", NULL, text);
    assert_string_equal(strstr(text, "--"),
                        "--effort normal --seed 0 (earlier steps are not recorded)");
}

// Stored recipes hold these, so the figure may never change.
TEST(a_pictures_name_goes_by_its_colours_alone) {
    uint8_t grey[CELLS], rgba[CELLS][4];
    uint16_t deep[CELLS];
    char name[PIXSORT_NAME_BYTES], other[PIXSORT_NAME_BYTES];
    fill_with_noise(grey, sizeof grey, 1);
    for (size_t i = 0; i < CELLS; i++) {
        memcpy(rgba[i], (uint8_t[]){grey[i], grey[i], grey[i], 255}, 4);
        deep[i] = (uint16_t)(grey[i] * 257);
    }
    pixsort_array forms[] = {array_of(grey, 1), array_of(rgba, 4), array_of(deep, 1)};
    forms[2].sample_type = PIXSORT_U16;
    for (size_t i = 0; i < 3; i++) {
        SUCCEED(pixsort_array_name(&forms[i], name, &error));
        assert_string_equal(name, "FILE:a86341c0e50d4e63");
    }
    forms[0].width = HEIGHT, forms[0].height = WIDTH;
    deep[CELLS - 1] ^= 1;
    rgba[0][3] = 0;
    for (size_t i = 0; i < 3; i++) {
        SUCCEED(pixsort_array_name(&forms[i], other, &error));
        assert_string_not_equal(other, name);
    }
    SUCCEED(pixsort_array_name(&forms[1], name, &error));
    rgba[0][0] ^= 255; // which cannot be seen
    SUCCEED(pixsort_array_name(&forms[1], other, &error));
    assert_string_equal(other, name);
}

int main(void) { return run_listed(NULL, NULL); }
