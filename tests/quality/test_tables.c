// What is promised of a table's layout: straight lattices, a map's axes, guides, and no harm to
// order.
#include "check.h"
#include "sorting.h"

#include "base/maths.h"

#include <stdlib.h>

static double uniform(Random *random) { return random_below(random, 1 << 24) * 0x1p-24; }

// Of doubles, which are uniform from 0 to 1.
static pixsort_array table_of(uint32_t width, uint32_t height, uint32_t channels, uint64_t seed) {
    size_t count = (size_t)width * height * channels;
    double *values = zeroed(count, sizeof *values);
    Random random = random_for(seed, 0);
    for (size_t i = 0; i < count; i++) values[i] = uniform(&random);
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = values,
                           .width = width,
                           .height = height,
                           .sample_type = PIXSORT_F64,
                           .channels = channels,
                           .content = PIXSORT_NUMBERS};
}

static double *item_of(const pixsort_array *table, size_t cell) {
    return (double *)table->samples + cell * table->channels;
}

// It frees the origins.
static pixsort_array arranged(const pixsort_array *table, uint32_t *origins) {
    pixsort_array result = table_of(table->width, table->height, table->channels, 0);
    for (size_t i = 0; i < cells_of(table); i++)
        memcpy(item_of(&result, i), item_of(table, origins[i]), table->channels * sizeof(double));
    free(origins);
    return result;
}

static pixsort_array laid_out(const pixsort_array *table, pixsort_options options) {
    return arranged(table, origins_of(table, options));
}

static double distance_after(const pixsort_array *table, pixsort_options options) {
    pixsort_array result = laid_out(table, options);
    double distance = distance_of(&result, 0);
    array_free(&result);
    return distance;
}

// The correlation of channel 0 with the cells' x, or of channel 1 with their y.
static double trend_of(const pixsort_array *table, int axis) {
    double count = (double)cells_of(table), a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < cells_of(table); i++) {
        size_t along = axis ? i / table->width : i % table->width;
        double value = item_of(table, i)[axis], place = (double)along;
        a += value, b += place, aa += value * value, bb += place * place, ab += value * place;
    }
    return (count * ab - a * b) / sqrt((count * aa - a * a) * (count * bb - b * b));
}

static void check_axes(const pixsort_array *result, double least) {
    for (int axis = 0; axis < 2; axis++)
        CHECK(trend_of(result, axis) > least, "axis %d has a trend of %.3f", axis,
              trend_of(result, axis));
}

// Its steps are 1 long, it is turned by so many radians, and any further channels tilt it.
static pixsort_array lattice_of(uint32_t width, uint32_t height, uint32_t channels, double angle) {
    enum { PRIME = 1009 };
    pixsort_array table = table_of(width, height, channels, 0);
    for (size_t i = 0; i < cells_of(&table); i++) {
        size_t cell = i * PRIME % cells_of(&table), row = cell / width;
        double x = (double)(cell % width), y = (double)row, *item = item_of(&table, i);
        item[0] = x * cos(angle) - y * sin(angle);
        for (uint32_t c = 1; c < channels; c++)
            item[c] = (x * sin(angle) + y * cos(angle)) / sqrt(channels - 1);
    }
    return table;
}

