// What the stages do for a table's items, where they would handle a picture's pixels.
#pragma once

#include "cli/job/aids.h"
#include "cli/job/task.h"

// Sets the format of the task's output, and refuses a name that cannot take a grid.
bool items_choose_format(Task *task, TableFormat input);

// Seats the items, and gives the task's picture the grid's size and no samples.
bool items_seat(Task *task, const Aids *aids);

// The table as the library takes it. It points into both.
pixsort_array items_array(const Table *table, const Seats *seats);

// Shuffles them if that is asked for, and makes the job if there are passes to make.
bool items_make_job(Task *task, const Aids *aids);

// Writes the grid in the task's arrangement so far. The caller commits or discards it.
Output *items_save_uncommitted(const Task *task, const char *path, Error *error);

// Sets the task's distances. False too if they are past a double's range.
bool items_measure(Task *task, Error *error);
