// The gradient that a full sort's first epochs seek.
#include "check.h"
#include "lib/sort/keys.h"
#include "scene.h"

#include <math.h>

// How much the goal changes from one side of the image to the other, through its middle.
typedef struct {
    double along[3], across[3]; // the longer side, and the shorter
    double middle[3];
} Gradient;

static Gradient gradient_of(const Scene *scene, uint64_t seed) {
    SortJob *job = scene_job(scene, &(SortOptions){.space = PIXSORT_SPACE_RGB});
    const Grid *grid = &job->keys.grid;
    uint32_t *plane = zeroed(grid_cells(grid), sizeof *plane);
    opening_goals(grid, &job->found.image.moments, seed, plane);
    for (size_t i = 0; i < grid_cells(grid); i++)
        assert_int_equal(plane[i] & (KEY_MOVABLE | KEY_PRESENT), 0);
    int32_t x = grid->width / 2, y = grid->height / 2;
    Gradient gradient;
    for (int c = 0; c < 3; c++) {
        double sideways = (double)key_channel(plane[grid_cell(grid, grid->width - 1, y)], c) -
                          key_channel(plane[grid_cell(grid, 0, y)], c);
        double upright = (double)key_channel(plane[grid_cell(grid, x, grid->height - 1)], c) -
                         key_channel(plane[grid_cell(grid, x, 0)], c);
        gradient.along[c] = grid->width > grid->height ? sideways : upright;
        gradient.across[c] = grid->width > grid->height ? upright : sideways;
        gradient.middle[c] = key_channel(plane[grid_cell(grid, x, y)], c);
    }
    free(plane);
    sort_job_free(job);
    return gradient;
}

TEST(the_widest_channel_runs_along_the_longer_side_and_the_next_across) {
    for (uint32_t turn = 0; turn < 24; turn++) {
        int widest = (int)(turn % 3), next = (widest + 1) % 3, flat = (widest + 2) % 3;
        Scene scene = scene_make(
            (Recipe){turn % 2 ? 90 : 60, turn % 2 ? 60 : 90, PAINT_NOISE, COVER_HOLES, turn});
        for (size_t i = 0; i < image_pixels(&scene.image); i++) {
            rgba_at(&scene.image, i)[next] /= 2;
            rgba_at(&scene.image, i)[flat] = 77;
        }
        Gradient gradient = gradient_of(&scene, turn);
        assert_true(fabs(gradient.along[widest]) > MAX(2 * fabs(gradient.along[next]), 200));
        assert_true(fabs(gradient.across[next]) > MAX(2 * fabs(gradient.across[widest]), 100));
        assert_true(fabs(gradient.along[flat]) + fabs(gradient.across[flat]) < 4);
        assert_true(fabs(gradient.middle[widest] - KEY_MAX / 2.0) < 30);
        assert_true(fabs(gradient.middle[next] - KEY_MAX / 4.0) < 30);
        scene_free(&scene);
    }
}

TEST(a_ramp_gets_a_gradient_whose_direction_the_seed_chooses) {
    enum { SEEDS = 200 };
    Scene scene = scene_make((Recipe){1, 256, PAINT_GREYS, COVER_ALL, 1});
    int rising = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Gradient gradient = gradient_of(&scene, seed);
        double lightening = gradient.along[0] + gradient.along[1] + gradient.along[2];
        CHECK(fabs(lightening) > 300, "seed %d: %.0f from end to end", (int)seed, lightening);
        rising += lightening > 0;
    }
    assert_in_range(rising, SEEDS / 4, 3 * SEEDS / 4);
    scene_free(&scene);
}

TEST(one_colour_or_none_gives_a_flat_goal) {
    Scene scene = scene_make((Recipe){9, 4, PAINT_NOISE, COVER_ALL, 1});
    for (int value = 0; value <= 255; value += 255) {
        memset(scene.image.samples, value, 4 * image_pixels(&scene.image));
        Gradient gradient = gradient_of(&scene, 1);
        for (int c = 0; c < 3; c++) assert_true(gradient.along[c] == 0 && gradient.across[c] == 0);
    }
    scene_free(&scene);
}

int main(void) { return run_listed(NULL, NULL); }