TEST(a_lattice_comes_out_straight) {
    static const struct {
        uint32_t width, height, channels;
        double angle;
    } cases[] = {{32, 32, 2, 0},   {32, 32, 2, 0.5}, {32, 32, 2, 0.785}, {7, 45, 2, -0.3},
                 {32, 32, 3, 0.3}, {41, 23, 20, 2},  {23, 41, 70, 1},    {5, 4, 3, 0.7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pixsort_array table =
            lattice_of(cases[i].width, cases[i].height, cases[i].channels, cases[i].angle);
        pixsort_array result = laid_out(&table, (pixsort_options){.seed = i});
        CHECK(distance_of(&result, 0) < 1.001, "case %zu: %.4f", i, distance_of(&result, 0));
        if (table.channels == 2) check_axes(&result, 0.4);
        array_free(&result);
        array_free(&table);
    }
}

// An exact assignment by the auction algorithm, with ever smaller bids.
static pixsort_array assigned(const pixsort_array *table) {
    size_t count = cells_of(table);
    uint32_t *holders = zeroed(count, sizeof *holders);
    double *prices = zeroed(count, sizeof *prices);
    for (uint32_t fineness = 1; fineness < 1 << 20; fineness *= 4) {
        memset(holders, 0xFF, count * sizeof *holders);
        for (uint32_t first = 0; first < count; first++) {
            for (uint32_t item = first; item != PIXSORT_EMPTY;) {
                double best = -INFINITY, second = -INFINITY;
                size_t chosen = 0;
                for (size_t i = 0; i < count; i++) {
                    size_t x = i % table->width, y = i / table->width;
                    double gain = item_of(table, item)[0] * (double)x +
                                  item_of(table, item)[1] * (double)y - prices[i];
                    second = MAX(second, MIN(gain, best));
                    if (gain > best) best = gain, chosen = i;
                }
                prices[chosen] += best - second + 1.0 / fineness;
                uint32_t outbid = holders[chosen];
                holders[chosen] = item;
                item = outbid;
            }
        }
    }
    free(prices);
    return arranged(table, holders);
}

TEST(uniform_points_are_as_smooth_as_an_exact_assignment) {
    for (uint32_t side = 18; side <= 32; side += 7) {
        pixsort_array table = table_of(side, side, 2, side), exact = assigned(&table);
        double own = distance_after(&table, (pixsort_options){0});
        CHECK(own <= distance_of(&exact, 0), "%.5f against %.5f", own, distance_of(&exact, 0));
        array_free(&exact);
        array_free(&table);
    }
}

// Nine tight clusters, whose middles lie unevenly.
static pixsort_array clusters_of(uint32_t width, uint32_t height) {
    pixsort_array table = table_of(width, height, 2, 1), shifts = table_of(9, 1, 2, 2);
    for (size_t i = 0; i < cells_of(&table); i++)
        for (int c = 0; c < 2; c++) {
            size_t step = c ? i / 3 % 3 : i % 3;
            item_of(&table, i)[c] =
                item_of(&table, i)[c] / 4 + item_of(&shifts, i % 9)[c] / 2 + (double)step - 1.4;
        }
    array_free(&shifts);
    return table;
}

TEST(a_map_keeps_its_axes) {
    enum { WIDTH = 36, HEIGHT = 20 };
    uint8_t movable[WIDTH * HEIGHT];
    for (size_t i = 0; i < COUNT_OF(movable); i++) movable[i] = i % 37 != 0;
    for (uint32_t variant = 0; variant < 6; variant++) {
        pixsort_array table = clusters_of(WIDTH, HEIGHT);
        for (size_t i = 0; variant < 2 && i < cells_of(&table); i++)
            item_of(&table, i)[variant] *= 1e6;
        if (variant == 2) table.movable = movable;
        pixsort_array result = laid_out(
            &table,
            (pixsort_options){.seed = variant, .metric = variant == 3, .scale = variant == 4});
        check_axes(&result, 0.8);
        array_free(&result);
        array_free(&table);
    }
}

TEST(a_constant_column_leaves_the_other_its_axis) {
    for (int constant = 0; constant < 2; constant++) {
        pixsort_array map = clusters_of(24, 24), table = table_of(24, 24, 6, 7);
        for (size_t i = 0; i < cells_of(&map); i++) item_of(&map, i)[constant] = 3;
        pixsort_array results[] = {
            laid_out(&map, (pixsort_options){0}),
            arranged(&map, origins_of(&table, (pixsort_options){.guide = &map}))};
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            double trend = trend_of(&results[i], !constant);
            CHECK(trend > 0.92, "column %d, case %zu: %.3f", constant, i, trend);
            array_free(&results[i]);
        }
        array_free(&table);
        array_free(&map);
    }
}

