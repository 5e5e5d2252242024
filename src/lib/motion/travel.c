#include "lib/motion/travel.h"

#include "base/base.h"
#include "lib/motion/scene.h"
#include "lib/motion/timeline.h"

#include <stdlib.h>
#include <string.h>

static uint32_t bundle_of(const Travel *travel, Trip trip) {
    return trip.from.y / travel->group_rows * travel->groups + trip.to.y / travel->group_rows;
}

// Depth 1 is for those that stay where they are. A huge picture has fewer depths than layers.
static Mark depth_of(const Travel *travel, const Match *match, size_t shade) {
    return MAX(match->layers[shade] & -travel->least_mark, 2 * travel->least_mark);
}

static bool board(Travel *travel, const Match *match, Error *error) {
    uint32_t count = match->starts[SHADE_COUNT], *bundles = travel->bundles;
    if (!(travel->trips = allocate(count, sizeof *travel->trips, error)) ||
        !(travel->guises = allocate(count, sizeof *travel->guises, error)))
        return false;
    uint32_t pixels = travel->width * travel->height;
    travel->group_rows = divide_up(travel->height, MAX_GROUPS);
    travel->groups = divide_up(travel->height, travel->group_rows);
    // Each bundle is filled from its end, which leaves its start.
    for (uint32_t i = 0; i < count; i++)
        bundles[bundle_of(travel, (Trip){match->from[i], match->to[i]})]++;
    for (size_t i = 1; i < COUNT_OF(travel->bundles); i++) bundles[i] += bundles[i - 1];
    for (size_t shade = 0; shade < SHADE_COUNT; shade++) {
        if (match->starts[shade] == match->starts[shade + 1]) continue;
        Mark depth = depth_of(travel, match, shade);
        for (uint32_t i = match->starts[shade]; i < match->starts[shade + 1]; i++) {
            Trip trip = {match->from[i], match->to[i]};
            uint32_t seat = --bundles[bundle_of(travel, trip)];
            travel->trips[seat] = trip;
            Mark deep = trip_squared_length(trip) ? depth : travel->least_mark;
            travel->guises[seat] =
                (Guises){{deep | place_index(trip.from, travel->width),
                          deep | (pixels + place_index(trip.to, travel->width))}};
        }
    }
    return true;
}

static bool find_travellers(Travel *travel, const TravelPlan *plan, Error *error) {
    Match *match = match_create(plan, error);
    bool ok = match && board(travel, match, error);
    if (ok) {
        spread_prepare(&travel->spread, travel->width, travel->height, match->from, match->to,
                       match->starts[SHADE_COUNT]);
        if (plan->keeps_trips) travel->spread.strength = 0;
        travel->roles = match->roles;
        match->roles = NULL;
    }
    match_free(match);
    return ok;
}

static bool make_images(Travel *travel, const TravelPlan *plan, Error *error) {
    size_t bytes = image_pixels(plan->end) * image_pixel_bytes(plan->end);
    travel->ends = travel->frame = *plan->end;
    travel->frame.samples = NULL;
    travel->frame.width *= plan->scale;
    travel->frame.height *= plan->scale;
    if (!(travel->ends.samples = allocate(2, bytes, error))) return false;
    memcpy(travel->ends.samples, plan->start->samples, bytes);
    memcpy(travel->ends.samples + bytes, plan->end->samples, bytes);
    return image_allocate(&travel->frame, error) &&
           (travel->canvas = allocate(image_pixels(&travel->frame), sizeof(Mark), error));
}

Travel *travel_create(const TravelPlan *plan, Error *error) {
    Travel *travel = allocate(1, sizeof *travel, error);
    if (!travel) return NULL;
    travel->width = plan->end->width;
    travel->height = plan->end->height;
    travel->scale = plan->scale;
    travel->outline_moves = !plan->movable;
    travel->least_mark = 1U << ceil_log2(MAX(2 * image_pixels(plan->end), IMAGE_MAX_SIDE + 1));
    if (find_travellers(travel, plan, error) && make_images(travel, plan, error)) return travel;
    travel_free(travel);
    return NULL;
}

void travel_free(Travel *travel) {
    if (!travel) return;
    image_free(&travel->ends);
    image_free(&travel->frame);
    free(travel->roles);
    free(travel->trips);
    free(travel->guises);
    free(travel->canvas);
    free(travel);
}

const Image *travel_draw(Travel *travel, uint32_t moment) {
    uint32_t time = moment / (MOMENT_END / TIME_END);
    if (time % TIME_END) splat_travellers(travel, time);
    develop_frame(travel, time);
    return &travel->frame;
}
