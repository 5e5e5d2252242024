// How well the sort does, at its default effort. Distances are in 8-bit RGB.
#include "assignment.h"
#include "check.h"
#include "device.h"
#include "scene.h"

#include <math.h>

enum { SEEDS = 3 };

static const SortOptions FULL = {.space = PIXSORT_SPACE_RGB};
static const SortOptions FIXED = {
    .mode = PIXSORT_MODE_FIXED, .radius = 3, .space = PIXSORT_SPACE_RGB};

// Prints the figure, so that a log shows how much room is left.
#define AT_MOST(figure, limit, what)                                                               \
    do {                                                                                           \
        double measured = (figure), most = (limit);                                                \
        print_message("%s: %.4f, at most %.4f\n", what, measured, most);                           \
        assert_true(measured <= most);                                                             \
    } while (0)

static Image sorted(Sorter *sorter, Recipe recipe, SortOptions options) {
    Scene scene = scene_make(recipe);
    options.seed = recipe.seed;
    SortResult result = scene_sort(&scene, sorter, options);
    Image image;
    Error error;
    SUCCEED(image_permute(&scene.image, result.origins, &image, &error));
    free(result.origins);
    scene_free(&scene);
    return image;
}

static int squared_distance(const uint8_t *a, const uint8_t *b) {
    int sum = 0;
    for (int c = 0; c < 3; c++) sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

static double distance(const Image *image, size_t a, size_t b) {
    return sqrt(squared_distance(rgba_at(image, a), rgba_at(image, b)));
}

static double roughness(const Image *image) {
    double mean;
    Error error;
    pixsort_array array = array_of(image);
    SUCCEED(sort_mean_distance(&array, PIXSORT_SPACE_RGB, &mean, &error));
    return mean;
}

static double sorted_roughness(Sorter *sorter, Recipe recipe, SortOptions options) {
    Image image = sorted(sorter, recipe, options);
    double mean = roughness(&image);
    image_free(&image);
    return mean;
}

// That of an opaque square of noise with as many visible pixels.
static double dense_roughness(Sorter *sorter, const Image *like) {
    size_t visible = 0;
    for (size_t i = 0; i < image_pixels(like); i++) visible += rgba_at(like, i)[3] != 0;
    uint32_t side = (uint32_t)lround(sqrt((double)visible));
    return sorted_roughness(sorter, (Recipe){side, side, PAINT_NOISE, COVER_ALL, 1}, FULL);
}

TEST(the_full_sort_beats_a_fixed_radius_and_more_effort_helps) {
    Recipe recipe = {32, 32, PAINT_NOISE, COVER_ALL, 1};
    SortOptions fast = FULL, best = FULL;
    fast.effort = PIXSORT_EFFORT_FAST;
    best.effort = PIXSORT_EFFORT_BEST;
    double of_fast = sorted_roughness(*state, recipe, fast);
    AT_MOST(of_fast, sorted_roughness(*state, recipe, FIXED), "fast");
    AT_MOST(sorted_roughness(*state, recipe, best), MIN(of_fast, 29.3), "best");
}

TEST(other_shapes_sort_as_well_as_a_square) {
    static const struct {
        const char *name;
        Recipe recipe;
        double most; // a thin shape cannot be as smooth as a square
    } SHAPES[] = {
        {"translucent", {48, 48, PAINT_NOISE, COVER_TRANSLUCENT, 1}, 1.05},
        {"four to one", {128, 32, PAINT_NOISE, COVER_ALL, 1}, 1.1},
        {"disc", {72, 72, PAINT_NOISE, COVER_SOFT_DISC, 1}, 1.1},
        {"islands", {192, 192, PAINT_NOISE, COVER_ISLANDS, 1}, 1.1},
    };
    SortOptions options = FULL;
    options.translucent = PIXSORT_TRANSLUCENT_MOVE;
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        Image image = sorted(*state, SHAPES[i].recipe, options);
        AT_MOST(roughness(&image) / dense_roughness(*state, &image), SHAPES[i].most,
                SHAPES[i].name);
        image_free(&image);
    }
}

// Hardly any of the pixels touch, so each is compared with the nearest.
TEST(one_pixel_in_a_hundred_sorts_as_well_as_a_square) {
    enum { SIDE = 320 };
    Image image = sorted(*state, (Recipe){SIDE, SIDE, PAINT_NOISE, COVER_HUNDREDTH, 1}, FULL);
    int *visible = zeroed(image_pixels(&image), sizeof *visible), count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        if (rgba_at(&image, (size_t)i)[3]) visible[count++] = i;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        int nearest = 0, least = INT32_MAX;
        for (int k = 0; k < count; k++) {
            int dx = visible[i] % SIDE - visible[k] % SIDE;
            int dy = visible[i] / SIDE - visible[k] / SIDE;
            if (k == i || dx * dx + dy * dy >= least) continue;
            least = dx * dx + dy * dy;
            nearest = visible[k];
        }
        sum += distance(&image, (size_t)visible[i], (size_t)nearest);
    }
    AT_MOST(sum / count / dense_roughness(*state, &image), 1.1, "sparse");
    free(visible);
    image_free(&image);
}

