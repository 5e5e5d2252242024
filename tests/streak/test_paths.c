#include "trail.h"

#include "base/maths.h"

#include <math.h>

enum { WIDTH = 200, HEIGHT = 150, PIXELS = WIDTH * HEIGHT };

static uint8_t samples[2 * UINT16_MAX];

static pixsort_array grey(uint32_t width, uint32_t height) {
    return (pixsort_array){.samples = samples, .width = width, .height = height, .channels = 1};
}

static void walk(Trail *trail, pixsort_paths kind, double angle) {
    pixsort_array array = grey(WIDTH, HEIGHT);
    Streaks streaks = {.paths = kind, .centre_x = 0.4, .centre_y = 0.6};
    trail_walk(trail, &array, &(SortOptions){.angle = angle, .streaks = &streaks}, NULL, false);
}

// From the centre.
static double x_of(const Trail *trail, uint32_t i) {
    return (int32_t)(trail->places[i] % WIDTH) - trail->paths.centre_x;
}

static double y_of(const Trail *trail, uint32_t i) {
    int32_t y = (int32_t)(trail->places[i] / WIDTH);
    return y - trail->paths.centre_y;
}

static double step_to(const Trail *trail, uint32_t i) {
    return fmax(fabs(x_of(trail, i) - x_of(trail, i - 1)),
                fabs(y_of(trail, i) - y_of(trail, i - 1)));
}

static void check_cover(pixsort_array array, const SortOptions *options, const uint8_t *loose) {
    Trail trail;
    trail_walk(&trail, &array, options, loose, true);
    uint32_t pixels = array.width * array.height, *visits = zeroed(pixels + 1, sizeof *visits);
    for (uint32_t i = 0; i < trail.place_count; i++) {
        REQUIRE(trail.places[i] <= pixels);
        visits[trail.places[i]]++;
    }
    for (uint32_t i = 0; i < pixels; i++)
        CHECK(visits[i] == 1, "pixel %u of %ux%u is on %u paths of kind %u at %g, about %d,%d", i,
              array.width, array.height, visits[i], options->streaks->paths, options->angle,
              trail.paths.centre_x, trail.paths.centre_y);
    free(visits);
    trail_free(&trail);
}

TEST(each_pixel_is_on_one_path) {
    static uint8_t loose[PIXELS];
    Random random = {1};
    for (size_t i = 0; i < PIXELS; i++) samples[i] = (uint8_t)random_next(&random);
    for (size_t i = 0; i < PIXELS; i++) loose[i] = random_below(&random, 20) > 0;
    for (uint32_t round = 0; round < 1200; round++) {
        Streaks streaks = {.paths = round % 4,
                           .centre_x = random_below(&random, 31) / 10.0 - 1,
                           .centre_y = random_below(&random, 31) / 10.0 - 1};
        if (round % 3) streaks.centre_x = random_below(&random, 11) / 10.0;
        if (round % 3) streaks.centre_y = random_below(&random, 11) / 10.0;
        // Half the angles are at or just beside an axis or a diagonal.
        double angle =
            round % 8 ? random_below(&random, 720000) / 1000.0 - 360
                      : 45.0 * random_below(&random, 8) + random_below(&random, 3) / 1000.0 - 0.001;
        uint32_t width = 1 + random_below(&random, random_below(&random, 4) ? 70 : 3);
        uint32_t height = 1 + random_below(&random, random_below(&random, 4) ? 70 : 3);
        SortOptions options = {.seed = round, .angle = angle, .streaks = &streaks};
        check_cover(grey(width, height), &options, round % 5 ? loose : NULL);
    }
}

TEST(the_longest_sides_are_covered_from_the_farthest_centres) {
    for (uint32_t kind = 0; kind <= PIXSORT_PATHS_FLOW; kind++) {
        Streaks streaks = {.paths = kind, .centre_x = -1, .centre_y = 2};
        SortOptions options = {.angle = kind % 2 ? 0 : -44.999, .streaks = &streaks};
        check_cover(grey(UINT16_MAX, 2), &options, NULL);
        check_cover(grey(1, UINT16_MAX), &options, NULL);
        check_cover(grey(10, 10000), &options, NULL); // too narrow for a stroke to cross
    }
}

TEST(lines_are_straight_and_unbroken_and_go_the_way_asked) {
    static const double angles[] = {0, 1, 22.5, 44, 45, 46, 90, 100, 135, 180, 200, 270, -30, -89};
    for (size_t a = 0; a < COUNT_OF(angles); a++) {
        Trail trail;
        walk(&trail, PIXSORT_PATHS_LINES, angles[a]);
        double c = cos(angles[a] * M_PI / 180), s = sin(angles[a] * M_PI / 180);
        for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
            for (uint32_t first = route->first, i = first + 1; i < first + route->count; i++) {
                double x = x_of(&trail, i), y = y_of(&trail, i);
                REQUIRE(fabs((y - y_of(&trail, first)) * c - (x - x_of(&trail, first)) * s) < 1.51);
                REQUIRE((x - x_of(&trail, i - 1)) * c + (y - y_of(&trail, i - 1)) * s > 0);
                REQUIRE(step_to(&trail, i) == 1);
            }
        }
        trail_free(&trail);
    }
}

