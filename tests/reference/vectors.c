// What differs for vectors: their goals, and the two scores. The job's vectors are taken as given.
#include "reference.h"

#include "lib/sort/schedule.h"

#include <math.h>
#include <stdlib.h>

static const int16_t *item_at(const Reference *sort, Point at) {
    Point origin = sort->pixels[reference_index(sort, at)].origin;
    return sort->job->vectors.items + reference_index(sort, origin) * sort->job->vectors.axes;
}

static int16_t *goal_at(const Reference *sort, Point at) {
    return sort->vector_goals + reference_index(sort, at) * sort->job->vectors.axes;
}

static int64_t squared_apart(const int16_t *a, const int16_t *b, uint32_t axes) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < axes; i++) sum += (int64_t)(a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

bool reference_vectors_gain(const Reference *sort, Point a, Point b, uint32_t heat) {
    int64_t before = squared_apart(item_at(sort, a), goal_at(sort, a), sort->axes) +
                     squared_apart(item_at(sort, b), goal_at(sort, b), sort->axes);
    int64_t after = squared_apart(item_at(sort, b), goal_at(sort, a), sort->axes) +
                    squared_apart(item_at(sort, a), goal_at(sort, b), sort->axes);
    return after - before < before / HEAT_ONE * heat;
}

int64_t reference_vectors_apart(const Reference *sort, Point a, Point b) {
    return (int64_t)sqrt((double)squared_apart(item_at(sort, a), item_at(sort, b), sort->axes));
}

int64_t reference_vector_from_goal(const Reference *sort, Point item, Point place) {
    return (int64_t)sqrt(
        (double)squared_apart(item_at(sort, item), goal_at(sort, place), sort->axes));
}

static int64_t floor_over(int64_t value, int bits) {
    return (int64_t)floor(ldexp((double)value, -bits));
}

typedef struct {
    int64_t sums[MAX_AXES], weight;
} Mass;

// The sum of the masses within a sweep's extent along one line, in which the ring counts in part.
static Mass swept(const Reference *sort, const Mass *masses, Point at, Point step, Square extent) {
    Mass inner = {0}, ring = {0};
    for (int i = -extent.whole - 1; i <= extent.whole + 1; i++) {
        Point from = {at.x + i * step.x, at.y + i * step.y};
        if (sort->edges == PIXSORT_EDGES_WRAP) from = reference_wrap(sort, from);
        if (!reference_contains(sort, from)) continue;
        const Mass *found = &masses[reference_index(sort, from)];
        Mass *to = abs(i) > extent.whole ? &ring : &inner;
        for (uint32_t c = 0; c < sort->axes; c++) to->sums[c] += found->sums[c];
        to->weight += found->weight;
    }
    for (uint32_t c = 0; c < sort->axes; c++)
        inner.sums[c] += floor_over(ring.sums[c] * extent.part, SQUARE_WEIGHT_BITS);
    inner.weight = inner.weight * SQUARE_WEIGHT + ring.weight * extent.part;
    return inner;
}

// The weight is taken to 16 bits and its inverse to 14. The result is held to the true quotient.
static int16_t quotient(int64_t sum, int64_t weight, int dropped_bits) {
    int bits = ilogb((double)weight) + 1;
    int64_t inverse = (1 << 29) / floor_over(weight, bits - 16);
    int64_t mean = floor_over(floor_over(sum, bits - 8 - dropped_bits) * inverse + (1 << 14), 15);
    if (fabs((double)mean - ldexp((double)sum, dropped_bits + 6) / (double)weight) > 3) abort();
    return (int16_t)mean;
}

static void find_goals(Reference *sort, const Sweep *rows, const Sweep *columns) {
    size_t cells = (size_t)sort->width * (size_t)sort->height;
    Mass *own = reference_allocate(2 * cells, sizeof *own), *across = own + cells;
    int dropped_bits = (int)rows->dropped_bits;
    for (size_t i = 0; i < cells; i++) {
        Point at = {(int)i % sort->width, (int)i / sort->width};
        own[i].weight = sort->pixels[i].present;
        if (!sort->pixels[i].movable) own[i].weight *= rows->held_weight;
        for (uint32_t c = 0; own[i].weight && c < sort->axes; c++)
            own[i].sums[c] = own[i].weight * item_at(sort, at)[c];
    }
    for (size_t i = 0; i < cells; i++) {
        Point at = {(int)i % sort->width, (int)i / sort->width};
        across[i] = swept(sort, own, at, (Point){1, 0}, rows->square);
        for (uint32_t c = 0; c < sort->axes; c++)
            across[i].sums[c] = floor_over(across[i].sums[c], dropped_bits);
    }
    for (size_t i = 0; i < cells; i++) {
        Point at = {(int)i % sort->width, (int)i / sort->width};
        if (!sort->pixels[i].movable) continue;
        Mass total = swept(sort, across, at, (Point){0, 1}, columns->square);
        total.weight -= (int64_t)columns->centre_less * SQUARE_WEIGHT;
        for (uint32_t c = 0; c < sort->axes; c++) {
            int64_t centre = floor_over(own[i].sums[c] * columns->centre_less,
                                        dropped_bits + SQUARE_WEIGHT_BITS);
            int16_t *goal = &goal_at(sort, at)[c];
            int64_t mean = quotient(total.sums[c] - centre, total.weight, dropped_bits);
            *goal = (int16_t)floor_over(
                *goal * columns->memory + mean * (MEMORY_ONE - columns->memory), MEMORY_BITS);
        }
    }
    free(own);
}

void reference_vectors_step(Reference *sort, const Scheduled *next) {
    VectorStep steps[MOST_VECTOR_STEPS];
    uint32_t count = vector_steps_of(sort->schedule, next, sort->job->vectors.axes, steps);
    sort->axes = steps[count - 1].chunks * CHUNK_AXES;
    if (count > 1) find_goals(sort, &steps[0].as.sweep, &steps[1].as.sweep);
}
