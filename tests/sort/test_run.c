// Running a job: observing it, stopping it, and reusing programs.
#include "check.h"
#include "device.h"
#include "lib/device/opencl/opencl.h"
#include "lib/sort/job.h"
#include "reference.h"
#include "scene.h"

typedef struct {
    Reference reference;
    uint32_t stride;   // between the stops that it asks for
    uint32_t quit_at;  // stops the run on reaching this pass
    uint32_t expected; // the stop asked for last
    uint32_t calls;
    uint32_t *origins;
} Watcher;

static void check_arrangement(Watcher *watcher, uint32_t passes) {
    const SortJob *job = watcher->reference.job;
    uint32_t *wanted = reference_advance(&watcher->reference, passes);
    if (passes == sort_job_passes(job))
        assert_true(finish_sort(job, &(SortResult){.origins = wanted}, &(Error){0}));
    for (size_t i = 0; i < grid_pixels(&job->keys.grid); i++)
        CHECK(watcher->origins[i] == wanted[i], "after %u passes, pixel %zu differs", passes, i);
    free(wanted);
}

static int watch(void *context, pixsort_progress *progress) {
    Watcher *watcher = context;
    assert_int_equal(progress->passes, watcher->expected);
    assert_int_equal(progress->total_passes, sort_job_passes(watcher->reference.job));
    assert_in_range(progress->next_stop, progress->passes + 1, progress->total_passes);
    Error error;
    SUCCEED(progress->run->snapshot(progress->run, &error));
    check_arrangement(watcher, progress->passes);
    watcher->calls++;
    if (progress->passes == watcher->quit_at) return false;
    progress->next_stop =
        MIN(progress->next_stop, MIN(progress->passes + watcher->stride, watcher->quit_at));
    watcher->expected = progress->next_stop;
    return true;
}

static void run_watched(const SortJob *job, Sorter *sorter, uint32_t stride, uint32_t quit_at) {
    Watcher watcher = {.reference = reference_start(job), .stride = stride, .quit_at = quit_at};
    watcher.origins = zeroed(grid_cells(&job->keys.grid), sizeof *watcher.origins);
    SortResult result = {.observer = watch, .user = &watcher, .origins = watcher.origins};
    Error error;
    SUCCEED(sort_job_run(job, sorter, &result, &error));
    assert_int_equal(result.stopped, quit_at < sort_job_passes(job));
    assert_int_equal(result.passes, MIN(quit_at, sort_job_passes(job)));
    assert_true(watcher.calls >= MAX(result.passes / stride, 1));
    check_arrangement(&watcher, result.passes);
    assert_int_equal(result.swaps, watcher.reference.swaps);
    reference_free(&watcher.reference);
    free(result.origins);
}

static void never_solo(Tuning *tuning, __attribute__((unused)) const void *context) {
    tuning->solo_pixels = 0;
}

