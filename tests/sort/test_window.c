// The weights of windows: how near they are to their definitions, and that their sums fit.
#include "check.h"
#include "reference.h"

#include <math.h>

static const WindowBounds ROOMY = {8192, 8192, PIXSORT_EDGES_NEUTRAL};

TEST(small_discs_add_up_to_under_ten_bits_and_are_exact_to_radius_three) {
    for (int radius = 1; radius <= MAX_DIRECT_RADIUS; radius++) {
        int sum = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int weight = reference_disc(radius, DISC_SCALE).at[abs(dy)][abs(dx)],
                    squared = dx * dx + dy * dy;
                sum += weight;
                assert_int_equal(weight > 0, squared > 0 && squared <= radius * radius);
                if (weight && radius <= 3) assert_int_equal(weight * (squared + 1), DISC_SCALE);
            }
        }
        assert_in_range(sum, 1, (1 << 10) - 1);
    }
}

TEST(a_box_weighs_its_outermost_ring_by_the_fraction) {
    for (int radius = 1; radius <= 5 * RADIUS_UNIT; radius++) {
        Window window = window_boxes(ROOMY, (uint32_t)radius);
        Square square = window_square(ROOMY, (uint32_t)radius).square;
        int64_t sum = 0;
        for (int dy = -7; dy <= 7; dy++) {
            for (int dx = -7; dx <= 7; dx++) {
                int ring = MAX(abs(dx), abs(dy)), left = radius - (ring - 1) * RADIUS_UNIT;
                int64_t weight = reference_box_weight(window.blur, window.boxes.at, dx, dy);
                assert_int_equal(reference_square_weight(square, dx, dy), (weight + 1) / 2);
                assert_int_equal(weight, ring ? MIN(MAX(left, 0), RADIUS_UNIT) : 0);
                sum += weight;
            }
        }
        assert_int_equal(window.blur.whole_weight, sum);
    }
}

static double true_weight(int radius, int dx, int dy) {
    int squared = dx * dx + dy * dy;
    return squared && squared <= radius * radius ? 1.0 / (squared + 1) : 0;
}

// The weight at (dx, dy) from a pixel that lies `phase` past a point of the lattice.
static double rings_weight(Blur blur, const Box *boxes, Point phase, int dx, int dy) {
    if (!dx && !dy) return 0;
    double weight = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = corner % 2 * RING_PITCH - phase.x, y = corner / 2 * RING_PITCH - phase.y;
        double share = (1 - abs(x) / (double)RING_PITCH) * (1 - abs(y) / (double)RING_PITCH);
        weight += share * (double)reference_box_weight(blur, boxes, dx - x, dy - y);
    }
    weight /= 1 << (RING_FINER_BITS + 16);
    if (dx * dx + dy * dy > CORE_RADIUS * CORE_RADIUS) return weight;
    return weight + reference_disc(CORE_RADIUS, RING_SCALE).at[abs(dy)][abs(dx)] - RING_FLOOR;
}

// Both windows are scaled to a sum of one. The figures are means over pixels of every phase, or for
// a large disc, where it makes no difference, those of one.
static void check_disc(int radius) {
    Box boxes[RING_BOXES];
    Blur blur = window_rings(ROOMY, (uint32_t)radius, boxes).blur;
    int side = 2 * (radius + RING_PITCH) + 1, phases = radius <= 50 ? RING_PITCH * RING_PITCH : 1;
    double *weights = zeroed((size_t)side * (size_t)side, sizeof *weights), misplaced = 0,
           error = 0;
    for (int phase = 0; phase < phases; phase++) {
        double sum = 0, true_sum = 0, spread = 0, true_spread = 0;
        Point at = {(phase + 1) % RING_PITCH, (phase / RING_PITCH + 1) % RING_PITCH};
        for (int i = 0; i < side * side; i++) {
            int dx = i % side - side / 2, dy = i / side - side / 2;
            sum += weights[i] = rings_weight(blur, boxes, at, dx, dy);
            true_sum += true_weight(radius, dx, dy);
            assert_true(weights[i] >= 0);
        }
        for (int i = 0; i < side * side; i++) {
            int dx = i % side - side / 2, dy = i / side - side / 2;
            double got = weights[i] / sum, wanted = true_weight(radius, dx, dy) / true_sum;
            misplaced += fabs(got - wanted) / 2 / phases;
            spread += got * hypot(dx, dy);
            true_spread += wanted * hypot(dx, dy);
        }
        error += (spread / true_spread - 1) / phases;
    }
    free(weights);
    print_message("radius %d: %u boxes, %.1f%% of the weight misplaced, mean distance %+.1f%%\n",
                  radius, blur.box_count, 100 * misplaced, 100 * error);
    assert_true(misplaced < 0.12);
    assert_true(fabs(error) < 0.06);
}

