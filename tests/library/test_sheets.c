// Sheets of oblong cells, photomosaics and their tint.
#include "caller.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PICTURES = 400, SIDE = 4, PICTURE_BYTES = SIDE * SIDE * 3, TARGET_SIDE = 96 };

static pixsort_error error;

static pixsort_array picture_of(const void *samples, uint32_t width, uint32_t height,
                                uint32_t channels) {
    return (pixsort_array){sizeof(pixsort_array), samples, .width = width, .height = height,
                           .channels = channels};
}

// Each has a colour of its own, with a little grain.
typedef struct {
    uint8_t samples[MOST_PICTURES][PICTURE_BYTES];
    pixsort_array arrays[MOST_PICTURES];
    const pixsort_array *inputs[MOST_PICTURES];
} Pictures;

static Pictures *make_pictures(uint32_t seed) {
    static Pictures all;
    fill_with_noise(all.samples, sizeof all.samples, seed);
    for (size_t i = 0; i < MOST_PICTURES; i++) {
        uint8_t *samples = all.samples[i];
        for (size_t at = PICTURE_BYTES; at--;)
            samples[at] = (samples[at % 3] & 0xF0) | (samples[at] & 0xF);
        all.arrays[i] = picture_of(samples, SIDE, SIDE, 3);
        all.inputs[i] = &all.arrays[i];
    }
    return &all;
}

// A soft ball on a flat ground, which wants one picture everywhere.
static pixsort_array make_target(uint32_t width, uint32_t height) {
    static uint8_t samples[TARGET_SIDE * TARGET_SIDE][3];
    for (uint32_t i = 0; i < width * height; i++) {
        int x = (int)(2 * (i % width)) - (int)width, y = (int)(2 * (i / width)) - (int)height;
        int fall = 255 * (x * x + y * y) / (int)(width * height);
        memcpy(samples[i],
               fall < 150 ? (uint8_t[]){240 - fall, 190 - fall, 160 - fall}
                          : (uint8_t[]){40, 70, 120},
               3);
    }
    return picture_of(samples, width, height, 3);
}

static pixsort_recipe *recipe_for(const char *options, const pixsort_array *target) {
    pixsort_recipe *recipe = recipe_of(options);
    SUCCEED(pixsort_recipe_set(recipe, "sheet", "FILE", &error));
    if (target) SUCCEED(pixsort_recipe_set_array(recipe, "target", target, &error));
    return recipe;
}

typedef struct {
    pixsort_job *job;
    pixsort_facts facts;
    uint32_t *origins, *holds, cells;
    pixsort_array *drawn;
} Made;

static Made make(void **state, const char *options, const pixsort_array *target,
                 const Pictures *pictures, size_t count) {
    pixsort_recipe *recipe = recipe_for(options, target);
    Made made = {0};
    SUCCEED(pixsort_job_make(recipe, pictures->inputs, count, &made.job, &error));
    pixsort_recipe_free(recipe);
    made.facts = *pixsort_job_facts(made.job);
    made.cells = made.facts.columns * made.facts.rows;
    made.origins = test_calloc(made.cells, 2 * sizeof *made.origins);
    made.holds = made.origins + made.cells;
    SUCCEED(pixsort_job_run(made.job, *state, NULL, NULL, made.origins, NULL, &error));
    assert_true(is_permutation(made.origins, made.cells));
    for (size_t i = 0; i < made.cells; i++) made.holds[i] = made.facts.pictures[made.origins[i]];
    SUCCEED(pixsort_job_draw(made.job, made.origins, &made.drawn, &error));
    return made;
}

static void unmake(Made *made) {
    pixsort_array_free(made->drawn);
    pixsort_job_free(made->job);
    test_free(made->origins);
}

static const uint8_t *pixel_at(const pixsort_array *picture, size_t x, size_t y) {
    return (const uint8_t *)picture->samples + (y * picture->width + x) * picture->channels;
}

// The cells that hold what the one at this step from them does.
static size_t count_repeats(const Made *made, int across, uint32_t down) {
    size_t count = 0, columns = made->facts.columns;
    for (size_t i = 0; i < made->cells; i++) {
        size_t x = i % columns + across, y = i / columns + down;
        count +=
            x < columns && y < made->facts.rows && made->holds[i] == made->holds[y * columns + x];
    }
    return count;
}

