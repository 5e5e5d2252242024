// The geometry of passes: what the kernels rely on to have no race, and to miss no pixel.
#include "check.h"
#include "lib/sort/schedule.h"
#include "reference.h"

static const uint32_t SIDES[] = {1, 2, 3, 4, 5, 7, 8, 9, 16, 21, 100, 4096, PIXSORT_MAX_SIDE};

static void check_side(uint32_t side, int32_t shift, uint32_t extent, const uint32_t *masks) {
    uint32_t all = 0, block = 1;
    for (size_t i = 0; i < CLIQUE_CELLS; i++) all |= masks[i];
    while (block <= all) block *= 2;
    assert_true(shift >= 0);
    assert_in_range(extent, side + (uint32_t)shift, side + (uint32_t)shift + block - 1);
    assert_int_equal(extent % block, 0);
}

static void check_clique(const Near *near, uint32_t width, uint32_t height) {
    uint32_t leaders = 0;
    for (size_t a = 0; a < CLIQUE_CELLS; a++) {
        assert_int_equal(near->mask_x[a] || near->mask_y[a], a != 0);
        leaders += !(near->mask_x[a] & near->pivots_x) && !(near->mask_y[a] & near->pivots_y);
        for (size_t b = 0; b < CLIQUE_CELLS; b++) {
            assert_int_equal(near->mask_x[a ^ b], near->mask_x[a] ^ near->mask_x[b]);
            assert_int_equal(near->mask_y[a ^ b], near->mask_y[a] ^ near->mask_y[b]);
        }
    }
    // One leader among the masks means that the pivots tell all eight cells apart.
    assert_int_equal(leaders, 1);
    assert_int_equal(__builtin_popcount(near->pivots_x) + __builtin_popcount(near->pivots_y),
                     CLIQUE_BITS);
    check_side(width, near->shift_x, near->extent_x, near->mask_x);
    check_side(height, near->shift_y, near->extent_y, near->mask_y);
}

TEST(cliques_tile_any_image) {
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(SIDES) * COUNT_OF(SIDES); i++) {
        uint32_t width = SIDES[i % COUNT_OF(SIDES)], height = SIDES[i / COUNT_OF(SIDES)];
        Grid grid = grid_of_size(width, height);
        for (uint32_t turn = 0; turn < 200; turn++) {
            bool wrap = turn % 2;
            Near near = pairing_on_grid(&random, &grid, turn / 10, wrap);
            check_clique(&near, width, height);
            assert_in_range(near.roll_x, 0, wrap ? width - 1 : 0);
            assert_in_range(near.roll_y, 0, wrap ? height - 1 : 0);
        }
    }
}

TEST(cliques_tile_any_curve) {
    Random random = {2};
    for (uint32_t count = 2; count <= PIXSORT_MAX_CELLS; count += 1 + count / 5) {
        for (uint32_t bits = 0; bits < 32; bits++) {
            Near near = pairing_on_curve(&random, 7, count, bits);
            check_clique(&near, count, 1);
            assert_int_equal(near.extent_y, 1);
        }
    }
}

TEST(a_far_pass_leaves_out_one_pixel_or_under_a_fiftieth) {
    Random random = {3};
    for (uint32_t count = 2; count <= PIXSORT_MAX_CELLS; count += 1 + count / 3000) {
        Far far = pairing_far(&random, count);
        uint64_t paired = (uint64_t)(far.runs.count / 2 * 2) << far.run_bits;
        assert_in_range(paired, count - MAX(count / 50, 1), count);
        assert_true(far.rotation < count);
        assert_true(far.runs.count <= 1ULL << far.runs.bits);
    }
}

static Resident launch_at(uint32_t side, uint32_t radius, uint64_t seed, uint32_t launch,
                          uint32_t launches) {
    Schedule schedule = {.grid = grid_of_size(side, side),
                         .seed = seed,
                         .passes = launches * RESIDENT_PASSES,
                         .clique_rounds = RESIDENT_PASSES,
                         .fixed.radius = radius};
    schedule.grid.has_flats = seed % 2;
    Random random = random_for(seed, launch);
    return pairing_resident(&schedule, &random, launch * RESIDENT_PASSES);
}

TEST(every_row_lies_in_a_gutter_about_as_often) {
    enum { LAUNCHES = 12, RADIUS = MAX_DIRECT_RADIUS, PITCH = RESIDENT_HEIGHT + RADIUS };
    for (uint64_t seed = 0; seed < 50; seed++) {
        int times[PITCH] = {0};
        for (uint32_t launch = 0; launch < LAUNCHES; launch++) {
            int top = launch_at(500, RADIUS, seed, launch, LAUNCHES).top;
            for (int y = 0; y < PITCH; y++) times[y] += (y - top) % PITCH >= RESIDENT_HEIGHT;
        }
        for (int y = 0; y < PITCH; y++) assert_in_range(times[y], 1, 3);
    }
}

