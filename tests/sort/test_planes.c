// The checks on either side of the device: that a job fits, and that its result loses no pixel.
#include "check.h"
#include "lib/sort/keys.h"
#include "lib/sort/run.h"
#include "scene.h"

enum { WIDTH = 5, HEIGHT = 3, PINNED = 7 };

typedef struct {
    uint32_t index, origin;
} Change;

static bool accepts(Change first, Change second) {
    Scene scene = scene_make((Recipe){WIDTH, HEIGHT, PAINT_NOISE, COVER_ALL, 1});
    scene.movable[PINNED] = 0;
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    uint32_t origins[WIDTH * HEIGHT];
    origins_reset(&job->keys.grid, origins);
    origins[first.index] = first.origin;
    origins[second.index] = second.origin;
    Error error;
    bool accepted = origins_check(&job->keys, origins, &error);
    if (!accepted) assert_non_null(strstr(error.message, "lose pixels"));
    sort_job_free(job);
    scene_free(&scene);
    return accepted;
}

TEST(only_a_permutation_that_leaves_still_pixels_is_accepted) {
    const Change none = {2, 2};
    assert_true(accepts((Change){1, 14}, (Change){14, 1}));
    assert_false(accepts((Change){0, 1}, none));
    assert_false(accepts((Change){14, 0}, none));
    assert_false(accepts((Change){14, WIDTH * HEIGHT}, none));
    assert_false(accepts((Change){3, NOWHERE}, none));
    assert_false(accepts((Change){0, PINNED}, (Change){PINNED, 0}));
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