TEST(a_stronger_guide_is_followed_more_closely) {
    pixsort_array table = table_of(24, 24, 15, 3), map = table_of(24, 24, 2, 4);
    double last_trend = 0, last_distance = 0;
    for (uint32_t strength = 20; strength <= 100; strength += 40) {
        pixsort_options options = {.guide = &map, .has_strength = 1, .strength = strength};
        pixsort_array followed = arranged(&map, origins_of(&table, options));
        double trend = MIN(trend_of(&followed, 0), trend_of(&followed, 1));
        double distance = distance_after(&table, options);
        CHECK(trend > last_trend && distance > last_distance, "at %u: %.3f, %.3f", strength, trend,
              distance);
        last_trend = trend, last_distance = distance;
        array_free(&followed);
    }
    CHECK(last_trend > 0.99, "%.3f", last_trend);
    array_free(&map);
    array_free(&table);
}

TEST(a_result_that_is_sorted_again_gets_no_rougher) {
    static const uint32_t sides[] = {2, 3, 12, 34}, channels[] = {1, 2, 5, 90};
    for (uint32_t i = 0; i < COUNT_OF(sides) * COUNT_OF(channels); i++) {
        pixsort_array table = table_of(sides[i % 4], sides[i % 4], channels[i / 4], i);
        pixsort_options options = {.edges = i == 10 ? PIXSORT_EDGES_WRAP : 0};
        pixsort_array once = laid_out(&table, options);
        options.seed = 1, options.effort = PIXSORT_EFFORT_FAST;
        double again = distance_after(&once, options);
        CHECK(again <= distance_of(&once, 0) * (1 + 1e-12), "case %u: %.5f, from %.5f", i, again,
              distance_of(&once, 0));
        array_free(&once);
        array_free(&table);
    }
}

// The rest are in no order, so they must still be sorted.
TEST(outliers_in_corners_make_a_result_no_rougher) {
    enum { SIDE = 20, CELLS = SIDE * SIDE, REACH = 6 };
    for (uint32_t seed = 0; seed < 8; seed++) {
        pixsort_array table = table_of(SIDE, SIDE, 3, seed), plain = table_of(SIDE, SIDE, 3, seed);
        item_of(&table, 0)[0] = 1e6, item_of(&table, SIDE - 1)[1] = -1e6;
        item_of(&table, CELLS - SIDE)[0] = -1e5, item_of(&table, CELLS - 1)[2] = 1e4;
        pixsort_options options = {.seed = seed, .has_reach = seed % 2, .reach = seed % 2 * REACH};
        uint32_t *origins = origins_of(&table, options);
        for (int i = 0; options.has_reach && i < CELLS; i++)
            assert_true(abs((int)origins[i] % SIDE - i % SIDE) <= REACH &&
                        abs((int)origins[i] / SIDE - i / SIDE) <= REACH);
        pixsort_array result = arranged(&table, origins);
        pixsort_array rest = arranged(&plain, origins_of(&table, options));
        CHECK(distance_of(&result, 0) <= distance_of(&table, 0), "seed %u is rougher", seed);
        CHECK(distance_of(&rest, 0) < 0.45 * distance_of(&plain, 0), "seed %u: %.3f", seed,
              distance_of(&rest, 0));
        array_free(&rest);
        array_free(&result);
        array_free(&plain);
        array_free(&table);
    }
}

// As the first rows, it has a shorter border than in the corner to which a sort takes it.
TEST(a_far_cluster_that_comes_first_is_still_sorted) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        pixsort_array table = table_of(24, 24, 3, seed), plain = table_of(24, 24, 3, seed);
        for (size_t i = 0; i < 168; i++) item_of(&table, i)[0] += 1000;
        pixsort_options options = {.seed = seed};
        pixsort_array rest = arranged(&plain, origins_of(&table, options));
        CHECK(distance_after(&table, options) <= distance_of(&table, 0), "seed %u is rougher",
              seed);
        CHECK(distance_of(&rest, 0) < 0.42 * distance_of(&plain, 0), "seed %u: %.3f of %.3f", seed,
              distance_of(&rest, 0), distance_of(&plain, 0));
        array_free(&rest);
        array_free(&plain);
        array_free(&table);
    }
}

