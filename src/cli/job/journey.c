#include "cli/job/journey.h"

#include "cli/job/tiles.h"

#include <stdlib.h>

const Image *journey_start(const Task *task) {
    return task->unarranged.samples ? &task->unarranged : &task->picture.image;
}

static Travel *plan_travel(const Task *task, Error *error) {
    const Image *image = &task->picture.image;
    Image sorted = {0};
    if (task->origins && !image_permute(image, task->origins, &sorted, error)) return NULL;
    const uint32_t *origins = task->unarranged.samples ? NULL : task->origins;
    TravelPlan plan = {.start = journey_start(task),
                       .end = task->origins ? &sorted : image,
                       .movable = task->movable,
                       .origins = origins,
                       // Shorter trips would leave the streaks, and stir the pixels between them.
                       .keeps_trips = origins && task->command->given[OPTION_STREAK],
                       .scale = task->command->scale};
    Travel *travel = travel_create(&plan, error);
    image_free(&sorted);
    return travel;
}

static Glide *plan_glide(const Task *task, Error *error) {
    uint32_t *origins = tiles_trace(task, error);
    // A sheet's empty cells are no part of its picture, and so hide nothing.
    GlidePlan plan = {journey_start(task), task->tiling, origins,
                      task->album.count ? NULL : task->movable, task->command->scale};
    Glide *glide = origins ? glide_create(&plan, error) : NULL;
    free(origins);
    return glide;
}

bool journey_open(const Task *task, Journey *journey, Error *error) {
    if (task->tiling.side) return (journey->tiles = plan_glide(task, error));
    return (journey->pixels = plan_travel(task, error));
}

void journey_close(Journey *journey) {
    travel_free(journey->pixels);
    glide_free(journey->tiles);
}

const Image *journey_draw(Journey *journey, uint32_t moment) {
    return journey->tiles ? glide_draw(journey->tiles, moment)
                          : travel_draw(journey->pixels, moment);
}