// Lines that all changed rows in the same columns would show those columns as bands.
TEST(shallow_lines_change_rows_evenly_in_all_columns) {
    Trail trail;
    walk(&trail, PIXSORT_PATHS_LINES, 4);
    uint32_t entered[WIDTH] = {0};
    for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
        uint32_t lowest = trail.places[route->first] / WIDTH;
        for (uint32_t i = route->first; i < route->first + route->count; i++) {
            entered[trail.places[i] % WIDTH] += trail.places[i] / WIDTH > lowest;
            lowest = MAX(lowest, trail.places[i] / WIDTH);
        }
    }
    for (size_t x = 1; x < WIDTH; x++) assert_in_range(entered[x], 0, HEIGHT / 6);
    trail_free(&trail);
}

TEST(circles_are_round_and_clockwise_and_break_only_at_the_border) {
    Trail trail;
    walk(&trail, PIXSORT_PATHS_CIRCLES, 0);
    for (const Route *route = trail.routes + 1; route < trail.routes + trail.route_count; route++) {
        double least = INFINITY, most = 0;
        REQUIRE(route->closed);
        for (uint32_t i = route->first; i < route->first + route->count; i++) {
            if (trail.places[i] == PIXELS) continue;
            double x = x_of(&trail, i), y = y_of(&trail, i);
            least = fmin(least, hypot(x, y));
            most = fmax(most, hypot(x, y));
            if (i == route->first || trail.places[i - 1] == PIXELS) continue;
            REQUIRE(x_of(&trail, i - 1) * y - y_of(&trail, i - 1) * x > -most);
            REQUIRE(step_to(&trail, i) <= 2);
        }
        REQUIRE(most - least < 1.51);
        REQUIRE(least > 58 || route->count > 5 * least);
    }
    trail_free(&trail);
}

TEST(rays_go_straight_out_to_the_border) {
    Trail trail;
    walk(&trail, PIXSORT_PATHS_RAYS, 0);
    for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
        uint32_t last = route->first + route->count - 1, place = trail.places[last];
        REQUIRE(place % WIDTH % (WIDTH - 1) == 0 || place / WIDTH % (HEIGHT - 1) == 0);
        double x = x_of(&trail, last), y = y_of(&trail, last);
        for (uint32_t i = route->first + 1; i <= last; i++) {
            REQUIRE(fabs(x_of(&trail, i) * y - y_of(&trail, i) * x) < 4 * hypot(x, y));
            REQUIRE(hypot(x_of(&trail, i), y_of(&trail, i)) >
                    hypot(x_of(&trail, i - 1), y_of(&trail, i - 1)));
            REQUIRE(step_to(&trail, i) == 1);
        }
    }
    trail_free(&trail);
}

// A ray that began far out would begin with its darkest pixel there, and show as a scratch.
TEST(unbroken_rays_begin_near_the_centre) {
    Trail trail;
    pixsort_array array = grey(WIDTH, HEIGHT);
    Streaks streaks = {.paths = PIXSORT_PATHS_RAYS, .centre_x = 0.5, .centre_y = 0.5};
    trail_walk(&trail, &array, &(SortOptions){.streaks = &streaks}, NULL, true);
    uint32_t late = 0;
    for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++)
        late += hypot(x_of(&trail, route->first), y_of(&trail, route->first)) > HEIGHT / 3.0;
    assert_in_range(late, 0, trail.route_count / 8);
    trail_free(&trail);
}

TEST(flow_follows_contours_in_long_strokes) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            samples[y * WIDTH + x] =
                (uint8_t)(128 + 100 * sin(hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0) / 3));
    Trail trail;
    walk(&trail, PIXSORT_PATHS_FLOW, 0);
    double drift = 0;
    for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
        uint32_t first = route->first, last = first + route->count - 1;
        assert_in_range(route->count, 12, PIXELS);
        drift += fabs(hypot(x_of(&trail, last), y_of(&trail, last)) -
                      hypot(x_of(&trail, first), y_of(&trail, first)));
    }
    REQUIRE(drift < 0.05 * PIXELS);
    assert_in_range(PIXELS / trail.route_count, 22, PIXELS);
    trail_free(&trail);
}

// Strokes that ran a few degrees off would chop a straight edge into steps.
TEST(flow_runs_along_clear_stripes_at_any_slant) {
    for (int angle = 0; angle < 180; angle += 7) {
        const double c = cos(angle * M_PI / 180), s = sin(angle * M_PI / 180);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                samples[y * WIDTH + x] = (uint8_t)(128 + 100 * sin((y * c - x * s) / 3));
        Trail trail;
        walk(&trail, PIXSORT_PATHS_FLOW, 0);
        double along = 0, across = 0;
        for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
            const uint32_t first = route->first, last = first + route->count - 1;
            const double x = x_of(&trail, last) - x_of(&trail, first);
            const double y = y_of(&trail, last) - y_of(&trail, first);
            along += fabs(x * c + y * s);
            across += fabs(y * c - x * s);
        }
        CHECK(across < along * tan(4 * M_PI / 180), "at %d degrees, %g across in %g", angle, across,
              along);
        trail_free(&trail);
    }
}

int main(void) { return run_listed(NULL, NULL); }