TEST(order_counts_where_a_mask_frees_only_a_small_part) {
    enum { SIDE = 60, PART = 9 };
    uint8_t movable[SIDE * SIDE];
    pixsort_array table = table_of(SIDE, SIDE, 3, 6);
    for (size_t i = 0; i < COUNT_OF(movable); i++) movable[i] = i % SIDE < PART && i / SIDE < PART;
    table.movable = movable;
    pixsort_array once = laid_out(&table, (pixsort_options){0});
    once.movable = movable;
    double again = distance_after(&once, (pixsort_options){.has_iters = 1, .iters = 5});
    CHECK(again <= distance_of(&once, 0), "%.5f, from %.5f", again, distance_of(&once, 0));
    array_free(&once);
    array_free(&table);
}

TEST(wrapping_makes_an_ordered_table_rougher_only_to_mend_its_seams) {
    pixsort_options wrap = {.edges = PIXSORT_EDGES_WRAP};
    pixsort_options brief = {.edges = PIXSORT_EDGES_WRAP, .has_iters = 1, .iters = 5};
    for (uint32_t seed = 0; seed < 12; seed++) {
        pixsort_array table = table_of(7, 5, 1 + seed % 3, seed), once = laid_out(&table, wrap);
        CHECK(distance_after(&once, brief) <= distance_of(&once, 0), "seed %u is rougher", seed);
        array_free(&once);
        array_free(&table);
    }
    pixsort_array table = table_of(16, 16, 2, 1), flat = laid_out(&table, (pixsort_options){0});
    assert_true(distance_after(&flat, wrap) > distance_of(&flat, 0));
    array_free(&flat);
    array_free(&table);
}

// Ten clusters in many channels. The pins are of different ones, and each may end at the rim of its
// own.
TEST(like_items_gather_round_a_pin) {
    enum { SIDE = 24, CELLS = SIDE * SIDE, KINDS = 10, WIDE = 20, NEAR = 2 };
    static const uint32_t pins[] = {0, CELLS - 1, SIDE - 1, CELLS - SIDE, 13 * SIDE + 9};
    pixsort_array table = table_of(SIDE, SIDE, WIDE, 8), middles = table_of(KINDS, 1, WIDE, 9);
    for (size_t i = 0; i < CELLS; i++)
        for (int c = 0; c < WIDE; c++) item_of(&table, i)[c] += 3 * item_of(&middles, i % KINDS)[c];
    double unpinned = distance_after(&table, (pixsort_options){0});
    uint8_t movable[CELLS];
    memset(movable, 1, sizeof movable);
    table.movable = movable;
    for (uint32_t count = 1; count <= COUNT_OF(pins); count++) {
        movable[pins[count - 1]] = 0;
        uint32_t *origins = origins_of(&table, (pixsort_options){.seed = count});
        for (const uint32_t *pin = pins; pin < pins + count; pin++) {
            uint32_t near = 0, alike = 0;
            for (int i = 0; i < CELLS; i++) {
                if (MAX(abs(i % SIDE - (int)*pin % SIDE), abs(i / SIDE - (int)*pin / SIDE)) > NEAR)
                    continue;
                near++, alike += origins[i] % KINDS == *pin % KINDS;
            }
            CHECK(5 * alike >= 2 * near, "%u pins: %u of %u at %u", count, alike, near, *pin);
        }
        pixsort_array result = arranged(&table, origins);
        CHECK(distance_of(&result, 0) < 1.06 * unpinned, "%u pins: %.3f against %.3f", count,
              distance_of(&result, 0), unpinned);
        array_free(&result);
    }
    array_free(&middles);
    array_free(&table);
}

