// Pixels in and pixels out: forms, the options' pictures, tiles, sheets, tables, clips and films.
// The command's tests try each feature in depth, through these same calls.
#include "caller.h"

#include <math.h>
#include <stdio.h>

static pixsort_error error;
static uint8_t rgba[CELLS * 4];

static pixsort_array noise(uint32_t seed) {
    fill_with_noise(rgba, sizeof rgba, seed);
    for (size_t i = 0; i < CELLS; i++) rgba[4 * i + 3] = i % 11 ? 255 : 0;
    return array_of(rgba, 4);
}

static size_t bytes_of(const pixsort_array *array) {
    size_t sample = array->sample_type == PIXSORT_U32   ? 4
                    : array->sample_type == PIXSORT_U16 ? 2
                                                        : 1;
    return sample * array->channels * array->width * array->height;
}

static bool are_same(const pixsort_array *one, const pixsort_array *other) {
    return bytes_of(one) == bytes_of(other) && !memcmp(one->samples, other->samples, bytes_of(one));
}

// `option` may be NULL, or else gets `picture`.
static pixsort_job *job_of(const char *options, const pixsort_array *input, const char *option,
                           const pixsort_array *picture) {
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_job *job;
    if (option) SUCCEED(pixsort_recipe_set_array(recipe, option, picture, &error));
    SUCCEED(pixsort_job_make(recipe, &input, input != NULL, &job, &error));
    pixsort_recipe_free(recipe);
    return job;
}

// It frees the job.
static pixsort_array *result_of(pixsort_job *job, pixsort_context *context, Origins *origins) {
    pixsort_array *result;
    SUCCEED(pixsort_job_run(job, context, NULL, NULL, origins->of, NULL, &error));
    SUCCEED(pixsort_job_draw(job, origins->of, &result, &error));
    pixsort_job_free(job);
    return result;
}

static pixsort_array *apply(pixsort_context *context, const char *options,
                            const pixsort_array *input) {
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_array *result;
    SUCCEED(pixsort_apply(context, recipe, input, &result, &error));
    pixsort_recipe_free(recipe);
    return result;
}

