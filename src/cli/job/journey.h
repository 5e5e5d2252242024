// --motion travel: what a task must keep for it, and the travel from its input to its result.
#pragma once

#include "cli/job/task.h"
#include "lib/motion/glide.h"
#include "lib/motion/travel.h"

// The picture that the pixels leave: the input, before any shape or shuffle.
const Image *journey_start(const Task *task);

// One of the two, by what the task's cells are. Starts zeroed.
typedef struct {
    Travel *pixels;
    Glide *tiles;
} Journey;

// The task has its result.
bool journey_open(const Task *task, Journey *journey, Error *error);
void journey_close(Journey *journey);

// The frame lasts until the next call.
const Image *journey_draw(Journey *journey, uint32_t moment);
