#include "lib/motion/melt.h"

#include "base/parallel.h"
#include "images.h"

// Shuffles all but every fifth place.
static uint32_t *shuffled(uint32_t count, uint64_t seed) {
    uint32_t *origins = zeroed(count, sizeof *origins);
    Random random = {seed};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(&random, i + 1);
        other = i % 5 == 4 ? i : other - (other % 5 == 4);
        origins[i] = origins[other];
        origins[other] = i;
    }
    return origins;
}

static void assert_between(const uint32_t *origins, const uint32_t *start, const uint32_t *end,
                           uint32_t count) {
    bool *is_taken = zeroed(count, sizeof *is_taken);
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(origins[i] < count && !is_taken[origins[i]]);
        REQUIRE(origin_in(start, i) != end[i] || origins[i] == end[i]);
        is_taken[origins[i]] = true;
    }
    free(is_taken);
}

// The mean difference of a channel, in 8 bits.
static double distance(const Image *image, const uint32_t *a, const uint32_t *b) {
    double sum = 0;
    for (uint32_t i = 0; i < image_pixels(image); i++) {
        Rgba p, q;
        image_read(image, origin_in(a, i), 1, &p);
        image_read(image, origin_in(b, i), 1, &q);
        sum += abs(p.r - q.r) + abs(p.g - q.g) + abs(p.b - q.b) + abs(p.a - q.a);
    }
    return sum / (4 * 257) / (double)image_pixels(image);
}

TEST(a_melt_of_any_format_and_size_is_a_permutation_that_meets_its_ends) {
    static const uint32_t sizes[][2] = {{1, 1}, {2, 1}, {1, 70}, {70, 1}, {37, 29}};
    Error error;
    for (size_t f = 0; f < FORMAT_COUNT; f++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++) {
            Image image = random_image(sizes[s][0], sizes[s][1], formats[f], f);
            uint32_t count = image_pixels(&image);
            uint32_t *start = f % 2 ? shuffled(count, 1) : NULL, *end = shuffled(count, 2);
            Melt *melt = melt_create(&image, start, end, &error);
            REQUIRE(melt);
            for (uint32_t third = 0; third <= 3; third++)
                assert_between(melt_arrange(melt, MOMENT_END / 3 * third), start, end, count);
            REQUIRE(distance(&image, melt_arrange(melt, 0), start) < 1);
            // Two colours that tie along an axis may fall differently at the end.
            REQUIRE(distance(&image, melt_arrange(melt, MOMENT_END), end) <=
                    distance(&image, start, end) / 8);
            melt_free(melt);
            free(start);
            free(end);
            image_free(&image);
        }
}

TEST(a_melt_depends_on_neither_the_threads_nor_the_frames_before) {
    enum { SIDE = 200, COUNT = SIDE * SIDE };
    Error error;
    Image image = random_image(SIDE, SIDE, (Format){COLOUR_RGBA, .depth = 16}, 1);
    uint32_t *end = shuffled(COUNT, 1);
    parallel_set_threads(5);
    Melt *many = melt_create(&image, NULL, end, &error);
    REQUIRE(many);
    melt_arrange(many, MOMENT_END / 5);
    const uint32_t *origins = melt_arrange(many, MOMENT_END / 2);
    parallel_set_threads(1);
    Melt *one = melt_create(&image, NULL, end, &error);
    REQUIRE(one);
    assert_memory_equal(origins, melt_arrange(one, MOMENT_END / 2), COUNT * sizeof *origins);
    parallel_set_threads(0);
    melt_free(one);
    melt_free(many);
    free(end);
    image_free(&image);
}

// A disc and its ground trade sides. Each is one colour, so its places all want the same.
TEST(flat_colours_turn_by_degrees) {
    enum { SIDE = 96, COUNT = SIDE * SIDE, STEPS = 30 };
    Error error;
    Image image = disc_image(SIDE);
    uint32_t end[COUNT], before[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) before[i] = i, end[i] = (i + COUNT / 2) % COUNT;
    Melt *melt = melt_create(&image, NULL, end, &error);
    REQUIRE(melt);
    for (uint32_t step = 1; step <= STEPS; step++) {
        const uint32_t *origins = melt_arrange(melt, MOMENT_END / STEPS * step);
        REQUIRE(distance(&image, before, origins) < distance(&image, NULL, end) * 3 / STEPS);
        memcpy(before, origins, sizeof before);
    }
    melt_free(melt);
    image_free(&image);
}

enum { PLACES = 5000 };

// Gives the count of pixels that have arrived, and sets that of those at a third place.
static uint32_t dissolve_to(const Dissolve *dissolve, uint32_t moment, uint32_t *astray) {
    Error error;
    uint32_t *origins = dissolve_arrange(dissolve, moment, &error), arrived = 0;
    REQUIRE(origins);
    assert_between(origins, dissolve->before, dissolve->after, PLACES);
    *astray = 0;
    for (uint32_t i = 0; i < PLACES; i++) {
        if (origins[i] == origin_in(dissolve->before, i)) continue;
        ++*(origins[i] == dissolve->after[i] ? &arrived : astray);
    }
    free(origins);
    return arrived;
}

TEST(a_dissolve_makes_its_share_of_long_cycles_and_of_swaps) {
    enum { STEPS = 8 };
    uint32_t *before = shuffled(PLACES, 1), *mixed = shuffled(PLACES, 2), swapped[PLACES], astray;
    for (uint32_t i = 0; i < PLACES; i++) swapped[i] = before[i ^ 1];
    const Dissolve dissolves[] = {{before, mixed, PLACES, false},
                                  {NULL, mixed, PLACES, false},
                                  {before, swapped, PLACES, true}};
    for (size_t i = 0; i < COUNT_OF(dissolves); i++) {
        double all = dissolve_to(&dissolves[i], MOMENT_END, &astray);
        REQUIRE(!astray && all > PLACES / 2.);
        for (uint32_t step = 0; step < STEPS; step++) {
            uint32_t arrived = dissolve_to(&dissolves[i], MOMENT_END / STEPS * step, &astray);
            REQUIRE(fabs(arrived / all - (double)step / STEPS) < .03 && astray < 20);
        }
    }
    dissolve_to(&(Dissolve){before, mixed, PLACES, true}, MOMENT_END / 2, &astray);
    assert_int_equal(astray, 0);
    free(before);
    free(mixed);
}

int main(void) { return run_listed(NULL, NULL); }
