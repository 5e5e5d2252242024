// Chooses who goes where. A sort trades like colours at random, which in motion is static, so the
// pixels of each shade are paired anew with the places where that shade ends.
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/motion/trips.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 14, TOP = 65535 };

typedef struct {
    uint32_t step;
    uint32_t first[SHADE_AXES]; // the lowest cube on each axis
} Shades;

typedef struct {
    uint32_t along[SHADE_AXES];
} Point;

// YCoCg, with grey at 2^15.
static Point point_of(Rgba c) {
    return (Point){{(c.r + 2U * c.g + c.b) / 4, (TOP + 1U + c.r - c.b) / 2,
                    (2 * (TOP + 1U) + 2U * c.g - c.r - c.b) / 4}};
}

// Grey is in the middle of a cube, or its noise would be dealt among four.
static uint32_t cube_of(uint32_t value, uint32_t step) {
    return (value + step + step / 2 - (TOP + 1U) / 2 % step) / step;
}

// `movable` is as in TravelPlan.
static bool travels(const uint8_t *movable, size_t place, Rgba colour) {
    return movable ? movable[place] : colour.a;
}

static Shades shades_of(const Image *image, const uint8_t *movable) {
    Point low = {{TOP, TOP, TOP}}, high = {0};
    for (size_t first = 0, pixels = image_pixels(image); first < pixels; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(pixels - first, CHUNK);
        image_read(image, first, count, colours);
        for (size_t i = 0; i < count; i++) {
            if (!travels(movable, first + i, colours[i])) continue;
            Point point = point_of(colours[i]);
            for (size_t axis = 0; axis < SHADE_AXES; axis++) {
                low.along[axis] = MIN(low.along[axis], point.along[axis]);
                high.along[axis] = MAX(high.along[axis], point.along[axis]);
            }
        }
    }
    Shades shades = {.step = 1};
    for (size_t axis = 0; axis < SHADE_AXES; axis++)
        if (high.along[axis] > low.along[axis])
            shades.step = MAX(shades.step, (high.along[axis] - low.along[axis]) / SHADE_STEPS + 1);
    for (size_t axis = 0; axis < SHADE_AXES; axis++)
        shades.first[axis] = cube_of(low.along[axis], shades.step);
    return shades;
}

typedef struct {
    Shades shades;
    const Image *image;
    const uint8_t *movable;
    uint16_t *labels; // each pixel's shade, or NO_SHADE if it does not travel
} Labelling;

static void label_chunk(void *context, size_t chunk) {
    const Labelling *job = context;
    Shades shades = job->shades;
    Rgba colours[CHUNK];
    size_t first = chunk * CHUNK, count = MIN(image_pixels(job->image) - first, CHUNK);
    image_read(job->image, first, count, colours);
    for (size_t i = 0; i < count; i++) {
        Point point = point_of(colours[i]);
        uint32_t shade = colours[i].a * SHADE_ALPHAS / (TOP + 1);
        for (size_t axis = SHADE_AXES; axis--;)
            shade =
                shade * SHADE_SIDE + cube_of(point.along[axis], shades.step) - shades.first[axis];
        job->labels[first + i] = travels(job->movable, first + i, colours[i]) ? shade : NO_SHADE;
    }
}

// Where a shade lies along an axis, in steps.
static uint32_t shade_coordinate(uint32_t shade, uint32_t axis) {
    while (axis--) shade /= SHADE_SIDE;
    return shade % SHADE_SIDE;
}

// Halving pairs two sets of places so that trips are short and neighbours stay together: both are
// halved across the same line, the halves are paired, and so on down. A set that has only been
// shifted travels as one piece.

enum {
    MAX_SAMPLES = 64,
    FEW_PLACES = 6,        // so few are put in order along one axis
    LEAST_DEPTH = 4,       // and after so many halvings, that order is final
    MANY_PLACES = 1 << 12, // one set may be most of the picture, so threads share its halves
};

typedef Direction Axis;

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
    uint32_t count, depth;
} Sets;

// Reorders both lists of sets[index], so that from[i] goes to to[i].
static void pair_by_halving(void *sets, size_t index) {
    const Sets own = ((const Sets *)sets)[index];
    if (own.count < 2) return;
    const bool few = own.count <= FEW_PLACES;
    const Axis axis = longest_axis(own.from, own.to, own.count);
    (few ? order_few : halve_list)(own.from, own.count, axis);
    (few ? order_few : halve_list)(own.to, own.count, axis);
    if (few && own.depth >= LEAST_DEPTH) return;
    const uint32_t lower = own.count / 2;
    Sets halves[] = {{own.from, own.to, lower, own.depth + 1},
                     {own.from + lower, own.to + lower, own.count - lower, own.depth + 1}};
    if (own.count >= MANY_PLACES)
        parallel_for(2, pair_by_halving, halves);
    else
        for (size_t half = 0; half < 2; half++) pair_by_halving(halves, half);
}

typedef struct {
    const TravelPlan *plan;
    Match *match;
    uint32_t leaving[SHADE_COUNT + 1]; // as Match.starts, for the places of the start
    uint64_t squares[SHADE_COUNT];     // of the lengths of each shade's trips, summed
} Matching;

static uint32_t size_of(const uint32_t *starts, size_t shade) {
    return starts[shade + 1] - starts[shade];
}

