// The same colours give the same permutation, however they lie in memory.
#include "caller.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROW = 3 * WIDTH, STRIDE = ROW + 5 };

static uint8_t rgb[CELLS][3];

static double distance_of(const pixsort_array *array) {
    double distance = 0;
    pixsort_error error;
    SUCCEED(pixsort_distance(array, PIXSORT_SPACE_RGB, &distance, &error));
    return distance;
}

static void assert_like(pixsort_context *context, pixsort_array one, pixsort_array other) {
    Origins origins = sort(context, &one, QUICK());
    assert_true(count_moved(origins) > CELLS / 2);
    assert_true(same_origins(origins, sort(context, &other, QUICK())));
    assert_true(distance_of(&one) == distance_of(&other));
}

TEST(a_sort_smooths_and_only_reads_its_array) {
    uint8_t given[CELLS][3], sorted[CELLS][3];
    memcpy(given, rgb, sizeof rgb);
    pixsort_array array = array_of(given, 3), result = array_of(sorted, 3);
    Origins origins = sort(*state, &array, NULL);
    assert_memory_equal(given, rgb, sizeof rgb);
    for (size_t i = 0; i < CELLS; i++) memcpy(sorted[i], rgb[origins.of[i]], 3);
    assert_true(distance_of(&result) < distance_of(&array) / 2.5);
    assert_true(same_origins(origins, sort(*state, &array, OPTIONS())));
    assert_false(same_origins(origins, sort(*state, &array, OPTIONS(.seed = 1))));
}

TEST(rows_may_have_gaps_and_run_upwards) {
    uint8_t down[HEIGHT][STRIDE], up[HEIGHT][STRIDE];
    fill_with_noise(down, sizeof down, 2);
    fill_with_noise(up, sizeof up, 3);
    for (size_t y = 0; y < HEIGHT; y++) {
        memcpy(down[y], rgb[y * WIDTH], ROW);
        memcpy(up[HEIGHT - 1 - y], rgb[y * WIDTH], ROW);
    }
    pixsort_array plain = array_of(rgb, 3), gapped = array_of(down, 3);
    pixsort_array flipped = array_of(up[HEIGHT - 1], 3);
    gapped.row_stride = STRIDE;
    flipped.row_stride = -STRIDE;
    assert_like(*state, plain, gapped);
    assert_like(*state, plain, flipped);

    uint8_t others[CELLS][3];
    fill_with_noise(others, sizeof others, 4);
    pixsort_array array = array_of(others, 3);
    assert_true(
        same_origins(sort(*state, &array, QUICK(.mode = PIXSORT_MODE_TARGET, .target = &plain)),
                     sort(*state, &array, QUICK(.mode = PIXSORT_MODE_TARGET, .target = &flipped))));
}

TEST(each_count_of_channels_means_the_same_at_8_and_16_bits) {
    for (uint32_t channels = 1; channels <= 4; channels++) {
        uint8_t narrow[CELLS * 4], rgba[CELLS][4], wide[1 + CELLS * 8];
        fill_with_noise(narrow, sizeof narrow, channels);
        for (size_t i = 0; i < CELLS; i++) {
            const uint8_t *cell = narrow + i * channels;
            for (size_t c = 0; c < 3; c++) rgba[i][c] = cell[channels < 3 ? 0 : c];
            rgba[i][3] = channels % 2 ? 255 : cell[channels - 1];
        }
        for (size_t i = 0; i < sizeof wide - 1; i++) wide[1 + i] = narrow[i / 2];
        pixsort_array unaligned = array_of(wide + 1, channels);
        unaligned.sample_type = PIXSORT_U16;
        assert_like(*state, array_of(rgba, 4), array_of(narrow, channels));
        assert_like(*state, array_of(rgba, 4), unaligned);
    }
}

TEST(sixteen_bits_are_in_the_hosts_order_and_all_count) {
    uint16_t greys[CELLS], sorted[CELLS];
    for (size_t i = 0; i < CELLS; i++) greys[i] = 0x8000 | rgb[i][0];
    pixsort_array array = array_of(greys, 1), result = array_of(sorted, 1);
    array.sample_type = result.sample_type = PIXSORT_U16;
    Origins origins = sort(*state, &array, QUICK());
    for (size_t i = 0; i < CELLS; i++) sorted[i] = greys[origins.of[i]];
    assert_true(distance_of(&array) < 1);
    assert_true(distance_of(&result) < distance_of(&array) / 3);
}

