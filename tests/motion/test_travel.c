#include "lib/motion/motion.h"

#include "lib/cells/layout.h"
#include "lib/motion/trips.h"

#include "images.h"

static Error error;

typedef struct {
    Image start, end;
    uint8_t *movable;
    uint32_t *origins;
    TravelPlan plan;
} Scene;

static size_t image_bytes(const Image *image) {
    return image_pixels(image) * image_pixel_bytes(image);
}

static Rgba nth_colour(const Image *image, size_t index) {
    return colour_at(image, index % image->width, index / image->width);
}

// Opaque pixels may move, if they are not in a column that is a multiple of `fence`.
static void scene_open(Scene *scene, Image start, uint32_t fence) {
    *scene = (Scene){.start = start, .movable = zeroed(image_pixels(&start), 1)};
    for (size_t i = 0; i < image_pixels(&start); i++)
        scene->movable[i] = nth_colour(&start, i).a == 65535 && (!fence || i % start.width % fence);
    SUCCEED(scene->origins = shuffle_origins(scene->movable, image_pixels(&start), 1, &error));
    SUCCEED(image_permute(&start, scene->origins, &scene->end, &error));
    scene->plan =
        (TravelPlan){&scene->start, &scene->end, scene->movable, scene->origins, .scale = 1};
}

static void scene_close(Scene *scene) {
    image_free(&scene->start);
    image_free(&scene->end);
    free(scene->movable);
    free(scene->origins);
}

static Travel *open_travel(const TravelPlan *plan) {
    Travel *travel = travel_create(plan, &error);
    SUCCEED(travel);
    return travel;
}

static void assert_ends_are_exact(Travel *travel, const TravelPlan *plan) {
    for (uint32_t end = 0; end < 2; end++) {
        Image wanted;
        SUCCEED(scale_image(end ? plan->end : plan->start, plan->scale, &wanted, &error));
        assert_memory_equal(travel_draw(travel, end * MOMENT_END)->samples, wanted.samples,
                            image_bytes(&wanted));
        image_free(&wanted);
    }
}

static bool is_a_travellers(const Scene *scene, const uint8_t *pixel) {
    size_t bytes = image_pixel_bytes(&scene->start);
    for (size_t i = 0; i < image_pixels(&scene->start); i++)
        if (scene->movable[i] && memcmp(scene->start.samples + i * bytes, pixel, bytes) == 0)
            return true;
    return false;
}

static void assert_only_travellers_move(const Scene *scene, const Image *frame) {
    size_t bytes = image_pixel_bytes(frame), scale = scene->plan.scale;
    for (size_t i = 0; i < image_pixels(frame); i++) {
        size_t place = i / frame->width / scale * scene->start.width + i % frame->width / scale;
        const uint8_t *pixel = frame->samples + i * bytes;
        if (scene->movable[place])
            REQUIRE(is_a_travellers(scene, pixel));
        else
            assert_memory_equal(pixel, scene->start.samples + place * bytes, bytes);
    }
}

TEST(every_format_and_size_has_exact_ends_and_its_own_colours_between) {
    static const uint32_t sizes[][2] = {{1, 1}, {1, 60}, {60, 1}, {2, 3}, {13, 17}};
    static const uint32_t moments[] = {1 << 14, MOMENT_END / 3, MOMENT_END / 2, MOMENT_END - 1};
    for (size_t i = 0; i < FORMAT_COUNT * COUNT_OF(sizes); i++) {
        const uint32_t *size = sizes[i % COUNT_OF(sizes)];
        Scene scene;
        scene_open(&scene, random_image(size[0], size[1], formats[i / COUNT_OF(sizes)], i),
                   i % 2 * 7);
        scene.plan.scale = 1 + i % 3;
        Travel *travel = open_travel(&scene.plan);
        assert_ends_are_exact(travel, &scene.plan);
        for (size_t m = 0; m < COUNT_OF(moments); m++)
            assert_only_travellers_move(&scene, travel_draw(travel, moments[m]));
        travel_free(travel);
        scene_close(&scene);
    }
}

TEST(the_longest_sides_do_not_overflow) {
    static const uint32_t sizes[][3] = {{65535, 1, 1}, {1, 65535, 1}, {21845, 1, 3}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Image ramp = blank_image(sizes[i][0], sizes[i][1], COLOUR_GREY, 8);
        for (size_t at = 0; at < image_pixels(&ramp); at++)
            ramp.samples[at] = 1 + at * 255 / image_pixels(&ramp);
        Scene scene;
        scene_open(&scene, ramp, 0);
        scene.plan.scale = sizes[i][2];
        Travel *travel = open_travel(&scene.plan);
        assert_ends_are_exact(travel, &scene.plan);
        // A pixel's trip at most, so the ramp is still a ramp.
        const Image *frame = travel_draw(travel, 1 << 14);
        for (size_t at = 0, count = MAX(frame->width, frame->height); at < count; at++)
            REQUIRE(abs(frame->samples[at] - (int)(1 + at * 255 / count)) <= 26);
        travel_free(travel);
        scene_close(&scene);
    }
}

