// The checks on either side of the device: that a job fits, and that its result loses no pixel.
#include "check.h"
#include "lib/sort/keys.h"
#include "lib/sort/run.h"
#include "scene.h"

enum { WIDTH = 5, HEIGHT = 3, PINNED = 7 };

typedef struct {
    int32_t index;  // of the pixel
    uint32_t place; // that the device says it came from
} Change;

static bool accepts(Change first, Change second, uint32_t origins[WIDTH * HEIGHT]) {
    Scene scene = scene_make((Recipe){WIDTH, HEIGHT, PAINT_NOISE, COVER_ALL, 1});
    scene.movable[PINNED] = 0;
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    const Grid *grid = &job->keys.grid;
    uint32_t *plane = zeroed(grid_cells(grid), sizeof *plane);
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        plane[grid_cell(grid, i % WIDTH, i / WIDTH)] = i == first.index ? first.place
                                                       : i == second.index
                                                           ? second.place
                                                           : place_at(i % WIDTH, i / WIDTH);
    Error error;
    bool accepted = origins_find(&job->keys, (Arrangement){.places = plane}, origins, &error);
    if (!accepted) assert_non_null(strstr(error.message, "lose pixels"));
    free(plane);
    sort_job_free(job);
    scene_free(&scene);
    return accepted;
}

TEST(a_permutation_of_places_becomes_indices) {
    uint32_t origins[WIDTH * HEIGHT];
    assert_true(accepts((Change){1, place_at(4, 2)}, (Change){14, place_at(1, 0)}, origins));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(origins[i], i == 1 ? 14 : i == 14 ? 1 : i);
}

TEST(anything_else_is_rejected) {
    uint32_t origins[WIDTH * HEIGHT];
    const Change none = {-1, 0};
    assert_false(accepts((Change){0, place_at(1, 0)}, none, origins));
    assert_false(accepts((Change){14, place_at(0, 0)}, none, origins));
    assert_false(accepts((Change){5, place_at(WIDTH, 0)}, none, origins)); // the right index
    assert_false(accepts((Change){14, place_at(0, HEIGHT)}, none, origins));
    assert_false(accepts((Change){3, NOWHERE}, none, origins));
    assert_false(accepts((Change){0, place_at(PINNED % WIDTH, PINNED / WIDTH)},
                         (Change){PINNED, place_at(0, 0)}, origins));
}

static Sorter imaginary(uint64_t mebibytes, uint64_t in_one_piece) {
    return (Sorter){.device = {.name = "Imaginary",
                               .memory_bytes = mebibytes << 20,
                               .max_allocation = in_one_piece << 20}};
}

static bool holds(const Sorter *sorter, const SortOptions *options, uint32_t width, uint32_t height,
                  Error *error) {
    KernelSpec spec = plan_kernels(options, width, height);
    return sorter_holds(sorter, &spec, error);
}

TEST(a_size_past_the_devices_memory_is_refused_with_a_remedy) {
    const Sorter roomy = imaginary(1024, 256), small = imaginary(16, 16),
                 split = imaginary(1024, 3);
    const SortOptions modes[] = {
        {0}, {.mode = PIXSORT_MODE_FIXED, .radius = 3}, {.mode = PIXSORT_MODE_TARGET}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Error error;
        SUCCEED(holds(&roomy, &modes[i], 1024, 1024, &error));
        SUCCEED(holds(&small, &modes[i], 100, 100, &error));
        assert_false(holds(&split, &modes[i], 1024, 1024, &error));
        assert_false(holds(&small, &modes[i], 2000, 1000, &error));
        assert_non_null(strstr(error.message, "2000x1000"));
        assert_non_null(strstr(error.message, "Imaginary has 16 MiB"));
        assert_int_equal(error.status, PIXSORT_TOO_LARGE);
    }
}

int main(void) { return run_listed(NULL, NULL); }
