// Boxes whose sums would pass 31 bits, so that keys lose their lowest bits.
#include "check.h"
#include "device.h"
#include "scene.h"
#include "twin.h"

static void compare_goals(Sorter *sorter, const Scene *scene, SortOptions options,
                          uint32_t forced_bits) {
    options.mode = PIXSORT_MODE_FIXED;
    SortJob *job = scene_job(scene, &options);
    Twin twin = twin_start(sorter, job, "large boxes");
    Window window = job_top_schedule(job)->fixed.window;
    if (forced_bits) window.blur.dropped_bits = forced_bits;
    assert_true(window.blur.dropped_bits > 0);
    launch_goals(twin_launcher(&twin), &window);
    reference_goals(&twin.reference, &window);
    twin_compare_goals(&twin, "boxes");
    twin_free(&twin);
    sort_job_free(job);
}

TEST(any_count_of_dropped_bits_matches_the_reference) {
    Sorter *sorter = device_open((pixsort_settings){0});
    Scene scene = scene_make((Recipe){21, 13, PAINT_NOISE, COVER_HOLES, 1});
    for (uint32_t bits = 1; bits <= 6; bits++)
        compare_goals(sorter, &scene,
                      (SortOptions){.radius = 8,
                                    .window = bits % 3 ? PIXSORT_WINDOW_DISC : PIXSORT_WINDOW_BOX,
                                    .edges = bits % 2 ? PIXSORT_EDGES_DARK : PIXSORT_EDGES_NEUTRAL},
                      bits);
    scene_free(&scene);
    sorter_close(sorter);
}

TEST(a_box_of_five_million_bright_pixels_does_not_overflow) {
    if (small_run()) skip();
    enum { WIDTH = 2311, HEIGHT = 2203, PIXELS = WIDTH * HEIGHT };
    Sorter *sorter = device_open((pixsort_settings){0});
    Scene scene = scene_make((Recipe){WIDTH, HEIGHT, PAINT_EXTREMES, COVER_ALL, 1});
    // The reference sums the whole image for each pixel that may move.
    memset(scene.movable, 0, PIXELS);
    scene.movable[0] = scene.movable[PIXELS / 2] = scene.movable[PIXELS - 1] = 1;
    compare_goals(
        sorter, &scene,
        (SortOptions){.radius = 2000, .window = PIXSORT_WINDOW_BOX, .space = PIXSORT_SPACE_RGB}, 0);
    compare_goals(sorter, &scene,
                  (SortOptions){.radius = PIXSORT_MAX_RADIUS,
                                .edges = PIXSORT_EDGES_DARK,
                                .space = PIXSORT_SPACE_RGB},
                  0);
    scene_free(&scene);
    sorter_close(sorter);
}

int main(void) { return run_listed(NULL, NULL); }
