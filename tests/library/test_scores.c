// What the library reads in a table's values, and the figures that it gives for an arrangement.
#include "caller.h"

#include <math.h>
#include <stdlib.h>

static pixsort_array table_of(const double *values, uint32_t count, uint32_t channels) {
    return (pixsort_array){sizeof(pixsort_array),      values,
                           .sample_type = PIXSORT_F64, .channels = channels,
                           .content = PIXSORT_NUMBERS, .item_count = count};
}

static pixsort_array grid_of(const double *values, uint32_t width, uint32_t height,
                             uint32_t channels) {
    pixsort_array grid = table_of(values, 0, channels);
    grid.width = width;
    grid.height = height;
    return grid;
}

static pixsort_facts facts_of(const char *options, const pixsort_array *table) {
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_job_make(recipe, &table, 1, &job, &error));
    pixsort_facts facts = *pixsort_job_facts(job);
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
    return facts;
}

// The column stands beside one of ordinary numbers.
static void assert_marks(const char *column, const char *options, uint64_t marked, uint32_t marks) {
    double values[16][2];
    uint32_t count = 0;
    for (char *at = (char *)column; *at; count++) {
        values[count][0] = strtod(at, &at);
        values[count][1] = count % 3 * 0.1;
    }
    pixsort_array table = table_of(*values, count, 2);
    pixsort_facts facts = facts_of(options, &table);
    if (facts.marked != marked || facts.mark_count != marks)
        fail_msg("%s has %d values of %u marks", column, (int)facts.marked, facts.mark_count);
}

TEST(marks_for_missing_values_are_found) {
    assert_marks("1 -9999 2 -9999 8000", "", 2, 1);
    assert_marks("1013 -999.25 990 -999.25 1001", "", 2, 1);
    assert_marks("18 999 64 999 90 31", "", 2, 1);
    assert_marks("20000 -9999 900000 -9999 5", "", 2, 1);
    assert_marks("1 -9999 -99999 2 -9999 3", "", 3, 2);
    assert_marks("1 -9999 -8888 2 -9999 3 -8888", "", 4, 2);
    assert_marks("1 1e20 2 1e20 1e20 4", "", 3, 1);
    assert_marks("1 -9999 2 -9999 -999 3 -999", "", 4, 2);
    assert_marks("1 -9999 2 -9999 9999 3 9999", "", 4, 2);
    assert_marks("1 -9999 nan 2 -9999 3", "--missing auto", 2, 1);
    assert_marks("1 -9999 2 -9999 3", "--missing none", 0, 0);
    assert_marks("1 -1 2 -9999 -9999", "--missing -1", 1, 1);
}

TEST(true_values_are_not_taken_for_marks) {
    static const char *const columns[] = {
        "1 -9999 2 3",   "0 0 1000.1 1000.2 1000.4", "1 1 .001 .002 .004", "0 0 1 2 255 255",
        "0 5000 0 5000", "19 999 450 999 120",       "-99 -99 -98 -20 5",  "5 6 2000 2000",
        "0 1 5000 5000"};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        assert_marks(columns[i], "", 0, 0);
}

TEST(marks_are_counted_through_a_long_table_but_not_in_rows_that_are_left_out) {
    enum { COUNT = 150000 };
    static double values[COUNT][2];
    static uint8_t left_out[COUNT];
    for (size_t i = 0; i < COUNT; i++) values[i][0] = values[i][1] = (double)(i % 50);
    values[3][0] = values[COUNT - 2][0] = -9999;
    pixsort_array table = table_of(*values, COUNT, 2);
    pixsort_facts facts = facts_of("--iters 0", &table);
    assert_true(facts.marked == 2 && facts.mark_count == 1 && facts.marks[0] == -9999);
    assert_true(values[3][0] == -9999);
    left_out[3] = 1;
    table.left_out = left_out;
    assert_int_equal(facts_of("--iters 0", &table).marked, 0);
}

static double score(const char *options, pixsort_array array, bool wants_dpq) {
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_error error;
    double figure = NAN;
    SUCCEED(pixsort_score(recipe, &array, wants_dpq ? NULL : &figure, wants_dpq ? &figure : NULL,
                          &error));
    pixsort_recipe_free(recipe);
    return figure;
}

static void assert_near(double got, double wanted, double slack) {
    if (!(fabs(got - wanted) <= slack)) fail_msg("%.12g is not %.12g", got, wanted);
}

TEST(a_distance_is_by_the_metric_and_the_scaling) {
    static const double values[] = {3, 0, 0, 400, 3, 400, 0, 0};
    pixsort_array pair = grid_of(values, 2, 1, 2), square = grid_of(values, 2, 2, 2);
    assert_near(score("", pair, false), hypot(3, 400), 1e-9);
    assert_near(score("--metric cosine", pair, false), 1, 1e-9);
    assert_near(score("--metric cosine", grid_of(values + 2, 2, 1, 2), false),
                1 - 400 / hypot(3, 400), 1e-12);
    assert_near(score("--scale-columns range", square, false), (sqrt(2) + 1) / 2, 1e-9);
    assert_near(score("--scale-columns standard", square, false), sqrt(2) + 1, 1e-9);
    assert_near(score("--scale-columns standard --metric cosine", square, false), 1.5, 1e-9);
    assert_near(score("--missing 400", grid_of(values, 2, 1, 2), false), 3 * sqrt(2), 1e-9);
    assert_near(
        score("--scale-columns range", grid_of((double[]){-1.7e308, 1.7e308}, 2, 1, 1), false), 1,
        1e-9);
}

