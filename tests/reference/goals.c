// A pixel's goal is the weighted mean of its neighbours, or its own shade if it has none.
#include "reference.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t channel[3], weight;
} Total;

static void add(Total *total, const Pixel *pixel, int64_t weight, int coarseness) {
    if (!pixel->present) return;
    for (int c = 0; c < 3; c++) {
        int value = pixel->shade.channel[c];
        total->channel[c] += weight * (value - (value & (coarseness - 1)));
    }
    total->weight += weight;
}

DiscWeights reference_disc(int radius, int scale) {
    DiscWeights disc = {0};
    for (int dy = 0; dy <= radius; dy++) {
        for (int dx = 0; dx <= radius; dx++) {
            int squared = dx * dx + dy * dy;
            if (squared > 0 && squared <= radius * radius)
                disc.at[dy][dx] = (int)lround((double)scale / (squared + 1));
        }
    }
    return disc;
}

// Exact, as no product here has more than 42 significant bits.
static Shade scaled(Total total, double factor) {
    Shade shade;
    for (int c = 0; c < 3; c++) shade.channel[c] = (int)lround((double)total.channel[c] * factor);
    return shade;
}

int reference_square_weight(Square square, int dx, int dy) {
    int ring = MAX(abs(dx), abs(dy));
    return !ring                      ? 0
           : ring <= square.whole     ? SQUARE_WEIGHT
           : ring == square.whole + 1 ? square.part
                                      : 0;
}

// One quadrant of a window that extends this far each way.
typedef struct {
    Point extent;
    int64_t *weights;
} Quadrant;

static int64_t *weight_at(Quadrant window, int dx, int dy) {
    return &window.weights[abs(dy) * (window.extent.x + 1) + abs(dx)];
}

static Quadrant quadrant_of(Point extent) {
    return (Quadrant){extent, reference_allocate((size_t)(extent.x + 1) * (size_t)(extent.y + 1),
                                                 sizeof(int64_t))};
}

// `less` is taken from each weight of the disc.
static Quadrant small_window(const Window *window, int radius, int less) {
    bool square = window->kind == WINDOW_SQUARE;
    int extent = square ? window->square.whole + 1 : radius;
    Quadrant quadrant = quadrant_of((Point){extent, extent});
    DiscWeights disc =
        reference_disc(radius, window->kind == WINDOW_RINGS ? RING_SCALE : DISC_SCALE);
    for (int dy = 0; dy <= extent; dy++)
        for (int dx = 0; dx <= extent; dx++)
            *weight_at(quadrant, dx, dy) = square ? reference_square_weight(window->square, dx, dy)
                                                  : MAX(disc.at[dy][dx] - less, 0);
    return quadrant;
}

static Total small_total(const Reference *sort, Point at, Quadrant window) {
    Total total = {0};
    for (int dy = -window.extent.y; dy <= window.extent.y; dy++)
        for (int dx = -window.extent.x; dx <= window.extent.x; dx++)
            add(&total, reference_look(sort, (Point){at.x + dx, at.y + dy}),
                *weight_at(window, dx, dy), 1);
    return total;
}

// A small window's mean is defined with the reciprocal of the weight rounded to 22 bits.
static Shade small_mean(Total total) {
    return scaled(total, round(0x1p22 / (double)total.weight) / 0x1p22);
}

Shade reference_disc_mean(const DiscWeights *disc, Shade totals) {
    Total total = {{totals.channel[0], totals.channel[1], totals.channel[2]}, 0};
    for (int dy = -MAX_DIRECT_RADIUS; dy <= MAX_DIRECT_RADIUS; dy++)
        for (int dx = -MAX_DIRECT_RADIUS; dx <= MAX_DIRECT_RADIUS; dx++)
            total.weight += disc->at[abs(dy)][abs(dx)];
    return small_mean(total);
}

int64_t reference_box_weight(Blur blur, const Box *boxes, int dx, int dy) {
    int64_t weight = dx == 0 && dy == 0 ? -(int64_t)blur.centre_weight : 0;
    for (uint32_t i = 0; i < blur.box_count; i++)
        if (abs(dx) <= boxes[i].x && abs(dy) <= boxes[i].y) weight += boxes[i].weight;
    return weight;
}

static Quadrant box_window(Blur blur, const Box *boxes) {
    Point extent = {0, 0};
    for (uint32_t i = 0; i < blur.box_count; i++)
        extent = (Point){MAX(extent.x, boxes[i].x), MAX(extent.y, boxes[i].y)};
    Quadrant quadrant = quadrant_of(extent);
    for (int dy = 0; dy <= extent.y; dy++)
        for (int dx = 0; dx <= extent.x; dx++)
            *weight_at(quadrant, dx, dy) = reference_box_weight(blur, boxes, dx, dy);
    return quadrant;
}

static Total box_total(const Reference *sort, Point at, Blur blur, Quadrant window) {
    Point low = {at.x - window.extent.x, at.y - window.extent.y};
    Point high = {at.x + window.extent.x, at.y + window.extent.y};
    if (sort->edges != PIXSORT_EDGES_WRAP) {
        low = (Point){MAX(low.x, 0), MAX(low.y, 0)};
        high = (Point){MIN(high.x, sort->width - 1), MIN(high.y, sort->height - 1)};
    }
    Total total = {0};
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++)
            add(&total, reference_look(sort, (Point){x, y}), *weight_at(window, x - at.x, y - at.y),
                1 << blur.dropped_bits);
    add(&total, &sort->outside, blur.whole_weight - total.weight, 1);
    return total;
}