static void count_uses(const Made *made, size_t count, uint32_t *least, uint32_t *most) {
    uint32_t uses[MOST_PICTURES] = {0};
    for (size_t i = 0; i < made->cells; i++) {
        assert_in_range(made->holds[i], 0, count - 1);
        uses[made->holds[i]]++;
    }
    *least = *most = uses[0];
    for (size_t i = 0; i < count; i++) {
        if (uses[i] < *least) *least = uses[i];
        if (uses[i] > *most) *most = uses[i];
    }
}

// Between the mean colours of each cell and of the target's part there, in levels.
static double mean_error(const Made *made, const pixsort_array *target) {
    const size_t columns = made->facts.columns, part = target->width / columns;
    double total = 0;
    for (size_t i = 0; i < (size_t)made->cells * 3; i++) {
        size_t x = i / 3 % columns, y = i / 3 / columns;
        uint32_t own = 0, wanted = 0;
        for (size_t k = 0; k < (size_t)SIDE * SIDE; k++)
            own += pixel_at(made->drawn, x * SIDE + k % SIDE, y * SIDE + k / SIDE)[i % 3];
        for (size_t k = 0; k < part * part; k++)
            wanted += pixel_at(target, x * part + k % part, y * part + k / part)[i % 3];
        total += fabs((double)own / (SIDE * SIDE) - wanted / (double)(part * part));
    }
    return total / made->cells / 3;
}

static void check_rules(void **state, uint32_t seed, size_t count, uint32_t columns, uint32_t rows,
                        uint32_t reuse) {
    char options[128], uses[16] = "even";
    if (reuse) (void)snprintf(uses, sizeof uses, "%u", reuse);
    (void)snprintf(options, sizeof options,
                   "--cell 4 --columns %u --reuse %s --seed %u --iters %u%s", columns, uses, seed,
                   seed % 5 * 40, seed % 5 == 1 ? " --shuffle" : "");
    pixsort_array target = make_target(4 * columns, 4 * rows);
    Pictures *pictures = make_pictures(seed);
    Made made = make(state, options, &target, pictures, count);
    uint32_t least, most;
    count_uses(&made, count, &least, &most);
    if (made.facts.rows != rows || count_repeats(&made, 1, 0) || count_repeats(&made, 0, 1) ||
        (reuse ? most > reuse : most > least + 1))
        fail_msg("%zu pictures on %u rows, with %s", count, rows, options);
    assert_int_equal(made.drawn->channels, 3);
    for (size_t i = 0; i < (size_t)made.cells * SIDE; i++)
        assert_memory_equal(
            pixel_at(made.drawn, i / SIDE % columns * SIDE, i / SIDE / columns * SIDE + i % SIDE),
            pixel_at(&pictures->arrays[made.holds[i / SIDE]], 0, i % SIDE), (size_t)SIDE * 3);
    unmake(&made);
}

TEST(a_mosaic_has_no_hole_no_twins_and_no_picture_too_often) {
    static const size_t counts[] = {2, 3, 4, 5, 7, 16, 60, 300};
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint8_t dice[2];
        fill_with_noise(dice, sizeof dice, seed);
        uint32_t columns = 1 + dice[0] % 13, rows = 1 + dice[1] % 13, count = counts[seed % 8];
        const uint32_t reuses[] = {0, (columns * rows + count - 1) / count, 1000};
        check_rules(state, seed, count, columns, rows, reuses[seed % 3]);
    }
}

TEST(with_pictures_enough_no_copies_share_a_corner) {
    pixsort_array target = make_target(TARGET_SIDE, TARGET_SIDE);
    for (size_t count = 12; count <= MOST_PICTURES; count *= 5) {
        Made made = make(state, "--cell 4 --columns 24 --reuse 500 --effort fast", &target,
                         make_pictures(1), count);
        assert_int_equal(count_repeats(&made, 1, 1) + count_repeats(&made, -1, 1), 0);
        unmake(&made);
    }
}

