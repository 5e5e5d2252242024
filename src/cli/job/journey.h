// --motion travel: what a task must keep for it, and the travel from its input to its result.
#pragma once

#include "cli/job/task.h"
#include "compose/travel/travel.h"

// The picture that the pixels leave: the input, before any shape or shuffle.
const Image *journey_start(const Task *task);

// The task has its result. NULL on failure.
Travel *journey_create(const Task *task, Error *error);