static void refused(pixsort_status status, const char *words) {
    assert_int_equal(status, PIXSORT_INVALID);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

TEST(a_recipe_and_a_struct_give_one_arrangement) {
    pixsort_array input = noise(1),
                  *result = apply(*state, "--iters 300 --seed 5 --layout linear:30", &input);
    Origins origins =
        sort(*state, &input, QUICK(.seed = 5, .layout = PIXSORT_LAYOUT_LINEAR, .angle = -330));
    assert_true(count_moved(origins) > CELLS / 2);
    for (size_t i = 0; i < CELLS; i++)
        assert_memory_equal((const uint8_t *)result->samples + 4 * i, rgba + 4 * origins.of[i], 4);
    pixsort_array_free(result);
}

// Bottom row first, with gaps, blue first, and in 8 or 16 bits.
TEST(every_form_gives_the_same_colours_in_its_own_form) {
    enum { STRIDE = WIDTH * 4 + 3 };
    static const char *const recipes[] = {"--streak rows --by hue --threshold 0:1",
                                          "--iters 300 --shuffle",
                                          "--block 2 --iters 0 --shuffle --scale 2"};
    pixsort_array input = noise(2);
    static uint8_t narrow[HEIGHT][STRIDE];
    static uint16_t wide[HEIGHT][STRIDE];
    for (size_t i = 0; i < sizeof rgba; i++) {
        size_t y = HEIGHT - 1 - i / 4 / WIDTH, x = i / 4 % WIDTH * 4 + (i % 2 ? i % 4 : 2 - i % 4);
        wide[y][x] = (uint16_t)((narrow[y][x] = rgba[i]) * 257);
    }
    for (size_t i = 0; i < 2 * sizeof recipes / sizeof *recipes; i++) {
        bool is_wide = i % 2;
        pixsort_array other = array_of(is_wide ? (void *)wide[HEIGHT - 1] : narrow[HEIGHT - 1], 4);
        other.order = PIXSORT_ORDER_BGRA;
        other.sample_type = is_wide ? PIXSORT_U16 : PIXSORT_U8;
        other.row_stride = is_wide ? -2 * STRIDE : -STRIDE;
        pixsort_array *plain = apply(*state, recipes[i / 2], &input),
                      *turned = apply(*state, recipes[i / 2], &other);
        assert_true(turned->order == other.order && turned->sample_type == other.sample_type &&
                    !are_same(plain, &input));
        for (size_t s = 0; s < bytes_of(plain); s++) {
            size_t own = s % 2 ? s : s ^ 2;
            uint32_t sample = is_wide ? ((const uint16_t *)turned->samples)[own]
                                      : ((const uint8_t *)turned->samples)[own] * 257;
            assert_int_equal(sample, ((const uint8_t *)plain->samples)[s] * 257);
        }
        pixsort_array_free(plain);
        pixsort_array_free(turned);
    }
}

TEST(sixteen_bits_are_read_in_the_hosts_order) {
    const uint16_t greys[] = {0x0180, 0x8001, 0x00FF}, rising[] = {0x00FF, 0x0180, 0x8001};
    pixsort_array input = {sizeof input, greys,         .width = 3,
                           .height = 1,  .channels = 1, .sample_type = PIXSORT_U16};
    pixsort_array *result = apply(NULL, "--streak rows --threshold 0:1", &input);
    assert_memory_equal(result->samples, rising, sizeof rising);
    pixsort_array_free(result);
}

TEST(an_indexed_picture_stays_indexed) {
    const uint8_t palette[] = {255, 255, 255, 255, 0, 0, 0, 255, 90, 90, 90, 255},
                  indices[] = {0, 1, 2, 1};
    pixsort_array input = {sizeof input,      indices,       .width = 4,
                           .height = 1,       .channels = 1, .palette = palette,
                           .palette_size = 3, .bits = 2};
    pixsort_array *result = apply(NULL, "--streak rows --threshold 0:1", &input);
    assert_true(result->bits == 2 && result->palette_size == 3);
    assert_memory_equal(result->samples, "\1\1\2\0", 4);
    assert_memory_equal(result->palette, palette, sizeof palette);
    pixsort_array_free(result);
}

TEST(a_mask_of_any_size_is_framed_and_origins_count_the_shuffle) {
    const uint8_t halves[] = {0, 255};
    pixsort_array input = noise(3),
                  mask = {sizeof mask, halves, .width = 2, .height = 1, .channels = 1};
    Origins origins;
    pixsort_array *result = result_of(
        job_of("--iters 300 --shuffle --framing stretch", &input, "mask", &mask), *state, &origins);
    assert_true(is_permutation(origins.of, CELLS) && count_moved(origins) > CELLS / 3);
    for (size_t i = 0; i < CELLS; i++) {
        if (i % WIDTH < WIDTH / 2) assert_int_equal(origins.of[i], i);
        assert_memory_equal((const uint8_t *)result->samples + 4 * i, rgba + 4 * origins.of[i], 4);
    }
    pixsort_array_free(result);
}

// Large enough for several rounds of several chunks.
TEST(drawing_in_place_gives_the_same_picture_and_distance) {
    enum { SIDE = 701 };
    static uint8_t samples[SIDE * SIDE * 8];
    static uint32_t origins[SIDE * SIDE];
    fill_with_noise(samples, sizeof samples, 9);
    for (uint32_t form = 0; form < 8; form++) {
        pixsort_array input = {sizeof input,
                               samples,
                               .width = SIDE,
                               .height = SIDE,
                               .channels = 1 + form % 4,
                               .sample_type = form / 4},
                      *plain, *over;
        pixsort_job *job =
            job_of(form == 2 ? "--shuffle --iters 0 --scale 2" : "--shuffle --iters 0", &input,
                   NULL, NULL);
        double before, after, wanted;
        SUCCEED(pixsort_job_run(job, NULL, NULL, NULL, origins, NULL, &error));
        SUCCEED(pixsort_job_draw_as(job, origins, PIXSORT_DRAW_UNSCALED, &plain, &error));
        SUCCEED(pixsort_distance(plain, PIXSORT_SPACE_LAB, &wanted, &error));
        SUCCEED(pixsort_job_draw_as(job, origins, PIXSORT_DRAW_IN_PLACE, &over, &error));
        SUCCEED(pixsort_job_measure(job, over, &before, &after, &error));
        assert_true((form == 2 || are_same(plain, over)) && after == wanted && before != after);
        assert_true(form > 3 || form == 2 || over->samples == origins);
        pixsort_array_free(plain);
        pixsort_array_free(over);
        pixsort_job_free(job);
    }
}

enum { MOST_SIDE = 20, FORMS = 10 };

// Few colours, so that some repeat, with clear and translucent pixels where the form has them. It
// may lie bottom row first, with gaps, and blue first.
static pixsort_array form_of(uint32_t form, const uint8_t dice[4], uint32_t seed) {
    static const uint8_t levels[] = {0, 90, 255, 255, 255},
                         palette[] = {9, 9, 9, 0, 1, 2, 3, 90, 4, 5, 6, 255, 7, 8, 9, 255};
    static const uint16_t clear[3] = {255, 255, 255};
    static _Alignas(2) uint8_t samples[MOST_SIDE][MOST_SIDE * 8];
    fill_with_noise(samples, sizeof samples, seed);
    for (uint8_t *at = (uint8_t *)samples; at < (uint8_t *)samples + sizeof samples; at++)
        *at = form == 8 ? *at % 4 : levels[*at % sizeof levels];
    pixsort_array input = {sizeof input,
                           samples,
                           .width = 1 + dice[0] % MOST_SIDE,
                           .height = 1 + dice[1] % MOST_SIDE,
                           .channels = form == 9 ? 3 : 1 + form % 4,
                           .sample_type = form / 4 == 1 ? PIXSORT_U16 : PIXSORT_U8,
                           .palette = form == 8 ? palette : NULL,
                           .palette_size = form == 8 ? 4 : 0,
                           .clear_colour = form == 9 ? clear : NULL};
    // One pixel at least is visible.
    memset(dice[2] % 2 ? samples[MOST_SIDE - 1] : samples[0], 3, 8);
    if (dice[2] % 2) {
        input.samples = samples[MOST_SIDE - 1];
        input.row_stride = -(ptrdiff_t)sizeof *samples;
    }
    if (input.channels >= 3 && dice[3] % 2) input.order = PIXSORT_ORDER_BGRA;
    return input;
}

static size_t pixel_bytes(const pixsort_array *array) {
    return bytes_of(array) / array->width / array->height;
}

static const uint8_t *pixel_at(const pixsort_array *array, size_t i) {
    ptrdiff_t stride =
        array->row_stride ? array->row_stride : (ptrdiff_t)(pixel_bytes(array) * array->width);
    return (const uint8_t *)array->samples + (ptrdiff_t)(i / array->width) * stride +
           i % array->width * pixel_bytes(array);
}

static bool is_clear(const pixsort_array *array, size_t i) {
    const uint8_t *pixel = pixel_at(array, i);
    size_t bytes = pixel_bytes(array);
    if (array->palette) return !((const uint8_t *)array->palette)[4 * *pixel + 3];
    if (array->clear_colour) return !memcmp(pixel, "\xff\xff\xff", 3);
    return array->channels % 2 == 0 && !pixel[bytes - 1] && !pixel[bytes - bytes / array->channels];
}

// The picture may have gained alpha, which comes last.
static void check_order(const pixsort_array *input, const pixsort_array *picture,
                        const pixsort_array *order, uint32_t scale, bool is_unique) {
    uint32_t uses[MOST_SIDE * MOST_SIDE] = {0}, count = input->width * input->height;
    assert_true(order->width == picture->width && order->height == picture->height &&
                order->content == PIXSORT_NUMBERS && order->sample_type == PIXSORT_U32 &&
                order->channels == 1 && !order->palette &&
                pixel_at(order, order->width) == pixel_at(order, 0) + 4 * order->width);
    for (size_t i = 0; i < (size_t)order->width * order->height; i++) {
        uint32_t from = ((const uint32_t *)order->samples)[i];
        if (from == PIXSORT_EMPTY) {
            assert_true(is_clear(picture, i));
            continue;
        }
        assert_true(from < count);
        assert_memory_equal(pixel_at(picture, i), pixel_at(input, from), pixel_bytes(input));
        uses[from]++;
    }
    for (size_t i = 0; i < count; i++) {
        size_t first = is_unique ? 0 : i;
        while (memcmp(pixel_at(input, first), pixel_at(input, i), pixel_bytes(input)) != 0) first++;
        if (!is_clear(input, i)) assert_int_equal(uses[i], first == i ? scale * scale : 0);
    }
}

// Each of the flags' mixes, for the start and for a result.
static void check_orders(pixsort_job *job, const pixsort_array *input, uint32_t scale,
                         bool is_unique) {
    enum { MOST_CELLS = 8 * MOST_SIDE * MOST_SIDE };
    static uint32_t origins[MOST_CELLS], copy[MOST_CELLS];
    assert_true(pixsort_job_facts(job)->columns * pixsort_job_facts(job)->rows <= MOST_CELLS);
    SUCCEED(pixsort_job_run(job, NULL, NULL, NULL, origins, NULL, &error));
    pixsort_job_trim(job);
    for (uint32_t mix = 0; mix < 8; mix++) {
        uint32_t unscaled = mix & PIXSORT_DRAW_UNSCALED, in_place = mix & PIXSORT_DRAW_IN_PLACE,
                 *given = mix / 4 ? memcpy(copy, origins, sizeof copy) : NULL;
        pixsort_array *picture, *order;
        SUCCEED(pixsort_job_draw_as(job, given, unscaled, &picture, &error));
        SUCCEED(pixsort_job_draw_as(job, given, unscaled | in_place | PIXSORT_DRAW_ORDER, &order,
                                    &error));
        check_order(input, picture, order, unscaled ? 1 : scale, is_unique);
        if (given && !in_place) assert_memory_equal(copy, origins, sizeof copy);
        pixsort_array_free(picture);
        pixsort_array_free(order);
    }
    pixsort_job_free(job);
}

TEST(the_order_names_the_input_pixel_in_each_place) {
    static const char *const layouts[] = {
        "",      "--block 3",     "--columns 7", "--unique", "--unique --columns 3",
        "--fit", "--unique --fit"};
    static const char *const moves[] = {"--iters 0", "--iters 0 --shuffle",
                                        "--streak 30 --threshold 0:1 --shuffle"};
    enum { LAYOUTS = sizeof layouts / sizeof *layouts, MOVES = sizeof moves / sizeof *moves };
    const uint8_t cross[] = {0, 255, 0, 255, 255, 255, 0, 255, 0};
    pixsort_array shape = {sizeof shape, cross, .width = 3, .height = 3, .channels = 1};
    for (uint32_t seed = 0; seed < LAYOUTS * MOVES * FORMS * 2; seed++) {
        uint8_t dice[5];
        char options[128];
        fill_with_noise(dice, sizeof dice, seed);
        pixsort_array input = form_of(seed % FORMS, dice, seed);
        uint32_t scale = 1 + dice[4] % 3;
        (void)snprintf(options, sizeof options, "%s %s --scale %u --seed %u",
                       layouts[seed % LAYOUTS], moves[seed % MOVES], scale, seed);
        check_orders(job_of(options, &input, strstr(options, "--fit") ? "shape" : NULL, &shape),
                     &input, scale, strstr(options, "--unique"));
    }
}

TEST(all_colours_and_an_unscaled_shape_have_an_order_too) {
    uint8_t square[9 * 9];
    for (size_t i = 0; i < sizeof square; i++) square[i] = i % 9 && i / 9 ? 255 : 0;
    pixsort_array shape = {sizeof shape, square, .width = 9, .height = 9, .channels = 1},
                  *all = apply(NULL, "--allrgb 6 --iters 0", NULL);
    check_orders(job_of("--allrgb 6 --iters 0 --shuffle", NULL, NULL, NULL), all, 1, false);
    check_orders(job_of("--allrgb 6 --iters 0 --shuffle", NULL, "shape", &shape), all, 1, false);
    check_orders(job_of("--iters 0 --shuffle", all, "shape", &shape), all, 1, false);
    pixsort_array_free(all);
}

static void refuses_order(const char *options, const pixsort_array *input, const char *words) {
    pixsort_job *job = job_of(options, input, NULL, NULL);
    pixsort_array *order;
    refused(pixsort_job_draw_as(job, NULL, PIXSORT_DRAW_ORDER, &order, &error), words);
    assert_null(order);
    pixsort_job_free(job);
}

TEST(only_pixels_that_move_have_an_order) {
    pixsort_array input = form_of(8, (const uint8_t[]){4, 4, 0, 0}, 1);
    refuses_order("--reindex --iters 0", &input, "--reindex moves no pixel");
    refuses_order("--sheet any --cell 4 --iters 0", &input, "many pictures");
    input = array_of(rgba, 1);
    input.content = PIXSORT_NUMBERS;
    refuses_order("--iters 0", &input, "a table");
}

// The size is foreseen both before the target is at hand, and after.
static pixsort_facts facts_toward(const char *options, uint32_t width, uint32_t height) {
    static const uint8_t black[PIXSORT_MAX_SIDE];
    pixsort_array target = {sizeof target, black, .width = width, .height = height, .channels = 1};
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_job *job;
    SUCCEED(pixsort_recipe_set(recipe, "target", "any", &error));
    SUCCEED(pixsort_recipe_check_size(recipe, NULL, NULL, 0, &error));
    SUCCEED(pixsort_recipe_set_array(recipe, "target", &target, &error));
    SUCCEED(pixsort_recipe_check_size(recipe, NULL, NULL, 0, &error));
    SUCCEED(pixsort_job_make(recipe, NULL, 0, &job, &error));
    pixsort_facts facts = *pixsort_job_facts(job);
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
    return facts;
}

TEST(all_colours_take_the_shape_nearest_the_targets) {
    static const struct {
        const char *options;
        uint32_t target[2], size[2], columns;
    } cases[] = {
        {"--allrgb 12", {30, 20}, {64, 64}, 64},
        {"--allrgb 12", {10, 30}, {32, 128}, 32},
        {"--allrgb 12 --block 12.5%", {40, 10}, {128, 32}, 8},
        {"--allrgb 12 --block 8", {10, 40}, {32, 128}, 4},
        {"--allrgb 12 --columns 64", {40, 10}, {64, 64}, 64},
        {"--allrgb 12 --unique", {40, 10}, {64, 64}, 64},
        {"--allrgb 6 --scale 1400", {9000, 1}, {32, 2}, 32},
        {"--allrgb 18 --iters 0", {1, 65535}, {8, 32768}, 8},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pixsort_facts facts =
            facts_toward(cases[i].options, cases[i].target[0], cases[i].target[1]);
        assert_int_equal(facts.width, cases[i].size[0]);
        assert_int_equal(facts.height, cases[i].size[1]);
        assert_int_equal(facts.columns, cases[i].columns);
    }
}

TEST(columns_keep_all_colours_square_under_a_wide_target) {
    pixsort_array target = noise(9), *all = apply(NULL, "--allrgb 8 --iters 0", NULL);
    target.height = 4;
    pixsort_array *kept =
        result_of(job_of("--allrgb 8 --columns 16 --iters 300", NULL, "target", &target), *state,
                  &(Origins){0});
    pixsort_array *plain =
        result_of(job_of("--iters 300", all, "target", &target), *state, &(Origins){0});
    assert_true(kept->width == 16 && are_same(kept, plain) && !are_same(kept, all));
    pixsort_array_free(all);
    pixsort_array_free(kept);
    pixsort_array_free(plain);
}

TEST(a_white_fade_changes_nothing) {
    static const char *const recipes[] = {"--iters 300 --block 2",
                                          "--iters 300 --block 3 --reach 6", "--iters 300",
                                          "--block 2 --streak 30"};
    const uint8_t white = 255;
    pixsort_array input = noise(4),
                  fade = {sizeof fade, &white, .width = 1, .height = 1, .channels = 1};
    input.channels = 3;
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
        pixsort_array *plain = apply(*state, recipes[i], &input);
        pixsort_array *faded =
            result_of(job_of(recipes[i], &input, "fade", &fade), *state, &(Origins){0});
        assert_true(are_same(plain, faded) && !are_same(plain, &input));
        pixsort_array_free(plain);
        pixsort_array_free(faded);
    }
}

