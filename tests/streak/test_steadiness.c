// What a clip needs: noise, a passing subject or a small step in an option changes little.
#include "trail.h"

#include "base/maths.h"

#include <math.h>

enum { WIDTH = 320, HEIGHT = 240, PIXELS = WIDTH * HEIGHT, JUMP = 20 };

typedef struct {
    uint8_t greys[PIXELS];
} Frame;

static Frame scene, before, after;

static pixsort_array array_of(const Frame *frame) {
    return (pixsort_array){
        .samples = frame->greys, .width = WIDTH, .height = HEIGHT, .channels = 1};
}

// Hills with a fine grain, and if there is `noise`, up to that many levels of it either way.
static void shoot(uint32_t noise, uint64_t take) {
    Random grain = {1}, sensor = {take};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            scene.greys[y * WIDTH + x] =
                (uint8_t)(120 + 45 * sin(x / 13.0 + 2 * sin(y / 29.0)) +
                          45 * sin(hypot(x - 90, y - 150) / 11) + random_below(&grain, 16) +
                          random_below(&sensor, 2 * noise + 1) - noise);
}

static void sort(Frame *result, Streaks streaks, double angle, uint64_t seed) {
    const pixsort_array array = array_of(&scene);
    uint32_t *origins =
        streaked(&array, &(SortOptions){.streaks = &streaks, .angle = angle, .seed = seed});
    for (uint32_t i = 0; i < PIXELS; i++) result->greys[i] = scene.greys[origins[i]];
    free(origins);
}

static uint32_t count_jumps(void) {
    uint32_t jumps = 0;
    for (uint32_t i = 0; i < PIXELS; i++) jumps += abs(before.greys[i] - after.greys[i]) > JUMP;
    return jumps;
}

static uint32_t flicker(pixsort_paths paths) {
    const Streaks streaks = {.paths = paths, .darkest = 0.25, .lightest = 0.8};
    uint32_t jumps = 0;
    for (uint64_t take = 0; take <= 8; take++) {
        before = after;
        shoot(1, take);
        sort(&after, streaks, 0, 0);
        if (take) jumps += count_jumps();
    }
    return jumps;
}

TEST(flow_flickers_less_than_rows_on_a_fixed_camera) {
    const uint32_t flow = flicker(PIXSORT_PATHS_FLOW), rows = flicker(PIXSORT_PATHS_LINES);
    CHECK(2 * flow <= rows, "%u pixels jumped in flow, and %u in rows", flow, rows);
}

static void add_chequered_disc(int x, int y, int radius) {
    for (int v = 0; v < 2 * radius; v++)
        for (int u = 0; u < 2 * radius; u++)
            if (hypot(u - radius, v - radius) < radius)
                scene.greys[(y - radius + v) * WIDTH + x - radius + u] =
                    (u / 8 + v / 8) % 2 ? 70 : 200;
}

TEST(flow_changes_little_and_only_near_a_moving_subject) {
    enum { RADIUS = 24, SPEED = 3, REACH = 30, TAKES = 40 };
    const Streaks streaks = {.paths = PIXSORT_PATHS_FLOW, .darkest = 0.25, .lightest = 0.8};
    uint32_t outside = 0, distant = 0;
    for (int take = 0; take <= TAKES; take++) {
        const int x = WIDTH / 3 + SPEED * take, y = HEIGHT / 2;
        before = after;
        shoot(0, 0);
        add_chequered_disc(x, y, RADIUS);
        sort(&after, streaks, 0, 0);
        for (int i = 0; i < PIXELS && take; i++) {
            if (abs(before.greys[i] - after.greys[i]) <= JUMP) continue;
            const int row = i / WIDTH;
            const double gap = hypot(i % WIDTH - x, row - y) - RADIUS - SPEED;
            outside += gap > 0;
            distant += gap > REACH;
        }
    }
    CHECK(outside / TAKES < PIXELS / 120, "%u still pixels jumped in a frame", outside / TAKES);
    CHECK(distant < outside / 10, "%u of %u jumps were far from the subject", distant, outside);
}

// Each way in which chance cuts or chooses segments.
static const Streaks chancy[] = {{.lightest = 1, .break_random = 30},
                                 {.lightest = 1, .break_waves = 30},
                                 {.lightest = 1, .max_length = 50},
                                 {.darkest = 0.25, .lightest = 0.8, .unsorted = 50}};

// How many pixels another seed changes. It leaves the first seed's picture in `before`.
static uint32_t reseed(Streaks streaks, double angle) {
    sort(&before, streaks, angle, 0);
    sort(&after, streaks, angle, 1);
    return count_jumps();
}

