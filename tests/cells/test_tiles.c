#include "images.h"

#include "lib/cells/layout.h"
#include "lib/cells/sheet.h"
#include "lib/cells/tiles.h"
#include "lib/motion/motion.h"

static Error error;

// Tile 0 stays.
static uint32_t *shuffled(Tiling tiling, uint8_t *movable) {
    memset(movable + 1, 1, tiling_count(tiling) - 1);
    uint32_t *origins = shuffle_origins(movable, tiling_count(tiling), 1, &error);
    SUCCEED(origins);
    return origins;
}

static bool same_square(const Image *a, Corner in_a, const Image *b, Corner in_b, uint32_t side) {
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            if (!same_colour(colour_at(a, in_a.x + x, in_a.y + y),
                             colour_at(b, in_b.x + x, in_b.y + y)))
                return false;
    return true;
}

TEST(a_glide_runs_from_the_start_to_the_permuted_tiles_in_every_format) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image start = random_image(17, 14, formats[f], f), end, scaled[2];
        Tiling tiling = tiling_cut(start.width, start.height, 3);
        uint8_t movable[20] = {0};
        uint32_t *origins = shuffled(tiling, movable), scale = 1 + f % 2;
        SUCCEED(tiling_permute(tiling, &start, origins, &end, &error));
        for (size_t tile = 0; tile < tiling_count(tiling); tile++)
            REQUIRE(same_square(&end, tiling_corner(tiling, tile), &start,
                                tiling_corner(tiling, origins[tile]), 3));
        REQUIRE(same_square(&end, (Corner){15, 12}, &start, (Corner){15, 12}, 2));
        Glide *glide =
            glide_create(&(GlidePlan){&start, tiling, origins, movable, scale, NULL}, &error);
        SUCCEED(glide && scale_image(&start, scale, &scaled[0], &error) &&
                scale_image(&end, scale, &scaled[1], &error));
        for (uint32_t i = 0; i < 2; i++)
            assert_memory_equal(glide_draw(glide, i * MOMENT_END)->samples, scaled[i].samples,
                                image_pixels(scaled) * image_pixel_bytes(scaled));
        REQUIRE(same_square(glide_draw(glide, MOMENT_END / 2), (Corner){0}, scaled, (Corner){0},
                            3 * scale));
        glide_free(glide);
        free(origins);
        image_free(&start), image_free(&end), image_free(&scaled[0]), image_free(&scaled[1]);
    }
}

TEST(a_tile_glides_whole_and_steadily_and_passes_behind_one_that_stays) {
    enum { SIDE = 8, TILES = 6, STEPS = 120 };
    Image start = random_image(SIDE * TILES, SIDE, (Format){.colour = COLOUR_RGB, .depth = 16}, 1);
    Tiling tiling = tiling_cut(start.width, start.height, SIDE);
    // Only the first tile's trip is drawn, as nothing here need be a permutation.
    const uint32_t origins[TILES] = {0, 1, 2, 3, 4, 0};
    Glide *open = glide_create(&(GlidePlan){&start, tiling, origins, NULL, 1, NULL}, &error);
    Glide *walled = glide_create(
        &(GlidePlan){&start, tiling, origins, (uint8_t[TILES]){1, 1, 0, 1, 1, 1}, 1, NULL}, &error);
    SUCCEED(open && walled);
    uint32_t x = 0;
    for (uint32_t step = 1; step <= STEPS; step++) {
        uint32_t moment = ease_moment(EASE_LINEAR, step, STEPS);
        const Image *frame = glide_draw(open, moment);
        if (x + SIDE < start.width)
            x += same_square(frame, (Corner){x + 1, 0}, &start, (Corner){0}, SIDE);
        REQUIRE(same_square(frame, (Corner){x, 0}, &start, (Corner){0}, SIDE));
        Corner wall = tiling_corner(tiling, 2);
        REQUIRE(same_square(glide_draw(walled, moment), wall, &start, wall, SIDE));
    }
    assert_int_equal(x, SIDE * (TILES - 1));
    glide_free(open);
    glide_free(walled);
    image_free(&start);
}