enum { SQUARE = 16 };

// Red on a blue that has a grain.
static Image square_at(uint32_t width, uint32_t height, uint32_t left, uint32_t top) {
    Image image = blank_image(width, height, COLOUR_RGB, 8);
    uint8_t *pixel = image.samples;
    for (uint32_t y = 0, blues = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++, pixel += 3)
            if (x - left < SQUARE && y - top < SQUARE)
                pixel[0] = 255;
            else
                pixel[2] = 200 + blues++ * 37 % 56;
    return image;
}

TEST(a_red_square_crosses_whole_and_leaves_no_ghost) {
    // The size, then the square's corner at each end. The tall one has many rows to a group.
    static const uint32_t cases[][6] = {
        {96, 32, 4, 8, 76, 8}, {64, 64, 48, 0, 0, 48}, {20, 1400, 2, 0, 2, 1384}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t *c = cases[i];
        Scene scene;
        scene_open(&scene, square_at(c[0], c[1], c[2], c[3]), 0);
        image_free(&scene.end);
        scene.end = square_at(c[0], c[1], c[4], c[5]);
        scene.plan.origins = NULL;
        Travel *travel = open_travel(&scene.plan);
        for (uint32_t quarter = 1; quarter < 4; quarter++) {
            const Image *frame = travel_draw(travel, quarter * (MOMENT_END / 4));
            uint32_t left = (c[2] * (4 - quarter) + c[4] * quarter) / 4;
            uint32_t top = (c[3] * (4 - quarter) + c[5] * quarter) / 4, inside = 0, outside = 0;
            for (uint32_t at = 0; at < image_pixels(frame); at++)
                if (frame->samples[3 * at])
                    ++*(at % c[0] - left < SQUARE && at / c[0] - top < SQUARE ? &inside : &outside);
            assert_int_equal(inside, SQUARE * SQUARE);
            assert_in_range(outside, 0, SQUARE * SQUARE / 2);
        }
        travel_free(travel);
        scene_close(&scene);
    }
}

// Threads draw bands of rows, and find their travellers by bundle.
TEST(no_traveller_is_lost_between_bands) {
    enum { ROWS = 600, STEPS = 37 };
    Image start = blank_image(3, ROWS, COLOUR_GREY, 8), end = blank_image(3, ROWS, COLOUR_GREY, 8);
    uint8_t movable[3 * ROWS];
    memset(movable, 1, sizeof movable);
    start.samples[1] = end.samples[3 * ROWS - 2] = 255;
    for (uint32_t scale = 1; scale <= 3; scale += 2) {
        Travel *travel = open_travel(&(TravelPlan){&start, &end, movable, .scale = scale});
        for (uint32_t step = 1; step < ROWS - 1; step += step < STEPS * 4 ? 5 : STEPS) {
            const Image *frame = travel_draw(travel, ease_moment(EASE_LINEAR, step, ROWS - 1));
            for (uint32_t y = step * scale; y < (step + 1) * scale; y++)
                assert_int_equal(colour_at(frame, scale + scale / 2, y).r, 65535);
        }
        travel_free(travel);
    }
    image_free(&start);
    image_free(&end);
}

static uint64_t total_squares(const Match *match) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < match->starts[SHADE_COUNT]; i++)
        sum += trip_squared_length((Trip){match->from[i], match->to[i]});
    return sum;
}

// Of the trips that the origins give.
static uint64_t own_squares(const Scene *scene) {
    uint64_t sum = 0;
    for (uint32_t i = 0, width = scene->start.width; i < image_pixels(&scene->start); i++)
        sum += trip_squared_length((Trip){place_at(scene->origins[i], width), place_at(i, width)});
    return sum;
}

