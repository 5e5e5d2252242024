// The last stage: writes a task's result, or its partial.
#pragma once

#include "cli/job/task.h"

// The task's image in the arrangement `origins` (NULL: the starting one), enlarged by --scale.
// It may be the task's own image; if not, it lies in `scratch`, for the caller to free.
const Image *store_render(const Task *task, const uint32_t *origins, Image *scratch, Error *error);

// Writes STEM.partial.png, or a table's like, for a task that has such a name.
bool store_partial(const Task *task, uint32_t passes, Error *error);

// Puts the task's files in place, takes the distances if they are reported, and sets the outcome.
// If that is a failure, the old files stand.
void store_task(Task *task);

// One of these follows the task's report, which can fail too. Undoing puts the old files back, and
// is also for a task that will never be stored.
void store_confirm(Task *task);
void store_undo(Task *task);