TEST(resident_tiles_cover_every_side_and_none_begins_past_it) {
    for (uint32_t side = 1; side <= PIXSORT_MAX_SIDE; side += 1 + side / 500) {
        uint32_t radius = 1 + side % MAX_DIRECT_RADIUS;
        uint32_t pitch_x = RESIDENT_WIDTH + radius, pitch_y = RESIDENT_HEIGHT + radius;
        Resident tiles = launch_at(side, radius, side, side % 7, 7);
        assert_in_range(-tiles.left, 0, pitch_x - 1);
        assert_in_range(-tiles.top, 0, pitch_y - 1);
        assert_in_range(tiles.across * pitch_x + (uint32_t)tiles.left - side, 0, pitch_x - 1);
        assert_in_range(tiles.down * pitch_y + (uint32_t)tiles.top - side, 0, pitch_y - 1);
        for (size_t pass = 0; pass < RESIDENT_PASSES; pass++) {
            assert_in_range(tiles.masks[pass] >> MASK_Y_SHIFT, 1, RESIDENT_HEIGHT - 1);
            assert_in_range(tiles.masks[pass] % (1 << MASK_Y_SHIFT), 0, RESIDENT_WIDTH - 1);
        }
    }
}

// The manual gives these shares, for a megapixel.
TEST(resident_tiles_offer_most_pixels_a_partner) {
    enum { SIDE = 1024, LAUNCHES = 200, SAMPLES = 2000 };
    static const int PERCENT[MAX_DIRECT_RADIUS] = {93, 89, 85, 82, 78, 75};
    const Reference image = {.width = SIDE, .height = SIDE};
    Random random = {7};
    for (int radius = 1; radius <= MAX_DIRECT_RADIUS; radius++) {
        int offered = 0;
        for (uint32_t launch = 0; launch < LAUNCHES; launch++) {
            Resident tiles = launch_at(SIDE, (uint32_t)radius, 0, launch, LAUNCHES);
            for (int i = 0; i < SAMPLES; i++) {
                Point at = {(int)random_below(&random, SIDE), (int)random_below(&random, SIDE)}, to;
                offered += 2 * (reference_resident_partner(&tiles, 0, radius, at, &to) &&
                                reference_contains(&image, to));
            }
        }
        assert_in_range(offered * 1000LL / (LAUNCHES * SAMPLES), PERCENT[radius - 1] * 10 - 5,
                        PERCENT[radius - 1] * 10 + 5);
    }
}

TEST(the_shuffle_pairs_any_run_with_any_other) {
    enum { COUNT = 200, EACH = 60 };
    static uint32_t meetings[COUNT][COUNT];
    Random random = {4};
    for (uint32_t pass = 0; pass < EACH * (COUNT - 1); pass++) {
        Shuffle shuffle = pairing_shuffle(&random, COUNT);
        for (uint32_t i = 0; i < COUNT; i++)
            meetings[reference_shuffle(&shuffle, i)][reference_shuffle(&shuffle, i ^ 1)]++;
    }
    for (size_t a = 0; a < COUNT; a++)
        for (size_t b = 0; b < a; b++) CHECK(meetings[a][b] > 0, "%zu never met %zu", a, b);
}

// Marks the pixels that are paired in `reached`.
static void check_lattice(const Reference *image, const Polish *polish, bool *reached) {
    static const Point NEARBY[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    size_t count = (size_t)image->width * (size_t)image->height;
    uint32_t *owners = zeroed(count, sizeof *owners);
    for (uint32_t point = 0; point < polish->columns * polish->rows; point++) {
        Point pair[2];
        if (!reference_polish_pair(image, polish, (int)(point % polish->columns),
                                   (int)(point / polish->columns), pair))
            continue;
        for (size_t i = 0; i < 2; i++) {
            size_t index = reference_index(image, pair[i]);
            assert_int_equal(owners[index], 0);
            owners[index] = point + 1;
            reached[index] = true;
            for (size_t k = 0; k < COUNT_OF(NEARBY); k++) {
                Point next = reference_polish_neighbour(image, pair[i], NEARBY[k].x, NEARBY[k].y);
                if (!reference_contains(image, next)) continue;
                uint32_t owner = owners[reference_index(image, next)];
                CHECK(!owner || owner == point + 1, "%dx%d, step (%d, %d): pairs touch at (%d, %d)",
                      image->width, image->height, polish->step_x, polish->step_y, next.x, next.y);
            }
        }
    }
    free(owners);
}

TEST(polishing_pairs_never_touch_and_reach_every_pixel) {
    enum { MOST = 14 };
    Random random = {5};
    for (int size = 1; size < MOST * MOST; size++) {
        for (int wrap = 0; wrap < 2; wrap++) {
            Reference image = {.width = 1 + size % MOST,
                               .height = 1 + size / MOST,
                               .edges = wrap ? PIXSORT_EDGES_WRAP : PIXSORT_EDGES_NEUTRAL};
            Grid grid = grid_of_size((uint32_t)image.width, (uint32_t)image.height);
            bool reached[MOST * MOST] = {0};
            for (int turn = 0; turn < 300; turn++) {
                Polish polish = pairing_polish(&random, &grid, wrap);
                check_lattice(&image, &polish, reached);
            }
            for (int i = 0; i < image.width * image.height; i++)
                CHECK(reached[i], "%dx%d: pixel %d is never paired", image.width, image.height, i);
        }
    }
}

int main(void) { return run_listed(NULL, NULL); }
