#include "lib/motion/halving.h"

#include "base/base.h"
#include "base/maths.h"
#include "base/parallel.h"

enum {
    MAX_SAMPLES = 64,
    SHARED_LEVELS = 4, // one set may be most of the picture, so threads share its first halvings
    FEW_PLACES = 6,    // so few are put in order along one axis, and not halved
    MAX_LEVELS = 32,
};

typedef struct {
    int32_t x, y;
} Axis;

// Over half a turn, all of length 13. With only x and y, sheets would tear along a visible grid.
static const Axis axes[] = {{13, 0}, {0, 13}, {12, 5}, {5, 12}, {-5, 12}, {-12, 5}};

typedef struct {
    int64_t xx, xy, yy;
} Scatter;

static void add_scatter(Scatter *scatter, const Place *places, uint32_t count) {
    int64_t x = 0, y = 0, xx = 0, xy = 0, yy = 0, samples = 0;
    for (uint32_t i = 0; i < count; i += count / MAX_SAMPLES + 1, samples++) {
        int64_t a = places[i].x, b = places[i].y;
        x += a, y += b, xx += a * a, xy += a * b, yy += b * b;
    }
    scatter->xx += xx * samples - x * x;
    scatter->xy += xy * samples - x * y;
    scatter->yy += yy * samples - y * y;
}

static Axis longest_axis(const Place *from, const Place *to, uint32_t count) {
    Scatter scatter = {0};
    add_scatter(&scatter, from, count);
    add_scatter(&scatter, to, count);
    Axis longest = axes[0];
    int64_t most = 0;
    for (const Axis *axis = axes; axis < axes + COUNT_OF(axes); axis++) {
        int64_t spread = (scatter.xx * axis->x + 2 * scatter.xy * axis->y) * axis->x +
                         scatter.yy * axis->y * axis->y;
        if (spread > most) most = spread, longest = *axis;
    }
    return longest;
}

// Equal only for equal places. Shifting all places keeps their order.
static int64_t rank_of(Place place, Axis axis) {
    return (int64_t)(place.x * axis.x + place.y * axis.y) * (1LL << 32) +
           ((int64_t)place.y << 16 | place.x);
}

// Moves those under `limit` to the front, with no branch to mispredict, and gives their end.
static uint32_t partition(Place *places, uint32_t first, uint32_t end, Axis axis, int64_t limit) {
    for (uint32_t i = first; i < end; i++) {
        Place place = places[i];
        places[i] = places[first];
        places[first] = place;
        first += rank_of(place, axis) < limit;
    }
    return first;
}

// Quickselect: the lower count / 2 come first.
static void halve_list(Place *places, uint32_t count, Axis axis) {
    Random random = {count};
    for (uint32_t first = 0, end = count, middle = count / 2; first < middle && middle < end;) {
        int64_t a = rank_of(places[first + random_below(&random, end - first)], axis);
        int64_t b = rank_of(places[first], axis), c = rank_of(places[end - 1], axis);
        int64_t pivot = MAX(MIN(a, b), MIN(MAX(a, b), c));
        uint32_t split = partition(places, first, end, axis, pivot);
        if (split == first)
            first = partition(places, first, end, axis, pivot + 1);
        else if (split < middle)
            first = split;
        else
            end = split;
    }
}

static void order_few(Place *places, uint32_t count, Axis axis) {
    int64_t ranks[FEW_PLACES];
    Place old[FEW_PLACES];
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = rank_of(old[i] = places[i], axis) * FEW_PLACES + i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = 0;
        for (uint32_t j = 0; j < count; j++) before += ranks[j] < ranks[i];
        places[before] = old[i];
    }
}

typedef struct {
    Place *from, *to;
    const uint32_t *starts;
    uint32_t level;
} Halving;

typedef struct {
    uint32_t first, count;
} Part;

static Part half_of(Part part, bool upper) {
    uint32_t lower = part.count / 2;
    return upper ? (Part){part.first + lower, part.count - lower} : (Part){part.first, lower};
}

static void halve(const Halving *job, Part part) {
    Place *from = job->from + part.first, *to = job->to + part.first;
    Axis axis = longest_axis(from, to, part.count);
    (part.count > FEW_PLACES ? halve_list : order_few)(from, part.count, axis);
    (part.count > FEW_PLACES ? halve_list : order_few)(to, part.count, axis);
}

// The low bits of `index` are the way down from a set to one of its parts.
static void pair_part(void *context, size_t index) {
    const Halving *job = context;
    const uint32_t *start = job->starts + (index >> job->level);
    Part pending[MAX_LEVELS] = {{start[0], start[1] - start[0]}};
    for (uint32_t bit = job->level; bit--;) pending[0] = half_of(pending[0], index >> bit & 1);
    for (size_t waiting = 1; waiting;) {
        Part part = pending[--waiting];
        if (part.count < 2) continue;
        halve(job, part);
        if (job->level < SHARED_LEVELS) return;
        if (part.count <= FEW_PLACES) continue;
        pending[waiting++] = half_of(part, true);
        pending[waiting++] = half_of(part, false);
    }
}

void pair_by_halving(Place *from, Place *to, const uint32_t *starts, size_t sets) {
    for (uint32_t level = 0; level <= SHARED_LEVELS; level++)
        parallel_for(sets << level, pair_part, &(Halving){from, to, starts, level});
}