// Of 4-connected pixels of one colour.
static size_t count_regions(const Image *image) {
    size_t count = image_pixels(image), width = image->width, regions = 0;
    size_t *stack = zeroed(count, sizeof *stack);
    bool *seen = zeroed(count, sizeof *seen);
    for (size_t start = 0; start < count; start++) {
        if (seen[start]) continue;
        regions++;
        seen[start] = true;
        stack[0] = start;
        for (size_t depth = 1; depth;) {
            size_t at = stack[--depth], x = at % width;
            size_t next[] = {x ? at - 1 : at, x + 1 < width ? at + 1 : at, at - width, at + width};
            for (size_t i = 0; i < COUNT_OF(next); i++) {
                if (next[i] >= count || seen[next[i]] || distance(image, at, next[i]) > 0) continue;
                seen[next[i]] = true;
                stack[depth++] = next[i];
            }
        }
    }
    free(stack);
    free(seen);
    return regions;
}

static void check_two_regions(Sorter *sorter, Paint paint) {
    static const uint32_t SIZES[][2] = {{16, 16}, {64, 64}, {150, 37}, {1, 200}, {203, 190}};
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            Recipe recipe = {SIZES[i][0], SIZES[i][1], paint, COVER_ALL, seed};
            Image image = sorted(sorter, recipe, (SortOptions){0});
            size_t regions = count_regions(&image);
            image_free(&image);
            if (regions == 2) continue;
            print_message("%ux%u, seed %d: %zu regions\n", recipe.width, recipe.height, (int)seed,
                          regions);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

TEST(two_colours_end_as_two_regions) { check_two_regions(*state, PAINT_TWO_COLOURS); }
TEST(a_rare_colour_gathers_in_one_region) { check_two_regions(*state, PAINT_RARE_COLOUR); }

static void check_ramps(Sorter *sorter, uint32_t length) {
    int failures = 0;
    for (uint64_t seed = 0; seed < 4ULL * SEEDS; seed++) {
        Recipe recipe = {seed % 2 ? 1 : length, seed % 2 ? length : 1, PAINT_GREYS, COVER_ALL,
                         seed};
        Image image = sorted(sorter, recipe, (SortOptions){0});
        uint32_t rises = 0;
        for (size_t i = 1; i < length; i++)
            rises += rgba_at(&image, i)[0] > rgba_at(&image, i - 1)[0];
        image_free(&image);
        if (rises == length - 1) continue;
        print_message("%ux%u, seed %d: %u steps go the wrong way\n", recipe.width, recipe.height,
                      (int)seed, length - 1 - rises);
        failures++;
    }
    assert_int_equal(failures, 0);
}

TEST(shuffled_greys_in_a_row_or_a_column_run_from_dark_to_light) { check_ramps(*state, 256); }
TEST(seven_greys_run_from_dark_to_light) { check_ramps(*state, 7); }

// The mean distance across the rougher of the two seams, over that between other neighbours.
static double seam(Sorter *sorter, SortOptions options, pixsort_edges edges) {
    enum { WIDTH = 60, HEIGHT = 45 };
    double sideways = 0, upright = 0;
    options.edges = edges;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Image image =
            sorted(sorter, (Recipe){WIDTH, HEIGHT, PAINT_NOISE, COVER_ALL, seed}, options);
        double inside = roughness(&image);
        for (size_t y = 0; y < HEIGHT; y++)
            sideways += distance(&image, y * WIDTH, y * WIDTH + WIDTH - 1) / HEIGHT / inside;
        for (size_t x = 0; x < WIDTH; x++)
            upright += distance(&image, x, (HEIGHT - 1) * WIDTH + x) / WIDTH / inside;
        image_free(&image);
    }
    return MAX(sideways, upright) / SEEDS;
}

TEST(wrapped_edges_tile_with_no_seam) {
    AT_MOST(seam(*state, FULL, PIXSORT_EDGES_WRAP), 1.15, "full sort's seam");
    AT_MOST(seam(*state, FIXED, PIXSORT_EDGES_WRAP), 1.15, "fixed radius's seam");
    assert_true(seam(*state, FULL, PIXSORT_EDGES_NEUTRAL) > 2);
}