TEST(more_reuse_and_more_tint_each_come_nearer_to_the_target) {
    static const char *const options[] = {"--reuse even", "--reuse 4", "--reuse 20",
                                          "--reuse 20 --tint 50", "--reuse 20 --tint 100"};
    pixsort_array target = make_target(TARGET_SIDE, TARGET_SIDE);
    double errors[5];
    for (size_t i = 0; i < 5; i++) {
        char text[80];
        (void)snprintf(text, sizeof text, "--cell 4 --columns 24 --effort fast %s", options[i]);
        Made made = make(state, text, &target, make_pictures(2), MOST_PICTURES);
        errors[i] = mean_error(&made, &target);
        assert_true(!i || errors[i] < 0.8 * errors[i - 1]);
        unmake(&made);
    }
    assert_true(errors[2] < 28 && fabs(errors[3] - errors[2] / 2) < 0.5 && errors[4] < 0.5);
}

// Two pictures of one mean differ only in which side is light.
TEST(a_mosaic_follows_the_edges_within_its_cells) {
    Pictures *pictures = make_pictures(3);
    uint8_t stripes[SIDE][2 * SIDE];
    for (size_t i = 0; i < PICTURE_BYTES; i++) {
        bool is_left = i / 3 % SIDE < SIDE / 2;
        pictures->samples[0][i] = is_left ? 30 : 220;
        pictures->samples[1][i] = is_left ? 220 : 30;
    }
    for (uint32_t first = 0; first < 2; first++) {
        for (size_t y = 0; y < SIDE; y++)
            for (size_t x = 0; x < sizeof *stripes; x++)
                stripes[y][x] = pictures->samples[first ^ x / SIDE][x % SIDE * 3];
        pixsort_array target = picture_of(stripes, 2 * SIDE, SIDE, 1);
        Made made = make(state, "--cell 4 --columns 2 --reuse 1", &target, pictures, 40);
        assert_true(made.holds[0] == first && made.holds[1] == !first);
        unmake(&made);
    }
}

TEST(a_cut_out_lies_on_white_and_is_matched_so) {
    static const uint8_t faint[4] = {0, 0, 0, 5}, ends[2] = {0, 255};
    Pictures *pictures = make_pictures(4);
    pictures->arrays[0] = picture_of(faint, 1, 1, 4);
    pixsort_array target = picture_of(ends, 2, 1, 1);
    Made made = make(state, "--cell 4 --columns 2 --reuse 1", &target, pictures, 9);
    assert_true(made.drawn->channels == 3 && made.holds[1] == 0);
    assert_memory_equal(pixel_at(made.drawn, SIDE, 0), "\xfa\xfa\xfa", 3);
    unmake(&made);
}

TEST(the_copies_of_a_file_are_kept_apart_too) {
    enum { ORIGINALS = 30 };
    Pictures *pictures = make_pictures(6);
    for (size_t i = ORIGINALS; i < MOST_PICTURES; i++)
        pictures->arrays[i] = pictures->arrays[i % ORIGINALS];
    pixsort_array target = make_target(TARGET_SIDE, TARGET_SIDE);
    Made made = make(state, "--cell 4 --columns 24 --reuse 30 --effort fast", &target, pictures,
                     (size_t)3 * ORIGINALS);
    for (size_t i = 0; i < made.cells; i++) made.holds[i] %= ORIGINALS;
    assert_int_equal(count_repeats(&made, 1, 0) + count_repeats(&made, 0, 1), 0);
    unmake(&made);
}

TEST(a_tint_leaves_gaps_and_empty_cells_clear_and_travel_ends_in_it) {
    pixsort_array target = make_target(30, 20);
    Made made = make(state, "--cell 6x3 --gap 1 --columns 4 --tint 70 --scale 2", &target,
                     make_pictures(5), 10);
    assert_true(made.drawn->width == 2 * 27 && made.drawn->height == 2 * 11);
    assert_memory_equal(pixel_at(made.drawn, 12, 0), "\0\0\0", 4);
    assert_memory_equal(pixel_at(made.drawn, 53, 21), "\0\0\0", 4);
    pixsort_travel *travel;
    const pixsort_array *frame;
    SUCCEED(pixsort_travel_create(made.job, made.origins, &travel, &error));
    pixsort_job_free(made.job);
    made.job = NULL;
    SUCCEED(pixsort_travel_draw(travel, 1, &frame, &error));
    assert_memory_equal(frame->samples, made.drawn->samples, (size_t)54 * 22 * 4);
    pixsort_travel_free(travel);
    unmake(&made);
}

