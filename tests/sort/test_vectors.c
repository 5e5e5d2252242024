// The kernel for vectors against the reference, in both its forms: test_vectors [PATTERN]
#include "check.h"
#include "device.h"
#include "lib/sort/run.h"
#include "reference.h"
#include "scene.h"

#include "base/maths.h"

typedef enum { FILLED, SHORT_OF_ITEMS, HOLED, SPARSE, PINNED, FEW_PINNED } Filling;

typedef struct {
    uint32_t width, height, channels;
    Filling filling;
    SortOptions options;
    bool is_small; // enough for a simulator
    bool is_stark; // every item is at one of two far ends, for the largest sums
    bool averages; // its goals, and polishes by them, as only a large table would
} Case;

#define WRAP .edges = PIXSORT_EDGES_WRAP
#define TARGET .mode = PIXSORT_MODE_TARGET
#define RANGE(first, last) .mode = PIXSORT_MODE_RANGE, .radius = (first), .last_radius = (last)

static const Case CASES[] = {
    {7, 6, 20, SHORT_OF_ITEMS, .options = {.iters = 16}, .is_small = true},
    {18, 3, 3, PINNED, .options = {.iters = 16, WRAP}, .is_small = true},
    {7, 6, 5, HOLED, .options = {.iters = 8, TARGET}, .is_small = true},
    {10, 9, 2, SPARSE, .options = {.iters = 10, .has_reach = 1, .reach = 3}, .is_small = true},
    {2, 1, 1, FILLED, .options = {.iters = 8}, .is_small = true},
    {6, 5, 20, PINNED, .options = {.iters = 12}, .is_small = true, .averages = true},
    {61, 50, 64, HOLED, .options = {.iters = 200}, .averages = true},
    {20, 20, 2, FILLED, .options = {.iters = 200, WRAP}, .is_stark = true, .averages = true},
    {2, 2, 4, FILLED, .options = {.iters = 50, WRAP}},
    {3, 40, 17, HOLED, .options = {.iters = 200, WRAP}},
    {1, 70, 1, FILLED, .options = {.iters = 200}},
    {70, 1, 2, FILLED, .options = {.iters = 200, WRAP}},
    {33, 31, 100, SHORT_OF_ITEMS, .options = {.iters = 300}},
    {37, 18, 48, PINNED, .options = {.iters = 250, WRAP}},
    {21, 18, 20, FEW_PINNED, .options = {.iters = 150}},
    {150, 130, 3, FEW_PINNED, .options = {.iters = 20}, .is_stark = true},
    {40, 41, 12, SPARSE, .options = {.iters = 250}},
    {24, 20, 70, FILLED, .options = {.iters = 900, TARGET}},
    {24, 20, 12, PINNED, .options = {.iters = 200, TARGET, .has_reach = 1, .reach = 4}},
    {30, 20, 33, FILLED, .options = {.iters = 200, RANGE(5, 2)}},
    {30, 20, 6, HOLED, .options = {.iters = 200, RANGE(60, 1), .has_reach = 1, .reach = 6}},
    {150, 130, 2, FILLED, .options = {.iters = 40, RANGE(150, 30)}, .is_stark = true},
};

static SortJob *job_of(const Case *test) {
    uint32_t cells = test->width * test->height;
    size_t numbers = (size_t)cells * test->channels;
    Random random = random_for(cells, test->channels);
    uint8_t *samples = zeroed(2 * numbers, 1), *movable = zeroed(cells, 1);
    uint32_t *items = zeroed(cells, sizeof *items);
    for (size_t i = 0; i < 2 * numbers; i++) samples[i] = (uint8_t)random_next(&random);
    for (size_t i = 0; test->is_stark && i < numbers; i++)
        samples[i] = i / test->channels % 11 < 5 ? 0 : 255;
    for (uint32_t i = 0; i < cells; i++) {
        bool chosen = !random_below(&random, 8);
        bool empty = test->filling == HOLED ? chosen : test->filling == SPARSE && !chosen;
        items[i] = empty ? PIXSORT_EMPTY : i;
        movable[i] = test->filling == FEW_PINNED ? i >= 9 : test->filling != PINNED || !chosen;
    }
    pixsort_array array = {.samples = samples,
                           .movable = movable,
                           .width = test->width,
                           .height = test->height,
                           .channels = test->channels,
                           .content = PIXSORT_NUMBERS,
                           .item_count = cells,
                           .items = items};
    if (test->filling == SHORT_OF_ITEMS) array.item_count -= test->width / 2, array.items = NULL;
    pixsort_array target = array;
    target.samples = samples + numbers;
    SortOptions options = test->options;
    options.has_iters = true;
    options.number_channels = test->channels;
    if (options.mode == PIXSORT_MODE_TARGET) options.target = &target;
    Error error;
    SortJob *job = sort_job_create(&array, &options, &error);
    SUCCEED(job);
    if (test->averages) {
        static KindRow row;
        row = *job->plan.row;
        row.closing_share = 4, row.averaged_tenths = 9, row.goal_eighths = 26, row.dwells = true;
        job->plan.row = &row;
        plan_levels(&job->plan, &job->found);
    }
    free(samples);
    free(movable);
    free(items);
    return job;
}

