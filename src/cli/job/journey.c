#include "cli/job/journey.h"

const Image *journey_start(const Task *task) {
    return task->unarranged.samples ? &task->unarranged : &task->picture.image;
}

Travel *journey_create(const Task *task, Error *error) {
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