static void watch_in_every_way(SortOptions options) {
    Scene scene = scene_make(small_run() ? (Recipe){7, 5, PAINT_NOISE, COVER_ALL, 1}
                                         : (Recipe){29, 18, PAINT_NOISE, COVER_HOLES, 1});
    options.has_iters = true;
    if (small_run()) options.iters = 6;
    SortJob *job = scene_job(&scene, &options);
    Sorter *sorter = device_open((pixsort_settings){.build = PIXSORT_BUILD_GENERAL});
    for (int way = 0; way < (small_run() ? 1 : 2); way++) {
        sorter->retune = way ? never_solo : NULL;
        run_watched(job, sorter, 5, options.iters / 2);
        run_watched(job, sorter, 1, 0);
        run_watched(job, sorter, 1, UINT32_MAX);
        if (small_run()) continue;
        run_watched(job, sorter, 5, UINT32_MAX);
        run_watched(job, sorter, options.iters, UINT32_MAX);
        run_watched(job, sorter, options.iters, options.iters - 1);
    }
    sorter_close(sorter);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(observing_leaves_the_full_sort_alone) { watch_in_every_way((SortOptions){.iters = 401}); }

// One is assigned before its top level is sorted, and one after. A short run gives some levels no
// passes.
TEST(observing_leaves_a_pyramid_alone) {
    if (small_run()) skip();
    static const Recipe RECIPES[] = {{180, 180, PAINT_NOISE, COVER_ALL, 1},
                                     {181, 179, PAINT_NOISE, COVER_ALL, 2}};
    Sorter *sorter = device_open((pixsort_settings){0});
    for (size_t i = 0; i < 2 * COUNT_OF(RECIPES); i++) {
        Scene scene = scene_make(RECIPES[i / 2]);
        SortJob *job = scene_job(&scene, &(SortOptions){.has_iters = true, .iters = i % 2 ? 2 : 8});
        assert_int_equal(job->plan.depth, 2);
        // The reference sums a wide window pixel by pixel, so the top level's are kept narrow.
        Schedule *top = &job->plan.levels[job->plan.depth].schedule;
        top->shrinking.first_log_radius = top->shrinking.last_log_radius;
        run_watched(job, sorter, 1, UINT32_MAX);
        run_watched(job, sorter, 5, 1);
        sort_job_free(job);
        scene_free(&scene);
    }
    sorter_close(sorter);
}

// Long enough that a batch outgrows what the solo kernel takes at once.
TEST(observing_leaves_a_fixed_radius_alone) {
    watch_in_every_way((SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 3, .iters = 2100});
}

// A stop cuts a launch in two, and the second part sums its totals afresh.
TEST(observing_leaves_resident_tiles_alone) {
    if (small_run()) skip();
    Scene scene = scene_make((Recipe){90, 70, PAINT_PHOTO, COVER_HOLES, 1});
    SortOptions options = {
        .mode = PIXSORT_MODE_FIXED, .radius = 3, .has_iters = true, .iters = 130};
    SortJob *job = scene_job(&scene, &options);
    assert_true(job->plan.levels[0].schedule.kernels.resident);
    Sorter *sorter = device_open((pixsort_settings){0});
    run_watched(job, sorter, 1, UINT32_MAX);
    run_watched(job, sorter, 7, 120);
    sorter_close(sorter);
    sort_job_free(job);
    scene_free(&scene);
}

static int note_first_stop(void *stop, pixsort_progress *progress) {
    *(uint32_t *)stop = progress->next_stop;
    return false;
}

// A whole launch would keep Ctrl-C and a desktop's watchdog waiting, on a device of unknown speed.
TEST(a_large_image_begins_with_part_of_a_resident_launch) {
    if (small_run()) skip();
    Scene scene = scene_make((Recipe){2048, 1100, PAINT_NOISE, COVER_ALL, 1});
    SortOptions options = {
        .mode = PIXSORT_MODE_FIXED, .radius = 3, .has_iters = true, .iters = 2000};
    SortJob *job = scene_job(&scene, &options);
    assert_int_equal(job->plan.levels[0].schedule.clique_rounds, RESIDENT_PASSES);
    Sorter *sorter = device_open((pixsort_settings){0});
    uint32_t stop = 0;
    free(job_sort(job, sorter, note_first_stop, &stop).origins);
    assert_in_range(stop, 1, RESIDENT_PASSES / 2);
    sorter_close(sorter);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(observing_leaves_a_target_alone) {
    watch_in_every_way((SortOptions){.mode = PIXSORT_MODE_TARGET, .iters = 200});
}

static size_t builds_for_sizes(SortOptions options) {
    static const uint32_t SIZES[][2] = {{5, 4}, {1, 9}, {11, 3}, {333, 217}};
    Sorter *sorter = device_open((pixsort_settings){0});
    Error error;
    options.has_iters = true;
    options.iters = 2;
    KernelSpec spec = plan_kernels(&options, 1000, 1000);
    SUCCEED(sorter_build(sorter, &spec, &error));
    for (size_t i = 0; i < COUNT_OF(SIZES) - small_run(); i++) {
        Scene scene = scene_make((Recipe){SIZES[i][0], SIZES[i][1], PAINT_NOISE, COVER_ALL, i});
        options.seed = i;
        free(scene_sort(&scene, sorter, options).origins);
        scene_free(&scene);
    }
    size_t builds = sorter->builds;
    sorter_close(sorter);
    return builds;
}

TEST(a_new_size_costs_the_full_sort_no_build) {
    assert_int_equal(builds_for_sizes((SortOptions){0}), 1);
}

TEST(a_new_size_costs_a_fixed_radius_no_build) {
    assert_int_equal(builds_for_sizes((SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 3}),
                     2); // for resident tiles, and for the tiny images
}

static bool is_sized(pixsort_build build, SortOptions options, uint32_t side) {
    Sorter *sorter = device_open((pixsort_settings){.build = build});
    Error error;
    KernelSpec spec = plan_kernels(&options, side, side);
    SUCCEED(sorter_build(sorter, &spec, &error));
    bool sized = strstr(opencl_of(sorter)->programs[0].options, "-D WIDTH=") != NULL;
    sorter_close(sorter);
    return sized;
}

TEST(a_size_is_compiled_in_only_when_asked) {
    SortOptions fixed = {.mode = PIXSORT_MODE_FIXED, .radius = 3};
    assert_false(is_sized(PIXSORT_BUILD_AUTO, fixed, 1000));
    assert_false(is_sized(PIXSORT_BUILD_GENERAL, fixed, 1000));
    assert_true(is_sized(PIXSORT_BUILD_SIZED, fixed, 1000));
    assert_true(is_sized(PIXSORT_BUILD_SIZED, (SortOptions){0}, 1000));
}

TEST(a_build_spares_the_program_asked_for_just_before) {
    Sorter *sorter = device_open((pixsort_settings){.build = PIXSORT_BUILD_SIZED});
    SortOptions options = {0};
    KernelSpec spec = plan_kernels(&options, 1000, 1000);
    Program first, second;
    Error error;
    SUCCEED(opencl_build(sorter, &spec, true, &first, &error));
    // As if all the others had been built since.
    opencl_of(sorter)->programs[KEPT_PROGRAMS - 1] = opencl_of(sorter)->programs[0];
    opencl_of(sorter)->programs[0] = (KeptProgram){0};
    SUCCEED(opencl_build(sorter, &spec, true, &first, &error));
    SUCCEED(opencl_build(sorter, &spec, false, &second, &error));
    assert_int_equal(sorter->builds, 2);
    assert_ptr_equal(opencl_of(sorter)->programs[0].kernels, second.kernels);
    assert_ptr_equal(opencl_of(sorter)->programs[1].kernels, first.kernels);
    sorter_close(sorter);
}

TEST(a_job_fitted_to_a_time_is_the_job_with_those_iters) {
    Sorter *sorter = device_open((pixsort_settings){0});
    Scene scene = scene_make((Recipe){9, 5, PAINT_NOISE, COVER_ALL, 1});
    SortOptions options = {0};
    SortJob *job = scene_job(&scene, &options);
    Error error;
    SUCCEED(sort_job_fit_time(job, sorter, 0.02, &error));
    SortResult fitted = job_sort(job, sorter, NULL, NULL);
    options.iters = sort_job_passes(job);
    options.has_iters = true;
    SortResult asked = scene_sort(&scene, sorter, options);
    assert_in_range(fitted.passes, 1, PIXSORT_MAX_ITERS);
    assert_int_equal(fitted.passes, options.iters);
    assert_memory_equal(fitted.origins, asked.origins,
                        image_pixels(&scene.image) * sizeof *asked.origins);
    free(fitted.origins);
    free(asked.origins);
    sort_job_free(job);
    scene_free(&scene);
    sorter_close(sorter);
}

int main(void) { return run_listed(NULL, NULL); }
