// The neighbourhoods over which local means are taken, as the kernels want them.
#include "lib/sort/schedule.h"

enum { MAX_AREA_BITS = 21 }; // a box this large sums 10-bit keys in 31 bits

// Past the image, a box finds nothing more, or with wrapped edges, the same pixels again. A point
// of the rings' lattice may lie past the image itself.
static int32_t limit_extent(int32_t extent, int32_t side, pixsort_edges edges, WindowKind kind) {
    int32_t most = edges == PIXSORT_EDGES_WRAP ? side / 2 : side - 1;
    if (kind == WINDOW_RINGS)
        most = edges == PIXSORT_EDGES_WRAP ? MAX(most, CORE_RADIUS) : most + RING_PITCH;
    return MIN(extent, most);
}

static void add_box(Window *window, WindowBounds bounds, Box *boxes, Box box) {
    Blur *blur = &window->blur;
    if (!box.weight) return;
    // With dark edges, what lies past the image still counts, as black.
    blur->whole_weight += box.weight * ((2LL * box.x + 1) * (2LL * box.y + 1) - 1);
    blur->centre_weight += box.weight;
    box.x = limit_extent(box.x, bounds.width, bounds.edges, window->kind);
    box.y = limit_extent(box.y, bounds.height, bounds.edges, window->kind);
    uint64_t area = (uint64_t)MIN(2 * box.x + 1, bounds.width + 1) *
                    (uint64_t)MIN(2 * box.y + 1, bounds.height + 1);
    blur->dropped_bits =
        MAX(blur->dropped_bits, MAX(ceil_log2(area), MAX_AREA_BITS) - MAX_AREA_BITS);
    boxes[blur->box_count++] = box;
}

Window window_boxes(WindowBounds bounds, uint32_t radius) {
    Window window = {.kind = WINDOW_BOXES};
    int32_t whole = (int32_t)(radius / RADIUS_UNIT), part = (int32_t)(radius % RADIUS_UNIT);
    if (whole) add_box(&window, bounds, window.boxes.at, (Box){RADIUS_UNIT - part, whole, whole});
    add_box(&window, bounds, window.boxes.at, (Box){part, whole + 1, whole + 1});
    return window;
}

Window window_square(WindowBounds bounds, uint32_t radius) {
    // A square would lap a narrower image, and its wrapped border would mislead the polish.
    if (radius > MAX_SQUARE_RADIUS * RADIUS_UNIT ||
        MIN(bounds.width, bounds.height) <= 2 * MAX_SQUARE_RADIUS)
        return window_boxes(bounds, radius);
    int32_t steps = (int32_t)divide_up(radius, RADIUS_UNIT / SQUARE_WEIGHT) - 1;
    return (Window){WINDOW_SQUARE, .square = {steps / SQUARE_WEIGHT, steps % SQUARE_WEIGHT + 1}};
}

// Three squares, one on another. Epoch after epoch with one wide square would raise stripes about
// as wide as itself, and these three cancel one another's.
static Window window_mound(WindowBounds bounds, uint32_t radius) {
    static const struct {
        int32_t weight;
        uint32_t sixteenths; // of the radius
    } tiers[FEW_BOXES] = {{6, 9}, {3, 16}, {1, 24}};
    Window window = {.kind = WINDOW_BOXES};
    for (size_t i = 0; i < FEW_BOXES; i++) {
        int32_t extent =
            (int32_t)divide_up((uint64_t)radius * tiers[i].sixteenths, 16 * RADIUS_UNIT);
        add_box(&window, bounds, window.boxes.at, (Box){tiers[i].weight, extent, extent});
    }
    return window;
}

static void keep_centre(Window *window) {
    window->blur.whole_weight += window->blur.centre_weight;
    window->blur.centre_weight = 0;
}

Window window_shrinking(const Schedule *schedule, uint32_t radius) {
    WindowBounds bounds = schedule->bounds;
    int32_t spacing = (int32_t)schedule->shrinking.spacing;
    bool lonely = spacing > 1 && radius < (uint32_t)spacing * RADIUS_UNIT;
    Window window = lonely                      ? window_boxes(bounds, radius)
                    : schedule->shrinking.mound ? window_mound(bounds, radius)
                                                : window_square(bounds, radius);
    // A faint wider box gives a goal to a pixel that has no close neighbour.
    if (lonely) add_box(&window, bounds, window.boxes.at, (Box){RADIUS_UNIT / 4, spacing, spacing});
    // Without their centres, the last two pixels of a ramp have one goal, and the ramp folds.
    if (grid_is_line(&schedule->grid)) keep_centre(&window);
    return window;
}

// A cross whose arms extend `arm` and are 0.54 of that wide has the area of a disc of that radius.
static int32_t arm_width(int32_t arm) { return (arm * 54 + 30) / 100; }

static int64_t cross_area(int32_t arm) {
    int64_t length = 2LL * arm + 1, width = 2LL * arm_width(arm) + 1;
    return 2 * length * width - width * width;
}

