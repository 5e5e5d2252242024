// Arrays of numbers: any type and magnitude, tables with empty cells, and what is refused.
#include "caller.h"

#include <math.h>
#include <stdio.h>

enum { CHANNELS = 20, NUMBERS = CELLS * CHANNELS, CLUSTERS = 6 };

typedef struct {
    double of[NUMBERS];
} Values;

static pixsort_array numbers_of(const void *samples, uint32_t type, uint32_t channels) {
    pixsort_array array = array_of(samples, channels);
    array.sample_type = type;
    array.content = PIXSORT_NUMBERS;
    return array;
}

// Whole numbers below 128. Item i is of cluster i % CLUSTERS.
static Values clusters(void) {
    uint8_t noise[NUMBERS];
    fill_with_noise(noise, sizeof noise, 1);
    Values values;
    for (size_t i = 0; i < NUMBERS; i++)
        values.of[i] = noise[i] % 28 + (i % CHANNELS == i / CHANNELS % CLUSTERS ? 100 : 0);
    return values;
}

static Origins sort_values(pixsort_context *context, const Values *values,
                           const pixsort_options *options) {
    pixsort_array array = numbers_of(values->of, PIXSORT_F64, CHANNELS);
    return sort(context, &array, options);
}

// By chance, a sixth of the neighbours would be of one cluster.
static bool is_gathered(Origins origins) {
    size_t alike = 0;
    for (size_t i = 0; i < CELLS; i++)
        alike += i % WIDTH && origins.of[i] % CLUSTERS == origins.of[i - 1] % CLUSTERS;
    return alike > (WIDTH - 1) * HEIGHT * 8 / 10;
}

static uint16_t half_of(double whole) {
    int exponent = 0;
    double fraction = frexp(whole, &exponent);
    return whole > 0 ? (uint16_t)((exponent + 14) << 10 | ((int)(fraction * 2048) - 1024)) : 0;
}

#define SAME_AS(type, name, value)                                                                 \
    do {                                                                                           \
        type samples[NUMBERS];                                                                     \
        for (size_t i = 0; i < NUMBERS; i++) samples[i] = (type)(value);                           \
        pixsort_array array = numbers_of(samples, name, CHANNELS);                                 \
        assert_true(same_origins(sort(*state, &array, QUICK()), wanted));                          \
    } while (0)

// The signed types' values are moved down, which changes no distance.
TEST(the_type_has_no_bearing) {
    Values values = clusters();
    Origins wanted = sort_values(*state, &values, QUICK());
    assert_true(is_gathered(wanted));
    SAME_AS(uint8_t, PIXSORT_U8, values.of[i]);
    SAME_AS(uint16_t, PIXSORT_U16, values.of[i]);
    SAME_AS(uint32_t, PIXSORT_U32, values.of[i]);
    SAME_AS(uint64_t, PIXSORT_U64, values.of[i]);
    SAME_AS(int8_t, PIXSORT_I8, values.of[i] - 64);
    SAME_AS(int16_t, PIXSORT_I16, values.of[i] - 64);
    SAME_AS(int32_t, PIXSORT_I32, values.of[i] - 64);
    SAME_AS(int64_t, PIXSORT_I64, values.of[i] - 64);
    SAME_AS(uint16_t, PIXSORT_F16, half_of(values.of[i]));
    SAME_AS(float, PIXSORT_F32, values.of[i]);
    assert_false(same_origins(sort_values(*state, &values, QUICK(.seed = 1)), wanted));
}

TEST(any_magnitude_or_offset_is_sorted) {
    static const double changes[][2] = {{0x1p1017, -64}, {0x1p-1074, 0}, {1e-200, 0}, {1, 1e15}};
    const pixsort_options *ways[] = {
        QUICK(), QUICK(.scale = PIXSORT_SCALE_STANDARD),
        QUICK(.scale = PIXSORT_SCALE_RANGE, .metric = PIXSORT_METRIC_COSINE)};
    for (size_t k = 0; k < sizeof changes / sizeof *changes; k++) {
        Values values = clusters();
        for (size_t i = 0; i < NUMBERS; i++) // the channels that tell nothing are constant
            values.of[i] =
                ((i % CHANNELS < CLUSTERS ? values.of[i] : 7) + changes[k][1]) * changes[k][0];
        for (size_t way = 0; way < 3; way++)
            assert_true(is_gathered(sort_values(*state, &values, ways[way])));
    }
}