TEST(a_sheet_puts_like_beside_like) {
    enum { COUNT = 5, SIDE = 4 };
    const uint8_t greys[COUNT] = {200, 0, 100, 250, 50};
    pixsort_array pictures[COUNT];
    const pixsort_array *inputs[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        pictures[i] =
            (pixsort_array){sizeof *pictures, &greys[i], .width = 1, .height = 1, .channels = 1};
        inputs[i] = &pictures[i];
    }
    pixsort_recipe *recipe = recipe_of("--sheet any --cell 4 --columns 5 --iters 300");
    pixsort_job *job;
    Origins origins;
    SUCCEED(pixsort_job_make(recipe, inputs, COUNT, &job, &error));
    assert_true(pixsort_job_facts(job)->kinds & PIXSORT_FOR_SHEETS &&
                pixsort_job_facts(job)->columns == COUNT);
    pixsort_array *sheet = result_of(job, *state, &origins);
    assert_true(sheet->width == COUNT * SIDE && sheet->height == SIDE && sheet->channels == 3);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(((const uint8_t *)sheet->samples)[3 * SIDE * i], greys[origins.of[i]]);
        assert_true(!i || abs(greys[origins.of[i]] - greys[origins.of[i - 1]]) <= 100);
    }
    pixsort_array_free(sheet);
    pixsort_recipe_free(recipe);
}

