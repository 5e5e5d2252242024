// What is drawn by chance. Along rows of a falling ramp each segment is reversed, which shows it.
#include "trail.h"

#include "base/maths.h"

enum { WIDTH = 400, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };

static uint16_t samples[PIXELS];
static const pixsort_array ramp = {.samples = samples,
                                   .width = WIDTH,
                                   .height = HEIGHT,
                                   .sample_type = PIXSORT_U16,
                                   .channels = 1};

static uint32_t *sort_ramp(Streaks streaks, SortOptions options, uint32_t slope) {
    for (uint32_t i = 0; i < PIXELS; i++) samples[i] = (uint16_t)((WIDTH - i % WIDTH) * slope);
    streaks.lightest = 1;
    options.streaks = &streaks;
    return streaked(&ramp, &options);
}

static bool begins(const uint32_t *origins, uint32_t i) {
    return i % WIDTH == 0 || origins[i] > origins[i - 1];
}

static uint32_t count_segments(const uint32_t *origins, uint32_t first_row, uint32_t rows) {
    uint32_t count = 0;
    for (uint32_t i = first_row * WIDTH; i < (first_row + rows) * WIDTH; i++)
        count += begins(origins, i);
    return count;
}

TEST(random_breaks_have_the_mean_length_asked) {
    uint32_t *origins = sort_ramp((Streaks){.break_random = 20}, (SortOptions){0}, 1);
    assert_in_range(count_segments(origins, 0, HEIGHT) - HEIGHT, PIXELS / 22, PIXELS / 18);
    free(origins);
}

TEST(waves_are_about_as_far_apart_as_asked_and_sway_smoothly) {
    uint32_t *origins = sort_ramp((Streaks){.break_waves = 20}, (SortOptions){0}, 1);
    assert_in_range(count_segments(origins, 0, HEIGHT) - HEIGHT, PIXELS / 22, PIXELS / 18);
    uint32_t swayed = 0;
    for (uint32_t i = WIDTH; i < PIXELS; i++) {
        if (!begins(origins, i) || i % WIDTH < 4 || i % WIDTH >= WIDTH - 4) continue;
        bool adjoins = false;
        for (uint32_t j = i - 3; j <= i + 3; j++) adjoins |= begins(origins, j - WIDTH);
        REQUIRE(adjoins);
        swayed += !begins(origins, i - WIDTH);
    }
    assert_in_range(swayed, PIXELS / 200, PIXELS);
    free(origins);
}

static uint32_t count_moved(Streaks streaks) {
    uint32_t *origins = sort_ramp(streaks, (SortOptions){0}, 1), moved = 0;
    for (uint32_t i = 0; i < PIXELS; i++) moved += origins[i] != i;
    free(origins);
    return moved;
}

TEST(the_share_asked_is_left_unsorted) {
    const uint32_t all = count_moved((Streaks){.max_length = 20});
    assert_in_range(count_moved((Streaks){.max_length = 20, .unsorted = 30}), all * 66 / 100,
                    all * 74 / 100);
    assert_int_equal(count_moved((Streaks){.max_length = 20, .unsorted = 100}), 0);
}

// Blinds would fill some columns with cuts, and diagonals would repeat a cut at one offset.
TEST(long_segments_are_cut_short_and_in_no_pattern) {
    enum { MOST = 20 };
    uint32_t *origins = sort_ramp((Streaks){.max_length = MOST}, (SortOptions){0}, 1);
    uint32_t in_column[WIDTH] = {0}, echoes[2 * MOST + 1] = {0},
             cuts = count_segments(origins, 0, HEIGHT);
    for (uint32_t i = 0; i < PIXELS; i++) {
        if (!begins(origins, i)) continue;
        assert_in_range(origins[i] - i, 0, MOST - 1);
        in_column[i % WIDTH]++;
        for (uint32_t k = 0; i % WIDTH && i >= 2 * WIDTH && k <= 2 * MOST; k++)
            echoes[k] += begins(origins, i - WIDTH - MOST + k);
    }
    assert_in_range(PIXELS / cuts, MOST / 2, MOST);
    for (size_t x = 1; x < WIDTH; x++) assert_in_range(in_column[x], 0, HEIGHT / 4);
    for (size_t k = 0; k <= 2 * MOST; k++) assert_in_range(echoes[k], 0, cuts / 8);
    free(origins);
}

// As when a dark object comes in at the left.
TEST(cuts_hold_still_when_a_segment_begins_elsewhere) {
    const Streaks streaks = {.darkest = 0.0001, .lightest = 1, .max_length = 20};
    uint32_t *before = sort_ramp(streaks, (SortOptions){0}, 100), changed = 0;
    for (size_t y = 0; y < HEIGHT; y++) memset(samples + y * WIDTH, 0, 7 * sizeof *samples);
    uint32_t *after = streaked(&ramp, &(SortOptions){.streaks = &streaks});
    for (uint32_t i = 0; i < PIXELS; i++) changed += i % WIDTH >= 70 && before[i] != after[i];
    assert_in_range(changed, 0, PIXELS / 200);
    free(before);
    free(after);
}

TEST(a_fade_shortens_streaks_by_degrees) {
    enum { BANDS = 6, ROWS = HEIGHT / BANDS };
    static uint8_t fade[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++) fade[i] = (uint8_t)(i / (ROWS * WIDTH) * 51);
    uint32_t *origins = sort_ramp((Streaks){0}, (SortOptions){.fade = fade}, 1);
    assert_int_equal(count_segments(origins, 0, ROWS), ROWS * WIDTH);
    assert_int_equal(count_segments(origins, HEIGHT - ROWS, ROWS), ROWS);
    for (uint32_t row = ROWS; row < HEIGHT; row += ROWS)
        REQUIRE(2 * count_segments(origins, row, ROWS) < count_segments(origins, row - ROWS, ROWS));
    free(origins);
}

