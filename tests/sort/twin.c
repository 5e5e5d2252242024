#include "twin.h"

#include "check.h"
#include "lib/sort/job.h"
#include "scene.h"

#include <inttypes.h>

// Fails at the place `at`, naming the kernel and the job.
#define SAME(got, wanted, what)                                                                    \
    CHECK((got) == (wanted), "%s: pass %u, kernel %s: %s at (%d, %d) is %d, not %d", twin->label,  \
          twin->pass, kernel, what, at.x, at.y, (int)(got), (int)(wanted))

Twin twin_start(Sorter *sorter, const SortJob *job, const char *label) {
    const Grid *grid = &job->keys.grid;
    Twin twin = {.reference = reference_start(job),
                 .plane = zeroed(grid_cells(grid), sizeof *twin.plane),
                 .label = label};
    Error error;
    SUCCEED(descent_begin(&twin.descent, job, sorter, &error) &&
            descent_fill_top(&twin.descent, &error));
    return twin;
}

void twin_free(Twin *twin) {
    descent_end(&twin->descent);
    reference_free(&twin->reference);
    free(twin->plane);
}

static void read_words(Twin *twin, uint32_t *to, DeviceBuffer *from, size_t count) {
    Error error;
    device_read(twin_launcher(twin)->sorter, to, from, count * sizeof *to);
    CHECK(device_finish(twin_launcher(twin)->sorter, &error), "%s: %s", twin->label, error.message);
}

// A packed grid's cells go back to their homes.
static void read_plane(Twin *twin, DeviceBuffer *from) {
    const Schedule *schedule = twin->reference.schedule;
    const Grid *grid = &schedule->grid;
    read_words(twin, twin->plane, from, grid_cells(grid));
    if (!schedule->is_packed) return;
    uint32_t *packed = zeroed(schedule->movable, sizeof *packed);
    for (uint32_t i = 0; i < schedule->movable; i++)
        packed[i] = twin->plane[place_cell(grid, twin->reference.job->lut[i])];
    for (uint32_t i = 0; i < schedule->movable; i++)
        twin->plane[place_cell(grid, twin->reference.lists[i])] = packed[i];
    free(packed);
}

static uint32_t word_at(const Twin *twin, Point at) {
    return twin->plane[grid_cell(&twin->reference.schedule->grid, at.x, at.y)];
}

void twin_compare_goals(Twin *twin, const char *kernel) {
    const Reference *sort = &twin->reference;
    read_plane(twin, twin_launcher(twin)->planes.goals);
    for (Point at = {0, 0}; at.y < sort->height; at.y++) {
        for (at.x = 0; at.x < sort->width; at.x++) {
            size_t index = reference_index(sort, at);
            if (!sort->pixels[index].movable) continue;
            Shade got = reference_unpack(word_at(twin, at)).shade;
            for (int c = 0; c < 3; c++)
                SAME(got.channel[c], sort->goals[index].channel[c], "a channel of the goal");
        }
    }
}

static void compare_key(Twin *twin, const char *kernel, Point at, Pixel wanted) {
    Pixel got = reference_unpack(word_at(twin, at));
    SAME(got.present, wanted.present, "the key's presence");
    SAME(got.movable, wanted.movable, "the key's freedom to move");
    for (int c = 0; c < 3; c++)
        SAME(got.shade.channel[c], wanted.shade.channel[c], "a channel of the key");
}

// Where a small window wraps, the border within its radius copies the far side, and cannot move.
static void compare_wrapped_border(Twin *twin, int radius) {
    const Reference *sort = &twin->reference;
    read_plane(twin, twin_launcher(twin)->planes.keys);
    for (Point at = {0, -radius}; at.y < sort->height + radius; at.y++) {
        for (at.x = -radius; at.x < sort->width + radius; at.x++) {
            Pixel wanted = sort->pixels[reference_index(sort, reference_wrap(sort, at))];
            wanted.movable &= reference_contains(sort, at);
            compare_key(twin, "wrap", at, wanted);
        }
    }
}