Window window_rings(WindowBounds bounds, uint32_t radius, Box boxes[RING_BOXES]) {
    enum { SHORTEST_ARM = 5 };                            // whose cross covers the core's square
    const uint64_t unit = 1ULL << (RING_FINER_BITS + 16); // of weight, as rings.cl has it
    const int64_t core_area = (2LL * CORE_RADIUS + 1) * (2 * CORE_RADIUS + 1);
    Window window = {.kind = WINDOW_RINGS};
    int32_t outer_weight = 0;
    // Interpolating spreads the weight outward, so the crosses stop half a pitch short.
    for (int32_t arm = (int32_t)radius - RING_PITCH / 2, inner = 0; arm >= SHORTEST_ARM;
         arm = inner) {
        inner = arm * 2 / 3;
        // Over a ring, the mean of 1 / d² is near one over the product of its two radii, each of
        // which is the root of an area over pi. The roots have eight bits after the point.
        int64_t hole = inner >= SHORTEST_ARM ? cross_area(inner) : core_area;
        uint64_t roots = (uint64_t)integer_sqrt((uint64_t)cross_area(arm) << 16) *
                         integer_sqrt((uint64_t)hole << 16);
        int32_t weight = (int32_t)((RING_SCALE * unit << 16) / (roots * 113 / 355 + (1U << 16)));
        int32_t width = arm_width(arm);
        add_box(&window, bounds, boxes, (Box){weight - outer_weight, arm, width});
        add_box(&window, bounds, boxes, (Box){weight - outer_weight, width, arm});
        add_box(&window, bounds, boxes, (Box){outer_weight - weight, width, width});
        outer_weight = weight;
    }
    add_box(&window, bounds, boxes,
            (Box){(int32_t)(RING_FLOOR * unit) - outer_weight, CORE_RADIUS, CORE_RADIUS});
    keep_centre(&window); // for the kernel to take out
    return window;
}

// Vectors take their means by running sums, along the rows and then the columns.

enum { CHUNKS_BY_RADIUS = 384 }; // over the radius

// A wide window's means hardly differ along the lesser axes, so those are left out, unless a later
// epoch builds on them.
static uint32_t chunks_of(const Scheduled *next, uint32_t axes) {
    uint32_t all = axes / CHUNK_AXES;
    if (!next->radius || next->averaged) return all;
    return MIN(MAX(CHUNKS_BY_RADIUS / next->radius, 1), all);
}

// Past the grid, a window finds nothing more, or with wrapped edges, the same items again.
static Square extent_along(uint32_t radius, int32_t side, bool wraps) {
    int32_t eighths = (int32_t)divide_up(radius, RADIUS_UNIT / SQUARE_WEIGHT);
    int32_t most = wraps ? (side - 1) / 2 : side - 1;
    if (eighths / SQUARE_WEIGHT >= most) return (Square){most, 0};
    return (Square){eighths / SQUARE_WEIGHT, eighths % SQUARE_WEIGHT};
}

// What a pin weighs beyond any other item: half of its window, but all of them no more than the
// items that move. The limits keep a row's sum and its ring's within 31 bits.
static uint32_t pin_weight(const Schedule *schedule, uint64_t area) {
    enum { MOST_EACH = 1 << 12, MOST_IN_ALL = 1 << 15 };
    uint32_t pins = schedule->shrinking.pins;
    return pins ? MIN(MIN(area / 2, MOST_EACH), MIN(schedule->movable, MOST_IN_ALL) / pins) : 0;
}

static void write_sweeps(const Schedule *schedule, uint32_t radius, uint32_t chunks,
                         VectorStep steps[2]) {
    enum {
        EXACT_AREA_BITS = 12, // with 14 bits of a coordinate and 4 of the ring's weight, 30
        LEAST_STRETCH = 16,
    };
    const int32_t sides[] = {schedule->grid.width, schedule->grid.height};
    // An item with no close neighbour still needs a goal.
    if (schedule->shrinking.spacing > 1)
        radius = MAX(radius, schedule->shrinking.spacing * RADIUS_UNIT);
    uint64_t area = 1;
    for (int i = 0; i < 2; i++) {
        Square square = extent_along(radius, sides[i], schedule->kernels.wrap);
        area *= (uint64_t)MIN(2 * square.whole + 3, sides[i]);
        // Without their centres, the last two items of a row have one goal, and the row folds.
        Sweep sweep = {square, .chunks = chunks,
                       .centre_less = grid_is_line(&schedule->grid)
                                          ? 0
                                          : (int32_t)schedule->shrinking.centre_less,
                       .stretch = MAX(2 * square.whole, LEAST_STRETCH)};
        steps[i] = (VectorStep){i ? VECTOR_COLUMNS : VECTOR_ROWS, chunks, {.sweep = sweep}};
    }
    uint32_t added = pin_weight(schedule, area);
    steps[0].as.sweep.held_weight = steps[1].as.sweep.held_weight = 1 + (int32_t)added;
    area += (uint64_t)added * schedule->shrinking.pins;
    steps[0].as.sweep.dropped_bits = steps[1].as.sweep.dropped_bits =
        MAX(ceil_log2(area), EXACT_AREA_BITS) - EXACT_AREA_BITS;
}

uint32_t vector_steps_of(const Schedule *schedule, const Scheduled *next, uint32_t axes,
                         VectorStep steps[MOST_VECTOR_STEPS]) {
    uint32_t chunks = chunks_of(next, axes), count = 0;
    if (next->window.kind != WINDOW_NONE) {
        write_sweeps(schedule, next->radius, chunks, steps);
        steps[1].as.sweep.memory = MEMORY_ONE - MEMORY_ONE / (int32_t)MAX(next->averaged, 1);
        count = 2;
    }
    steps[count] = next->step.kind == STEP_NEAR
                       ? (VectorStep){VECTOR_NEAR, chunks, {.near = next->step.as.near}}
                       : (VectorStep){VECTOR_POLISH, chunks, {.polish = next->step.as.polish}};
    return count + 1;
}
