// Draws the frames in which whole tiles glide to their places.
#include "lib/motion/motion.h"

#include "base/maths.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

// The moments that one trip takes. With less, the start would show for longer; with more, all the
// tiles would crowd into the middle at once.
enum { FLIGHT = MOMENT_END / 8 * 5 };

typedef struct {
    Corner from, to;
} Flight;

struct Glide {
    Image start, frame;
    uint32_t side;
    // Those that move, in the order that they leave, which is from the back to the front. Then
    // those that must stay.
    Flight *flights;
    uint32_t moving, count;
};

static void list_flights(Glide *glide, const GlidePlan *plan) {
    Tiling tiling = plan->tiling;
    tiling.pitch *= plan->scale;
    Random random = {0};
    for (size_t tile = 0; tile < tiling_count(tiling); tile++) {
        if (!plan->origins || plan->origins[tile] == tile) continue;
        uint32_t turn = random_evenly_below(&random, glide->moving + 1);
        glide->flights[glide->moving++] = glide->flights[turn];
        glide->flights[turn] =
            (Flight){tiling_corner(tiling, plan->origins[tile]), tiling_corner(tiling, tile)};
    }
    glide->count = glide->moving;
    for (size_t tile = 0; plan->movable && tile < tiling_count(tiling); tile++)
        if (!plan->movable[tile]) glide->flights[glide->count++].from = tiling_corner(tiling, tile);
}

Glide *glide_create(const GlidePlan *plan, Error *error) {
    Glide *glide = allocate(1, sizeof *glide, error);
    if (!glide || !scale_image(plan->start, plan->scale, &glide->start, error) ||
        !image_copy(&glide->start, &glide->frame, error) ||
        !(glide->flights = allocate(tiling_count(plan->tiling), sizeof(Flight), error))) {
        glide_free(glide);
        return NULL;
    }
    glide->side = plan->tiling.side * plan->scale;
    list_flights(glide, plan);
    return glide;
}

void glide_free(Glide *glide) {
    if (!glide) return;
    image_free(&glide->start);
    image_free(&glide->frame);
    free(glide->flights);
    free(glide);
}

static uint32_t between(uint64_t from, uint64_t to, uint64_t moment) {
    return (uint32_t)((from * (MOMENT_END - moment) + to * moment + MOMENT_END / 2) / MOMENT_END);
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
        Corner at = {between(flight.from.x, flight.to.x, gone),
                     between(flight.from.y, flight.to.y, gone)};
        tiling_copy(start, flight.from, &glide->frame, at, glide->side);
    }
    for (size_t i = glide->moving; i < glide->count; i++)
        tiling_copy(start, glide->flights[i].from, &glide->frame, glide->flights[i].from,
                    glide->side);
    return &glide->frame;
}