TEST(the_least_doubles_are_sorted) {
    Values values;
    for (size_t i = 0; i < NUMBERS; i++)
        values.of[i] = i % CHANNELS / 2 == i / CHANNELS % CLUSTERS ? 0x1p-1074 : 0;
    assert_true(is_gathered(sort_values(*state, &values, QUICK())));
}

TEST(outliers_leave_the_rest_in_order) {
    Values values = clusters();
    values.of[5] = 1e300;
    values.of[NUMBERS / 2] = -1e9;
    assert_true(is_gathered(sort_values(*state, &values, QUICK())));
}

// The mean step in one channel, between neighbours in a row that are both less than `limit`.
static double mean_step(const Values *values, Origins origins, size_t channel, double limit) {
    double sum = 0, count = 0;
    for (size_t i = 1; i < CELLS; i++) {
        double a = values->of[origins.of[i] * (size_t)CHANNELS + channel],
               b = values->of[origins.of[i - 1] * (size_t)CHANNELS + channel];
        if (!(i % WIDTH) || !(a < limit && b < limit)) continue;
        sum += fabs(a - b);
        count++;
    }
    return sum / count;
}

// Two channels of noise. Between neighbours they differ by 85 by chance, and by 15 when sorted.
static Values square(void) {
    uint8_t noise[NUMBERS];
    fill_with_noise(noise, sizeof noise, 3);
    Values values;
    for (size_t i = 0; i < NUMBERS; i++) values.of[i] = i % CHANNELS < 2 ? noise[i] : 0;
    return values;
}

TEST(outliers_in_one_channel_flatten_neither_it_nor_the_rest) {
    for (size_t every = 4; every < 1000; every *= 9) {
        Values values = square();
        for (size_t i = 0; i < CELLS; i += every) values.of[i * CHANNELS] = 1e7 * (double)(i + 1);
        for (uint32_t scale = 0; scale <= PIXSORT_SCALE_RANGE; scale++) {
            Origins origins = sort_values(*state, &values, QUICK(.scale = scale));
            assert_true(mean_step(&values, origins, 0, 256) < 45);
            assert_true(mean_step(&values, origins, 1, 256) < 35);
        }
    }
}

TEST(channels_of_zeros_and_outliers_flatten_nothing) {
    Values values = square();
    for (size_t i = 0; i < CELLS; i += 7) values.of[i * CHANNELS + 2 + i % 2] = 1e6 * (double)i;
    assert_true(mean_step(&values, sort_values(*state, &values, QUICK()), 0, 256) < 35);
}

TEST(a_far_cluster_keeps_its_own_order) {
    Values values = square();
    for (size_t i = 0; i < CELLS; i += 3) values.of[i * CHANNELS] -= 1e9;
    Origins origins = sort_values(*state, &values, QUICK());
    assert_true(mean_step(&values, origins, 0, -1e6) < 45);
}

// With a mean in their place, the items that lack a wide channel would all lie together.
TEST(a_missing_value_has_no_say) {
    Values values = square();
    for (size_t i = 0; i < CELLS; i++) {
        double *item = values.of + i * CHANNELS;
        item[2] = i % 5 ? 100 * item[0] : NAN;
    }
    Origins origins = sort_values(*state, &values, QUICK());
    assert_true(mean_step(&values, origins, 0, 256) < 20);
}

TEST(an_item_with_no_values_is_an_empty_cell) {
    Values values = clusters();
    uint32_t items[CELLS];
    for (uint32_t i = 0; i < CELLS; i++) items[i] = i % 40 ? i : PIXSORT_EMPTY;
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS);
    array.item_count = CELLS;
    array.items = items;
    Origins wanted = sort(*state, &array, QUICK());
    for (size_t i = 0; i < NUMBERS; i++)
        if (i / CHANNELS % 40 == 0) values.of[i] = NAN;
    array.items = NULL;
    assert_true(same_origins(sort(*state, &array, QUICK()), wanted));
    uint8_t moves[CELLS];
    assert_int_equal(pixsort_find_movable(&array, NULL, moves, NULL), PIXSORT_OK);
    assert_true(!moves[40] && moves[41]);
}