TEST(a_table_gets_a_grid_of_its_rows) {
    const float values[] = {3, NAN, 1, 9, 4, 2};
    const uint8_t left_out[] = {0, 0, 0, 1, 0, 0};
    pixsort_array table = {sizeof table,
                           values,
                           .sample_type = PIXSORT_F32,
                           .channels = 1,
                           .content = PIXSORT_NUMBERS,
                           .item_count = 6,
                           .left_out = left_out};
    const uint32_t rising[] = {2, 5, 0, 4, 1, PIXSORT_EMPTY};
    pixsort_array *grid = apply(*state, "--columns 6 --iters 300", &table);
    assert_true(grid->width == 6 && grid->height == 1 && grid->sample_type == PIXSORT_U32);
    assert_memory_equal(grid->samples, rising, sizeof rising);
    pixsort_array_free(grid);
}

TEST(a_clip_of_tiles_stands_still) {
    static const char options[] = "--block 2 --sequence --iters 300";
    pixsort_array input = noise(5);
    input.channels = 3;
    pixsort_array *first = apply(*state, "--block 2 --sequence --iters 300 --seed 1", &input);
    pixsort_array *alone = apply(*state, options, &input);
    pixsort_job *job = job_of(options, &input, NULL, NULL);
    input.width--;
    refused(pixsort_job_follow(job, &input, &error), "this frame is 23x14");
    SUCCEED(pixsort_job_follow(job, first, &error));
    pixsort_array *second = result_of(job, *state, &(Origins){0});
    assert_true(are_same(first, second) && !are_same(first, alone));
    pixsort_array_free(first);
    pixsort_array_free(second);
    pixsort_array_free(alone);
}

