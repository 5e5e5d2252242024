// Rectangles, and other shapes of level and upright edges, fitted to a count.
#include "lib/cells/layout.h"

#include "images.h"

#include <math.h>

typedef struct {
    double left, top, right, bottom;
} Box;

static double overlap(double from, double to, size_t pixel) {
    return fmax(fmin(to, pixel + 1.) - fmax(from, pixel), 0);
}

// In white on black, or in black on transparency. The boxes do not overlap.
static Image draw_boxes(uint32_t width, uint32_t height, const Box *boxes, size_t count,
                        bool by_alpha) {
    Image image = blank_image(width, height, COLOUR_GREY_ALPHA, 8);
    for (size_t i = 0; i < image_pixels(&image); i++) {
        double cover = 0;
        for (const Box *box = boxes; box < boxes + count; box++)
            cover += overlap(box->left, box->right, i % width) *
                     overlap(box->top, box->bottom, i / width);
        image.samples[2 * i + 1] = 255;
        image.samples[2 * i + by_alpha] = lround(255 * cover);
    }
    return image;
}

static bool is_inside(const Area *area, int64_t x, int64_t y) {
    const Plane *plane = &area->plane;
    return x >= 0 && y >= 0 && x < plane->width && y < plane->height &&
           plane->bytes[y * plane->stride + x] >= area->least;
}

static Area fit(const Image *shape, size_t count, Box *bounds) {
    Area area;
    Error error;
    REQUIRE(area_find(shape, &area, &error) && area_scale_to(&area, count, &error));
    *bounds = (Box){INFINITY, INFINITY, 0, 0};
    for (uint32_t y = 0; y < area.plane.height; y++)
        for (uint32_t x = 0; x < area.plane.width; x++) {
            if (!is_inside(&area, x, y)) continue;
            *bounds =
                (Box){MIN(bounds->left, x), MIN(bounds->top, y), MAX(bounds->right, x + 1), y + 1};
            count--;
        }
    assert_int_equal(count, 0);
    return area;
}

static uint32_t any_size(Random *random, uint32_t bits) {
    return 1 + random_below(random, 2U << random_below(random, bits));
}

static bool has_near_sides(size_t count, double ratio) {
    for (size_t width = 1; width <= count; width++)
        if (count % width == 0 && fabs(log((double)width * width / count / ratio)) < .019)
            return true;
    return false;
}

static void check_rectangle(const Image *shape, Box drawn, size_t count) {
    Box box;
    Area area = fit(shape, count, &box);
    size_t width = box.right - box.left, height = box.bottom - box.top;
    for (size_t i = 0; i < count; i++)
        CHECK(is_inside(&area, box.left + i % width, (size_t)box.top + i / width),
              "%zu in %ux%u leave a gap at %zu", count, shape->width, shape->height, i);
    double ratio = (drawn.right - drawn.left) / (drawn.bottom - drawn.top),
           scale = width / (drawn.right - drawn.left);
    assert_true(width * height - count < MIN(width, height));
    assert_true(width * height == count || !has_near_sides(count, ratio));
    // The shorter side is within a hundredth and a pixel of the true one.
    double shorter = ratio < 1 ? width : height, wanted = sqrt(count * fmin(ratio, 1 / ratio));
    CHECK(fabs(shorter - wanted) <= wanted / 100 + 1, "%zu at %g make %zux%zu", count, ratio, width,
          height);
    assert_true(fabs(box.left - scale * drawn.left) <= .501 &&
                fabs(area.plane.width - scale * shape->width) <= 1.001);
    area_free(&area);
}