// Steps cross each axis and diagonal, land on each, and lie between them.
TEST(a_small_turn_changes_far_less_than_another_seed) {
    static const double steps[][2] = {{-0.01, 0.01}, {-0.01, 0}, {20, 20.02}};
    shoot(0, 0);
    for (size_t k = 0; k < COUNT_OF(chancy); k++) {
        for (int angle = 0; angle < 360; angle += 45) {
            for (size_t s = 0; s < COUNT_OF(steps); s++) {
                const uint32_t all = reseed(chancy[k], angle + steps[s][0]);
                sort(&after, chancy[k], angle + steps[s][1], 0);
                // There are a quarter more lines just on an axis or a diagonal than beside it.
                CHECK(count_jumps() < all / (steps[s][1] ? 6 : 2), "kind %zu at %g: %u of %u", k,
                      angle + steps[s][1], count_jumps(), all);
            }
        }
    }
}

// The picture is moved too. Only the streaks that meet its border may then differ.
TEST(chance_goes_along_with_the_centre) {
    enum { SHIFT = 3, MARGIN = 60 };
    for (uint32_t paths = PIXSORT_PATHS_CIRCLES; paths <= PIXSORT_PATHS_RAYS; paths++) {
        for (size_t k = 0; k <= COUNT_OF(chancy); k++) {
            Streaks streaks = k < COUNT_OF(chancy) ? chancy[k] : (Streaks){.lightest = 1};
            if (k == COUNT_OF(chancy) && paths == PIXSORT_PATHS_RAYS) continue; // they all meet it
            streaks.paths = paths;
            streaks.centre_x = streaks.centre_y = 0.49;
            shoot(0, 0);
            sort(&before, streaks, 0, 0);
            memmove(scene.greys + SHIFT, scene.greys, PIXELS - SHIFT);
            streaks.centre_x += SHIFT / (WIDTH - 1.0);
            sort(&after, streaks, 0, 0);
            uint32_t changed = 0;
            for (uint32_t y = MARGIN; y < HEIGHT - MARGIN; y++)
                for (uint32_t i = y * WIDTH + MARGIN; i < (y + 1) * WIDTH - MARGIN; i++)
                    changed += abs(before.greys[i] - after.greys[i + SHIFT]) > JUMP;
            CHECK(changed < PIXELS / 200, "paths %u, kind %zu: %u changed", paths, k, changed);
        }
    }
}

TEST(a_step_in_any_other_number_changes_far_less_than_another_seed) {
    static const Streaks steps[][2] = {
        {{.lightest = 1, .break_random = 40}, {.lightest = 1, .break_random = 41}},
        {{.lightest = 1, .break_waves = 69}, {.lightest = 1, .break_waves = 70}},
        {{.lightest = 1, .max_length = 40}, {.lightest = 1, .max_length = 41}},
        {{.lightest = 0.7, .unsorted = 50}, {.lightest = 0.7, .unsorted = 51}},
        {{.lightest = 0.7, .unsorted = 50}, {.lightest = 0.704, .unsorted = 50}},
        {{.lightest = 0.8, .by_rank = true, .unsorted = 50},
         {.lightest = 0.81, .by_rank = true, .unsorted = 50}},
        {{.lightest = 1, .break_edges = 0.1, .unsorted = 50},
         {.lightest = 1, .break_edges = 0.104, .unsorted = 50}}};
    shoot(0, 0);
    for (uint32_t paths = 0; paths <= PIXSORT_PATHS_FLOW; paths++) {
        for (size_t s = 0; s < COUNT_OF(steps); s++) {
            Streaks from = steps[s][0], to = steps[s][1];
            from.paths = to.paths = paths;
            from.centre_x = from.centre_y = to.centre_x = to.centre_y = 0.5;
            const uint32_t all = reseed(from, 30);
            sort(&after, to, 30, 0);
            CHECK(count_jumps() < all / 3, "paths %u, step %zu: %u of %u", paths, s, count_jumps(),
                  all);
        }
    }
}

TEST(a_line_s_labels_are_its_own_and_rise_by_one_a_column) {
    static const double angles[] = {0, 0.001, 10, 45, 44.999, 135, 170, 180, 200, -30};
    const pixsort_array array = array_of(&scene);
    for (size_t a = 0; a < COUNT_OF(angles); a++) {
        Trail trail;
        const SortOptions options = {.angle = angles[a], .streaks = &(Streaks){0}};
        trail_walk(&trail, &array, &options, NULL, false);
        uint32_t *labels = zeroed(PIXELS, sizeof *labels);
        trail.paths.kind->label(&trail.paths, trail.places, PIXELS, labels);
        for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
            const uint32_t first = route->first;
            for (uint32_t i = first; i < first + route->count; i++)
                REQUIRE(
                    labels[i] - labels[first] ==
                    (uint32_t)abs((int)(trail.places[i] % WIDTH - trail.places[first] % WIDTH)));
            for (const Route *other = trail.routes; other < route; other++)
                REQUIRE(labels[first] - labels[other->first] + WIDTH > 2 * WIDTH);
        }
        free(labels);
        trail_free(&trail);
    }
}

int main(void) { return run_listed(NULL, NULL); }
