// What holds for every sort, checked from the pixels alone.
#include "check.h"
#include "device.h"
#include "scene.h"

static const SortOptions MODES[] = {
    {.mode = PIXSORT_MODE_FULL},
    {.mode = PIXSORT_MODE_FIXED, .radius = 3},
    {.mode = PIXSORT_MODE_FIXED, .radius = 500},
    {.mode = PIXSORT_MODE_TARGET},
};

static Recipe recipe_of(Cover cover) {
    return small_run() ? (Recipe){9, 8, PAINT_NOISE, cover, 1}
                       : (Recipe){75, 68, PAINT_NOISE, cover, 1};
}

static SortOptions briefly(SortOptions options) {
    options.has_iters = true;
    // A full sort of two passes may be no smoother than its input, and then moves nothing.
    options.iters = !small_run() ? 100 : options.mode == PIXSORT_MODE_FULL ? 10 : 2;
    return options;
}

typedef struct {
    size_t opaque, translucent; // pixels that moved
    uint32_t farthest;          // along either axis
} Moves;

// Checks that the result is a permutation that leaves transparent and pinned pixels in place.
static Moves sort_and_count(Sorter *sorter, Recipe recipe, SortOptions options) {
    Scene scene = scene_make(recipe);
    SortResult result = scene_sort(&scene, sorter, briefly(options));
    int count = (int)image_pixels(&scene.image), width = (int)recipe.width;
    bool *seen = zeroed((size_t)count, sizeof *seen);
    Moves moves = {0};
    for (int to = 0; to < count; to++) {
        int from = (int)result.origins[to];
        CHECK(from >= 0 && from < count && !seen[from], "pixel %d came from %d", to, from);
        seen[from] = true;
        if (from == to) continue;
        uint8_t alpha = rgba_at(&scene.image, (size_t)from)[3];
        CHECK(alpha && scene.movable[from], "pixel %d should have stayed", from);
        moves.opaque += alpha == 255;
        moves.translucent += alpha < 255;
        int distance = MAX(abs(to % width - from % width), abs(to / width - from / width));
        moves.farthest = MAX(moves.farthest, (uint32_t)distance);
    }
    assert_true(2 * result.swaps >= moves.opaque + moves.translucent);
    free(seen);
    free(result.origins);
    scene_free(&scene);
    return moves;
}

TEST(transparent_and_pinned_pixels_stay) {
    static const Cover COVERS[] = {COVER_HOLES, COVER_PINS, COVER_FIFTH};
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        for (size_t i = 0; i < COUNT_OF(COVERS); i++)
            assert_true(sort_and_count(*state, recipe_of(COVERS[i]), MODES[mode]).opaque > 0);
        assert_int_equal(sort_and_count(*state, recipe_of(COVER_NONE), MODES[mode]).farthest, 0);
    }
}

TEST(the_longest_row_and_column_are_permuted) {
    if (small_run()) skip();
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        Recipe line = {PIXSORT_MAX_SIDE, 1, PAINT_NOISE, COVER_HOLES, 1};
        if (mode % 2) line.height = line.width, line.width = 1;
        assert_true(sort_and_count(*state, line, MODES[mode]).opaque > PIXSORT_MAX_SIDE / 2);
    }
}

TEST(a_soft_edge_stays_unless_told_to_move) {
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        Recipe recipe = recipe_of(COVER_SOFT_DISC);
        if (small_run()) recipe.width = recipe.height = 13;
        SortOptions options = MODES[mode];
        Moves moves = sort_and_count(*state, recipe, options);
        assert_true(moves.opaque > 0);
        assert_int_equal(moves.translucent, 0);
        options.translucent = PIXSORT_TRANSLUCENT_MOVE;
        assert_true(sort_and_count(*state, recipe, options).translucent > 0);
    }
}

TEST(a_translucent_image_moves_unless_told_to_keep) {
    Recipe recipe = recipe_of(COVER_TRANSLUCENT);
    assert_true(sort_and_count(*state, recipe, (SortOptions){0}).translucent > 0);
    SortOptions keep = {.translucent = PIXSORT_TRANSLUCENT_KEEP};
    assert_int_equal(sort_and_count(*state, recipe, keep).translucent, 0);
}

TEST(pixels_use_their_reach_and_go_no_farther) {
    static const uint32_t REACHES[] = {1, 0, 5, 12, 40};
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        for (size_t i = 0; i < (small_run() ? 1 : COUNT_OF(REACHES)); i++) {
            SortOptions options = MODES[mode];
            options.has_reach = true;
            options.reach = REACHES[i];
            Recipe recipe = recipe_of(i == 3 ? COVER_FIFTH : COVER_ALL);
            assert_in_range(sort_and_count(*state, recipe, options).farthest, (REACHES[i] + 1) / 2,
                            REACHES[i]);
        }
    }
}

static bool same_result(Sorter *sorter, const Scene *a, SortOptions for_a, const Scene *b,
                        SortOptions for_b) {
    uint32_t *of_a = scene_sort(a, sorter, briefly(for_a)).origins;
    uint32_t *of_b = scene_sort(b, sorter, briefly(for_b)).origins;
    bool same = memcmp(of_a, of_b, image_pixels(&a->image) * sizeof *of_a) == 0;
    free(of_a);
    free(of_b);
    return same;
}

TEST(hidden_colours_influence_nothing) {
    Scene scene = scene_make(recipe_of(COVER_HOLES)), other = scene_make(recipe_of(COVER_HOLES));
    for (size_t i = 0; i < image_pixels(&other.image); i++)
        if (!rgba_at(&other.image, i)[3]) memset(rgba_at(&other.image, i), 255, 3);
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        assert_true(same_result(*state, &scene, MODES[mode], &other, MODES[mode]));
    scene_free(&scene);
    scene_free(&other);
}

TEST(all_of_the_seed_counts) {
    Scene scene = scene_make(recipe_of(COVER_ALL));
    SortOptions plain = {0};
    assert_false(same_result(*state, &scene, plain, &scene, (SortOptions){.seed = 1}));
    assert_false(same_result(*state, &scene, plain, &scene, (SortOptions){.seed = 1ULL << 63}));
    scene_free(&scene);
}

int main(void) { return run_listed(device_setup, device_teardown); }
