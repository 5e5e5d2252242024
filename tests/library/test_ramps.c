// Ramps in recipes, and their moments. No device is opened.
#include "caller.h"

#include <stdio.h>

static pixsort_error error;

static void refused(pixsort_status status, const char *words) {
    assert_int_equal(status, PIXSORT_INVALID);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

// The ramped option's value in each frame, with a space after each. Every moment must be valid.
static const char *values_of(const char *options, uint32_t frames) {
    static char text[4096];
    pixsort_recipe *recipe = recipe_of(options), *moment;
    SUCCEED(pixsort_recipe_check(recipe, NULL, &error));
    for (uint32_t frame = 0, used = 0; frame < frames; frame++) {
        SUCCEED(pixsort_recipe_at(recipe, frame, frames, &moment, &error));
        SUCCEED(pixsort_recipe_check(moment, NULL, &error));
        assert_null(pixsort_recipe_find_ramp(moment));
        assert_null(pixsort_recipe_get(moment, "hold"));
        const char *value = pixsort_recipe_get(moment, pixsort_recipe_find_ramp(recipe));
        used += snprintf(text + used, sizeof text - used, "%s ", value ? value : "-");
        assert_true(used < sizeof text);
        pixsort_recipe_free(moment);
    }
    pixsort_recipe_free(recipe);
    return text;
}

TEST(every_kind_of_number_goes_evenly_from_stop_to_stop) {
    static const char *const cases[][2] = {
        {"--streak rows --unsorted 100..0", "100 75 50 25 0 "},
        {"--streak rows..columns", "rows 22.5 45 67.5 columns "},
        {"--streak 0..360", "rows columns 180 270 rows "},
        {"--streak -45..45", "315 337.5 rows 22.5 45 "},
        {"--streak 0..90..-90", "rows 45 columns rows 270 "},
        {"--streak 0 --threshold 0.5:0.5..0:1", "0.5:0.5 0.375:0.625 0.25:0.75 0.125:0.875 0:1 "},
        {"--streak 0 --threshold 90%:10%..50%:10%", "90%:10% 80%:10% 70%:10% 60%:10% 50%:10% "},
        {"--streak rays --centre 0,0..1,-1", "0,0 0.25,-0.25 0.5,-0.5 0.75,-0.75 1,-1 "},
        {"--streak 0 --break-edges 1e-9...4", "1e-09 0.1 0.2 0.3 0.4 "},
        {"--reach 0..10%", "0% 2.5% 5% 7.5% 10% "},
        {"--reach 8..0%", "8 6 4 2 0 "},
        {"--radius 1..20", "1 6 11 15 20 "},
        {"--radius 1:1..2:2..20:1", "1:1 2:2 2:2 11:2 20:1 "},
        {"--radius 1%:1..5%:1", "1%:1 2%:1 3%:1 4%:1 5%:1 "},
        {"--layout linear..-90", "linear:0 linear:337.5 linear:315 linear:292.5 linear:270 "},
        {"--layout bands:0..bands:4", "bands:0 bands:1 bands:2 bands:3 bands:4 "},
        {"--block 1..3..1", "- 2 3 2 - "},
        {"--iters 0..300", "0 75 150 225 300 "},
        {"--seed 18446744073709551615..3",
         "18446744073709551615 13835058055282163712 9223372036854775809 4611686018427387906 3 "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(values_of(cases[i][0], 5), cases[i][1]);
}

TEST(ramps_are_paced_as_films_are) {
    assert_string_equal(values_of("--reach 0..60", 1), "0 ");
    assert_string_equal(values_of("--reach 0..60 --bounce", 1), "0 ");
    assert_string_equal(values_of("--reach 0..60 --hold 2", 8), "0 0 0 20 40 60 60 60 ");
    assert_string_equal(values_of("--reach 0..60 --bounce", 6), "0 20 40 60 40 20 ");
    assert_string_equal(values_of("--reach 0..60 --bounce --hold 1", 7), "0 0 20 40 60 60 40 ");
    assert_string_equal(values_of("--reach 0..64 --ease in", 3), "0 18 64 ");
    assert_non_null(strstr(values_of("--reach 0..60 --hold 99", 201), " 0 30 60 "));

    pixsort_recipe *recipe = recipe_of("--reach 0..60 --hold 2"), *moment;
    refused(pixsort_recipe_at(recipe, 0, 5, &moment, &error), "--hold 2 keeps 6 frames");
    refused(pixsort_recipe_at(recipe, 0, 0, &moment, &error), "frames");
    SUCCEED(pixsort_recipe_at(recipe, UINT32_MAX, UINT32_MAX, &moment, &error));
    assert_string_equal(pixsort_recipe_get(moment, "reach"), "60");
    pixsort_recipe_free(moment);
    SUCCEED(pixsort_recipe_set(recipe, "frames", "5", &error));
    refused(pixsort_recipe_check(recipe, NULL, &error), "raise --frames");
    pixsort_recipe_free(recipe);
    SUCCEED(pixsort_recipe_at(NULL, 0, 1, &moment, &error));
    pixsort_recipe_free(moment);
}

TEST(a_bad_ramp_is_refused_when_it_is_set) {
    static const char *const cases[][3] = {{"unsorted", "0..101", "not '101'"},
                                           {"unsorted", "0..", "each side"},
                                           {"unsorted", "..5", "each side"},
                                           {"reach", "1..10%", "one unit"},
                                           {"threshold", "0:1..5%:9%", "one unit"},
                                           {"threshold", "0:1..1:0", "cross"},
                                           {"threshold", "0.5:0.5..1:0", "cross"},
                                           {"radius", "3..9:1", "different sorts"},
                                           {"radius", "1:1..1:9", "write 9:1"},
                                           {"streak", "0..flow", "no angle"},
                                           {"layout", "radial..90", "no angle"},
                                           {"layout", "linear:0..bands:9", "changes its layout"},
                                           {"scale", "1..2", "cannot change"},
                                           {"space", "lab..rgb", "cannot change"},
                                           {"hold", "1..2", "cannot change"}};
    pixsort_recipe *recipe = recipe_of("--mask ../mask.png --by ../a..b");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        refused(pixsort_recipe_set(recipe, cases[i][0], cases[i][1], &error), cases[i][2]);
    assert_null(pixsort_recipe_find_ramp(recipe));
    pixsort_recipe_free(recipe);
}

TEST(ramps_are_held_to_what_a_recipe_can_save) {
    char ramp[PIXSORT_RECIPE_BYTES] = "1";
    size_t used = 1;
    for (int i = 1; i < PIXSORT_MAX_STOPS; i++)
        used += snprintf(ramp + used, sizeof ramp - used, "..123456789.12345%d", i % 9 + 1);
    pixsort_recipe *recipe = recipe_of("");
    SUCCEED(pixsort_recipe_set(recipe, "streak", ramp, &error));
    SUCCEED(pixsort_recipe_set(recipe, "streak", ramp, &error));
    assert_string_equal(pixsort_recipe_get(recipe, "streak"), ramp);
    char layout[sizeof ramp + 8];
    (void)snprintf(layout, sizeof layout, "linear:%s", ramp);
    refused(pixsort_recipe_set(recipe, "layout", layout, &error), "characters in all");
    (void)snprintf(ramp + used, sizeof ramp - used, "..1");
    refused(pixsort_recipe_set(recipe, "streak", ramp, &error), "32 stops");
    pixsort_recipe_free(recipe);
}

TEST(a_history_keeps_ramps_and_their_pace) {
    pixsort_recipe *recipe = recipe_of(
        "--streak rows..450 --max-length 01..9 --ease in --bounce --hold 40 --motion sort");
    char text[PIXSORT_RECIPE_BYTES], again[PIXSORT_RECIPE_BYTES];
    pixsort_recipe_save(recipe, text);
    assert_string_equal(
        strstr(text, "--"),
        "--streak 0..450 --by luma --max-length 1..9 --seed 0 --ease in --hold 40 --bounce");
    pixsort_history *history;
    SUCCEED(pixsort_history_read(text, &history, &error));
    pixsort_recipe_save(history->steps[0].recipe, again);
    assert_string_equal(again, text);
    pixsort_history_free(history);
    refused(pixsort_history_read("pixsort 1.2.0 --reach 3 --bounce", &history, &error), "no part");

    uint8_t samples[CELLS] = {0};
    pixsort_array grey = array_of(samples, 1), *result;
    refused(pixsort_apply(NULL, recipe, &grey, &result, &error), "--streak 0..450 is a ramp");
    pixsort_recipe_free(recipe);
}

int main(void) { return run_listed(NULL, NULL); }