static int16_t *measure(const Image *image, uint32_t side) {
    ColourTables tables;
    colour_tables_fill(&tables, PIXSORT_SPACE_LAB);
    int16_t *numbers =
        looks_measure(tiling_cut(image->width, image->height, side), image, &tables, &error);
    SUCCEED(numbers);
    return numbers;
}

TEST(looks_do_not_depend_on_the_format_or_on_hidden_colours) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        uint32_t side = 1 + f % 7;
        Image image = random_image(23, 15, formats[f], f), wide = widened_image(&image), means[2];
        for (size_t i = 0; i < image_pixels(&wide); i++)
            if (!colour_at(&wide, i % 23, i / 23).a) memset(wide.samples + 8 * i, (int)i, 6);
        Tiling tiling = tiling_cut(image.width, image.height, side);
        int16_t *own = measure(&image, side);
        int16_t *other = measure(&wide, side);
        assert_memory_equal(own, other,
                            tiling_count(tiling) * looks_channels(tiling) * sizeof *own);
        SUCCEED(looks_means(tiling, &image, &means[0], &error) &&
                looks_means(tiling, &wide, &means[1], &error));
        assert_memory_equal(means[0].samples, means[1].samples, 8 * tiling_count(tiling));
        free(own), free(other);
        image_free(&image), image_free(&wide), image_free(&means[0]), image_free(&means[1]);
    }
}

TEST(tiles_of_one_mean_differ_by_their_pattern_and_their_grain) {
    enum { SIDE = 8, TILES = 4 }; // flat, a fine check, light on the left, and light on the right
    Image image = blank_image(SIDE * TILES, SIDE, COLOUR_GREY, 8);
    for (size_t i = 0; i < image_pixels(&image); i++) {
        size_t x = i % SIDE, y = i / image.width;
        const size_t halves[TILES] = {1, (x + y) % 2 * 2, x < 4 ? 2 : 0, x < 4 ? 0 : 2};
        image.samples[i] = 100 * halves[i / SIDE % TILES];
    }
    int16_t *numbers = measure(&image, SIDE);
    size_t channels = looks_channels(tiling_cut(image.width, image.height, SIDE));
    for (size_t a = 0; a < TILES; a++)
        for (size_t b = 0; b < a; b++)
            assert_memory_not_equal(numbers + a * channels, numbers + b * channels,
                                    channels * sizeof *numbers);
    free(numbers);
    image_free(&image);
}

static Image sheet_of_one(const pixsort_array *picture, uint32_t side) {
    Image image = {.width = side, .height = side};
    Sheet sheet = {{side, side, 0, 1, 1}, FRAMING_CROP, picture, 1, false};
    SUCCEED(sheet_assemble(&sheet, (const uint32_t[]){0}, &image, &error));
    return image;
}

TEST(a_thumbnail_averages_fine_detail_and_takes_no_tint_from_what_is_hidden) {
    Image picture = blank_image(90, 60, COLOUR_RGBA, 8);
    for (size_t i = 0; i < image_pixels(&picture); i++)
        memcpy(picture.samples + 4 * i, i % 2 ? "\xff\0\0\0" : "\0\x40\x80\xff", 4);
    pixsort_array array = image_as_array(&picture);
    Image thumbnail = sheet_of_one(&array, 7);
    for (size_t i = 0; i < image_pixels(&thumbnail); i++) {
        assert_memory_equal(thumbnail.samples + 4 * i, "\0\x40\x80", 3);
        assert_in_range(thumbnail.samples[4 * i + 3], 119, 136);
    }
    image_free(&picture);
    image_free(&thumbnail);
}

TEST(every_format_gives_its_own_colours) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        Image picture = random_image(5, 5, formats[f], f);
        pixsort_array array = image_as_array(&picture);
        Image sheet = sheet_of_one(&array, 5);
        for (size_t i = 0; i < 25; i++) {
            Rgba own = colour_at(&picture, i % 5, i / 5), shown = colour_at(&sheet, i % 5, i / 5);
            REQUIRE(abs(own.a - shown.a) <= 128);
            REQUIRE(!own.a || (abs(own.r - shown.r) <= 128 && abs(own.b - shown.b) <= 128));
        }
        image_free(&picture), image_free(&sheet);
    }
}

int main(void) { return run_listed(NULL, NULL); }