TEST(chance_goes_by_the_seed_and_the_place_and_not_the_picture) {
    static const Streaks kinds[] = {{.break_random = 20},
                                    {.break_waves = 20},
                                    {.max_length = 20},
                                    {.max_length = 20, .unsorted = 50}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        uint32_t *first = sort_ramp(kinds[k], (SortOptions){.seed = 1}, 1);
        uint32_t *steeper = sort_ramp(kinds[k], (SortOptions){.seed = 1}, 150);
        uint32_t *reseeded = sort_ramp(kinds[k], (SortOptions){.seed = 2}, 1);
        assert_memory_equal(first, steeper, PIXELS * sizeof *first);
        REQUIRE(memcmp(first, reseeded, PIXELS * sizeof *first) != 0);
        free(first);
        free(steeper);
        free(reseeded);
    }
}

// The darkest pixel of each whole ring goes to its opening.
TEST(whole_rings_are_not_opened_in_line) {
    enum { SIDE = 121, MIDDLE = SIDE / 2 };
    pixsort_array array = ramp;
    array.width = array.height = SIDE;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) samples[i] = i % SIDE != MIDDLE || i / SIDE > MIDDLE;
    Streaks streaks = {
        .paths = PIXSORT_PATHS_CIRCLES, .lightest = 1, .centre_x = 0.5, .centre_y = 0.5};
    uint32_t *origins = streaked(&array, &(SortOptions){.streaks = &streaks}), quarters[4] = {0};
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        quarters[2 * (i / SIDE > MIDDLE) + (i % SIDE > MIDDLE)] += !samples[origins[i]];
    for (size_t q = 0; q < 4; q++) assert_in_range(quarters[q], MIDDLE / 10, MIDDLE / 2);
    free(origins);
}

// Darkening the pixels right of the centre makes each ring open there.
TEST(the_unsorted_parts_of_a_ring_do_not_depend_on_its_opening) {
    Streaks streaks = {.paths = PIXSORT_PATHS_CIRCLES,
                       .darkest = 0.1,
                       .lightest = 1,
                       .centre_x = 0.5,
                       .centre_y = 0.5,
                       .break_random = 30,
                       .unsorted = 50};
    const SortOptions options = {.streaks = &streaks};
    Random random = {4};
    for (uint32_t i = 0; i < PIXELS; i++) samples[i] = (uint16_t)(random_next(&random) | 1 << 15);
    uint32_t *before = streaked(&ramp, &options), changed = 0;
    memset(samples + HEIGHT / 2 * WIDTH + WIDTH / 2, 0, WIDTH / 2 * sizeof *samples);
    uint32_t *after = streaked(&ramp, &options);
    for (uint32_t i = 0; i < PIXELS; i++) changed += i % WIDTH < WIDTH / 2 && before[i] != after[i];
    assert_in_range(changed, 0, PIXELS / 100);
    free(before);
    free(after);
}

TEST(no_streak_crosses_a_wall_one_pixel_thick) {
    enum { ROOM = 23 };
    static uint8_t movable[PIXELS];
    pixsort_array array = ramp;
    array.movable = movable;
    Random random = {5};
    for (uint32_t i = 0; i < PIXELS; i++) {
        samples[i] = (uint16_t)random_next(&random);
        movable[i] = i % WIDTH % ROOM && i / WIDTH % ROOM;
    }
    for (uint32_t kind = 0; kind <= PIXSORT_PATHS_FLOW; kind++) {
        Streaks streaks = {.paths = kind, .lightest = 1, .centre_x = 0.3, .centre_y = 0.4};
        uint32_t *origins = streaked(&array, &(SortOptions){.angle = 41, .streaks = &streaks});
        for (uint32_t i = 0; i < PIXELS; i++)
            CHECK(origins[i] % WIDTH / ROOM == i % WIDTH / ROOM &&
                      origins[i] / WIDTH / ROOM == i / WIDTH / ROOM,
                  "paths of kind %u took pixel %u to %u", kind, origins[i], i);
        free(origins);
    }
}

TEST(the_colour_of_transparent_pixels_bears_on_nothing) {
    enum { SIDE = 64, COUNT = SIDE * SIDE };
    static uint8_t pixels[COUNT][4];
    const pixsort_array array = {.samples = pixels, .width = SIDE, .height = SIDE, .channels = 4};
    for (uint32_t kind = 0; kind <= PIXSORT_PATHS_FLOW; kind++) {
        Streaks streaks = {.paths = kind, .lightest = 1, .break_edges = 0.5};
        uint32_t *origins[2];
        for (uint32_t take = 0; take < 2; take++) {
            Random random = {3};
            for (uint32_t i = 0; i < COUNT; i++) {
                bool hidden = i % SIDE / 7 % 3 == 0;
                for (size_t c = 0; c < 3; c++)
                    pixels[i][c] = (uint8_t)(random_next(&random) + (hidden ? take * i : 0));
                pixels[i][3] = hidden ? 0 : UINT8_MAX;
            }
            origins[take] = streaked(&array, &(SortOptions){.streaks = &streaks});
        }
        assert_memory_equal(origins[0], origins[1], COUNT * sizeof(uint32_t));
        free(origins[0]);
        free(origins[1]);
    }
}

int main(void) { return run_listed(NULL, NULL); }