TEST(large_discs_are_near_the_true_weights) {
    static const int RADII[] = {7, 8, 9, 10, 13, 20, 50, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(RADII); i++) check_disc(RADII[i]);
}

static void check_sums_fit(WindowBounds bounds, Window window, const Box *boxes) {
    Blur blur = window.blur;
    bool wraps = bounds.edges == PIXSORT_EDGES_WRAP;
    double magnitude = 0;
    int64_t centre = 0;
    for (uint32_t i = 0; i < blur.box_count; i++) {
        Box box = boxes[i];
        assert_true(box.x >= 0 && box.y >= 0);
        double across = 2.0 * box.x + 1, down = 2.0 * box.y + 1;
        double area =
            wraps ? across * down : fmin(across, bounds.width) * fmin(down, bounds.height);
        CHECK(area * (KEY_MAX >> blur.dropped_bits) < 0x1p31, "a box sums %.0f pixels", area);
        magnitude += fabs((double)box.weight) * area * KEY_MAX;
        centre += box.weight;
    }
    assert_true(magnitude + (double)blur.whole_weight * KEY_MAX < 0x1p62);
    assert_true(blur.whole_weight > 0);
    assert_int_equal(centre, window.kind == WINDOW_RINGS ? RING_FLOOR << (RING_FINER_BITS + 16)
                                                         : blur.centre_weight);
    // With the core's, the rings' totals must fit 31 bits.
    if (window.kind == WINDOW_RINGS)
        assert_true((blur.whole_weight / 65536 + (1 << (11 + RING_FINER_BITS))) * KEY_MAX <
                    INT32_MAX);
}

TEST(every_radius_fits_its_boxes_and_its_sums) {
    static const int32_t SIZES[][2] = {
        {1, 1}, {2, 7}, {2048, 2048}, {11585, 11585}, {PIXSORT_MAX_SIDE, 2048}};
    uint32_t most = 0;
    for (uint32_t radius = 1; radius <= PIXSORT_MAX_RADIUS; radius++) {
        // Sizes and edges take turns; their counts share no factor.
        const int32_t *size = SIZES[radius % COUNT_OF(SIZES)];
        WindowBounds bounds = {size[0], size[1], (pixsort_edges)(radius % 3)};
        Window window = window_boxes(bounds, radius * RADIUS_UNIT - radius % 7);
        assert_in_range(window.blur.box_count, 1, FEW_BOXES - 1);
        check_sums_fit(bounds, window, window.boxes.at);
        if (radius <= MAX_DIRECT_RADIUS) continue;
        Box boxes[2 * RING_BOXES]; // room to notice an excess
        window = window_rings(bounds, radius, boxes);
        most = MAX(most, window.blur.box_count);
        check_sums_fit(bounds, window, boxes);
    }
    print_message("a disc has at most %u boxes\n", most);
    assert_in_range(most, 1, RING_BOXES);
}

TEST(bits_are_dropped_only_from_boxes_of_millions) {
    assert_int_equal(window_boxes(ROOMY, 700 * RADIUS_UNIT).blur.dropped_bits, 0);
    assert_int_equal(window_boxes(ROOMY, 750 * RADIUS_UNIT).blur.dropped_bits, 1);
    WindowBounds small = {1000, 1000, PIXSORT_EDGES_NEUTRAL};
    assert_int_equal(window_boxes(small, PIXSORT_MAX_RADIUS * RADIUS_UNIT).blur.dropped_bits, 0);
}

TEST(the_polish_measures_distance_within_four_per_cent) {
    for (int i = 1; i < 32 * 32 * 32; i++) {
        Shade apart = {{i % 32, i / 32 % 32, i / 1024}};
        double exact = hypot(hypot(apart.channel[0], apart.channel[1]), apart.channel[2]);
        double ratio = (double)reference_polish_distance(apart, (Shade){0}) / 16 / exact;
        CHECK(fabs(ratio - 1) < 0.04, "%d: %.3f of the true distance", i, ratio);
    }
}

int main(void) { return run_listed(NULL, NULL); }