TEST(a_rectangle_lacks_only_the_end_of_its_last_row) {
    static const uint32_t primes[] = {2, 3, 7, 97, 1009, 10007, 65537};
    Random random = {1};
    for (uint32_t round = 0; round < 1500; round++) {
        uint32_t width = any_size(&random, 7), height = any_size(&random, 7), margins[4] = {0};
        for (size_t i = 0; round % 3 && i < 4; i++)
            margins[i] = random_below(&random, 2 + (i % 2 ? height : width) / 2);
        Box box = {margins[0], margins[1], margins[0] + width, margins[1] + height};
        Image shape =
            draw_boxes(box.right + margins[2], box.bottom + margins[3], &box, 1, round % 2);
        check_rectangle(&shape, box,
                        round % 5 == 0   ? primes[round % COUNT_OF(primes)]
                        : round % 5 == 1 ? any_size(&random, 8) * any_size(&random, 8)
                                         : any_size(&random, 16));
        image_free(&shape);
    }
}

TEST(an_antialiased_rectangle_is_one_too) {
    Random random = {2};
    for (uint32_t round = 0; round < 200; round++) {
        double cuts[4];
        for (size_t i = 0; i < 4; i++) cuts[i] = .05 + random_below(&random, 10) / 10.;
        Box box = {2 + cuts[0], 3 + cuts[1], 40 + cuts[2], 25 + cuts[3]};
        Image shape = draw_boxes(44, 30, &box, 1, round % 2);
        check_rectangle(
            &shape, (Box){lround(box.left), lround(box.top), lround(box.right), lround(box.bottom)},
            any_size(&random, 15));
        image_free(&shape);
    }
}

static size_t count_corners(const Area *area) {
    size_t corners = 0;
    for (int64_t y = 0; y <= area->plane.height; y++)
        for (int64_t x = 0; x <= area->plane.width; x++)
            corners += is_inside(area, x - 1, y - 1) ^ is_inside(area, x, y - 1) ^
                       is_inside(area, x - 1, y) ^ is_inside(area, x, y);
    return corners;
}

TEST(an_l_and_a_frame_keep_their_corners_and_gain_one_step) {
    static const Box l[] = {{5, 5, 20, 30}, {5, 30, 45, 45}},
                     frame[] = {{0, 0, 50, 9}, {0, 9, 9, 41}, {41, 9, 50, 41}, {0, 41, 50, 50}};
    Random random = {3};
    size_t rounded = 0; // those that no near proportions suit, which go to the filter
    for (uint32_t round = 0; round < 200; round++) {
        Image shape = round % 2 ? draw_boxes(50, 50, l, COUNT_OF(l), false)
                                : draw_boxes(50, 50, frame, COUNT_OF(frame), true);
        Box box;
        size_t count = 1000 + random_below(&random, 30000), corners = round % 2 ? 6 : 8;
        Area area = fit(&shape, count, &box);
        rounded += count_corners(&area) > corners + 2;
        assert_true(fabs(log((box.right - box.left) / (box.bottom - box.top))) < .06);
        area_free(&area);
        image_free(&shape);
    }
    assert_in_range(rounded, 0, 10);
}

TEST(curves_slopes_and_faint_parts_are_left_to_the_filter) {
    static const Box stairs[] = {{1, 0, 19, 1}, {0, 1, 20, 20}},
                     hairline[] = {{0, 0, 10, 20}, {10, 8, 20, 10}};
    Image shapes[] = {disc_image(9), disc_image(200), draw_boxes(20, 20, stairs, 2, false),
                      draw_boxes(20, 20, hairline, 2, false),
                      draw_boxes(20, 20, hairline, 1, false)};
    // A blur that peaks just inside the outline.
    shapes[4].samples[2 * (10 * 20 + 15)] = 130;
    for (size_t i = 0; i < 4; i++)
        shapes[4].samples[2 * (10 * 20 + 15 + (i / 2 ? 20 : 1) * (i % 2 ? 1 : -1))] = 70;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Area area;
        Plane scaled;
        Error error;
        REQUIRE(area_find(&shapes[i], &area, &error));
        REQUIRE(rectilinear_scale(&area, i == 3 ? 2 : 5000, &scaled, &error));
        assert_null(scaled.bytes);
        area_free(&area);
        image_free(&shapes[i]);
    }
}

int main(void) { return run_listed(NULL, NULL); }