TEST(a_float_and_its_printed_decimal_are_one_value) {
    Values values = clusters();
    float floats[NUMBERS];
    for (size_t i = 0; i < NUMBERS; i++) {
        char text[32];
        floats[i] = (float)(values.of[i] / 7 + 900 + (double)i / 9973);
        (void)snprintf(text, sizeof text, "%.9g", floats[i]);
        values.of[i] = strtod(text, NULL);
    }
    pixsort_array array = numbers_of(floats, PIXSORT_F32, CHANNELS);
    assert_true(same_origins(sort(*state, &array, QUICK()), sort_values(*state, &values, QUICK())));
}

// Floats would blur these, though the zero makes their range look wide.
TEST(timestamps_keep_their_seconds) {
    Values values = square();
    for (size_t i = 1; i < CELLS; i++) values.of[i * CHANNELS] += 17e11;
    Origins origins = sort_values(*state, &values, QUICK());
    values.of[0] = INFINITY;
    assert_true(mean_step(&values, origins, 0, INFINITY) < 30);
}

TEST(scaling_evens_out_units) {
    Values values = clusters();
    for (size_t i = 0; i < NUMBERS; i++)
        values.of[i] *= i % CHANNELS < CLUSTERS ? 1 : i % CHANNELS == CLUSTERS ? 1e4 : 0;
    assert_false(is_gathered(sort_values(*state, &values, QUICK())));
    assert_true(is_gathered(sort_values(*state, &values, QUICK(.scale = PIXSORT_SCALE_RANGE))));
    assert_true(is_gathered(sort_values(*state, &values, QUICK(.scale = PIXSORT_SCALE_STANDARD))));
}

TEST(the_cosine_heeds_directions_alone) {
    Values values = clusters();
    memset(values.of, 0, sizeof *values.of * 2 * CHANNELS);
    const pixsort_options *cosine = QUICK(.metric = PIXSORT_METRIC_COSINE);
    Origins wanted = sort_values(*state, &values, cosine);
    assert_true(is_gathered(wanted));
    for (size_t i = 0; i < NUMBERS; i++)
        values.of[i] = ldexp(values.of[i], (int)(i / CHANNELS * 37 % 1801) - 900);
    assert_true(same_origins(sort_values(*state, &values, cosine), wanted));
}

TEST(identical_items_and_a_lone_one_stay) {
    Values values = {{0}};
    assert_int_equal(count_moved(sort_values(*state, &values, QUICK())), 0);
    assert_int_equal(
        count_moved(sort_values(*state, &values, QUICK(.metric = PIXSORT_METRIC_COSINE))), 0);
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS);
    array.item_count = 1;
    assert_int_equal(count_moved(sort(*state, &array, NULL)), 0);
    uint32_t items[CELLS];
    array.items = memset(items, 0xFF, sizeof items);
    assert_int_equal(count_moved(sort(*state, &array, NULL)), 0);
}

TEST(one_channel_in_a_line_rises) {
    double values[CELLS];
    for (size_t i = 0; i < CELLS; i++) values[i] = (double)(i * 101 % CELLS);
    for (uint32_t width = 1; width <= CELLS; width += CELLS - 1) {
        pixsort_array array = numbers_of(values, PIXSORT_F64, 1);
        array.width = width;
        array.height = CELLS / width;
        Origins origins = sort(*state, &array, NULL);
        for (size_t i = 0; i < CELLS; i++) assert_int_equal((size_t)values[origins.of[i]], i);
    }
}

TEST(empty_and_pinned_cells_stay) {
    Values values = clusters();
    uint32_t items[CELLS];
    uint8_t movable[CELLS], moves[CELLS];
    for (uint32_t i = 0; i < CELLS; i++) {
        items[i] = i < CELLS - 9 ? i : PIXSORT_EMPTY;
        movable[i] = i % 50 != 0;
    }
    values.of[NUMBERS - 1] = NAN; // it is past the table's end
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS);
    array.item_count = CELLS - 9;
    array.movable = movable;
    Origins origins = sort(*state, &array, QUICK());
    pixsort_error error;
    SUCCEED(pixsort_find_movable(&array, NULL, moves, &error));
    for (uint32_t i = 0; i < CELLS; i++) {
        assert_int_equal(moves[i], movable[i] && i < array.item_count);
        assert_true(moves[i] || origins.of[i] == i);
    }
    array.items = items;
    assert_true(same_origins(sort(*state, &array, QUICK()), origins));
}