TEST(pinned_and_transparent_cells_stay) {
    uint8_t rgba[HEIGHT][WIDTH + 2][4], movable[CELLS], found[CELLS], expected[CELLS];
    fill_with_noise(rgba, sizeof rgba, 5);
    for (size_t i = 0; i < CELLS; i++) {
        uint8_t alpha = i % 7 == 0 ? 0 : i % 11 == 0 ? 128 : 255;
        rgba[i / WIDTH][i % WIDTH][3] = alpha;
        movable[i] = i % 5 * 50; // any byte but 0 frees the cell
        expected[i] = movable[i] && alpha == 255;
    }
    pixsort_array array = array_of(rgba, 4);
    array.row_stride = sizeof *rgba; // which `movable` does not follow
    array.movable = movable;
    pixsort_error error;
    SUCCEED(pixsort_find_movable(&array, NULL, found, &error));
    assert_memory_equal(found, expected, CELLS);
    Origins origins = sort(*state, &array, QUICK());
    assert_true(count_moved(origins) > CELLS / 2);
    for (size_t i = 0; i < CELLS; i++) assert_true(expected[i] || origins.of[i] == i);

    SUCCEED(pixsort_find_movable(&array, OPTIONS(.translucent = PIXSORT_TRANSLUCENT_MOVE), found,
                                 &error));
    assert_true(found[11] && !found[7] && !found[55]);
    memset(movable, 0, CELLS);
    assert_int_equal(count_moved(sort(*state, &array, QUICK())), 0);
}

static pixsort_outcome outcome_of(pixsort_context *context, const pixsort_array *array,
                                  const pixsort_options *options, Origins *origins) {
    pixsort_error error;
    pixsort_job *job;
    pixsort_result result = {.size = sizeof result};
    SUCCEED(pixsort_job_create(array, options, &job, &error));
    SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins->of, &result, &error));
    pixsort_job_free(job);
    return result.outcome;
}

TEST(what_is_found_movable_agrees_with_the_sort) {
    uint8_t greys[CELLS], fade[CELLS], dark[CELLS] = {0}, found[CELLS];
    fill_with_noise(greys, sizeof greys, 6);
    size_t lit = 0, middle = 0, both = 0;
    for (size_t i = 0; i < CELLS; i++) {
        fade[i] = i % WIDTH < 9 ? 0 : 255;
        lit += fade[i] != 0;
        middle += greys[i] >= 64 && greys[i] <= 204;
        both += fade[i] && greys[i] >= 64 && greys[i] <= 204;
    }
    const pixsort_streaks single = {.size = sizeof single, .max_length = 1},
                          skipped = {.size = sizeof skipped, .unsorted = 100};
    const struct {
        const pixsort_options *options;
        size_t movable;
    } cases[] = {
        {QUICK(.fade = fade), lit},
        {QUICK(.fade = dark), 0},
        {QUICK(.has_reach = 1), 0},
        {OPTIONS(.has_iters = 1), 0},
        {OPTIONS(.mode = PIXSORT_MODE_STREAK), middle},
        {OPTIONS(.mode = PIXSORT_MODE_STREAK, .fade = fade), both},
        {OPTIONS(.mode = PIXSORT_MODE_STREAK, .streaks = &single), 0},
        {OPTIONS(.mode = PIXSORT_MODE_STREAK, .streaks = &skipped), 0},
    };
    pixsort_array array = array_of(greys, 1);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        pixsort_error error;
        SUCCEED(pixsort_find_movable(&array, cases[k].options, found, &error));
        Origins origins;
        assert_int_equal(outcome_of(*state, &array, cases[k].options, &origins),
                         cases[k].movable ? PIXSORT_OUTCOME_SORTED : PIXSORT_OUTCOME_HELD);
        size_t movable = 0;
        for (size_t i = 0; i < CELLS; i++) {
            movable += found[i];
            assert_true(found[i] || origins.of[i] == i);
        }
        assert_int_equal(movable, cases[k].movable);
        assert_true(count_moved(origins) >= movable / 4);
    }
}

TEST(distance_is_the_mean_over_visible_neighbours) {
    static const uint8_t cells[][4] = {
        {0, 0, 0, 255}, {30, 40, 0, 255}, {0, 0, 10, 1}, {255, 255, 255, 0}};
    pixsort_array array = array_of(cells, 4);
    array.width = array.height = 2;
    assert_true(fabs(distance_of(&array) - 30) < 0.01);
}

TEST(the_command_gives_the_same_permutation) {
    char path[] = "colours-XXXXXX", line[16], expected[16];
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    for (size_t i = 0; i < CELLS; i++)
        (void)fprintf(file, "%02x%02x%02x\n", rgb[i][0], rgb[i][1], rgb[i][2]);
    assert_int_equal(fclose(file), 0);
    char *command[] = {getenv("PIXSORT"), path, path, "--columns=23", "--seed=9", NULL};
    pid_t child = 0;
    int status = -1;
    if (command[0] && posix_spawn(&child, command[0], NULL, NULL, command, environ) == 0)
        waitpid(child, &status, 0);
    file = fopen(path, "r");
    unlink(path);
    if (!file) abort();
    assert_int_equal(status, 0);

    pixsort_array array = array_of(rgb, 3);
    Origins origins = sort(*state, &array, OPTIONS(.seed = 9));
    for (size_t i = 0; i < CELLS && fgets(line, sizeof line, file); i++) {
        const uint8_t *colour = rgb[origins.of[i]];
        (void)snprintf(expected, sizeof expected, "%02x%02x%02x\n", colour[0], colour[1],
                       colour[2]);
        assert_string_equal(line, expected);
    }
    assert_int_equal(ftell(file), 7 * CELLS);
    (void)fclose(file);
}

int main(void) {
    fill_with_noise(rgb, sizeof rgb, 1);
    return run_listed(open_context, close_context);
}
