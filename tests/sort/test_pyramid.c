// Ordering and matching on the host, the choice of blocks, and what their assignment achieves.
#include "base/maths.h"
#include "check.h"
#include "lib/sort/pyramid.h"
#include "reference.h"
#include "scene.h"

TEST(ordering_is_stable_with_one_thread_or_many) {
    static const uint32_t COUNTS[] = {0, 7, 1500, 300001};
    enum { MOST = 300001 };
    Item *from = zeroed(MOST, sizeof *from), *to = zeroed(MOST, sizeof *to);
    Random random = {1};
    for (uint32_t i = 0; i < MOST; i++) from[i] = (Item){(uint32_t)random_next(&random), i};
    for (size_t k = 0; k < COUNT_OF(COUNTS); k++) {
        uint32_t shift = key_shift((int)k % 3);
        order_items(from, to, COUNTS[k], shift);
        for (uint64_t i = 0, last = 0; i < COUNTS[k]; i++) {
            uint64_t rank = (uint64_t)(to[i].key >> shift & KEY_MAX) * MOST + to[i].place + 1;
            assert_true(rank > last && to[i].place < COUNTS[k]);
            assert_int_equal(to[i].key, from[to[i].place].key);
            last = rank;
        }
    }
    free(from);
    free(to);
}

TEST(places_that_want_just_the_pixels_keys_get_them) {
    static const uint32_t COUNTS[] = {1, 5, 1000, 300001};
    Random random = {1};
    for (size_t k = 0; k < COUNT_OF(COUNTS); k++) {
        uint32_t count = COUNTS[k];
        Item *items = zeroed(count, 4 * sizeof *items);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t key = 0; // of eight colours, so that most cuts fall among equals
            for (int c = 0; c < 3; c++) key |= key_bits(random_below(&random, 2) * 700LL, c);
            items[i] = items[2 * count - 1 - i] = (Item){key, i};
        }
        match_colours(items, count);
        for (uint32_t i = 0; i < count; i++) assert_int_equal(items[i].key, items[count + i].key);
        free(items);
    }
}

static uint32_t depth_of(Recipe recipe, SortOptions options) {
    Scene scene = scene_make(recipe);
    SortJob *job = scene_job(&scene, &options);
    uint32_t depth = job->plan.depth;
    sort_job_free(job);
    scene_free(&scene);
    return depth;
}

TEST(only_a_full_sort_of_many_solid_blocks_has_a_pyramid) {
    Recipe recipe = {400, 400, PAINT_NOISE, COVER_ALL, 1};
    assert_int_equal(depth_of(recipe, (SortOptions){0}), 3);
    assert_int_equal(depth_of(recipe, (SortOptions){.has_reach = true, .reach = 399}), 3);
    assert_int_equal(depth_of(recipe, (SortOptions){.has_reach = true, .reach = 398}), 0);
    assert_int_equal(depth_of(recipe, (SortOptions){.mode = PIXSORT_MODE_TARGET}), 0);
    recipe.cover = COVER_FIFTH;
    assert_int_equal(depth_of(recipe, (SortOptions){0}), 0);
    assert_int_equal(depth_of((Recipe){64, 64, PAINT_NOISE, COVER_ALL, 1}, (SortOptions){0}), 0);
    assert_int_equal(depth_of((Recipe){60000, 1, PAINT_NOISE, COVER_ALL, 1}, (SortOptions){0}), 0);
}

static void check_halved(const Grid *fine, const uint32_t *from, const uint32_t *to) {
    Grid coarse = grid_halved(fine, 1);
    for (int32_t i = 0; i < coarse.width * coarse.height; i++) {
        int32_t x = i % coarse.width, y = i / coarse.width;
        uint32_t key = to[grid_cell(&coarse, x, y)], present = 0, movable = 0, sums[3] = {0};
        for (int32_t k = 0; k < 4; k++) {
            uint32_t part = from[grid_cell(fine, 2 * x + k % 2, 2 * y + k / 2)];
            present += (part & KEY_PRESENT) != 0;
            movable += (part & KEY_MOVABLE) != 0;
            for (int c = 0; c < 3; c++) sums[c] += key_channel(part, c);
        }
        assert_int_equal(key & (KEY_PRESENT | KEY_MOVABLE),
                         (present ? KEY_PRESENT : 0) | (movable == 4 ? KEY_MOVABLE : 0));
        for (int c = 0; c < 3; c++)
            assert_true(2 * abs((int)(key_channel(key, c) * present - sums[c])) <= (int)present);
    }
}

