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

TEST(a_mirror_covers_the_top_row_and_leaves_few_columns_unpaired) {
    Random random = {6};
    for (uint32_t width = 4 * MIRROR_BAND; width <= PIXSORT_MAX_SIDE; width += 1 + width / 500) {
        Grid grid = grid_of_size(width, 100);
        Mirror mirror = pairing_mirror(&random, &grid);
        assert_true(mirror.first_axis - MIRROR_BAND <= 0 && mirror.first_axis + MIRROR_BAND > 0);
        assert_in_range(abs(mirror.shift), 0, width / 8);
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