TEST(a_job_measures_as_its_recipe_says) {
    static const double values[] = {3, 0, 0, 400};
    pixsort_array table = grid_of(values, 2, 1, 2), *grid;
    pixsort_recipe *recipe = recipe_of("--metric cosine --iters 0");
    pixsort_job *job;
    pixsort_error error;
    double before, after;
    SUCCEED(pixsort_job_make(recipe, &(const pixsort_array *){&table}, 1, &job, &error));
    SUCCEED(pixsort_job_draw(job, (uint32_t[]){1, 0}, &grid, &error));
    SUCCEED(pixsort_job_measure(job, grid, &before, &after, &error));
    assert_near(before, 1, 1e-9);
    assert_near(after, 1, 1e-9);
    pixsort_array_free(grid);
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
}

// In the row 0 2 1 the mean distance is 4/3. The nearest item is at 1 on average, and the nearest
// on the grid at 4/3, which is no gain.
TEST(dpq_is_1_for_an_ideal_order_and_falls_with_disorder) {
    enum { SIDE = 48 }; // which is sampled
    static double lattice[SIDE][SIDE][2];
    static uint8_t noise[SIDE * SIDE * 3];
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++)
            lattice[y][x][0] = (double)x, lattice[y][x][1] = (double)y;
    assert_near(score("", grid_of(**lattice, SIDE, SIDE, 2), true), 1, 1e-9);
    assert_near(score("", grid_of((double[]){0, 2, 1}, 3, 1, 1), true), 0, 1e-9);
    assert_near(score("", grid_of((double[]){5, 5, 5}, 3, 1, 1), true), 1, 0);
    assert_near(score("", grid_of((double[]){NAN}, 1, 1, 1), true), 1, 0);
    fill_with_noise(noise, sizeof noise, 1);
    assert_near(score("", array_of(noise, 3), true), 0.35, 0.1);
}

TEST(dpq_refuses_an_array_past_its_limit) {
    static uint8_t grey[2049 * 2048];
    pixsort_array array = {sizeof array, grey, .width = 2049, .height = 2048, .channels = 1};
    pixsort_error error;
    double dpq;
    assert_int_equal(pixsort_score(NULL, &array, NULL, &dpq, &error), PIXSORT_INVALID);
    assert_non_null(strstr(error.message, "limit"));
}

// A letter for each column: w if it is wide.
static void assert_wide(const double *scales, double outlier, const char *wanted) {
    enum { ROWS = 60, MOST = 6 };
    double values[ROWS * MOST];
    size_t count = strlen(wanted);
    for (size_t i = 0; i < ROWS * count; i++)
        values[i] =
            (double)(i * i * 7919 % 1009) * scales[i % count] * (i % (7 * count) ? 1 : outlier);
    pixsort_array table = table_of(values, ROWS, count);
    pixsort_job *job;
    pixsort_error error;
    uint8_t is_wide[MOST];
    SUCCEED(pixsort_job_make(NULL, &(const pixsort_array *){&table}, 1, &job, &error));
    SUCCEED(pixsort_job_find_wide_columns(job, NULL, count, is_wide, &error));
    for (size_t c = 0; c < count; c++) assert_int_equal(is_wide[c], wanted[c] == 'w');
    assert_int_equal(pixsort_job_find_wide_columns(job, NULL, count - 1, is_wide, &error),
                     PIXSORT_INVALID);
    pixsort_job_free(job);
}

TEST(a_few_columns_in_larger_units_are_found) {
    assert_wide((double[]){1, 1, 500, 2}, 1, "..w.");
    assert_wide((double[]){90, 1, 0, 2, 70, 1}, 1, "w...w.");
    assert_wide((double[]){8, 4, 2, 1}, 1, "....");
    assert_wide((double[]){1, 0, 0}, 1, "...");
    assert_wide((double[]){1, 1, 1}, 1e6, "...");
}

TEST(ids_and_counters_are_found_beside_text_and_lists) {
    const double values[][5] = {
        {7, 1, 0, 3, 1}, {2, 2, 1, 1, 2}, {9, 3, 0, 4, 3}, {4, 4, 1, 1, 4}, {1, 5, 0, 5, 5}};
    const char *headings[] = {"id", "name", "list", "size", "day"};
    uint32_t widths[] = {1, 0, 2, 1, 1};
    pixsort_array table = table_of(*values, 5, 5);
    pixsort_error error;
    uint8_t is_id[5];
    SUCCEED(pixsort_find_id_columns(&table, widths, headings, 5, is_id, &error));
    assert_memory_equal(is_id, ((uint8_t[]){1, 0, 0, 0, 1}), sizeof is_id);
    assert_int_equal(pixsort_find_id_columns(&table, widths, headings, 4, is_id, &error),
                     PIXSORT_INVALID);
}

int main(void) { return run_listed(NULL, NULL); }