TEST(travel_runs_from_the_input_to_the_result) {
    for (int tiles = 0; tiles < 2; tiles++) {
        pixsort_array input = noise(6), *end;
        input.channels = 3;
        input.order = PIXSORT_ORDER_BGRA;
        pixsort_job *job =
            job_of(tiles ? "--shuffle --iters 0 --block 2" : "--streak rows --threshold 0:1",
                   &input, NULL, NULL);
        Origins origins;
        pixsort_travel *travel;
        const pixsort_array *frame;
        SUCCEED(pixsort_job_run(job, NULL, NULL, NULL, origins.of, NULL, &error));
        SUCCEED(pixsort_job_draw(job, origins.of, &end, &error));
        SUCCEED(pixsort_travel_create(job, origins.of, &travel, &error));
        pixsort_job_free(job);
        SUCCEED(pixsort_travel_draw(travel, 1, &frame, &error));
        assert_true(are_same(frame, end));
        SUCCEED(pixsort_travel_draw(travel, 0.4, &frame, &error));
        assert_true(!are_same(frame, end) && !are_same(frame, &input) &&
                    frame->order == input.order);
        SUCCEED(pixsort_travel_draw(travel, 0, &frame, &error));
        assert_true(are_same(frame, &input));
        refused(pixsort_travel_draw(travel, NAN, &frame, &error), "from 0 to 1");
        pixsort_travel_free(travel);
        pixsort_array_free(end);
    }
}