static void compare_goals(Descent *descent, const Reference *sort, size_t number) {
    const Vectors *vectors = &descent->job->vectors;
    size_t numbers = (size_t)sort->width * (size_t)sort->height * vectors->axes;
    int16_t *goals = zeroed(numbers, sizeof *goals);
    Error error;
    device_read(descent->levels->sorter, goals, descent->levels->planes.goals,
                numbers * sizeof *goals);
    SUCCEED(device_finish(descent->levels->sorter, &error));
    for (size_t i = 0; i < numbers; i++)
        CHECK(goals[i] == sort->vector_goals[i], "case %zu, pass %u: goal %zu is %d, not %d",
              number, sort->passes, i, goals[i], sort->vector_goals[i]);
    free(goals);
}

// The stops fall within cliques, as an observer's may.
static void compare_job(Sorter *sorter, const SortJob *job, size_t number) {
    enum { STRIDE = 17 };
    Error error;
    Descent descent;
    SUCCEED(descent_begin(&descent, job, sorter, &error));
    Reference sort = reference_start(job);
    size_t cells = grid_pixels(&job->keys.grid);
    uint32_t *origins = zeroed(cells, sizeof *origins);
    while (sort.passes < sort_job_passes(job)) {
        uint32_t *wanted =
            reference_advance(&sort, MIN(sort.passes + STRIDE, sort_job_passes(job)));
        SUCCEED(descent_advance(&descent, sort.passes, &error));
        SUCCEED(descent_read(&descent, origins, &error));
        compare_goals(&descent, &sort, number);
        for (size_t i = 0; i < cells; i++)
            CHECK(origins[i] == wanted[i], "case %zu, pass %u: cell %zu holds %u, not %u", number,
                  sort.passes, i, origins[i], wanted[i]);
        assert_int_equal(descent_swaps(&descent), sort.swaps);
        free(wanted);
    }
    CHECK(sort.swaps || cells <= 4, "case %zu swapped nothing", number);
    free(origins);
    reference_free(&sort);
    descent_end(&descent);
}

typedef struct {
    bool scalar, solo;
} Form;

static void retune(Tuning *tuning, const void *context) {
    const Form *form = context;
    tuning->solo_pixels = form->solo ? UINT32_MAX : 0;
    tuning->span = form->scalar ? 1 : 8;
    tuning->group = form->scalar ? 32 : 1;
}

static void compare_form(Sorter *sorter, Form form) {
    sorter->retune = retune;
    sorter->retune_context = &form;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        // One work-group does nothing new with a large grid, and a simulator needs only one of it.
        if (form.solo && (small_run() ? i : CASES[i].is_stark)) continue;
        if (small_run() && !CASES[i].is_small) continue;
        SortJob *job = job_of(&CASES[i]);
        compare_job(sorter, job, i);
        sort_job_free(job);
    }
    sorter->retune = NULL;
    sorter->retune_context = NULL;
}

TEST(vector_launches_match) { compare_form(*state, (Form){false, false}); }
TEST(vector_solo_matches) { compare_form(*state, (Form){false, true}); }
TEST(scalar_launches_match) { compare_form(*state, (Form){true, false}); }
TEST(scalar_solo_matches) { compare_form(*state, (Form){true, true}); }

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return run_listed(device_setup, device_teardown);
}