// The places that have a shade, shade by shade. They are given `role`.
static Place *list_places(const Matching *job, const Shades *shades, const Image *image,
                          uint8_t role, uint32_t *starts, Error *error) {
    size_t pixels = image_pixels(image);
    uint16_t *labels = allocate(pixels, sizeof *labels, error);
    Place *places = labels ? allocate(pixels, sizeof *places, error) : NULL;
    if (places) {
        parallel_for(divide_up(pixels, CHUNK), label_chunk,
                     &(Labelling){*shades, image, job->plan->movable, labels});
        uint32_t next[NO_SHADE + 1] = {0};
        for (size_t i = 0; i < pixels; i++) next[labels[i]]++;
        for (size_t shade = 0; shade < SHADE_COUNT; shade++)
            starts[shade + 1] = starts[shade] + next[shade];
        memcpy(next, starts, sizeof next);
        for (uint32_t y = 0, i = 0; y < image->height; y++)
            for (uint32_t x = 0; x < image->width; x++, i++) {
                places[next[labels[i]]++] = (Place){(uint16_t)x, (uint16_t)y};
                if (labels[i] != NO_SHADE) job->match->roles[i] |= role;
            }
    }
    free(labels);
    return places;
}

// Gives each shade as many departures as arrivals. A start that was shrunk has too few, and uses
// them again. Where it lacks the shade altogether, a pixel of the next one stands in.
static void deal_departures(const Matching *job, const Place *leaving) {
    Match *match = job->match;
    uint32_t last = MAX(job->leaving[SHADE_COUNT], 1) - 1;
    for (size_t shade = 0; shade < SHADE_COUNT; shade++) {
        uint32_t have = size_of(job->leaving, shade), need = size_of(match->starts, shade);
        const Place *list = leaving + MIN(job->leaving[shade], last);
        Place *from = match->from + match->starts[shade];
        for (uint64_t i = 0; i < need; i++) from[i] = list[have == need ? i : i * have / need];
    }
}

static Place true_origin(const TravelPlan *plan, Place to) {
    uint32_t width = plan->end->width;
    return place_at(plan->origins[place_index(to, width)], width);
}

static void pair_shade(void *context, size_t shade) {
    Matching *job = context;
    const TravelPlan *plan = job->plan;
    Match *match = job->match;
    uint32_t first = match->starts[shade], end = match->starts[shade + 1];
    pair_by_halving(&(Sets){match->from + first, match->to + first, end - first, 0}, 0);
    // After a sort that moved little, a scattered shade's own trips may be the shorter.
    uint64_t paired = 0, own = 0;
    for (uint32_t i = first; i < end; i++) {
        Place to = match->to[i];
        paired += trip_squared_length((Trip){match->from[i], to});
        if (plan->origins) own += trip_squared_length((Trip){true_origin(plan, to), to});
    }
    bool keeps = plan->origins && own < paired;
    for (uint32_t i = first; keeps && i < end; i++)
        match->from[i] = true_origin(plan, match->to[i]);
    job->squares[shade] = keeps ? own : paired;
}

// What the eye would follow goes in front: a shade that travels far and is unlike the mean colour.
static void stack_layers(const Matching *job) {
    enum { FINE = 16 }; // parts of a step of colour, or of a pixel
    Match *match = job->match;
    uint64_t sums[SHADE_AXES] = {0}, order[SHADE_COUNT], used = 0;
    for (uint32_t shade = 0; shade < SHADE_COUNT; shade++)
        for (uint32_t axis = 0; axis < SHADE_AXES; axis++)
            sums[axis] += (uint64_t)size_of(match->starts, shade) * shade_coordinate(shade, axis);
    for (uint32_t shade = 0; shade < SHADE_COUNT; shade++) {
        uint32_t count = size_of(match->starts, shade);
        if (!count) continue;
        uint64_t contrast = 1;
        for (uint32_t axis = 0; axis < SHADE_AXES; axis++)
            contrast += abs((int)(FINE * shade_coordinate(shade, axis)) -
                            (int)(FINE * sums[axis] / match->starts[SHADE_COUNT]));
        uint64_t length = integer_sqrt(job->squares[shade] / count * FINE * FINE);
        order[used++] = contrast * (length + 1) * SHADE_COUNT + shade;
    }
    qsort(order, used, sizeof *order, compare_uint64);
    for (uint64_t i = 0; i < used; i++) {
        uint64_t tier = order[i] * TIERS / (order[used - 1] + 1);
        match->layers[order[i] % SHADE_COUNT] = tier << TIER_SHIFT | (i << TIER_SHIFT) / used;
    }
}

static bool list_trips(Matching *job, Error *error) {
    const TravelPlan *plan = job->plan;
    Match *match = job->match;
    Shades shades = shades_of(plan->end, plan->movable);
    Place *leaving = NULL;
    bool ok =
        (match->roles = allocate(image_pixels(plan->end), 1, error)) &&
        (match->to = list_places(job, &shades, plan->end, ROLE_ARRIVES, match->starts, error)) &&
        (leaving = list_places(job, &shades, plan->start, ROLE_LEAVES, job->leaving, error)) &&
        (match->from = allocate(match->starts[SHADE_COUNT], sizeof *match->from, error));
    if (ok) deal_departures(job, leaving);
    free(leaving);
    return ok;
}

Match *match_create(const TravelPlan *plan, Error *error) {
    Match *match = allocate(1, sizeof *match, error);
    Matching job = {.plan = plan, .match = match};
    if (!match || !list_trips(&job, error)) {
        match_free(match);
        return NULL;
    }
    parallel_for(SHADE_COUNT, pair_shade, &job);
    stack_layers(&job);
    return match;
}

void match_free(Match *match) {
    if (!match) return;
    free(match->from);
    free(match->to);
    free(match->roles);
    free(match);
}