typedef struct {
    uint32_t frames, most, stages;
    uint8_t first[sizeof rgba], last[sizeof rgba];
} Screen;

static int show(void *user, const pixsort_array *frame, uint32_t count) {
    Screen *screen = user;
    memcpy(screen->frames ? screen->last : screen->first, frame->samples, sizeof rgba);
    return (screen->frames += count) < screen->most;
}

static int note_stage(void *user, pixsort_progress *progress) {
    ((Screen *)user)->stages |= 1U << progress->stage;
    return 1;
}

TEST(a_film_has_its_frames_and_the_result_of_a_plain_run) {
    pixsort_array input = noise(7), *plain = apply(*state, "--radius 3 --iters 300", &input);
    pixsort_job *job = job_of("--radius 3 --iters 300 --frames 12 --hold 2", &input, NULL, NULL);
    Origins origins;
    Screen screen = {.most = 99};
    SUCCEED(pixsort_job_film(job, *state, note_stage, show, &screen, origins.of, NULL, &error));
    assert_int_equal(screen.frames, 12);
    assert_int_equal(screen.stages & 7,
                     1 << PIXSORT_STAGE_REHEARSING | 1 << PIXSORT_STAGE_RECORDING);
    assert_memory_equal(screen.first, rgba, sizeof rgba);
    assert_memory_equal(screen.last, plain->samples, sizeof rgba);
    screen = (Screen){.most = 5};
    pixsort_result result = {.size = sizeof result};
    assert_int_equal(
        pixsort_job_film(job, *state, NULL, show, &screen, origins.of, &result, &error),
        PIXSORT_CANCELLED);
    assert_int_equal(result.passes, PASSES);
    assert_in_range(screen.frames, 5, 6);
    pixsort_job_free(job);
    pixsort_array_free(plain);
}

