// The schedule: exactly the passes asked for, however a run cuts them into batches.
#include "check.h"
#include "scene.h"

static const SortOptions MODES[] = {
    {.mode = PIXSORT_MODE_FULL},
    {.mode = PIXSORT_MODE_FULL, .edges = PIXSORT_EDGES_WRAP},
    {.mode = PIXSORT_MODE_FULL, .has_reach = true, .reach = 0},
    {.mode = PIXSORT_MODE_FULL, .has_reach = true, .reach = UINT32_MAX},
    {.mode = PIXSORT_MODE_RANGE, .radius = PIXSORT_MAX_RADIUS, .last_radius = PIXSORT_MAX_RADIUS},
    {.mode = PIXSORT_MODE_RANGE, .radius = 9, .last_radius = 1},
    {.mode = PIXSORT_MODE_FIXED, .radius = 3},
    {.mode = PIXSORT_MODE_FIXED, .radius = PIXSORT_MAX_RADIUS, .has_reach = true, .reach = 4},
    {.mode = PIXSORT_MODE_TARGET},
    {.mode = PIXSORT_MODE_TARGET, .has_reach = true, .reach = 2},
    {.mode = PIXSORT_MODE_TARGET, .dither = true},
    {.mode = PIXSORT_MODE_TARGET, .dither = true, .has_reach = true, .reach = 9},
};

static const Recipe RECIPES[] = {
    {2, 1, PAINT_NOISE, COVER_ALL, 1},     {70, 65, PAINT_NOISE, COVER_ALL, 2},
    {70, 45, PAINT_NOISE, COVER_FIFTH, 3}, {PIXSORT_MAX_SIDE, 1, PAINT_NOISE, COVER_ALL, 4},
    {70, 65, PAINT_PHOTO, COVER_ALL, 5},   {203, 190, PAINT_PHOTO, COVER_ALL, 6},
};

static void check_near(const SortJob *job, const Scheduled *next) {
    const Near *near = &next->step.as.near;
    assert_int_equal(near->end_round - near->first_round,
                     near->lattice.pitch_y ? CLIQUE_ROUNDS : next->passes);
    assert_in_range(near->end_round, 1, CLIQUE_ROUNDS);
    for (size_t round = 0; round < CLIQUE_ROUNDS; round++)
        assert_true(near->heat[round] < HEAT_ONE);
    assert_true((size_t)near->curve_at + near->curve_count <=
                schedule_curve_at(job_top_schedule(job), CURVES));
}

// Each pass of a step, taken alone, must be that step's own.
static void check_parts(const Schedule *schedule, uint32_t pass, const Scheduled *whole) {
    for (uint32_t i = 0; i < whole->passes; i++) {
        Scheduled part = schedule_step(schedule, pass + i, pass + i + 1);
        assert_int_equal(part.passes, 1);
        assert_int_equal(part.step.kind, whole->step.kind);
        assert_int_equal(part.window.kind, i ? WINDOW_NONE : whole->window.kind);
        if (part.step.kind == STEP_RESIDENT) {
            Resident wanted = whole->resident;
            wanted.first_pass += i;
            wanted.end_pass = wanted.first_pass + 1;
            assert_memory_equal(&part.resident, &wanted, sizeof wanted);
        }
        if (part.step.kind != STEP_NEAR) continue;
        Near wanted = whole->step.as.near;
        wanted.first_round += i;
        if (!wanted.lattice.pitch_y) wanted.end_round = wanted.first_round + 1;
        assert_memory_equal(&part.step.as.near, &wanted, sizeof wanted);
    }
}

// Returns how often goals or totals are worked out.
static uint32_t walk(const SortJob *job, const Schedule *schedule, uint32_t first, uint32_t stop) {
    uint32_t fresh = 0;
    for (uint32_t pass = first; pass < stop;) {
        Scheduled next = schedule_step(schedule, pass, stop);
        assert_in_range(next.passes, 1, stop - pass);
        bool dithers = next.step.kind == STEP_NEAR && next.step.as.near.lattice.pitch_y;
        assert_int_equal(dithers || next.step.kind == STEP_POLISH,
                         pass >= schedule->seeking_passes);
        if (next.step.kind == STEP_NEAR) check_near(job, &next);
        if (next.step.kind == STEP_FAR) assert_true(schedule->uses_lut && job->lut);
        check_parts(schedule, pass, &next);
        if (next.step.kind == STEP_RESIDENT) assert_true(schedule->kernels.resident);
        fresh += next.step.kind == STEP_RESIDENT ? next.passes : next.window.kind != WINDOW_NONE;
        pass += next.passes;
    }
    return fresh;
}

static void check_schedule(const SortJob *job, const Schedule *schedule) {
    enum { STRETCH = 30, SHORT = 700 };
    uint32_t passes = schedule->passes, seeking = schedule->seeking_passes;
    uint32_t opening = schedule->opening_epochs;
    Seeking mode = schedule->seeking;
    assert_in_range(seeking, 0, passes);
    if (seeking) assert_int_equal(walk(job, schedule, 0, 1), mode != SEEK_TARGET && !opening);
    if (passes <= SHORT) {
        assert_int_equal(walk(job, schedule, 0, passes),
                         mode == SEEK_FIXED ? passes : schedule->shrinking.epochs - opening);
        return;
    }
    walk(job, schedule, 0, STRETCH);
    walk(job, schedule, passes / 2, passes / 2 + STRETCH);
    walk(job, schedule, MAX(seeking, STRETCH) - STRETCH, MIN(seeking + STRETCH, passes));
    walk(job, schedule, passes - STRETCH, passes);
}