// By the cosine it is in order. By its lengths it is not, and those must not count.
TEST(order_is_judged_by_the_metric) {
    pixsort_array table = table_of(34, 34, 4, 5);
    pixsort_options options = {.metric = PIXSORT_METRIC_COSINE};
    pixsort_array once = laid_out(&table, options);
    for (size_t i = 0; i < cells_of(&once); i++)
        for (int c = 0; c < 4; c++) item_of(&once, i)[c] *= 1 << i * i % 7;
    options.has_iters = 1, options.iters = 30;
    uint32_t *origins = origins_of(&once, options);
    for (uint32_t i = 0; i < cells_of(&once); i++) assert_int_equal(origins[i], i);
    free(origins);
    array_free(&once);
    array_free(&table);
}

TEST(a_smoother_input_is_mirrored_to_keep_its_axes) {
    enum { SIDE = 16 };
    pixsort_array table = clusters_of(SIDE, SIDE), once = laid_out(&table, (pixsort_options){0});
    for (uint32_t way = 0; way < 8; way++) {
        uint32_t *origins = zeroed(cells_of(&once), sizeof *origins);
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            origins[i] = (way & 1 ? i % SIDE * SIDE + i / SIDE : i) ^ (way & 2 ? SIDE - 1 : 0) ^
                         (way & 4 ? (SIDE - 1) * SIDE : 0);
        pixsort_array turned = arranged(&once, origins);
        pixsort_array again = laid_out(&turned, (pixsort_options){.has_iters = 1, .iters = 1});
        assert_memory_equal(again.samples, once.samples, cells_of(&once) * 2 * sizeof(double));
        array_free(&again);
        array_free(&turned);
    }
    array_free(&once);
    array_free(&table);
}

// Like embeddings, its axes vary ever less. With the plan for a small table it scores 0.859.
TEST(a_large_table_is_ordered_past_its_neighbours) {
    enum { SEEDS = 4 };
    pixsort_array table = table_of(80, 80, 24, 1);
    for (size_t i = 0; i < cells_of(&table); i++)
        for (uint32_t c = 0; c < table.channels; c++) item_of(&table, i)[c] /= pow(c + 1, 0.6);
    pixsort_recipe *recipe = NULL;
    assert_int_equal(pixsort_recipe_create(NULL, &recipe, NULL), PIXSORT_OK);
    double mean = 0, dpq = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        pixsort_array result = laid_out(&table, (pixsort_options){.seed = seed});
        assert_int_equal(pixsort_score(recipe, &result, NULL, &dpq, NULL), PIXSORT_OK);
        mean += dpq / SEEDS;
        array_free(&result);
    }
    CHECK(mean > 0.8615, "DPQ16 is %.4f", mean);
    pixsort_recipe_free(recipe);
    array_free(&table);
}

// The usual heat, or the plan for a large table, would make the longer run the rougher.
TEST(more_passes_help_a_large_table_with_no_main_axes) {
    pixsort_array table = table_of(100, 100, 64, 1);
    double usual = distance_after(&table, (pixsort_options){0});
    double brief = distance_after(&table, (pixsort_options){.has_iters = 1, .iters = 1499});
    CHECK(usual < brief, "%.4f, and %.4f in a short run", usual, brief);
    array_free(&table);
}

TEST(three_columns_are_as_smooth_as_colours) {
    enum { SIDE = 32, SEEDS = 3 };
    double as_colours = 0, as_numbers = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        uint8_t samples[SIDE * SIDE * CHANNELS];
        Random random = random_for(seed, 1);
        for (size_t i = 0; i < sizeof samples; i++) samples[i] = (uint8_t)random_next(&random);
        pixsort_array array = array_of(samples, SIDE, SIDE);
        pixsort_options options = {.has_iters = 1, .iters = 8000, .space = PIXSORT_SPACE_RGB};
        pixsort_array colours = sorted(&array, options);
        array.content = PIXSORT_NUMBERS, options.space = 0;
        pixsort_array numbers = sorted(&array, options);
        as_colours += distance_of(&colours, PIXSORT_SPACE_RGB);
        as_numbers += distance_of(&numbers, 0);
        array_free(&numbers);
        array_free(&colours);
    }
    CHECK(as_numbers < 1.02 * as_colours, "%.2f against %.2f", as_numbers, as_colours);
}

int main(void) { return run_listed(sorting_open, sorting_close); }
