// The split, the pyramid and the curves on a device, against the reference: test_ordering FORM.
#include "check.h"
#include "device.h"
#include "lib/sort/run.h"
#include "reference.h"
#include "scene.h"

static const char *form;

static void set_groups(Tuning *tuning, const void *groups) {
    tuning->most_groups = *(const uint32_t *)groups;
}

static int open_form(void **state) {
    static const uint32_t GROUPS = 7; // so that the first parts are cut into chunks on any machine
    bool is_scalar = strcmp(form, "scalar") == 0;
    Sorter *sorter = *state =
        strcmp(form, "builtin") == 0
            ? device_open_builtin()
            : device_open((pixsort_settings){.subgroups = PIXSORT_SUBGROUPS_OFF});
    sorter->device.kind = is_scalar ? DEVICE_GPU : DEVICE_CPU;
    if (small_run()) sorter->device.is_scalar = false; // or the simulator would see only one form
    sorter->retune = set_groups;
    sorter->retune_context = &GROUPS;
    return 0;
}

// For the caller to free.
static uint32_t *read_words(Sorter *sorter, DeviceBuffer *buffer, size_t count) {
    uint32_t *words = zeroed(count, sizeof *words);
    Error error;
    device_read(sorter, words, buffer, count * sizeof *words);
    SUCCEED(device_finish(sorter, &error));
    return words;
}

static void check_words(Sorter *sorter, DeviceBuffer *buffer, const uint32_t *wanted, size_t count,
                        const char *what) {
    uint32_t *got = read_words(sorter, buffer, count);
    for (size_t i = 0; i < count; i++)
        CHECK(got[i] == wanted[i], "word %zu of %s is %x, not %x", i, what, got[i], wanted[i]);
    free(got);
}

TEST(a_buffer_that_a_gpu_keeps_comes_back_cleared) {
    static const uint32_t words[] = {1, 2, 3, 4, 5}, zeros[COUNT_OF(words)];
    Sorter *sorter = *state;
    Error error;
    KernelSpec spec = plan_kernels(&(SortOptions){0}, 8, 8);
    SUCCEED(sorter_build(sorter, &spec, &error));
    DeviceBuffer *first = device_buffer(sorter, sizeof words, words);
    device_free(sorter, first);
    DeviceBuffer *again = device_buffer(sorter, sizeof words, NULL),
                 *other = device_buffer(sorter, sizeof words, words);
    REQUIRE(other != again && (sorter->device.kind != DEVICE_GPU || again == first));
    check_words(sorter, again, zeros, COUNT_OF(words), "a buffer");
    device_free(sorter, again);
    device_free(sorter, other);
}

// Any depth will do here, so the images can be small.
static void cut_into_blocks(SortJob *job, uint32_t depth) {
    const Grid *grid = &job->keys.grid;
    Blocks *blocks = &job->blocks;
    free(blocks->capacities);
    *blocks = (Blocks){depth, .grid = grid_halved(grid, depth)};
    blocks->capacities = zeroed(grid_cells(&blocks->grid), sizeof *blocks->capacities);
    for (int32_t y = 0; y < grid->height; y++)
        for (int32_t x = 0; x < grid->width; x++)
            if (job->keys.keys[grid_cell(grid, x, y)] & KEY_MOVABLE)
                blocks->count +=
                    !blocks->capacities[grid_cell(&blocks->grid, x >> depth, y >> depth)]++;
}

// Both channels rise or fall, by the bits of `falls`.
static void paint_gradient(const Grid *grid, uint32_t falls, uint32_t *plane) {
    for (int32_t y = 0; y < grid->height; y++)
        for (int32_t x = 0; x < grid->width; x++)
            plane[grid_cell(grid, x, y)] = key_bits(falls & 1 ? grid->height - y : y, 2) |
                                           key_bits(falls & 2 ? grid->width - x : x, 0);
}