// How far the outermost pixels fall below mid-grey, which is the mean of noise.
static double border_darkness(Sorter *sorter, SortOptions options, pixsort_edges edges) {
    enum { SIDE = 96 };
    double sum = 0, count = 0;
    options.edges = edges;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Image image = sorted(sorter, (Recipe){SIDE, SIDE, PAINT_NOISE, COVER_ALL, seed}, options);
        for (size_t i = 0; i < image_pixels(&image); i++) {
            if (i % SIDE % (SIDE - 1) && i / SIDE % (SIDE - 1)) continue;
            for (int c = 0; c < 3; c++) sum += rgba_at(&image, i)[c];
            count += 3;
        }
        image_free(&image);
    }
    return 127.5 - sum / count;
}

TEST(only_dark_edges_gather_dark_pixels) {
    AT_MOST(fabs(border_darkness(*state, FIXED, PIXSORT_EDGES_NEUTRAL)), 15,
            "fixed radius's border");
    AT_MOST(fabs(border_darkness(*state, FULL, PIXSORT_EDGES_NEUTRAL)), 15, "full sort's border");
    assert_true(border_darkness(*state, FIXED, PIXSORT_EDGES_DARK) > 30);
    assert_true(border_darkness(*state, FULL, PIXSORT_EDGES_DARK) > 30);
}

// The summed squared distance to the target, over the least that is possible.
static double target_cost(Sorter *sorter, Recipe recipe) {
    Scene scene = scene_make(recipe);
    size_t count = image_pixels(&scene.image);
    int32_t *costs = zeroed(count * count, sizeof *costs);
    for (size_t from = 0; from < count; from++)
        for (size_t to = 0; to < count; to++)
            costs[from * count + to] =
                squared_distance(rgba_at(&scene.image, from), rgba_at(&scene.target, to));
    SortResult result = scene_sort(
        &scene, sorter, (SortOptions){.mode = PIXSORT_MODE_TARGET, .space = PIXSORT_SPACE_RGB});
    int64_t cost = 0, least = least_assignment(costs, count);
    for (size_t to = 0; to < count; to++) cost += costs[result.origins[to] * count + to];
    assert_true(cost >= least);
    free(result.origins);
    free(costs);
    scene_free(&scene);
    return (double)cost / (double)least;
}

TEST(a_target_is_met_within_a_hundredth_of_the_best_assignment) {
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        AT_MOST(target_cost(*state, (Recipe){28, 24, PAINT_PHOTO, COVER_ALL, seed}), 1.01,
                "cost over the least");
}

// Up to three small squares of red, green and white on blue, side by side from `left`.
static void paint_squares(const Image *image, size_t left, size_t count) {
    enum { SIDE = 4 };
    static const uint8_t COLOURS[][3] = {{255, 0, 0}, {0, 255, 0}, {255, 255, 255}, {0, 0, 255}};
    for (size_t i = 0; i < image_pixels(image); i++) {
        size_t square = i / image->width < SIDE ? (i % image->width - left) / SIDE : SIZE_MAX;
        memcpy(rgba_at(image, i), COLOURS[square < count ? square : COUNT_OF(COLOURS) - 1], 3);
    }
}

// The places that differ from the target, when the squares must go 92 pixels to the right.
static size_t strays_left(Sorter *sorter, size_t squares, SortOptions options) {
    Scene scene = scene_make((Recipe){128, 64, PAINT_NOISE, COVER_ALL, 0});
    paint_squares(&scene.image, 8, squares);
    paint_squares(&scene.target, 100, squares);
    options.mode = PIXSORT_MODE_TARGET;
    options.effort = PIXSORT_EFFORT_FAST;
    uint32_t *origins = scene_sort(&scene, sorter, options).origins;
    size_t strays = 0;
    for (size_t i = 0; i < image_pixels(&scene.image); i++)
        strays += memcmp(rgba_at(&scene.image, origins[i]), rgba_at(&scene.target, i), 3) != 0;
    free(origins);
    scene_free(&scene);
    return strays;
}

TEST(a_target_of_the_same_few_colours_is_met_with_no_stray) {
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        assert_int_equal(strays_left(*state, 3, (SortOptions){.seed = seed}), 0);
    assert_int_equal(strays_left(*state, 1, (SortOptions){.dither = true}), 0);
    assert_int_equal(strays_left(*state, 1, (SortOptions){.proximity = 1}), 0);
    assert_int_equal(strays_left(*state, 1, (SortOptions){.has_reach = true, .reach = 110}), 0);
}

TEST(a_stray_is_not_sent_past_its_reach) {
    assert_int_equal(strays_left(*state, 1, (SortOptions){.has_reach = true, .reach = 70}),
                     2 * 4 * 4);
}

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return run_listed(device_setup, device_teardown);
}