static void check_assignment(Recipe recipe, pixsort_edges edges) {
    Scene scene = scene_make(recipe);
    SortJob *job = scene_job(&scene, &(SortOptions){.edges = edges});
    const Grid *grid = &job->keys.grid;
    assert_true(job->blocks.depth > 0);
    reference_sample_top(job, job->top.keys);
    ReferencePyramid pyramid = reference_pyramid(job, job->top.keys);
    bool *taken = zeroed(grid_pixels(grid), sizeof *taken);
    uint64_t within = 0, from_top = 0; // summed squared distances
    for (int32_t i = 0; i < grid->width * grid->height; i++) {
        int32_t x = i % grid->width, y = i / grid->width, from = (int32_t)pyramid.sources[i];
        uint32_t key = pyramid.planes[0][grid_cell(grid, x, y)];
        assert_false(taken[from]);
        taken[from] = true;
        assert_int_equal(key,
                         job->keys.keys[grid_cell(grid, from % grid->width, from / grid->width)]);
        if (!(job->keys.keys[grid_cell(grid, x, y)] & KEY_MOVABLE)) assert_int_equal(from, i);
        if (!(key & KEY_MOVABLE)) continue;
        uint32_t beside = pyramid.planes[0][grid_cell(grid, x ^ 1, y)], depth = job->blocks.depth;
        within += beside & KEY_MOVABLE ? keys_squared_distance(key, beside) : 0;
        from_top += keys_squared_distance(
            key, job->top.keys[grid_cell(&job->blocks.grid, x >> depth, y >> depth)]);
    }
    // Two keys of noise are about 400 apart.
    assert_in_range(within / job->keys.movable, 1, 30 * 30);
    assert_in_range(from_top / job->keys.movable, 1, 50 * 50);
    for (uint32_t i = 0; i < job->blocks.depth; i++) {
        Grid fine = grid_halved(grid, i);
        check_halved(&fine, pyramid.planes[i], pyramid.planes[i + 1]);
    }
    free(taken);
    reference_pyramid_free(&pyramid);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(assignment_keeps_every_pixel_and_fills_each_block_with_its_own_colour) {
    check_assignment((Recipe){400, 400, PAINT_NOISE, COVER_ALL, 1}, PIXSORT_EDGES_NEUTRAL);
    check_assignment((Recipe){401, 333, PAINT_NOISE, COVER_ALL, 2}, PIXSORT_EDGES_DARK);
    check_assignment((Recipe){333, 301, PAINT_NOISE, COVER_SOFT_DISC, 3}, PIXSORT_EDGES_WRAP);
}

TEST(a_clean_finish_saves_no_passes_on_the_top_level) {
    Scene scene = scene_make((Recipe){256, 192, PAINT_PHOTO, COVER_ALL, 1});
    SortJob *smooth = scene_job(&scene, &(SortOptions){0});
    SortJob *clean = scene_job(&scene, &(SortOptions){.finish = PIXSORT_FINISH_CLEAN});
    assert_true(clean->plan.depth > 0);
    uint32_t usual = job_top_schedule(smooth)->passes;
    assert_in_range(job_top_schedule(clean)->passes, usual * 95 / 100, usual);
    assert_true(clean->plan.levels[0].schedule.passes < smooth->plan.levels[0].schedule.passes / 2);
    sort_job_free(smooth);
    sort_job_free(clean);
    scene_free(&scene);
}

int main(void) { return run_listed(NULL, NULL); }