typedef struct {
    uint32_t cell[2], sheet[2];
    pixsort_status status;
} Fit;

static Fit fit(const char *options, size_t count, uint32_t target_width, uint32_t target_height) {
    pixsort_array target = make_target(target_width, target_height);
    pixsort_recipe *recipe = recipe_for(options, target_width ? &target : NULL);
    Fit found = {0};
    found.status = pixsort_recipe_fit_sheet(recipe, count, found.cell, found.sheet, &error);
    pixsort_recipe_free(recipe);
    return found;
}

TEST(a_sheet_has_the_fewest_rows_and_is_near_square) {
    for (size_t count = 1; count < 300; count++) {
        Fit square = fit("--cell 5 --gap 2", count, 0, 0), oblong = fit("--cell 16x9", count, 0, 0);
        size_t columns = (square.sheet[0] + 2) / 7, rows = (square.sheet[1] + 2) / 7;
        assert_in_range(columns * rows - count, 0, columns - 1);
        assert_in_range(columns - rows, 0, 1);
        assert_in_range(oblong.sheet[0] + 9 - oblong.sheet[1], 0, 16 * 2 + 9);
    }
    assert_int_equal(fit("--cell 1 --columns 1", PIXSORT_MAX_SIDE, 0, 0).status, PIXSORT_OK);
    assert_int_equal(fit("--cell 1 --columns 1", PIXSORT_MAX_SIDE + 1, 0, 0).status,
                     PIXSORT_INVALID);
    assert_non_null(strstr(error.message, "1x65536, past the limit"));
}

TEST(only_the_default_cell_shrinks_to_fit_the_limit) {
    assert_int_equal(fit("", 8000, 0, 0).cell[0], 128);
    assert_int_equal(fit("", 20000, 0, 0).cell[0], 81);
    assert_int_equal(fit("--cell 128", 20000, 0, 0).status, PIXSORT_INVALID);
    assert_int_equal(fit("--reuse 20 --columns 317", 20000, 9, 9).cell[1], 36);
    assert_int_equal(fit("--reuse 20 --columns 10", 20000, 9, 9).cell[1], 81); // all are held
}

TEST(a_mosaic_has_the_shape_of_its_target_and_by_default_can_be_filled) {
    Fit wide = fit("--reuse 9 --columns 30 --cell 16x12", 300, 90, 60);
    assert_true(wide.sheet[0] == 480 && wide.sheet[1] == 324);
    for (size_t count = 1; count < 9000; count += 1 + count / 8)
        for (uint32_t width = 1; width < TARGET_SIDE; width += 13) {
            assert_int_equal(fit("--reuse 1 --cell 1", count, width, 10).status, PIXSORT_OK);
            Fit even = fit("--reuse even --cell 1", count + 1, width, 10);
            assert_true((size_t)even.sheet[0] * even.sheet[1] > count);
        }
}

TEST(a_mosaic_that_cannot_be_made_is_refused_with_the_remedy) {
    static const struct {
        const char *options, *says;
        size_t count;
        uint32_t side;
    } cases[] = {{"--reuse 2 --columns 40", "raise --reuse to 6 or more", 300, 8},
                 {"--reuse 99 --columns 2", "two pictures or more", 1, 8},
                 {"--reuse even --columns 1025 --cell 1", "limit of 1048576", 9, 8},
                 {"--reuse even --columns 65535 --cell 65535x1", "past the limit", 9, 8},
                 {"--reuse 2", "give --target its array", 9, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(fit(cases[i].options, cases[i].count, cases[i].side, cases[i].side).status,
                         PIXSORT_INVALID);
        if (!strstr(error.message, cases[i].says)) fail_msg("%s", error.message);
    }
}

int main(void) { return run_listed(open_context, close_context); }