TEST(a_shuffled_target_is_met) {
    Values values = clusters();
    uint32_t items[CELLS];
    for (uint32_t i = 0; i < CELLS; i++) items[i] = i * 101 % CELLS;
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS), target = array;
    target.item_count = CELLS;
    target.items = items;
    Origins origins = sort(*state, &array, OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &target));
    assert_memory_equal(origins.of, items, sizeof items);
}

// A sheet, bent through 300 channels, must come out flat: as smooth as on its own lattice.
TEST(a_wide_sheet_is_unrolled) {
    enum { WIDE = 300 };
    float(*table)[WIDE] = calloc(CELLS, sizeof *table);
    assert_non_null(table);
    uint8_t waves[WIDE][3];
    fill_with_noise(waves, sizeof waves, 2);
    uint32_t shuffled[CELLS], items[CELLS];
    for (uint32_t i = 0; i < CELLS; i++) {
        int x = (int)i % WIDTH, y = (int)i / WIDTH;
        for (size_t c = 0; c < WIDE; c++)
            table[i][c] = sinf((float)((waves[c][0] - 128) * x + (waves[c][1] - 128) * y) / 800 +
                               waves[c][2]);
        shuffled[i] = i * 101 % CELLS;
    }
    pixsort_array array = numbers_of(table, PIXSORT_F32, WIDE);
    pixsort_error error;
    double ideal = 0, found = 0;
    SUCCEED(pixsort_distance(&array, 0, &ideal, &error));
    array.item_count = CELLS;
    array.items = shuffled;
    Origins origins = sort(*state, &array, NULL);
    for (size_t i = 0; i < CELLS; i++) items[i] = shuffled[origins.of[i]];
    array.items = items;
    SUCCEED(pixsort_distance(&array, 0, &found, &error));
    free(table);
    if (found > 1.15 * ideal) fail_msg("the distance is %g, and could be %g", found, ideal);
}

TEST(the_distance_is_euclidean) {
    const int8_t table[] = {0, 0, 3, -4, 5, 12};
    pixsort_array array = numbers_of(table, PIXSORT_I8, 2);
    array.width = array.height = 2;
    array.item_count = 3;
    pixsort_error error;
    double distance = 0;
    SUCCEED(pixsort_distance(&array, 0, &distance, &error));
    assert_true(distance == 9);
}

TEST(a_distance_passes_over_missing_values) {
    const float table[] = {0, 0, 0, 0, 3, NAN, NAN, NAN, NAN, 1, 1, 1};
    pixsort_array array = numbers_of(table, PIXSORT_F32, 4);
    array.width = 3;
    array.height = 1;
    double distance = 0;
    assert_int_equal(pixsort_distance(&array, 0, &distance, NULL), PIXSORT_OK);
    assert_true(distance == 6);
}

// The first two items are farther apart than a double can hold, but the mean is not.
TEST(a_distance_within_range_is_finite) {
    const double line[] = {0x1p1023, -0x1p1023, -0x1p1023, -0x1p1023, -0x1p1023};
    pixsort_array array = numbers_of(line, PIXSORT_F64, 1);
    array.width = 5;
    array.height = 1;
    pixsort_error error;
    double distance = 0;
    SUCCEED(pixsort_distance(&array, 0, &distance, &error));
    assert_true(distance == 0x1p1022);
}

static int look(void *user, pixsort_progress *progress) {
    assert_int_equal(pixsort_snapshot(progress, NULL), PIXSORT_OK);
    assert_true(is_permutation(user, CELLS));
    progress->next_stop = progress->passes + 53;
    return 1;
}

TEST(a_timed_and_observed_job_is_repeated_by_its_passes) {
    Values values = clusters();
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS);
    pixsort_error error;
    pixsort_job *job = NULL;
    Origins origins;
    SUCCEED(pixsort_prepare(*state, OPTIONS(.number_channels = CHANNELS), WIDTH, HEIGHT, &error));
    SUCCEED(pixsort_job_create(&array, NULL, &job, &error));
    SUCCEED(pixsort_job_fit_time(job, *state, 0.03, &error));
    SUCCEED(pixsort_job_run(job, *state, look, origins.of, origins.of, NULL, &error));
    const pixsort_options *same = OPTIONS(.has_iters = 1, .iters = pixsort_job_passes(job));
    assert_true(same_origins(sort(*state, &array, same), origins));
    assert_int_equal(pixsort_job_follow(job, &array, NULL), PIXSORT_INVALID);
    pixsort_job_free(job);
}

