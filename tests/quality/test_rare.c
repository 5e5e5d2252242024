// The rare colours of a clean finish: which are gathered, and where. Run it in data/.
#include "base/maths.h"
#include "check.h"
#include "lib/job/job.h"
#include "lib/sort/job.h"
#include "sorting.h"

enum { MEADOW_WIDTH = 300, MEADOW_HEIGHT = 200, MEADOW = MEADOW_WIDTH * MEADOW_HEIGHT };
enum { RED, GREEN, BLUE };

// Greens from dark to light, with one pixel in 300 of some shade of red, and as many of blue.
static pixsort_array meadow(void) {
    uint8_t *samples = zeroed(MEADOW, CHANNELS), *cell = samples;
    Random random = {1};
    for (size_t i = 0; i < MEADOW; i++, cell += CHANNELS) {
        uint32_t lot = random_below(&random, 300), own = lot == 0 ? RED : lot == 1 ? BLUE : GREEN;
        uint32_t shade =
            own == GREEN ? 30 + random_below(&random, 220) : 150 + random_below(&random, 100);
        for (uint32_t c = 0; c < CHANNELS; c++)
            cell[c] =
                (uint8_t)(c == own
                              ? shade
                              : shade * (own == GREEN ? 30 + random_below(&random, 50) : 30) / 100);
    }
    return array_of(samples, MEADOW_WIDTH, MEADOW_HEIGHT);
}

typedef struct {
    size_t count;
    int deepest; // the distance of the farthest of their pixels from the border
} Stains;

// Of the cells in which that channel is the greatest, inside a margin. Close ones make one stain.
static Stains stains_of(const pixsort_array *array, int channel, int margin) {
    enum { CLOSE = 6 };
    static struct { int x, y; } cells[MEADOW], held;
    size_t count = 0;
    Stains stains = {0};
    for (int i = 0; i < MEADOW; i++) {
        const uint8_t *cell = (const uint8_t *)array->samples + (ptrdiff_t)i * CHANNELS;
        int x = i % MEADOW_WIDTH, y = i / MEADOW_WIDTH;
        int depth = MIN(MIN(x, MEADOW_WIDTH - 1 - x), MIN(y, MEADOW_HEIGHT - 1 - y)) - margin;
        if (depth < 0 || cell[channel] <= cell[GREEN]) continue;
        cells[count].x = x, cells[count++].y = y;
        stains.deepest = MAX(stains.deepest, depth);
    }
    for (size_t i = 0, reached = 0; i < count; i++) {
        if (i == reached) stains.count++, reached++;
        for (size_t k = reached; k < count; k++) {
            if (MAX(abs(cells[k].x - cells[i].x), abs(cells[k].y - cells[i].y)) > CLOSE) continue;
            held = cells[k], cells[k] = cells[reached], cells[reached++] = held;
        }
    }
    return stains;
}

enum { GLOW_DEPTH = 20 }; // 200 pixels fill a quarter of a disc of radius 16

TEST(a_clean_finish_gathers_each_rare_colour_in_one_place_at_the_border) {
    static const struct {
        int margin; // that a mask holds still
        pixsort_options options;
    } CASES[] = {
        {0, {0}},
        {0, {.seed = 1, .space = PIXSORT_SPACE_RGB}},
        {0, {.seed = 2, .edges = PIXSORT_EDGES_DARK}},
        {0, {.layout = PIXSORT_LAYOUT_RADIAL}},
        {0, {.layout = PIXSORT_LAYOUT_BANDS, .angle = 90}},
        {13, {.seed = 3}},
        {60, {.layout = PIXSORT_LAYOUT_RANDOM}}, // too few move for a pyramid
    };
    static uint8_t mask[MEADOW];
    pixsort_array array = meadow();
    array.movable = mask;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int margin = CASES[i].margin;
        memset(mask, 0, sizeof mask);
        for (int y = margin; y < MEADOW_HEIGHT - margin; y++)
            memset(mask + (ptrdiff_t)y * MEADOW_WIDTH + margin, 1,
                   (size_t)(MEADOW_WIDTH - 2 * margin));
        pixsort_options options = CASES[i].options;
        options.finish = PIXSORT_FINISH_CLEAN;
        pixsort_array result = sorted(&array, options);
        for (int channel = RED; channel <= BLUE; channel += BLUE) {
            Stains stains = stains_of(&result, channel, margin);
            CHECK(stains.count == 1 && stains.deepest <= GLOW_DEPTH,
                  "case %zu, channel %d: %zu stains, up to %d deep", i, channel, stains.count,
                  stains.deepest);
        }
        array_free(&result);
    }
    array_free(&array);
}

static bool is_in_spot(int i) {
    return abs(i % MEADOW_WIDTH - MEADOW_WIDTH / 2) < 20 &&
           abs(i / MEADOW_WIDTH - MEADOW_HEIGHT / 2) < 20;
}

static pixsort_array red_spot(void) {
    uint8_t *drawing = zeroed(MEADOW, CHANNELS);
    for (int i = 0; i < MEADOW; i++)
        memcpy(drawing + (ptrdiff_t)i * CHANNELS,
               is_in_spot(i) ? (uint8_t[]){200, 40, 40} : (uint8_t[]){70, 140, 70}, CHANNELS);
    return array_of(drawing, MEADOW_WIDTH, MEADOW_HEIGHT);
}