static void compare_split(Sorter *sorter, Recipe recipe, uint32_t depth, Assignment assignment) {
    Scene scene = scene_make(recipe);
    SortJob *job =
        scene_job(&scene, &(SortOptions){.edges = recipe.seed % 2 ? PIXSORT_EDGES_DARK
                                                                  : PIXSORT_EDGES_NEUTRAL});
    cut_into_blocks(job, depth);
    job->plan.assignment = assignment;
    const Grid *grid = &job->keys.grid, *top = &job->blocks.grid;
    uint32_t *colours = zeroed(grid_cells(top), sizeof *colours);
    Launcher image;
    Pyramid pyramid = {0};
    Error error;
    SUCCEED(launcher_begin(&image, sorter, job, 0, &error));
    pyramid.planes[0] = device_buffer(sorter, plane_bytes(grid), job->keys.keys);
    if (assignment == ASSIGN_BY_GRADIENT) paint_gradient(top, (uint32_t)recipe.seed, colours);
    if (assignment == ASSIGN_SAMPLE_FIRST) {
        DeviceBuffer *painted = device_buffer(sorter, plane_bytes(top), NULL);
        SUCCEED(pyramid_sample(&pyramid, &image, job, painted, &error));
        reference_sample_top(job, colours);
        check_words(sorter, painted, colours, grid_cells(top), "the sampled top");
        device_free(sorter, painted);
    }
    const uint32_t *given = assignment == ASSIGN_FIRST ? NULL : colours;
    SUCCEED(pyramid_build(&pyramid, &image, job, given, &error));
    ReferencePyramid wanted = reference_pyramid(job, given);
    SUCCEED(origins_check(&job->keys, wanted.sources, &error));
    if (assignment)
        check_words(sorter, pyramid.sources, wanted.sources, grid_pixels(grid), "the sources");
    for (uint32_t i = 0; i <= depth; i++) {
        Grid level = grid_halved(grid, i);
        check_words(sorter, pyramid.planes[i], wanted.planes[i], grid_cells(&level), "a plane");
    }
    reference_pyramid_free(&wanted);
    pyramid_free(&pyramid, sorter);
    launcher_free(&image);
    free(colours);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(the_split_and_the_pyramid_match_the_reference) {
    if (small_run()) {
        compare_split(*state, (Recipe){49, 47, PAINT_PHOTO, COVER_HOLES, 1}, 4,
                      ASSIGN_SAMPLE_FIRST);
        compare_split(*state, (Recipe){16, 9, PAINT_NOISE, COVER_ALL, 2}, 3, ASSIGN_FIRST);
        compare_split(*state, (Recipe){7, 5, PAINT_NOISE, COVER_PINS, 3}, 1, ASSIGN_BY_GRADIENT);
        return;
    }
    static const Recipe RECIPES[] = {{128, 96, PAINT_PHOTO, COVER_ALL, 0},
                                     {131, 127, PAINT_NOISE, COVER_HOLES, 1},
                                     {90, 101, PAINT_EXTREMES, COVER_SOFT_DISC, 2},
                                     {77, 60, PAINT_TWO_COLOURS, COVER_PINS, 3},
                                     {3, 2, PAINT_NOISE, COVER_ALL, 4}};
    for (size_t i = 0; i < COUNT_OF(RECIPES); i++)
        for (uint32_t depth = 1; depth <= MAX_DEPTH; depth++)
            for (Assignment assignment = 0; assignment <= ASSIGN_SAMPLE_FIRST; assignment++)
                compare_split(*state, RECIPES[i], depth, assignment);
    // Its first part is sampled as widely as any.
    compare_split(*state, (Recipe){400, 340, PAINT_EXTREMES, COVER_ALL, 5}, 4, ASSIGN_FIRST);
}

static void compare_lists(Sorter *sorter, Recipe recipe, SortOptions options, CurveKind kind,
                          bool is_packed) {
    Scene scene = scene_make(recipe);
    SortJob *job = scene_job(&scene, &options);
    const Schedule *schedule = job_top_schedule(job);
    assert_int_equal(schedule->curves, kind);
    assert_int_equal(schedule->is_packed, is_packed);
    Launcher launcher;
    Error error;
    SUCCEED(launcher_begin(&launcher, sorter, job, 0, &error) &&
            launcher_upload(&launcher, job, &error));
    uint32_t count = schedule_curve_at(schedule, CURVES), *wanted = reference_lists(job);
    uint32_t *got = read_words(sorter, launcher.planes.lists, count);
    uint32_t *homes = read_words(sorter, launcher.planes.origins, grid_cells(&schedule->grid));
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(homes[place_cell(&schedule->grid, got[i])], wanted[i]);
    if (is_packed) assert_memory_equal(got, job->lut, schedule->movable * sizeof *got);
    free(homes);
    free(got);
    free(wanted);
    launcher_free(&launcher);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(the_curves_match_the_reference) {
    uint32_t side = small_run() ? 21 : 190;
    SortOptions target = {.mode = PIXSORT_MODE_TARGET}, near = target;
    near.proximity = 10;
    compare_lists(*state, (Recipe){side, side - 3, PAINT_NOISE, COVER_PINS, 1}, target,
                  CURVE_OF_TARGETS, true);
    compare_lists(
        *state, (Recipe){side, side, PAINT_NOISE, COVER_FIFTH, 2},
        (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 2, .window = PIXSORT_WINDOW_BOX},
        CURVE_OF_PLACES, false);
    if (small_run()) return;
    compare_lists(*state, (Recipe){side, 50, PAINT_NOISE, COVER_HOLES, 3}, near, CURVE_OF_TARGETS,
                  false);
}

// A device that passes each call on to the real one, and watches.
static struct {
    const DeviceOps *real;
    size_t buffers, calls, failing_call;
    size_t splitting, splitting_first; // launches of the split: all, and before the first batch
} spy;

static bool survives(Error *error) {
    return ++spy.calls != spy.failing_call || FAIL_AS(error, PIXSORT_DEVICE_FAILED, "as asked");
}

static DeviceBuffer *spy_make(Sorter *sorter, size_t bytes, const void *contents, Error *error) {
    if (!survives(error)) return NULL;
    spy.buffers++;
    return spy.real->make_buffer(sorter, bytes, contents, error);
}

static void spy_free(Sorter *sorter, DeviceBuffer *buffer) {
    spy.buffers--;
    spy.real->free_buffer(sorter, buffer);
}

static bool spy_read(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes, Error *error) {
    return survives(error) && spy.real->read(sorter, to, from, bytes, error);
}

static bool spy_launch(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch, Error *error) {
    const Grid *grid = launch.arguments->value;
    spy.splitting += grid->stride && (strcmp(launch.kernel, "choose_channels") == 0 ||
                                      strcmp(launch.kernel, "fill_blocks") == 0);
    return spy.real->launch(sorter, kernels, launch, error);
}

static int note_start(void *unused, pixsort_progress *progress) {
    (void)unused;
    if (progress->passes) return true;
    assert_true(progress->seconds == 0);
    spy.splitting_first = spy.splitting;
    return true;
}

static bool run_spied(Sorter *sorter, const SortJob *job, size_t failing_call, Error *error) {
    DeviceOps ops = *sorter->device.ops;
    ops.make_buffer = spy_make, ops.free_buffer = spy_free;
    ops.read = spy_read, ops.launch = spy_launch;
    spy = (__typeof__(spy)){sorter->device.ops, .failing_call = failing_call};
    sorter->device.ops = &ops;
    SortResult result = {note_start,
                         .origins = zeroed(grid_pixels(&job->keys.grid), sizeof(uint32_t))};
    bool ok = sort_job_run(job, sorter, &result, error);
    sorter->device.ops = spy.real;
    free(result.origins);
    assert_int_equal(spy.buffers, 0);
    return ok;
}

// A result's seconds are those of its batches, which begin after the observer's first call.
TEST(the_split_is_timed_with_the_passes_at_every_size) {
    if (small_run()) skip();
    for (uint32_t side = 180; side <= 181; side++) {
        Scene scene = scene_make((Recipe){side, side, PAINT_NOISE, COVER_ALL, 1});
        SortJob *job = scene_job(&scene, &(SortOptions){.has_iters = true, .iters = 2});
        assert_int_equal(job->plan.assignment, side % 4 ? ASSIGN_SAMPLE_FIRST : ASSIGN_FIRST);
        Error error;
        SUCCEED(run_spied(*state, job, 0, &error));
        assert_true(!job->sources && !spy.splitting_first && spy.splitting);
        sort_job_free(job);
        scene_free(&scene);
    }
}

TEST(a_failure_while_ordering_is_reported_and_leaves_nothing_behind) {
    if (strcmp(form, "builtin") != 0) skip(); // it is the host's code, and takes many runs
    Scene scene = scene_make((Recipe){181, 179, PAINT_NOISE, COVER_ALL, 1});
    for (int target = 0; target < 2; target++) {
        SortJob *job = scene_job(
            &scene,
            &(SortOptions){.mode = target * PIXSORT_MODE_TARGET, .has_iters = true, .iters = 2});
        Error error;
        size_t call = 1;
        for (; !run_spied(*state, job, call, &error); call++)
            assert_string_equal(error.message, "as asked");
        assert_true(spy.calls < call && call > 10);
        sort_job_free(job);
    }
    scene_free(&scene);
}

int main(int argc, char **argv) {
    form = argc > 1 ? argv[1] : "vector";
    return run_listed(open_form, device_teardown);
}