static void check_iters(SortJob *job, uint32_t iters) {
    plan_for_iters(&job->plan, &job->found, iters);
    const Plan *plan = &job->plan;
    assert_int_equal(sort_job_passes(job), iters);
    assert_in_range(plan->levels[0].schedule.passes, 1, iters);
    assert_int_equal(plan->levels[0].schedule.passes, iters - plan->levels[0].first);
    for (uint32_t i = 0; i <= plan->depth; i++) {
        const Level *level = &plan->levels[i];
        assert_int_equal(level->first, i < plan->depth ? level[1].end : 0);
        assert_int_equal(level_passes_by(level, iters), level->schedule.passes);
        check_schedule(job, &level->schedule);
    }
}

TEST(any_count_of_passes_is_covered_exactly) {
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++) {
        Scene scene = scene_make(RECIPES[i]);
        for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
            SortJob *job = scene_job(&scene, &MODES[mode]);
            for (uint32_t iters = 1; iters < PIXSORT_MAX_ITERS; iters += 1 + iters / 4)
                check_iters(job, iters);
            check_iters(job, PIXSORT_MAX_ITERS);
            sort_job_free(job);
        }
        scene_free(&scene);
    }
}

static double window_radius(const Window *window) {
    if (window->kind == WINDOW_SQUARE)
        return window->square.whole + (double)window->square.part / SQUARE_WEIGHT;
    double sum = 0, weight = 0;
    for (uint32_t i = 0; i < window->blur.box_count; i++) {
        sum += (double)window->boxes.at[i].weight * window->boxes.at[i].x;
        weight += (double)window->boxes.at[i].weight;
    }
    return sum / weight;
}

TEST(a_range_shrinks_from_its_first_radius_to_its_last) {
    Scene scene = scene_make((Recipe){200, 150, PAINT_NOISE, COVER_ALL, 1});
    SortJob *job = scene_job(
        &scene, &(SortOptions){.mode = PIXSORT_MODE_RANGE, .radius = 37, .last_radius = 3});
    const Schedule *schedule = job_top_schedule(job);
    double radius = 37;
    for (uint32_t pass = 0; pass < schedule->passes; pass++) {
        Window window = schedule_step(schedule, pass, pass + 1).window;
        if (window.kind == WINDOW_NONE) continue;
        assert_true(pass ? window_radius(&window) <= radius : window_radius(&window) == radius);
        radius = window_radius(&window);
    }
    assert_true(radius == 3);
    sort_job_free(job);
    scene_free(&scene);
}

static uint32_t passes_of(const Scene *scene, SortOptions options) {
    SortJob *job = scene_job(scene, &options);
    uint32_t passes = sort_job_passes(job);
    sort_job_free(job);
    return passes;
}

TEST(without_iters_the_effort_or_the_default_decides) {
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++) {
        Scene scene = scene_make(RECIPES[i]);
        uint32_t normal = passes_of(&scene, (SortOptions){0});
        assert_in_range(passes_of(&scene, (SortOptions){.effort = PIXSORT_EFFORT_FAST}), 1,
                        normal - 1);
        assert_in_range(passes_of(&scene, (SortOptions){.effort = PIXSORT_EFFORT_BEST}), normal + 1,
                        PIXSORT_MAX_ITERS);
        assert_int_equal(passes_of(&scene, (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 3}),
                         1000);
        scene_free(&scene);
    }
}

TEST(few_movable_pixels_in_a_large_image_earn_no_extra_passes) {
    Scene whole = scene_make((Recipe){300, 300, PAINT_NOISE, COVER_ALL, 1});
    Scene sparse = scene_make((Recipe){300, 300, PAINT_NOISE, COVER_HUNDREDTH, 1});
    const SortOptions range = {.mode = PIXSORT_MODE_RANGE, .radius = 150, .last_radius = 1};
    assert_int_equal(passes_of(&sparse, range), passes_of(&whole, range));
    scene_free(&whole);
    scene_free(&sparse);
}

// How many of a side's positions have their partner on it too.
static uint32_t paired_along(int32_t side, int32_t shift, uint32_t mask) {
    uint32_t paired = 0;
    for (int32_t i = 0; i < side; i++)
        paired += ((uint32_t)(i + shift) ^ mask) - (uint32_t)shift < (uint32_t)side;
    return paired;
}

TEST(near_passes_at_a_large_radius_leave_few_pixels_unpaired) {
    enum { SIDE = 300 };
    Scene scene = scene_make((Recipe){SIDE, SIDE, PAINT_NOISE, COVER_ALL, 1});
    SortJob *job = scene_job(&scene, &(SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 100});
    uint64_t paired = 0, offered = 0;
    for (uint32_t pass = 0; pass < 200; pass++) {
        Step step = schedule_step(job_top_schedule(job), pass, pass + 1).step;
        if (step.kind != STEP_NEAR) continue;
        const Near *near = &step.as.near;
        paired += (uint64_t)paired_along(SIDE, near->shift_x, near->mask_x[1]) *
                  paired_along(SIDE, near->shift_y, near->mask_y[1]);
        offered += (uint64_t)SIDE * SIDE;
    }
    assert_in_range(paired, offered * 4 / 5 + 1, offered);
    sort_job_free(job);
    scene_free(&scene);
}

int main(void) { return run_listed(NULL, NULL); }