// The halves of a grainy picture change sides, and each is shuffled on the way.
TEST(nearly_equal_colours_move_together) {
    enum { SIDE = 64, HALF = SIDE / 2 };
    Image start = blank_image(SIDE, SIDE, COLOUR_GREY, 8),
          end = blank_image(SIDE, SIDE, COLOUR_GREY, 8);
    uint8_t movable[SIDE * SIDE];
    memset(movable, 1, sizeof movable);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        bool light = i % SIDE < HALF;
        start.samples[i] = (light ? 230 : 20) + i * 7 % 4;
        end.samples[i] = (light ? 20 : 230) + i / SIDE % 4;
    }
    Match *match = match_create(&(TravelPlan){&start, &end, movable, .scale = 1}, &error);
    SUCCEED(match);
    assert_int_equal(match->starts[SHADE_COUNT], SIDE * SIDE);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        assert_int_equal(match->to[i].x, match->from[i].x ^ HALF);
        assert_int_equal(match->to[i].y, match->from[i].y);
    }
    match_free(match);
    image_free(&start);
    image_free(&end);
}

TEST(matching_uses_each_place_once_and_changes_no_colour_much) {
    Scene scene;
    scene_open(&scene, random_image(150, 120, (Format){COLOUR_RGB, 8, 0, false}, 5), 11);
    Match *match = match_create(&scene.plan, &error);
    SUCCEED(match);
    uint8_t *uses = zeroed(image_pixels(&scene.start), 2);
    for (uint32_t i = 0; i < match->starts[SHADE_COUNT]; i++) {
        uint32_t from = place_index(match->from[i], 150), to = place_index(match->to[i], 150);
        uses[2 * from]++, uses[2 * to + 1]++;
        Rgba a = nth_colour(&scene.start, from), b = nth_colour(&scene.end, to);
        assert_in_range(abs(a.r + 2 * a.g + a.b - b.r - 2 * b.g - b.b) / 4, 0, 65535 / 10 + 1);
        assert_in_range(abs(a.r - a.b - b.r + b.b) / 2, 0, 65535 / 10 + 1);
    }
    for (size_t i = 0; i < 2 * image_pixels(&scene.start); i++)
        assert_int_equal(uses[i], scene.movable[i / 2]);
    assert_true(total_squares(match) < own_squares(&scene) / 4);
    free(uses);
    match_free(match);
    scene_close(&scene);
}

TEST(matching_never_lengthens_short_trips) {
    Scene scene;
    scene_open(&scene, random_image(150, 120, (Format){COLOUR_RGB, 8, 0, false}, 6), 0);
    for (uint32_t i = 0; i < 150 * 120; i++) scene.origins[i] = i ^ 1;
    image_free(&scene.end);
    SUCCEED(image_permute(&scene.start, scene.origins, &scene.end, &error));
    Match *match = match_create(&scene.plan, &error);
    SUCCEED(match);
    assert_in_range(total_squares(match), 1, own_squares(&scene));
    match_free(match);
    scene_close(&scene);
}

// In small noise a shade has few pixels, so trips are long and the middle is crowded. Left so, the
// borders would be empty, and filled with long runs of the nearest colour.
TEST(a_crowd_is_spread_over_the_frame) {
    enum { SIDE = 48 };
    Scene scene;
    scene_open(&scene, random_image(SIDE, SIDE, (Format){COLOUR_RGB, 8, 0, false}, 7), 0);
    Travel *travel = open_travel(&scene.plan);
    const Image *frame = travel_draw(travel, MOMENT_END / 2);
    uint32_t changes = 0;
    for (uint32_t i = 1; i < SIDE; i++)
        changes += !same_colour(colour_at(frame, i, 2), colour_at(frame, i - 1, 2)) +
                   !same_colour(colour_at(frame, 2, i), colour_at(frame, 2, i - 1));
    assert_in_range(changes, SIDE + 1, 2 * SIDE);
    travel_free(travel);
    scene_close(&scene);
}

TEST(a_picture_flows_into_a_shape_without_holes) {
    Image disc = disc_image(40);
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        // Every other one is too wide for the canvas.
        Image image = random_image(i % 2 ? 60 : 30, i % 2 ? 15 : 30, formats[i], i), start, end;
        SUCCEED(shape_pour(&image, &disc, true, &end, &error));
        SUCCEED(shape_centre(&image, end.width, end.height, &start, &error));
        TravelPlan plan = {&start, &end, .scale = 1};
        Travel *travel = open_travel(&plan);
        assert_ends_are_exact(travel, &plan);
        const Image *frame = travel_draw(travel, MOMENT_END / 2);
        for (size_t at = 0; at < image_pixels(frame); at++)
            if (nth_colour(&start, at).a && nth_colour(&end, at).a)
                REQUIRE(nth_colour(frame, at).a);
        if (i % 2) assert_int_equal(nth_colour(frame, 0).a, 0);
        travel_free(travel);
        image_free(&image);
        image_free(&start);
        image_free(&end);
    }
    image_free(&disc);
}

int main(void) { return run_listed(NULL, NULL); }
