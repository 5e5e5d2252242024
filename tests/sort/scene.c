#include "scene.h"

#include "base/maths.h"
#include "check.h"

#include <math.h>

static Image blank(Recipe recipe) {
    Image image = {
        .width = recipe.width, .height = recipe.height, .colour = COLOUR_RGBA, .depth = 8};
    Error error;
    SUCCEED(image_allocate(&image, &error));
    return image;
}

static double fraction(Random *random) { return random_below(random, 1U << 20) / 1048576.0; }

static uint8_t to_byte(double value) { return (uint8_t)MIN(MAX(value, 0), 255); }

// As in a photograph, the channels vary mostly together.
static void paint_photo(Image *image, Random *random) {
    double waves[4][3];
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++) waves[i][k] = 14 * fraction(random) - 7;
    for (size_t i = 0; i < image_pixels(image); i++) {
        size_t row = i / image->width;
        double x = (double)(i % image->width) / image->width, y = (double)row / image->height;
        double heights[4];
        for (int k = 0; k < 4; k++)
            heights[k] = sin(waves[k][0] * x + waves[k][1] * y + waves[k][2]);
        double light = 110 + 65 * heights[3] + (heights[0] * heights[1] > 0.3 ? 45 : 0);
        for (int c = 0; c < 3; c++)
            rgba_at(image, i)[c] = to_byte(light + 35 * heights[c] + 10 * fraction(random));
    }
}

static void paint_greys(Image *image, Random *random) {
    size_t count = image_pixels(image);
    for (size_t i = 0; i < count; i++) {
        uint8_t *other = rgba_at(image, random_below(random, (uint32_t)i + 1));
        memmove(rgba_at(image, i), other, 3);
        memset(other, (int)(i * 256 / count), 3);
    }
}

static void paint_chequers(Image *image, Random *random) {
    for (size_t i = 0; i < image_pixels(image); i++) {
        bool white =
            (i % image->width / 17 + i / image->width / 17 + !random_below(random, 50)) % 2;
        memset(rgba_at(image, i), white ? 255 : 0, 3);
    }
}

static void paint_at_random(Image *image, Paint paint, Random *random) {
    static const uint8_t TWO[2][3] = {{200, 30, 40}, {20, 90, 220}};
    for (size_t i = 0; i < image_pixels(image); i++) {
        uint64_t bits = random_next(random);
        bool second = paint == PAINT_RARE_COLOUR ? bits % 20 == 0 : bits >> 63;
        for (int c = 0; c < 3; c++) {
            uint8_t noise = (uint8_t)(bits >> 8 * c), extreme = bits >> 62 || noise % 2 ? 255 : 0;
            rgba_at(image, i)[c] = paint == PAINT_NOISE      ? noise
                                   : paint == PAINT_EXTREMES ? extreme
                                                             : TWO[second][c];
        }
    }
}

static uint8_t alpha_at(Recipe recipe, uint32_t x, uint32_t y, Random *random) {
    switch (recipe.cover) {
    case COVER_HOLES:
        return random_below(random, 16) ? 255 : 0;
    case COVER_SOFT_DISC: {
        double from_centre = hypot(x + 0.5 - recipe.width / 2.0, y + 0.5 - recipe.height / 2.0);
        return to_byte(170 * (MIN(recipe.width, recipe.height) / 2.0 - from_centre));
    }
    case COVER_TRANSLUCENT:
        return (uint8_t)(1 + random_below(random, 254));
    case COVER_FIFTH:
        return random_below(random, 5) ? 0 : 255;
    case COVER_HUNDREDTH:
        return random_below(random, 100) ? 0 : 255;
    case COVER_ISLANDS: {
        Random island = random_for(recipe.seed, y / 24 << 16 | x / 24);
        double dx = x % 24 - (5.0 + random_below(&island, 14));
        double dy = y % 24 - (5.0 + random_below(&island, 14));
        return hypot(dx, dy) < 4.5 ? 255 : 0;
    }
    default:
        return recipe.cover == COVER_NONE ? 0 : 255;
    }
}

static uint8_t *waves(Recipe recipe) {
    uint8_t *greys = zeroed(recipe.height, recipe.width);
    Random random = random_for(recipe.seed, 0);
    for (uint32_t y = 0, i = 0; y < recipe.height; y++)
        for (uint32_t x = 0; x < recipe.width; x++, i++)
            greys[i] =
                random_below(&random, 200)
                    ? to_byte(150 + 170 * cos(4.0 * x / recipe.width + 3.0 * y / recipe.height))
                    : (uint8_t)random_next(&random);
    greys[0] = MIN(greys[0], 254); // an all-white fade would be none
    return greys;
}

Scene scene_make(Recipe recipe) {
    Scene scene = {.image = blank(recipe), .target = blank(recipe)};
    size_t count = image_pixels(&scene.image);
    scene.movable = zeroed(count, 1);
    scene.fade = waves(recipe);
    Random random = random_for(recipe.seed, count);
    if (recipe.paint == PAINT_PHOTO)
        paint_photo(&scene.image, &random);
    else if (recipe.paint == PAINT_CHEQUERS)
        paint_chequers(&scene.image, &random);
    else if (recipe.paint == PAINT_GREYS)
        paint_greys(&scene.image, &random);
    else
        paint_at_random(&scene.image, recipe.paint, &random);
    paint_photo(&scene.target, &random);
    for (uint32_t i = 0; i < count; i++) {
        rgba_at(&scene.image, i)[3] = alpha_at(recipe, i % recipe.width, i / recipe.width, &random);
        rgba_at(&scene.target, i)[3] = 255;
        scene.movable[i] = recipe.cover != COVER_PINS || random_below(&random, 8);
    }
    return scene;
}

void scene_free(Scene *scene) {
    image_free(&scene->image);
    image_free(&scene->target);
    free(scene->movable);
    free(scene->fade);
}

pixsort_array array_of(const Image *image) {
    return (pixsort_array){sizeof(pixsort_array), image->samples, .width = image->width,
                           .height = image->height, .channels = 4};
}

SortJob *scene_job(const Scene *scene, const SortOptions *options) {
    pixsort_array array = array_of(&scene->image), target = array_of(&scene->target);
    SortOptions own = *options;
    array.movable = scene->movable;
    if (own.mode == PIXSORT_MODE_TARGET) own.target = &target;
    Error error;
    SortJob *job = sort_job_create(&array, &own, &error);
    SUCCEED(job);
    return job;
}

SortResult job_sort(const SortJob *job, Sorter *sorter, pixsort_observer *observer, void *user) {
    SortResult result = {.observer = observer, .user = user};
    result.origins = zeroed(grid_cells(&job->keys.grid), sizeof *result.origins);
    Error error;
    SUCCEED(sort_job_run(job, sorter, &result, &error));
    return result;
}

SortResult scene_sort(const Scene *scene, Sorter *sorter, SortOptions options) {
    SortJob *job = scene_job(scene, &options);
    SortResult result = job_sort(job, sorter, NULL, NULL);
    sort_job_free(job);
    return result;
}
