// Keys: their channels, their flags and their border.
#include "check.h"
#include "scene.h"
#include "spaces.h"

#include <math.h>

static size_t cell_of_pixel(const Keys *keys, size_t index) {
    size_t width = (size_t)keys->grid.width;
    return grid_cell(&keys->grid, (int32_t)(index % width), (int32_t)(index / width));
}

static TrueColour true_pixel(const Image *image, size_t index, pixsort_space space) {
    Rgba colour;
    image_read(image, index, 1, &colour);
    return true_colour(colour, space);
}

typedef struct {
    TrueColour low, high;
} Extremes;

static void include(Extremes *range, TrueColour colour) {
    for (int c = 0; c < 3; c++) {
        range->low.c[c] = fmin(range->low.c[c], colour.c[c]);
        range->high.c[c] = fmax(range->high.c[c], colour.c[c]);
    }
}

static void check_channels(uint32_t key, TrueColour colour, const Extremes *range) {
    double extent = 0;
    for (int c = 0; c < 3; c++) extent = fmax(extent, range->high.c[c] - range->low.c[c]);
    for (int c = 0; c < 3; c++) {
        double wanted = (colour.c[c] - range->low.c[c]) / extent * KEY_MAX;
        CHECK(fabs(key_channel(key, c) - wanted) < 1, "channel %d is %u, not %.2f", c,
              key_channel(key, c), wanted);
    }
}

static void check_keys(Recipe recipe, SortOptions options) {
    Scene scene = scene_make(recipe);
    // A target is adapted to the pixels that move. With none, its keys stay its own.
    if (options.mode == PIXSORT_MODE_TARGET) memset(scene.movable, 0, image_pixels(&scene.image));
    SortJob *job = scene_job(&scene, &options);
    const Keys *keys = &job->keys;
    bool dark = options.edges == PIXSORT_EDGES_DARK,
         has_target = options.mode == PIXSORT_MODE_TARGET;
    size_t count = image_pixels(&scene.image), visible = 0, movable = 0, borders = 0;
    Extremes range = {{{1e9, 1e9, 1e9}}, {{-1e9, -1e9, -1e9}}};
    TrueColour black = true_colour((Rgba){0}, options.space);
    if (dark) include(&range, black);
    for (size_t i = 0; i < count; i++) {
        if (!rgba_at(&scene.image, i)[3]) continue;
        include(&range, true_pixel(&scene.image, i, options.space));
        if (has_target) include(&range, true_pixel(&scene.target, i, options.space));
    }

    uint32_t border = keys->grid.border_key;
    if (dark) check_channels(border, black, &range);
    assert_int_equal(dark ? border & (KEY_PRESENT | KEY_MOVABLE) : border, dark ? KEY_PRESENT : 0);
    for (size_t i = 0; i < count; i++) {
        size_t cell = cell_of_pixel(keys, i);
        uint32_t key = keys->keys[cell], alpha = rgba_at(&scene.image, i)[3];
        if (!alpha) continue;
        bool moves = alpha == 255 && scene.movable[i];
        assert_int_equal(key & (KEY_PRESENT | KEY_MOVABLE),
                         KEY_PRESENT | (moves ? KEY_MOVABLE : 0));
        check_channels(key, true_pixel(&scene.image, i, options.space), &range);
        if (has_target)
            check_channels(keys->targets[cell], true_pixel(&scene.target, i, options.space),
                           &range);
        visible++;
        movable += moves;
        keys->keys[cell] = ~border; // so that a visible black pixel is not counted below
    }
    for (size_t cell = 0; cell < grid_cells(&keys->grid); cell++)
        borders += keys->keys[cell] == border;
    assert_int_equal(borders, grid_cells(&keys->grid) - visible);
    assert_int_equal(keys->movable, movable);
    sort_job_free(job);
    scene_free(&scene);
}

static void check_in_every_space(SortOptions options) {
    for (options.space = PIXSORT_SPACE_LAB; options.space <= PIXSORT_SPACE_RGB; options.space++) {
        check_keys((Recipe){31, 20, PAINT_PHOTO, COVER_SOFT_DISC, 1}, options);
        check_keys((Recipe){32, 9, PAINT_EXTREMES, COVER_PINS, 2}, options);
        check_keys((Recipe){1, 50, PAINT_NOISE, COVER_FIFTH, 3}, options);
    }
    options.space = PIXSORT_SPACE_LAB;
    check_keys((Recipe){701, 200, PAINT_PHOTO, COVER_HOLES, 4}, options); // several bands
}

TEST(keys_span_the_visible_colours_at_one_scale) { check_in_every_space((SortOptions){0}); }

TEST(dark_edges_make_the_border_and_the_holes_black) {
    check_in_every_space((SortOptions){.edges = PIXSORT_EDGES_DARK});
}

TEST(a_target_shares_the_scale) {
    check_in_every_space((SortOptions){.mode = PIXSORT_MODE_TARGET});
}

TEST(one_colour_gives_one_key) {
    Scene scene = scene_make((Recipe){5, 3, PAINT_NOISE, COVER_ALL, 1});
    memset(scene.image.samples, 255, 4 * image_pixels(&scene.image));
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    for (size_t i = 0; i < image_pixels(&scene.image); i++)
        assert_int_equal(job->keys.keys[cell_of_pixel(&job->keys, i)], KEY_PRESENT | KEY_MOVABLE);
    sort_job_free(job);
    scene_free(&scene);
}

// The corners of the cube have the least and the greatest coordinates that are ever stored.
TEST(the_greatest_stress_loses_no_colour) {
    enum { SIDE = 24, STRESS = 96 };
    Scene scene = scene_make((Recipe){SIDE, SIDE, PAINT_EXTREMES, COVER_ALL, 1});
    pixsort_array array = array_of(&scene.image);
    for (pixsort_space space = 0; space < 3; space++) {
        KeySpec spec = {grid_of_size(SIDE, SIDE), space, .stress = STRESS};
        Keys keys;
        ColourTables tables;
        Error error;
        SUCCEED(keys_make(&keys, &array, NULL, &spec, &error));
        colour_tables_fill(&tables, space);
        for (size_t i = 0; i < image_pixels(&scene.image); i++) {
            Rgba colour;
            Coordinates point;
            image_read(&scene.image, i, 1, &colour);
            colour_convert(&tables, &colour, 1, &point);
            colour_stress_lightness(space, STRESS, &point, 1);
            for (int c = 0; c < 3; c++) {
                uint64_t above = (uint64_t)(point.c[c] - keys.scale.bounds.low.c[c]);
                assert_int_equal(key_channel(keys.keys[cell_of_pixel(&keys, i)], c),
                                 (above * keys.scale.factor + (1U << 31)) >> 32);
            }
        }
        keys_free(&keys);
    }
    scene_free(&scene);
}

int main(void) { return run_listed(NULL, NULL); }