TEST(the_count_of_threads_has_no_bearing) {
    pixsort_array *many = apply(NULL, "--allrgb 18 --shuffle --streak flow", NULL);
    pixsort_set_threads(1);
    pixsort_array *one = apply(NULL, "--allrgb 18 --shuffle --streak flow", NULL);
    pixsort_set_threads(0);
    assert_true(one->width == 512 && are_same(one, many));
    pixsort_array_free(one);
    pixsort_array_free(many);
}

TEST(misuse_is_refused) {
    pixsort_array input = noise(8), *picture;
    pixsort_recipe *recipe = recipe_of("--mask FILE");
    Origins origins = {{CELLS}};
    refused(pixsort_apply(NULL, recipe, &input, &picture, &error), "--mask has no array");
    refused(pixsort_apply(NULL, NULL, NULL, &picture, &error), "no input");
    refused(pixsort_recipe_set_array(recipe, "seed", &input, &error), "takes no array");
    refused(pixsort_recipe_set_array(recipe, "features", &input, &error), "a table of numbers");
    pixsort_job *job = job_of("--streak rows", &input, NULL, NULL);
    refused(pixsort_job_draw(job, origins.of, &picture, &error), "past the 322 cells");
    pixsort_travel *travel;
    uint8_t movable[CELLS];
    SUCCEED(pixsort_job_find_movable(job, movable, &error));
    assert_true(!movable[0] && memchr(movable, 1, CELLS));
    origins.of[0] = 0;
    refused(pixsort_travel_create(job, origins.of, &travel, &error), "origins[1] repeats");
    for (uint32_t i = 0; i < CELLS; i++) origins.of[i] = i ^ 1;
    refused(pixsort_travel_create(job, origins.of, &travel, &error), "origins[0]");
    pixsort_job_trim(job);
    refused(pixsort_job_run(job, NULL, NULL, NULL, origins.of, NULL, &error), "trimmed");
    pixsort_job_free(job);
    SUCCEED(pixsort_job_create(&input, NULL, &job, &error));
    refused(pixsort_job_draw(job, NULL, &picture, &error), "pixsort_job_make");
    input.palette = rgba;
    refused(pixsort_apply(NULL, NULL, &input, &picture, &error), "palette has a use only");
    input = (pixsort_array){sizeof input,      rgba,          .width = 1,
                            .height = 1,       .channels = 1, .palette = rgba,
                            .palette_size = 3, .bits = 1};
    refused(pixsort_apply(NULL, NULL, &input, &picture, &error), "palette_size is 3");
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
}