static void compare_arrangement(Twin *twin, const char *kernel) {
    const Reference *sort = &twin->reference;
    const Planes *planes = &twin_launcher(twin)->planes;
    read_plane(twin, planes->origins);
    for (Point at = {0, 0}; at.y < sort->height; at.y++) {
        for (at.x = 0; at.x < sort->width; at.x++) {
            Point wanted = sort->pixels[reference_index(sort, at)].origin;
            SAME((int)(word_at(twin, at) % 65536), wanted.x, "the origin's x");
            SAME((int)(word_at(twin, at) / 65536), wanted.y, "the origin's y");
        }
    }
    read_plane(twin, planes->keys);
    int margin = sort->edges == PIXSORT_EDGES_WRAP ? 0 : MAX_SQUARE_RADIUS; // must stay as it began
    for (Point at = {0, -margin}; at.y < sort->height + margin; at.y++)
        for (at.x = -margin; at.x < sort->width + margin; at.x++)
            compare_key(twin, kernel, at,
                        reference_contains(sort, at) ? sort->pixels[reference_index(sort, at)]
                                                     : sort->outside);
    Error error;
    SUCCEED(launcher_finish(twin_launcher(twin), &error));
    uint64_t swaps = descent_swaps(&twin->descent);
    CHECK(swaps == sort->swaps, "%s: pass %u, kernel %s: %" PRIu64 " swaps so far, not %" PRIu64,
          twin->label, twin->pass, kernel, swaps, sort->swaps);
}

// Makes the next step on both sides, and compares all that each kernel wrote. Returns its kind.
static uint32_t twin_step(Twin *twin) {
    static const char *const SWAPPERS[] = {[STEP_NEAR] = "near",
                                           [STEP_FAR] = "far",
                                           [STEP_POLISH] = "polish",
                                           [STEP_RESIDENT] = "resident"};
    static const char *const FINDERS[] = {[WINDOW_DISC] = "totals",
                                          [WINDOW_SQUARE] = "square",
                                          [WINDOW_BOXES] = "boxes",
                                          [WINDOW_RINGS] = "rings"};
    Launcher *launcher = twin_launcher(twin);
    const Schedule *schedule = launcher->schedule;
    Scheduled next = schedule_step(schedule, twin->pass, schedule->passes);
    uint32_t stop = twin->pass + next.passes;
    int radius = (int)schedule->kernels.radius;
    const char *kernel = SWAPPERS[next.step.kind], *finder = NULL;
    if (launcher->program.solo) {
        kernel = "solo";
        launch_passes(launcher, twin->pass, stop);
    } else {
        WindowKind kind = next.window.kind;
        finder = FINDERS[kind];
        launch_goals(launcher, &next.window);
        if (kind != WINDOW_NONE && kind != WINDOW_BOXES && schedule->kernels.wrap)
            compare_wrapped_border(twin, radius ? radius : MAX_SQUARE_RADIUS);
        launch_swaps(launcher, &next);
    }
    reference_passes(&twin->reference, twin->pass, stop);
    if (finder) twin_compare_goals(twin, finder);
    compare_arrangement(twin, kernel);
    twin->pass = stop;
    return next.step.kind;
}

static unsigned compare_levels(Twin *twin) {
    for (unsigned kinds = 0;; twin->pass = 0) {
        while (twin->pass < twin->reference.schedule->passes) {
            uint64_t swaps = twin->reference.swaps;
            uint32_t kind = twin_step(twin);
            if (twin->reference.swaps > swaps) kinds |= 1U << kind;
        }
        if (!twin->descent.level) return kinds;
        Error error;
        SUCCEED(descent_step_down(&twin->descent, &error));
        reference_step_down(&twin->reference);
        compare_arrangement(twin, "expand");
    }
}

unsigned twin_compare_job(Sorter *sorter, const SortJob *job, const char *label) {
    Twin twin = twin_start(sorter, job, label);
    unsigned kinds = job_moves_pixels(job) ? compare_levels(&twin) : 0;
    twin.reference.passes = sort_job_passes(job);
    uint32_t *wanted = reference_advance(&twin.reference, twin.reference.passes);
    assert_true(finish_sort(job, &(SortResult){.origins = wanted}, &(Error){0}));
    SortResult result = job_sort(job, sorter, NULL, NULL);
    for (size_t i = 0; i < grid_pixels(&job->keys.grid); i++)
        CHECK(result.origins[i] == wanted[i], "%s: the whole sort differs at pixel %zu", label, i);
    assert_int_equal(result.swaps, twin.reference.swaps);
    assert_int_equal(result.passes, sort_job_passes(job));
    free(result.origins);
    free(wanted);
    twin_free(&twin);
    return kinds;
}