// The other means are defined with the reciprocal of the weight rounded down to 32 bits.
static Shade large_mean(Total total) {
    return scaled(total, floor(UINT32_MAX / (double)total.weight) / 0x1p32);
}

// The totals over boxes are first halved until the weight fits 16 bits.
static Shade box_mean(Total total) {
    while (total.weight >= 1 << 16) {
        for (int c = 0; c < 3; c++) total.channel[c] /= 2;
        total.weight /= 2;
    }
    return large_mean(total);
}

static int64_t between(int64_t a, int64_t b, int step) {
    return a + (int64_t)floor((double)(b - a) / RING_PITCH) * step;
}

static Total total_between(Total a, Total b, int step) {
    for (int c = 0; c < 3; c++) a.channel[c] = between(a.channel[c], b.channel[c], step);
    a.weight = between(a.weight, b.weight, step);
    return a;
}

typedef struct {
    Blur blur;
    Quadrant window;
    int across;
    Total *points; // each is summed at first need
    bool *known;
} Lattice;

static Total lattice_point(const Reference *sort, const Lattice *lattice, int column, int row) {
    int index = row * lattice->across + column;
    Total *total = &lattice->points[index];
    if (!lattice->known[index]) {
        *total = box_total(sort, (Point){column * RING_PITCH, row * RING_PITCH}, lattice->blur,
                           lattice->window);
        for (int c = 0; c < 3; c++) total->channel[c] /= 65536;
        total->weight /= 65536;
        lattice->known[index] = true;
    }
    return *total;
}

// The core's total, and the rings' from the four points around, less the pixel's own part in those.
static Shade ring_mean(const Reference *sort, const Lattice *lattice, Point at, Total core) {
    enum { LEAST_WEIGHT = 8, FINER = 1 << RING_FINER_BITS };
    const Pixel *own = reference_look(sort, at);
    Total sides[2];
    for (int i = 0; i < 2; i++)
        sides[i] = total_between(
            lattice_point(sort, lattice, at.x / RING_PITCH + i, at.y / RING_PITCH),
            lattice_point(sort, lattice, at.x / RING_PITCH + i, at.y / RING_PITCH + 1),
            at.y % RING_PITCH);
    Total total = total_between(sides[0], sides[1], at.x % RING_PITCH);
    add(&core, own, -RING_FLOOR, 1);
    total.weight += FINER * core.weight;
    if (total.weight < LEAST_WEIGHT) return own->shade;
    for (int c = 0; c < 3; c++)
        total.channel[c] =
            MIN(MAX(total.channel[c] + FINER * core.channel[c], 0), total.weight * KEY_MAX);
    return large_mean(total);
}

static Shade drawn_toward(Shade goal, Shade guide, int64_t pull) {
    for (int c = 0; c < 3; c++)
        goal.channel[c] +=
            (int)floor((double)((guide.channel[c] - goal.channel[c]) * pull) / PULL_ONE + 0.5);
    return goal;
}

static void follow_guide(Reference *sort, uint32_t pull) {
    const uint32_t *guide = sort->job->guide.planes[sort->level];
    for (Point at = {0, 0}; at.y < sort->height; at.y++) {
        for (at.x = 0; at.x < sort->width; at.x++) {
            Shade *goal = &sort->goals[reference_index(sort, at)];
            *goal = drawn_toward(
                *goal, reference_unpack(guide[grid_cell(&sort->schedule->grid, at.x, at.y)]).shade,
                pull);
        }
    }
}

void reference_goals(Reference *sort, const Window *window) {
    if (window->kind == WINDOW_NONE) return;
    bool rings = window->kind == WINDOW_RINGS, boxes = window->kind == WINDOW_BOXES;
    Box ring_boxes[RING_BOXES];
    if (rings) schedule_ring_boxes(sort->schedule, ring_boxes);
    Quadrant small =
        small_window(window, (int)sort->schedule->kernels.radius, rings ? RING_FLOOR : 0);
    Lattice lattice = {window->blur,
                       box_window(window->blur, rings ? ring_boxes : window->boxes.at),
                       .across = sort->width / RING_PITCH + 2};
    size_t points = (size_t)lattice.across * (size_t)(sort->height / RING_PITCH + 2);
    lattice.points = reference_allocate(points, sizeof *lattice.points);
    lattice.known = reference_allocate(points, sizeof *lattice.known);
    for (Point at = {0, 0}; at.y < sort->height; at.y++) {
        for (at.x = 0; at.x < sort->width; at.x++) {
            size_t index = reference_index(sort, at);
            if (!sort->pixels[index].movable) continue;
            Total total = boxes ? box_total(sort, at, window->blur, lattice.window)
                                : small_total(sort, at, small);
            sort->goals[index] = rings           ? ring_mean(sort, &lattice, at, total)
                                 : !total.weight ? sort->pixels[index].shade
                                 : boxes         ? box_mean(total)
                                                 : small_mean(total);
        }
    }
    if (window->pull) follow_guide(sort, window->pull);
    free(small.weights);
    free(lattice.window.weights);
    free(lattice.points);
    free(lattice.known);
}
