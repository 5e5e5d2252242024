#include "lib/motion/match.h"

#include "base/base.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/motion/halving.h"

#include <stdlib.h>
#include <string.h>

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
    uint16_t *labels = shades_label(shades, image, job->plan->movable, error);
    Place *places = labels ? allocate(pixels, sizeof *places, error) : NULL;
    if (places) {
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

// After a sort that moved little, a scattered shade's own trips may be the shorter.
static void settle_shade(void *context, size_t shade) {
    Matching *job = context;
    const TravelPlan *plan = job->plan;
    Match *match = job->match;
    uint32_t first = match->starts[shade], end = match->starts[shade + 1];
    uint64_t paired = 0, own = 0;
    for (uint32_t i = first; i < end; i++) {
        Place to = match->to[i];
        paired += trip_squared_length((Trip){match->from[i], to});
        if (plan->origins) own += trip_squared_length((Trip){true_origin(plan, to), to});
    }
    bool keeps = plan->origins && (plan->keeps_trips || own < paired);
    for (uint32_t i = first; keeps && i < end; i++)
        match->from[i] = true_origin(plan, match->to[i]);
    job->squares[shade] = keeps ? own : paired;
}

static int compare_numbers(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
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
    qsort(order, used, sizeof *order, compare_numbers);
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
    if (!plan->keeps_trips) pair_by_halving(match->from, match->to, match->starts, SHADE_COUNT);
    parallel_for(SHADE_COUNT, settle_shade, &job);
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
