// From an input's pixels to a job: the grid or shape, the shuffle and the aids.
#pragma once

#include "cli/job/aids.h"
#include "cli/job/task.h"

// Makes the task's image what is to be sorted: its pixels or its colours, in a shape or a grid.
bool arrange_layout(Task *task, const Aids *aids, Format source);

// Shuffles the image if asked, and makes the task's job.
bool arrange_job(Task *task, const Aids *aids);