TEST(a_guide_places_the_rare_colour_that_it_shows_and_no_other) {
    pixsort_array array = meadow(), guide = red_spot();
    pixsort_array result =
        sorted(&array, (pixsort_options){.guide = &guide, .finish = PIXSORT_FINISH_CLEAN});
    assert_in_range(stains_of(&result, RED, 0).deepest, MEADOW_HEIGHT / 2 - 20, MEADOW_HEIGHT);
    assert_in_range(stains_of(&result, BLUE, 0).deepest, 1, GLOW_DEPTH);
    array_free(&result);
    array_free(&guide);
    array_free(&array);
}

// By itself it would gather the red, which the frame before has in its middle.
TEST(a_frame_that_follows_another_gathers_nothing) {
    static uint8_t mask[MEADOW];
    for (size_t i = 0; i < MEADOW; i++) mask[i] = i % MEADOW_WIDTH < MEADOW_WIDTH * 2 / 3;
    pixsort_array guide = red_spot();
    for (int i = 0; i < 4; i++) {
        pixsort_options options = {.guide = &guide, .finish = PIXSORT_FINISH_CLEAN};
        pixsort_array array = meadow();
        array.movable = i % 2 ? mask : NULL;
        pixsort_array first = sorted(&array, options);
        bool repeats = i < 2;
        if (!repeats) memcpy((uint8_t *)array.samples, (uint8_t[]){60, 120, 60}, CHANNELS);
        options.guide = NULL;
        pixsort_array next = sorted_after(&array, &first, options);
        size_t kept = 0;
        for (int k = 0; k < MEADOW; k++) {
            const uint8_t *cell = (const uint8_t *)next.samples + (ptrdiff_t)k * CHANNELS;
            kept += is_in_spot(k) && cell[RED] > cell[GREEN];
        }
        CHECK(kept >= 50, "case %d keeps %zu red pixels there", i, kept);
        array_free(&next);
        array_free(&first);
        array_free(&array);
    }
    array_free(&guide);
}

static uint32_t count_gathered(const pixsort_array *array, bool is_frame) {
    pixsort_error error;
    pixsort_recipe *recipe;
    pixsort_job *job;
    pixsort_array input = *array;
    input.size = sizeof input;
    SUCCEED(!pixsort_recipe_create(NULL, &recipe, &error));
    SUCCEED(!pixsort_recipe_set(recipe, "finish", "clean", &error));
    SUCCEED(!is_frame || !pixsort_recipe_set(recipe, "sequence", "yes", &error));
    SUCCEED(!pixsort_job_make(recipe, &(const pixsort_array *){&input}, 1, &job, &error));
    uint32_t count = job->sort->gathering.rare.count;
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
    return count;
}

TEST(the_first_frame_of_a_clip_gathers_nothing) {
    pixsort_array array = meadow();
    assert_int_equal(count_gathered(&array, false), 2);
    assert_int_equal(count_gathered(&array, true), 0);
    array_free(&array);
}

// Its violet is on the edge of being common, and has a light tip that is far from all else.
TEST(a_patch_keeps_its_tip_at_any_size_and_under_noise) {
    pixsort_array sample = picture("sample.png");
    const uint8_t *from = sample.samples;
    Random random = {1};
    for (size_t side = 400; side <= 800; side += 28) {
        uint8_t *samples = zeroed(side * side, CHANNELS), *to = samples;
        for (size_t i = 0; i < side * side; i++) {
            size_t x = i % side * sample.width / side, y = i / side * sample.height / side;
            for (size_t c = 0; c < CHANNELS; c++) {
                int value = from[(y * sample.width + x) * CHANNELS + c] - 1;
                value += (int)random_below(&random, 3);
                *to++ = (uint8_t)MIN(MAX(value, 0), UINT8_MAX);
            }
        }
        pixsort_array array = array_of(samples, (uint32_t)side, (uint32_t)side);
        CHECK(!count_gathered(&array, false), "a colour is gathered at %zu pixels", side);
        array_free(&array);
    }
    array_free(&sample);
}

// Each picture has three common colours, and one pixel in 300 of a fourth.
TEST(one_scarce_colour_is_gathered_at_most_once) {
    enum { SIDE = 100, PICTURES = 200, SPREAD = 60 };
    static uint8_t samples[SIDE * SIDE][CHANNELS];
    Random random = {1};
    uint32_t total = 0;
    for (int i = 0; i < PICTURES; i++) {
        uint32_t colours[4][CHANNELS];
        for (int k = 0; k < 4 * CHANNELS; k++)
            colours[k / CHANNELS][k % CHANNELS] = random_below(&random, 256 - SPREAD);
        for (int k = 0; k < SIDE * SIDE; k++)
            for (int c = 0; c < CHANNELS; c++)
                samples[k][c] =
                    (uint8_t)(k % 300 ? colours[k % 3][c] + random_below(&random, SPREAD)
                                      : colours[3][c] + random_below(&random, SPREAD / 2));
        pixsort_array array = array_of(samples[0], SIDE, SIDE);
        uint32_t count = count_gathered(&array, false);
        CHECK(count <= 1, "picture %d has %u rare colours", i, count);
        total += count;
    }
    assert_in_range(total, PICTURES / 10, PICTURES);
}

TEST(many_scarce_colours_are_not_rare) {
    pixsort_array array = meadow();
    uint8_t *samples = (uint8_t *)array.samples;
    Random random = {2};
    for (size_t i = 0; i < (size_t)MEADOW * CHANNELS / 2; i++)
        samples[i] = (uint8_t)random_next(&random);
    assert_int_equal(count_gathered(&array, false), 0);
    array_free(&array);
}

int main(void) { return run_listed(sorting_open, sorting_close); }
