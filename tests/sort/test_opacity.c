// Which pixels move, and the lists of them: the opacity LUT and the curves.
#include "base/array.h"
#include "check.h"
#include "lib/sort/keys.h"
#include "reference.h"
#include "scene.h"

TEST(translucent_pixels_move_when_they_outnumber_opaque_ones) {
    Scene scene = scene_make((Recipe){2001, 1, PAINT_NOISE, COVER_NONE, 1});
    pixsort_array array = array_of(&scene.image);
    for (size_t i = 0; i < 1200; i++) rgba_at(&scene.image, i)[3] = i < 600 ? 255 : 254;
    assert_false(translucent_pixels_move(&array, PIXSORT_TRANSLUCENT_AUTO));
    assert_true(translucent_pixels_move(&array, PIXSORT_TRANSLUCENT_MOVE));
    rgba_at(&scene.image, 2000)[3] = 1;
    assert_true(translucent_pixels_move(&array, PIXSORT_TRANSLUCENT_AUTO));
    assert_false(translucent_pixels_move(&array, PIXSORT_TRANSLUCENT_KEEP));
    scene_free(&scene);
}

static void check_lut(Recipe recipe, pixsort_translucent translucent, uint8_t least_alpha) {
    Scene scene = scene_make(recipe);
    SortJob *job = scene_job(&scene, &(SortOptions){.translucent = translucent});
    uint32_t count = recipe.width * recipe.height, rank = 0;
    uint32_t *lut = zeroed(count, sizeof *lut);
    uint8_t *marks = zeroed(count, 1);
    opacity_lut_fill(&job->keys, lut);
    pixsort_array array = array_of(&scene.image);
    array.movable = scene.movable;
    sort_find_movable(&array, translucent, marks);
    for (uint32_t i = 0; i < count; i++) {
        bool moves = rgba_at(&scene.image, i)[3] >= least_alpha && scene.movable[i];
        assert_int_equal(marks[i] != 0, moves);
        if (moves) assert_int_equal(lut[rank++], i / recipe.width * 65536 + i % recipe.width);
    }
    assert_int_equal(job->keys.movable, rank);
    free(marks);
    free(lut);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(the_lut_lists_the_movable_pixels_in_row_order) {
    for (Cover cover = COVER_ALL; cover <= COVER_NONE; cover++) {
        Recipe recipe = {53, 37, PAINT_NOISE, cover, 1};
        check_lut(recipe, PIXSORT_TRANSLUCENT_AUTO, cover == COVER_TRANSLUCENT ? 1 : 255);
        check_lut(recipe, PIXSORT_TRANSLUCENT_KEEP, 255);
        check_lut(recipe, PIXSORT_TRANSLUCENT_MOVE, 1);
    }
    check_lut((Recipe){1, 1, PAINT_NOISE, COVER_ALL, 1}, PIXSORT_TRANSLUCENT_AUTO, 255);
    check_lut((Recipe){1, PIXSORT_MAX_SIDE, PAINT_NOISE, COVER_HOLES, 1}, PIXSORT_TRANSLUCENT_AUTO,
              255);
}

static bool is_sparse(Cover cover) {
    Scene scene = scene_make((Recipe){200, 200, PAINT_NOISE, cover, 1});
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    bool sparse = job->found.image.sparse;
    sort_job_free(job);
    scene_free(&scene);
    return sparse;
}

TEST(scattered_pixels_are_sparse_and_a_cut_out_is_not) {
    assert_false(is_sparse(COVER_ALL));
    assert_false(is_sparse(COVER_SOFT_DISC));
    assert_true(is_sparse(COVER_HUNDREDTH));
    assert_true(is_sparse(COVER_ISLANDS));
}

TEST(a_sample_is_evenly_spread_through_the_lut) {
    static const uint32_t MOSTS[] = {1, 2, 63, 500, 5000};
    for (Cover cover = COVER_ALL; cover <= COVER_NONE; cover++) {
        Scene scene = scene_make((Recipe){64, 37, PAINT_NOISE, cover, 1});
        SortJob *job = scene_job(&scene, &(SortOptions){0});
        const Keys *keys = &job->keys;
        uint32_t *lut = zeroed(keys->movable, sizeof *lut);
        opacity_lut_fill(keys, lut);
        for (size_t i = 0; i < COUNT_OF(MOSTS); i++) {
            Item *sample = zeroed(MOSTS[i], sizeof *sample);
            uint32_t count = opacity_sample(keys, sample, MOSTS[i]), step = 0;
            uint32_t most = MIN(MOSTS[i], keys->movable);
            assert_in_range(count, (most + 2) / 3, most);
            while (count > 1 && step < keys->movable && lut[step] != sample[1].place) step++;
            for (uint32_t k = 0; k < count; k++)
                assert_true(k * step < keys->movable && sample[k].place == lut[k * step]);
            if (count > 1) assert_true(count * step >= keys->movable);
            free(sample);
        }
        free(lut);
        sort_job_free(job);
        scene_free(&scene);
    }
}

// As a survey does in a photograph of 1365 by 2048.
TEST(a_sample_with_as_many_places_as_rows_takes_many_columns) {
    enum { WIDTH = 105, HEIGHT = 64 };
    Scene scene = scene_make((Recipe){WIDTH, HEIGHT, PAINT_NOISE, COVER_ALL, 1});
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    const Keys *keys = &job->keys;
    Item sample[HEIGHT];
    uint32_t count = opacity_sample(keys, sample, HEIGHT), right = 0;
    for (uint32_t i = 0; i < count; i++) right += place_x(sample[i].place) > WIDTH / 2;
    assert_in_range(right, HEIGHT / 3, 2 * HEIGHT / 3);
    sort_job_free(job);
    scene_free(&scene);
}

// Only the pixels on a square lattice are opaque.
static uint32_t spacing_of(uint32_t width, uint32_t height, uint32_t pitch) {
    Scene scene = scene_make((Recipe){width, height, PAINT_NOISE, COVER_NONE, 1});
    for (size_t y = 0; y < height; y += pitch)
        for (size_t x = 0; x < width; x += pitch) rgba_at(&scene.image, y * width + x)[3] = 255;
    SortJob *job = scene_job(&scene, &(SortOptions){0});
    uint32_t spacing = opacity_spacing(&job->keys);
    sort_job_free(job);
    scene_free(&scene);
    return spacing;
}

TEST(the_spacing_is_the_radius_that_finds_six_others) {
    for (uint32_t pitch = 1; pitch <= 9; pitch++) {
        assert_int_equal(spacing_of(200, 150, pitch), pitch);
        assert_int_equal(spacing_of(600, 1, pitch), 3 * pitch);
        assert_int_equal(spacing_of(1, 600, pitch), 3 * pitch);
    }
    assert_int_equal(spacing_of(40, 30, 35), 20); // two pixels: it gives up at half the side
}

static double mean_gap(const Keys *keys, CurveKind kind, const uint32_t *places) {
    double sum = 0;
    for (size_t i = 1; i < keys->movable; i++) {
        uint32_t a = places[i - 1], b = places[i];
        if (kind == CURVE_OF_PLACES) {
            sum += abs((int)(a % 65536) - (int)(b % 65536)) + abs((int)(a >> 16) - (int)(b >> 16));
            continue;
        }
        for (int c = 0; c < 3; c++)
            sum += abs((int)key_channel(keys->targets[place_cell(&keys->grid, a)], c) -
                       (int)key_channel(keys->targets[place_cell(&keys->grid, b)], c));
    }
    return sum / keys->movable;
}

static int compare_places(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

TEST(a_curve_reorders_the_lut_so_that_neighbours_are_alike) {
    Scene scene = scene_make((Recipe){400, 300, PAINT_NOISE, COVER_HUNDREDTH, 1});
    for (CurveKind kind = CURVE_OF_PLACES; kind <= CURVE_OF_TARGETS; kind++) {
        SortJob *job =
            scene_job(&scene, &(SortOptions){.mode = kind == CURVE_OF_TARGETS ? PIXSORT_MODE_TARGET
                                                                              : PIXSORT_MODE_FULL});
        const Keys *keys = &job->keys;
        assert_int_equal(job_top_schedule(job)->curves, kind);
        uint32_t *curves = reference_lists(job);
        for (size_t index = 0; index < CURVES; index++) {
            uint32_t *curve = curves + index * keys->movable;
            assert_true(mean_gap(keys, kind, curve) < mean_gap(keys, kind, job->lut) / 3);
            qsort(curve, keys->movable, sizeof *curve, compare_places);
            assert_memory_equal(curve, job->lut, keys->movable * sizeof *curve);
        }
        free(curves);
        sort_job_free(job);
    }
    scene_free(&scene);
}

int main(void) { return run_listed(NULL, NULL); }