TEST(a_histogram_counts_visible_cells_by_what_the_threshold_tests) {
    const uint8_t cells[][4] = {
        {0, 0, 0, 255}, {255, 255, 255, 255}, {0, 255, 255, 255}, {7, 0, 0, 0}};
    const struct {
        const char *options;
        uint32_t counts[PIXSORT_HISTOGRAM_STEPS];
    } cases[] = {{"--streak rows", {[0] = 1, [127] = 1, [255] = 1}},
                 {"--streak rows --threshold-by red", {[0] = 2, [255] = 1}},
                 {"--streak rows --threshold-by hue", {[127] = 1}},
                 {"--radius 2", {0}}};
    const pixsort_array input = {sizeof input, cells, .width = 4, .height = 1, .channels = 4};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pixsort_recipe *recipe = recipe_of(cases[i].options);
        pixsort_job *job;
        uint32_t counts[PIXSORT_HISTOGRAM_STEPS];
        SUCCEED(pixsort_job_make(recipe, &(const pixsort_array *){&input}, 1, &job, &error));
        if (pixsort_recipe_get(recipe, "streak")) {
            SUCCEED(pixsort_job_histogram(job, counts, &error));
            assert_memory_equal(counts, cases[i].counts, sizeof counts);
        } else {
            refused(pixsort_job_histogram(job, counts, &error), "set --streak");
        }
        pixsort_job_free(job);
        pixsort_recipe_free(recipe);
    }
}

int main(void) { return run_listed(open_context, close_context); }