// As the tiles of a grey picture do.
TEST(items_with_constant_channels_get_their_axes) {
    static int16_t numbers[120 * 49];
    for (uint32_t seed = 80; seed < 220; seed++) {
        uint32_t count = 20 + seed % 100, channels = 9 + seed / 7 % 40, bits = seed;
        for (uint32_t i = 0; i < count * channels; i++) {
            bits = bits * 1664525 + 1013904223;
            numbers[i] = (int16_t)(i % channels % (2 + seed % 3) ? 0 : bits >> 24);
        }
        pixsort_array array = numbers_of(numbers, PIXSORT_I16, channels);
        array.item_count = count;
        pixsort_job *job;
        pixsort_error error;
        SUCCEED(pixsort_job_create(&array, NULL, &job, &error));
        assert_true(pixsort_job_passes(job) > 0);
        pixsort_job_free(job);
    }
}

static void refused(pixsort_array array, const pixsort_options *options, const char *words) {
    pixsort_error error;
    pixsort_job *job = NULL;
    assert_int_equal(pixsort_job_create(&array, options, &job, &error), PIXSORT_INVALID);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

TEST(bad_numbers_are_refused_with_their_place) {
    Values values = clusters(), good = values;
    pixsort_array array = numbers_of(values.of, PIXSORT_F64, CHANNELS);
    values.of[NUMBERS - 1] = -INFINITY;
    refused(array, NULL, "channel 19 of item 321 is infinite");
    values.of[30 * CHANNELS + 4] = INFINITY;
    array.item_count = CELLS;
    refused(array, NULL, "channel 4 of item 30 is infinite");
    refused(array, OPTIONS(.has_iters = true), "channel 4 of item 30 is infinite");
    refused(numbers_of(good.of, PIXSORT_F64, CHANNELS),
            OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &array, .has_iters = true),
            "target: channel 4 of item 30");
    pixsort_array narrower = numbers_of(good.of, PIXSORT_F64, CHANNELS - 1);
    refused(numbers_of(good.of, PIXSORT_F64, CHANNELS),
            OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &narrower, .has_iters = true),
            "as many numbers");
    refused(numbers_of(good.of, PIXSORT_F64, CHANNELS),
            OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &array), "target: channel 4 of item 30");
    double distance = 0;
    assert_int_equal(pixsort_distance(&array, 0, &distance, NULL), PIXSORT_INVALID);
}

TEST(limits_and_options_for_colours_are_refused) {
    const uint8_t byte = 0; // none of these may read a sample
    pixsort_array array = numbers_of(&byte, PIXSORT_U8, 3), other = array_of(&byte, 3);
    refused(numbers_of(&byte, PIXSORT_U8, PIXSORT_MAX_CHANNELS + 1), NULL, "channels");
    refused(numbers_of(&byte, PIXSORT_F64 + 1, 1), NULL, "sample_type");
    refused(array, OPTIONS(.mode = PIXSORT_MODE_FIXED, .radius = 3), "--radius 3:1");
    refused(array, OPTIONS(.edges = PIXSORT_EDGES_DARK), "--edges dark");
    refused(array, OPTIONS(.layout = PIXSORT_LAYOUT_RADIAL), "layout");
    refused(array, OPTIONS(.number_channels = 4), "number_channels");
    refused(array, OPTIONS(.mode = PIXSORT_MODE_TARGET, .target = &other),
            "--target has no meaning for a table");
    refused(other, OPTIONS(.metric = PIXSORT_METRIC_COSINE), "metric");
    array.item_count = CELLS + 1;
    refused(array, NULL, "item_count");
    uint32_t items[CELLS] = {[7] = CELLS + 1};
    array.items = items;
    refused(array, NULL, "items[7]");
    array.width = array.height = 4097;
    refused(array, NULL, "16777216 items");
    assert_int_equal(pixsort_check_size(*state, OPTIONS(.number_channels = 1), 4097, 4097, NULL),
                     PIXSORT_INVALID);
}

int main(void) { return run_listed(open_context, close_context); }
