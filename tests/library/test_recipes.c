// The table of options, and recipes as text. No device is opened.
#include "caller.h"

#include <locale.h>
#include <stdio.h>

static pixsort_error error;

static const char *saved(const pixsort_recipe *recipe) {
    static char text[PIXSORT_RECIPE_BYTES];
    pixsort_recipe_save(recipe, text);
    return strstr(text, "--");
}

static void saves_as(const char *typed, const char *wanted) {
    pixsort_recipe *recipe = recipe_of(typed), *again = recipe_of(wanted);
    assert_string_equal(saved(recipe), wanted);
    assert_string_equal(saved(again), wanted);
    pixsort_recipe_free(recipe);
    pixsort_recipe_free(again);
}

static void refused(pixsort_status status, const char *words) {
    assert_int_equal(status, PIXSORT_INVALID);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

TEST(every_option_is_described_and_takes_its_own_words_and_bounds) {
    pixsort_recipe *recipe = recipe_of("");
    const pixsort_option *option;
    uint32_t count = 0;
    for (; (option = pixsort_option_at(count)); count++) {
        assert_ptr_equal(pixsort_option_find(option->name), option);
        assert_non_null(pixsort_option_group(option->group));
        assert_true(*option->help && !strpbrk(option->help, "'\"[]\\"));
        assert_true(option->applies_to & 0xFF && option->applies_to & 0xFF00 &&
                    option->applies_to >> 16);
        assert_null(pixsort_recipe_get(recipe, option->name));
        char text[128];
        (void)snprintf(text, sizeof text, "%s|%s", option->words ? option->words : "",
                       option->default_value ? option->default_value : "");
        for (char *word = strtok(text, "|"); word; word = strtok(NULL, "|")) {
            SUCCEED(pixsort_recipe_set(recipe, option->name, word, &error));
            assert_memory_equal(pixsort_recipe_get(recipe, option->name), word, strlen(word));
        }
        if (option->type != PIXSORT_TYPE_INTEGER || option->most > UINT32_MAX) continue;
        (void)snprintf(text, sizeof text, "%.0f", option->most);
        SUCCEED(pixsort_recipe_set(recipe, option->name, text, &error));
        (void)snprintf(text, sizeof text, "%.0f", option->most + 1);
        refused(pixsort_recipe_set(recipe, option->name, text, &error), option->name);
    }
    assert_true(count > 70);
    pixsort_recipe_free(recipe);
}

TEST(a_value_is_set_kept_and_unset) {
    pixsort_recipe *recipe = recipe_of("--radius 12:1 --dither"), *copy;
    SUCCEED(pixsort_recipe_create(recipe, &copy, &error));
    refused(pixsort_recipe_set(recipe, "radius", "1:12", &error), "write 12:1");
    refused(pixsort_recipe_set(recipe, "space", "2", &error), "one of lab, oklab, rgb, not '2'");
    refused(pixsort_recipe_set(recipe, "raduis", "1", &error), "did you mean radius?");
    refused(pixsort_recipe_set(recipe, NULL, "1", &error), "unknown option");

    assert_string_equal(pixsort_recipe_get(recipe, "radius"), "12:1");
    SUCCEED(pixsort_recipe_set(recipe, "radius", NULL, &error));
    SUCCEED(pixsort_recipe_set(recipe, "dither", "no", &error));
    assert_string_equal(saved(recipe), saved(NULL));
    assert_string_equal(saved(copy), "--dither --radius 12:1 --effort normal --seed 0");
    pixsort_recipe_free(recipe);
    pixsort_recipe_free(copy);
}

TEST(equal_settings_are_saved_alike) {
    saves_as("", "--effort normal --seed 0");
    saves_as("--space lab --seed 007 --block 1 --frames 9", "--effort normal --seed 7");
    saves_as("--streak 450 --threshold .25:.80 --unsorted 0",
             "--streak columns --by luma --seed 0");
    saves_as("--streak rays --centre 0.5:1e-1 --break-edges 0.00001",
             "--streak rays --centre 0.5,0.1 --by luma --break-edges 1e-05 --seed 0");
    saves_as("--layout linear:-22.5 --strength 50 --iters 9",
             "--layout linear:337.5 --iters 9 --seed 0");
    saves_as("--streak 0 --by a.png --threshold 80.0%:5% --max-length 04.50%",
             "--streak rows --by FILE --threshold 80%:5% --max-length 4.5% --seed 0");
    saves_as("--layout bands:-90 --reach 0%",
             "--layout bands:270 --effort normal --reach 0% --seed 0");
    saves_as("--unique --translucent move", "--unique --effort normal --seed 0");
    saves_as("--unique --translucent auto", "--unique --effort normal --translucent auto --seed 0");
    saves_as("--sheet a.png --features $(b) --label $(c)",
             "--sheet FILE --cell 128 --features FILE --label COLUMNS --effort normal --seed 0");
}

TEST(what_is_allowed_follows_what_is_set) {
    pixsort_recipe *recipe = recipe_of("--reach 9");
    assert_true(pixsort_recipe_allows(recipe, "guide") && !pixsort_recipe_allows(recipe, "kernel"));
    SUCCEED(pixsort_recipe_set(recipe, "radius", "3", &error));
    SUCCEED(pixsort_recipe_set(recipe, "iters", "9", &error));
    assert_true(!pixsort_recipe_allows(recipe, "guide") && pixsort_recipe_allows(recipe, "kernel"));
    assert_false(pixsort_recipe_allows(recipe, "time"));
    pixsort_recipe_free(recipe);
    recipe = recipe_of("--streak rows");
    assert_false(pixsort_recipe_allows(recipe, "centre"));
    SUCCEED(pixsort_recipe_set(recipe, "streak", "rays", &error));
    assert_true(pixsort_recipe_allows(recipe, "centre"));
    pixsort_recipe_free(recipe);
}

TEST(per_cents_and_names_are_checked) {
    static const char *const cases[][3] = {{"max-length", "0%", "of the longer side"},
                                           {"reach", "101%", "of the longer side"},
                                           {"block", "-1%", "of the longer side"},
                                           {"reach", "5 %", "of the longer side"},
                                           {"reach", "2.5", "whole number"},
                                           {"radius", "1%:2%", "write 2%:1%"},
                                           {"radius", "2%:0%", "of the longer side"},
                                           {"cell", "5%", "whole number"},
                                           {"threshold", "25%:0.8", "two percentiles"},
                                           {"threshold", "0:80%", "two percentiles"},
                                           {"by", "lumma", "chroma, or a picture"},
                                           {"threshold-by", "a.png", "one of"}};
    pixsort_recipe *recipe = recipe_of("");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        refused(pixsort_recipe_set(recipe, cases[i][0], cases[i][1], &error), cases[i][2]);
    pixsort_recipe_free(recipe);
}

TEST(rules_follow_the_input) {
    static const struct {
        const char *options, *for_colours, *for_numbers;
    } cases[] = {
        {"--metric cosine", "needs a table", NULL},
        {"--space rgb", NULL, "no meaning for a table"},
        {"--radius 3", NULL, "--radius 3:1"},
        {"--by hue", "needs --streak", "needs --streak"},
        {"--frames 9 --hold 3", NULL, "no meaning for a table"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (uint32_t content = 0; content < 2; content++) {
            pixsort_recipe *recipe = recipe_of(cases[i].options);
            const char *words = content ? cases[i].for_numbers : cases[i].for_colours;
            pixsort_status status = pixsort_recipe_check(
                recipe, &(pixsort_array){sizeof(pixsort_array), .content = content}, &error);
            if (words)
                refused(status, words);
            else
                SUCCEED(status);
            pixsort_recipe_free(recipe);
        }
}

// A video editor sets its user's locale, whose decimal point may be a comma.
TEST(the_locale_has_no_bearing) {
    if (!setlocale(LC_NUMERIC, "comma")) {
        print_message("skipped: glibc's localedef could not make the locale\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    saves_as("--streak rays --centre 0.25,1.5 --threshold 0.125:1",
             "--streak rays --centre 0.25,1.5 --by luma --threshold 0.125:1 --seed 0");
    saves_as("--radius 2.5%:0.25%", "--radius 2.5%:0.25% --effort normal --seed 0");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void) { return run_listed(NULL, NULL); }
