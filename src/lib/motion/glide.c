// Draws the frames in which whole tiles glide to their places.
#include "lib/motion/motion.h"

#include "base/maths.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

// The moments that one trip takes. With less, the start would show for longer; with more, all the
// tiles would crowd into the middle at once.
enum { FLIGHT = MOMENT_END / 8 * 5 };

// Each is an index in the glide's stops. A flight along a segment passes all those between.
typedef struct {
    uint32_t from, to;
} Flight;

struct Glide {
    Image start, frame;
    Tiling tiling; // in the frames
    Corner *stops; // of each tile, and then of each slot of the segments
    uint32_t tiles;
    // Those that move, in the order that they leave, which is from the back to the front. Then
    // those that must stay.
    Flight *flights;
    uint32_t moving, count;
};

static void add_flight(Glide *glide, Flight flight, Random *random) {
    uint32_t turn = random_evenly_below(random, glide->moving + 1);
    glide->flights[glide->moving++] = glide->flights[turn];
    glide->flights[turn] = flight;
}

static uint32_t count_slots(const Segments *segments) {
    return segments && segments->count ? segments->starts[segments->count] : 0;
}

static void list_flights(Glide *glide, const GlidePlan *plan) {
    const uint32_t tiles = glide->tiles, slots = count_slots(plan->segments);

    Random random = {0};
    for (uint32_t tile = 0; tile < tiles; tile++) {
        glide->stops[tile] = tiling_corner(glide->tiling, tile);
        if (!slots && plan->origins && plan->origins[tile] != tile)
            add_flight(glide, (Flight){plan->origins[tile], tile}, &random);
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t source = plan->segments->sources[slot];
        glide->stops[tiles + slot] = glide->stops[plan->segments->places[slot]];
        if (source != slot) add_flight(glide, (Flight){tiles + source, tiles + slot}, &random);
    }
    glide->count = glide->moving;
    for (uint32_t tile = 0; plan->movable && tile < tiles; tile++)
        if (!plan->movable[tile]) glide->flights[glide->count++].from = tile;
}

Glide *glide_create(const GlidePlan *plan, Error *error) {
    Glide *glide = allocate(1, sizeof *glide, error);
    if (!glide || !scale_image(plan->start, plan->scale, &glide->start, error) ||
        !image_copy(&glide->start, &glide->frame, error) ||
        !(glide->stops = allocate(tiling_count(plan->tiling) + count_slots(plan->segments),
                                  sizeof(Corner), error)) ||
        !(glide->flights = allocate(tiling_count(plan->tiling), sizeof(Flight), error))) {
        glide_free(glide);
        return NULL;
    }
    glide->tiling = tiling_scale(plan->tiling, plan->scale);
    glide->tiles = tiling_count(plan->tiling);
    list_flights(glide, plan);
    return glide;
}

void glide_free(Glide *glide) {
    if (!glide) return;
    image_free(&glide->start);
    image_free(&glide->frame);
    free(glide->stops);
    free(glide->flights);
    free(glide);
}

static uint32_t between(uint64_t from, uint64_t to, uint64_t moment) {
    return (uint32_t)((from * (MOMENT_END - moment) + to * moment + MOMENT_END / 2) / MOMENT_END);
}

static Corner corner_at(const Glide *glide, Flight flight, uint64_t gone) {
    if (flight.from >= glide->tiles) { // find the two stops that it is between
        const uint64_t along = flight.from * (MOMENT_END - gone) + flight.to * gone;
        flight = (Flight){along / MOMENT_END, divide_up(along, MOMENT_END)};
        gone = along % MOMENT_END;
    }
    const Corner from = glide->stops[flight.from], to = glide->stops[flight.to];
    return (Corner){between(from.x, to.x, gone), between(from.y, to.y, gone)};
}

const Image *glide_draw(Glide *glide, uint32_t moment) {
    enum { STEPS = 1 << 16 }; // of a flight: one for each pixel of the longest
    const Image *start = &glide->start;
    memcpy(glide->frame.samples, start->samples, image_pixels(start) * image_pixel_bytes(start));
    for (uint64_t i = 0; i < glide->moving; i++) {
        uint64_t leaves = i * (MOMENT_END - FLIGHT) / MAX(glide->moving - 1, 1);
        if (moment <= leaves) break;
        uint32_t step = MIN(moment - leaves, FLIGHT) * STEPS / FLIGHT;
        // Half eased, since the moments are eased too: with both, the ends would stand still.
        uint32_t gone =
            step ? ease_moment(EASE_SMOOTH, step, STEPS) / 2 + step * (MOMENT_END / STEPS / 2) : 0;
        Flight flight = glide->flights[i];
        tiling_copy(glide->tiling, start, glide->stops[flight.from], &glide->frame,
                    corner_at(glide, flight, gone));
    }
    for (size_t i = glide->moving; i < glide->count; i++) {
        const Corner corner = glide->stops[glide->flights[i].from];
        tiling_copy(glide->tiling, start, corner, &glide->frame, corner);
    }
    return &glide->frame;
}
